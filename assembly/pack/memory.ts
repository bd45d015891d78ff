// The fixed parts of a pack's memory. Everything that changes must start as zeros:
// each worker's instance writes the module's other static data again when it starts.

export const enum Sizes {
  /** Items in a block. Sums are taken block by block, so their order never depends on the threads. */
  block = 1024,
  /** Bytes of scratch that each thread has to itself. */
  threadScratch = 131072,
}

export const BLOCK: i32 = Sizes.block;

/** This thread's scratch area, 64-byte aligned. Its contents last for one task. */
export let threadScratch: usize = 0;

export function setThreadScratch(address: usize): void {
  threadScratch = address;
}
