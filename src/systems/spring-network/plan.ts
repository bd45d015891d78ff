// Cuts a part into tiles and colours its springs, once.
import { groupBy, listOf, type Lists } from './graph.js';
import type { Model } from './options.js';
import type { PartOrder } from './order.js';

/** Springs with no end in common. */
export type Colour = number[];

/** What lies within one tile, or between two. */
export interface PlannedPatch {
  readonly springs: Colour[];
  readonly rods: Colour[];
}

export interface Plan {
  readonly tileSlots: number;
  /** The tiles, and then sets of seams that share no particle. */
  readonly phases: PlannedPatch[][];
}

/** A tile's particles stay in the nearest cache while its springs stream past. */
const TILE_SLOTS = 1280;
const MOST_TILES = 256;
/**
 * What is left over at a particle with very many springs has this colour, and is taken one at a
 * time.
 */
const OVERFLOW = 31;

/** `taken` has a word a particle, and is all zeros before and after. */
function colour({ springs }: Model, list: Uint32Array, taken: Int32Array): Colour[] {
  const colours: Colour[] = [];
  for (const spring of list) {
    const a = springs[2 * spring];
    const b = springs[2 * spring + 1];
    const free = ~(taken[a] | taken[b]) | (1 << OVERFLOW);
    const lowest = free & -free;
    taken[a] |= lowest;
    taken[b] |= lowest;
    (colours[31 - Math.clz32(lowest)] ??= []).push(spring);
  }
  for (const spring of list) taken[springs[2 * spring]] = taken[springs[2 * spring + 1]] = 0;
  return colours.flatMap((set, index) => (index === OVERFLOW ? set.map((one) => [one]) : [set]));
}

interface Seam {
  readonly patch: PlannedPatch;
  readonly list: Uint32Array;
}

/** Seams stay in the tiles' order, so that a thread mostly meets its own particles. */
function phasesOf({ springs }: Model, seams: Seam[], taken: Int32Array): PlannedPatch[][] {
  const phases = [];
  const isTaken = (spring: number): number =>
    taken[springs[2 * spring]] | taken[springs[2 * spring + 1]];
  function mark({ list }: Seam, value: number): void {
    for (const spring of list) taken[springs[2 * spring]] = taken[springs[2 * spring + 1]] = value;
  }
  while (seams.length > 0) {
    const phase: Seam[] = [];
    const later: Seam[] = [];
    for (const seam of seams) {
      const isFree = !seam.list.some(isTaken);
      if (isFree) mark(seam, 1);
      (isFree ? phase : later).push(seam);
    }
    for (const seam of phase) mark(seam, 0);
    phases.push(phase.map(({ patch }) => patch));
    seams = later;
  }
  return phases;
}

export function planPart(
  model: Model,
  ends: Lists,
  slots: Uint32Array,
  { particles, firstSlot }: PartOrder,
  taken: Int32Array,
): Plan {
  const { springs, stiffness } = model;
  // A tile is a band across the piece, and must be many particles wide for its seams to be few.
  const mostSlots = Math.max(TILE_SLOTS, 10 * Math.sqrt(particles.length));
  let tileCount = 1;
  while (tileCount < MOST_TILES && tileCount * mostSlots < particles.length) tileCount *= 2;
  const tileSlots = 4 * Math.ceil(particles.length / tileCount / 4);
  const tileOf = (end: number): number => Math.floor((slots[springs[end]] - firstSlot) / tileSlots);

  const inOrder: number[] = [];
  for (const particle of particles) {
    const onward = listOf(ends, particle).filter(
      (end) => slots[springs[end ^ 1]] > slots[particle],
    );
    onward.sort((p, q) => slots[springs[p ^ 1]] - slots[springs[q ^ 1]]);
    for (const end of onward) inOrder.push(end);
  }
  const byTiles = groupBy(
    Uint32Array.from(inOrder),
    tileCount * tileCount,
    (end) => tileOf(end) * tileCount + tileOf(end ^ 1),
  );
  const tiles: PlannedPatch[] = [];
  const seams: Seam[] = [];
  for (let pair = 0; pair < tileCount * tileCount; pair++) {
    const isTile = pair % (tileCount + 1) === 0;
    if (!isTile && byTiles.starts[pair] === byTiles.starts[pair + 1]) continue;
    const list = listOf(byTiles, pair).map((end) => end >> 1);
    const patch = {
      springs: colour(
        model,
        list.filter((spring) => stiffness[spring] < Infinity),
        taken,
      ),
      rods: colour(
        model,
        list.filter((spring) => stiffness[spring] === Infinity),
        taken,
      ),
    };
    if (isTile) tiles.push(patch);
    else seams.push({ patch, list });
  }
  return { tileSlots, phases: [tiles, ...phasesOf(model, seams, taken)] };
}
