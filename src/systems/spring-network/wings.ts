// The triangles that rods form, across which tethers go straight.
import type { Lists } from './graph.js';
import type { Model } from './options.js';

/** A particle with more springs is a hub, and searching round it would take quadratic time. */
const MOST_SPRINGS = 64;

/** Four numbers a link: two `LinkWing`s of assembly/systems/spring-network/rods/paths.ts. */
export function findWings(model: Model, slots: Uint32Array, { starts, items }: Lists): Int32Array {
  const { springs, stiffness, tensionOnly } = model;
  const wings = new Int32Array(4 * items.length).fill(-1);
  // The slot that each link leads to, or −1 unless it keeps its length.
  const targets = new Int32Array(items.length).map((_, link) => {
    const spring = items[link] >> 1;
    const isRigid = stiffness[spring] === Infinity && !tensionOnly[spring];
    return isRigid ? slots[springs[items[link] ^ 1]] : -1;
  });
  const linkTo = new Int32Array(starts.length).fill(-1);
  for (let slot = 0; slot + 1 < starts.length; slot++) {
    const begin = starts[slot];
    const end = starts[slot + 1];
    for (let link = begin; link < end; link++) if (targets[link] >= 0) linkTo[targets[link]] = link;
    for (let link = begin; link < end; link++) {
      const other = targets[link];
      if (other < 0 || starts[other + 1] - starts[other] > MOST_SPRINGS) continue;
      let at = 4 * link;
      for (let opposite = starts[other]; opposite < starts[other + 1]; opposite++) {
        // Entries of `linkTo` that are left from earlier slots are below `begin`.
        const base = targets[opposite] < 0 ? -1 : linkTo[targets[opposite]];
        if (base < begin || at === 4 * link + 4) continue;
        wings[at++] = base;
        wings[at++] = opposite;
      }
    }
  }
  return wings;
}
