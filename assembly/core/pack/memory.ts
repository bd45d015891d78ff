// The fixed parts of a pack's memory, which all its modules share.
// Static data that changes must start as zeros: each worker's instance writes the rest again when
// it starts.

export const enum Sizes {
  /**
   * Items in a block. Sums are taken block by block, so their order never depends on the threads.
   */
  block = 1024,
  /** Bytes of scratch that each thread has to itself. */
  threadScratch = 131072,
  /** Each module has a page for its static data, from the second page on. */
  mostModules = 31,
}

export const enum Address {
  /** Below this, the JS back end passes rows between functions. */
  team = 1024,
  /** The obstacles of the current call or step, after the modules' pages. */
  obstacles = 0x200000,
  /** What follows is laid out by src/core/pack/core.ts. */
  fixedEnd = 0x400000,
}

export const BLOCK: i32 = Sizes.block;

/** This thread's scratch area, 64-byte aligned. Its contents last for one task. */
@external('host', 'threadScratch')
export declare const threadScratch: usize;
