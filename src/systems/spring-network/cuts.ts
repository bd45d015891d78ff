// Which springs are cut. A cut spring keeps its place and loses its strength, so nothing is
// rebuilt.
import { BundleDetail, TreeRod } from '../../../build/generated/bindings.js';
import type { Layout } from './layout.js';
import type { Surface } from './surface.js';

const NONE = new Uint32Array(0);

export class Cuts {
  /** 1 for each spring that is cut or broken. */
  readonly flags: Uint8Array;
  /** Each rod's address in the direct solver, or 0. */
  readonly treeRods: Uint32Array;
  /** The springs that broke in the last step. */
  broken: Uint32Array = NONE;
  /** Set by a change, for the next step to clear. */
  hasChanged = false;
  /** Counts the changes. */
  version = 0;
  /** How many are cut, as an array of the pack. */
  readonly count: Uint32Array;

  constructor(
    private readonly layout: Layout,
    private readonly surface: Surface,
  ) {
    this.flags = new Uint8Array(layout.lanes.length);
    this.count = layout.storage.u32(1);
    this.treeRods = new Uint32Array(layout.lanes.length);
  }

  set(spring: number, isCut: boolean): void {
    const { layout, flags } = this;
    if (Boolean(flags[spring]) === isCut) return;
    flags[spring] = Number(isCut);
    this.hasChanged = true;
    this.version++;
    this.count[0] += isCut ? 1 : -1;
    layout.writeSpring(spring, !isCut);
    if (this.treeRods[spring])
      layout.storage.core.words[(this.treeRods[spring] + TreeRod.isCut) >> 2] = Number(isCut);
    this.surface.review(spring, flags);
  }

  /** Ends a step, which found a spring past breaking if `isOverstrained`. */
  breakOverstrained(isOverstrained: boolean): void {
    this.broken = NONE;
    if (!isOverstrained) return;
    const { layout } = this;
    const { floats } = layout.storage.core;
    const broken = [];
    for (let spring = 0; spring < this.flags.length; spring++) {
      const length = floats[layout.detailOf(BundleDetail.length, spring)];
      if (length > floats[layout.detailOf(BundleDetail.longest, spring)]) broken.push(spring);
    }
    for (const spring of broken) this.set(spring, true);
    this.broken = Uint32Array.from(broken);
  }

  list(): Uint32Array {
    const cut = [];
    for (let at = this.flags.indexOf(1); at >= 0; at = this.flags.indexOf(1, at + 1)) cut.push(at);
    return Uint32Array.from(cut);
  }

  restore(cut: Uint32Array, broken: Uint32Array): void {
    const stays = new Set(cut);
    for (const spring of this.list()) if (!stays.has(spring)) this.set(spring, false);
    for (const spring of cut) this.set(spring, true);
    this.broken = broken.slice();
  }
}
