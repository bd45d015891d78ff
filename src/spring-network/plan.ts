// Orders and colours the springs, once. The plan depends on the set of springs, and not on how they
// were listed.
import type { Model } from './options.js';

/**
 * Bundles of up to four springs, with no end in common. If `isWhole`, a bundle's ends are two
 * groups, and a spring takes the lane of its ends.
 */
export interface Colour {
  readonly bundles: number[][];
  readonly isWhole: boolean;
}

/** What lies within one tile, or between two: the springs, and the rods. */
export type PlannedPatch = Colour[][];

export interface Plan {
  /** Each spring's ends, the lower index first. */
  readonly low: Uint32Array;
  readonly high: Uint32Array;
  readonly tileGroups: number;
  /** The tiles, and then sets of seams that share no group. */
  readonly phases: PlannedPatch[][];
}

const TILE_GROUPS = 384;
const MOST_TILES = 256;
/**
 * What is left over at a particle with very many springs has this colour, and is taken one at a
 * time.
 */
const OVERFLOW = 31;

export const split = <T>(items: T[], size: number): T[][] =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, part) =>
    items.slice(part * size, (part + 1) * size),
  );

/**
 * Sorts items into sets in which no two have an end in common. `taken` is all zeros before and
 * after.
 */
function colour<T>(
  items: T[],
  first: (item: T) => number,
  second: (item: T) => number,
  taken: Int32Array,
): T[][] {
  const colours: T[][] = [];
  for (const item of items) {
    const a = first(item);
    const b = second(item);
    const free = ~(taken[a] | taken[b]) | (1 << OVERFLOW);
    const lowest = free & -free;
    taken[a] |= lowest;
    taken[b] |= lowest;
    (colours[31 - Math.clz32(lowest)] ??= []).push(item);
  }
  for (const item of items) taken[first(item)] = taken[second(item)] = 0;
  return colours.flatMap((set, index) => (index === OVERFLOW ? split(set, 1) : [set]));
}

export function planSprings(
  { springs, restLength, stiffness, damping, tensionOnly }: Model,
  groupCount: number,
): Plan {
  let tileCount = 1;
  while (tileCount < MOST_TILES && tileCount * TILE_GROUPS < groupCount) tileCount *= 2;
  const tileGroups = Math.ceil(groupCount / tileCount);
  const order = new Uint32Array(restLength.length).map((_, spring) => spring);
  const low = order.map((spring) => Math.min(springs[2 * spring], springs[2 * spring + 1]));
  const high = order.map((spring) => Math.max(springs[2 * spring], springs[2 * spring + 1]));
  const [lowGroup, highGroup] = [low, high].map((ends) =>
    ends.map((particle) => particle % groupCount),
  );
  // A spring's list is its pair of tiles and its kind; its place is its pair of groups, with like
  // offsets together.
  const list = new Uint32Array(order.length);
  const place = new Float64Array(order.length);
  for (const spring of order) {
    const near = Math.min(lowGroup[spring], highGroup[spring]);
    const far = Math.max(lowGroup[spring], highGroup[spring]);
    list[spring] =
      2 * (Math.floor(near / tileGroups) * tileCount + Math.floor(far / tileGroups)) +
      +(stiffness[spring] === Infinity);
    place[spring] = (far - near) * groupCount + near;
  }
  order.sort(
    (p, q) =>
      list[p] - list[q] ||
      place[p] - place[q] ||
      low[p] - low[q] ||
      high[p] - high[q] ||
      restLength[p] - restLength[q] ||
      stiffness[p] - stiffness[q] ||
      damping[p] - damping[q] ||
      tensionOnly[p] - tensionOnly[q],
  );

  const taken = new Int32Array(4 * groupCount);
  const laneOf = (particle: number): number => Math.floor(particle / groupCount);
  function coloursOf(sorted: Uint32Array): Colour[] {
    const whole: number[][] = [];
    const loose: number[] = [];
    for (let entry = 0; entry < sorted.length;) {
      const together: number[] = [];
      for (let here = place[sorted[entry]], lastLane = -1; place[sorted[entry]] === here; entry++) {
        const spring = sorted[entry];
        const lane = laneOf(low[spring]);
        const fits = lane > lastLane && lane === laneOf(high[spring]);
        (fits ? together : loose).push(spring);
        if (fits) lastLane = lane;
      }
      if (together.length > 1) whole.push(together);
      else loose.push(...together);
    }
    return [
      ...colour(
        whole,
        ([spring]) => lowGroup[spring],
        ([spring]) => highGroup[spring],
        taken,
      ).map((bundles) => ({ bundles, isWhole: true })),
      ...colour(
        loose,
        (spring) => low[spring],
        (spring) => high[spring],
        taken,
      ).map((set) => ({ bundles: split(set, 4), isWhole: false })),
    ];
  }

  const tiles = Array.from({ length: tileCount }, (): PlannedPatch => [[], []]);
  let seams: { patch: PlannedPatch; springs: Uint32Array }[] = [];
  for (let begin = 0, end = 0; begin < order.length; begin = end) {
    const pair = list[order[begin]] >> 1;
    const patch = [0, 1].map((kind) => {
      const from = end;
      while (list[order[end]] === 2 * pair + kind) end++;
      return coloursOf(order.subarray(from, end));
    });
    if (pair % (tileCount + 1) === 0) tiles[pair / (tileCount + 1)] = patch;
    else seams.push({ patch, springs: order.subarray(begin, end) });
  }
  // Seams between neighbouring tiles go in the tiles' order, so that a thread mostly meets its own
  // groups.
  const phases = [tiles];
  while (seams.length > 0) {
    const phase: PlannedPatch[] = [];
    const mark = phases.push(phase);
    seams = seams.filter((seam) => {
      if (
        seam.springs.some(
          (spring) => taken[lowGroup[spring]] === mark || taken[highGroup[spring]] === mark,
        )
      )
        return true;
      for (const spring of seam.springs) taken[lowGroup[spring]] = taken[highGroup[spring]] = mark;
      phase.push(seam.patch);
      return false;
    });
  }
  return { low, high, tileGroups, phases };
}
