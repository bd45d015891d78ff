// Which particles lie so near in the fabric that they cannot keep its whole thickness apart, and
// what they keep instead. With nothing between them, a cell could turn through itself.
import { listOf } from './graph.js';
import type { Layout } from './layout.js';
import type { Surface } from './surface.js';

/** Two slots, and the distance that their centres keep. */
export interface Brace {
  readonly a: number;
  readonly b: number;
  readonly gap: number;
}

export interface Neighbours {
  /** Lists of slots, each filled up to a multiple of four with −1. */
  readonly starts: Uint32Array;
  readonly items: Float32Array;
  /** The neighbours that no firm spring holds apart. */
  readonly braces: Brace[];
}

/** Particles within so many radii along the springs may overlap when the fabric lies flat. */
const NEIGHBOURLY = 3;
/** A soft spring's ends keep this share of its length: a square's diagonal stays a side long. */
const JOINED_SHARE = Math.SQRT1_2;
/** Others keep this share of the way along the springs, which may be far from straight. */
const DISTANT_SHARE = 0.4;

/** The way along the springs to each slot that is joined to `slot`, or near it. */
function waysFrom(layout: Layout, slot: number, radii: Float32Array): Map<number, number> {
  const { springs, restLength } = layout.model;
  const { slots } = layout.order;
  const ways = new Map([[slot, 0]]);
  const isNear = (other: number, way: number): boolean =>
    way < NEIGHBOURLY * Math.max(radii[slot], radii[other]);
  // A map is also walked through what is added to it, and here a shorter way is added anew.
  for (const [from, way] of ways) {
    if (from !== slot && !isNear(from, way)) continue;
    for (const end of listOf(layout.linkEnds, from)) {
      const other = slots[springs[end ^ 1]];
      const further = way + restLength[end >> 1];
      const isKept = from === slot || isNear(other, further);
      if (!isKept || further >= (ways.get(other) ?? Infinity)) continue;
      ways.delete(other);
      ways.set(other, further);
    }
  }
  ways.delete(slot);
  return ways;
}

/** The share of the way that `slot` keeps from each slot that is joined to it. */
function joinedShares(
  layout: Layout,
  slot: number,
  isFirm: (spring: number) => boolean,
): Map<number, number> {
  const { springs, tensionOnly } = layout.model;
  const shares = new Map<number, number>();
  for (const end of listOf(layout.linkEnds, slot)) {
    const other = layout.order.slots[springs[end ^ 1]];
    const holdsApart = isFirm(end >> 1) && !tensionOnly[end >> 1];
    shares.set(other, holdsApart ? 0 : (shares.get(other) ?? JOINED_SHARE));
  }
  return shares;
}

export function findNeighbours(
  layout: Layout,
  surface: Surface,
  radii: Float32Array,
  isFirm: (spring: number) => boolean,
): Neighbours {
  const { count } = layout.model;
  const lists = Array.from({ length: count }, () => new Set<number>());
  const braces: Brace[] = [];
  for (let a = 0; a < count; a++) {
    const shares = joinedShares(layout, a, isFirm);
    for (const [b, way] of waysFrom(layout, a, radii)) {
      if (lists[a].has(b)) continue;
      lists[a].add(b);
      lists[b].add(a);
      const gap = Math.min(radii[a] + radii[b], way * (shares.get(b) ?? DISTANT_SHARE));
      if (gap > 0) braces.push({ a, b, gap });
    }
  }
  braces.sort((first, second) => first.a - second.a || first.b - second.b);
  surface.corners.forEach((slot, at) => {
    const next = surface.corners[at - (at % 3) + ((at + 1) % 3)];
    lists[slot].add(next);
    lists[next].add(slot);
  });

  const starts = new Uint32Array(count + 1);
  lists.forEach((list, slot) => (starts[slot + 1] = starts[slot] + 4 * Math.ceil(list.size / 4)));
  const items = new Float32Array(starts[count]).fill(-1);
  lists.forEach((list, slot) => items.set([...list], starts[slot]));
  return { starts, items, braces };
}
