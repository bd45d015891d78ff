// Which nodes of a lattice are inside a surface that may be imperfect. The three lines of the
// lattice through a node each vote, and a line that has passed through a hole abstains. Nothing
// depends on how triangles are joined, so the surface need not be welded.
import type { Lattice } from './lattice.js';
import type { Point } from './points.js';

interface Crossing {
  /** In cells along the line. */
  at: number;
  /** 1 or −1, by the way that the triangle faces; summed over triangles that coincide. */
  turn: number;
}

export const ALL_OUTSIDE = -3;

/** In cells. Lines are moved off the round numbers where a mesh's own edges tend to lie. */
const NUDGE_U = 0.000_141_42;
const NUDGE_V = 0.000_271_83;
/** In cells: crossings this close are of one face that was given twice. */
const COINCIDENT = 1e-6;

/**
 * The crossings of each line along `axis`, by the line's first cell. `shift` is 0 for the lines
 * through the cells' corners, and 0.5 for those through their centres.
 */
function findCrossings(
  lattice: Lattice,
  triangles: Point[][],
  axis: number,
  shift: number,
): Map<number, Crossing[]> {
  const { origin, spacing, strides } = lattice;
  const across = (axis + 1) % 3;
  const up = (axis + 2) % 3;
  const inCells = (point: Point, along: number): number =>
    (point[along] - origin[along]) / spacing[along] - shift;
  const lines = new Map<number, Crossing[]>();
  for (const [a, b, c] of triangles) {
    const au = inCells(a, across) + NUDGE_U;
    const bu = inCells(b, across) + NUDGE_U;
    const cu = inCells(c, across) + NUDGE_U;
    const av = inCells(a, up) + NUDGE_V;
    const bv = inCells(b, up) + NUDGE_V;
    const cv = inCells(c, up) + NUDGE_V;
    for (let u = Math.ceil(Math.min(au, bu, cu)); u <= Math.max(au, bu, cu); u++) {
      for (let v = Math.ceil(Math.min(av, bv, cv)); v <= Math.max(av, bv, cv); v++) {
        // Seen along the line: the areas of the three triangles that it makes with the edges.
        const areaA = (bu - u) * (cv - v) - (bv - v) * (cu - u);
        const areaB = (cu - u) * (av - v) - (cv - v) * (au - u);
        const areaC = (au - u) * (bv - v) - (av - v) * (bu - u);
        const area = areaA + areaB + areaC;
        if (area === 0 || areaA * area < 0 || areaB * area < 0 || areaC * area < 0) continue;
        const at =
          (areaA * inCells(a, axis) + areaB * inCells(b, axis) + areaC * inCells(c, axis)) / area;
        const firstCell = u * strides[across] + v * strides[up];
        const crossings = lines.get(firstCell) ?? [];
        crossings.push({ at, turn: Math.sign(area) });
        lines.set(firstCell, crossings);
      }
    }
  }
  return lines;
}

function sortAndMerge(crossings: Crossing[]): Crossing[] {
  const merged: Crossing[] = [];
  for (const crossing of crossings.sort((a, b) => a.at - b.at)) {
    const last = merged[merged.length - 1];
    if (last && crossing.at - last.at < COINCIDENT) last.turn += crossing.turn;
    else merged.push(crossing);
  }
  return merged;
}

/** Whether a line is inside after each of its crossings, or undefined if it cannot tell. */
function sidesAfter(crossings: Crossing[]): boolean[] | undefined {
  // Where the faces agree on a winding, it tells parts that overlap from a cavity.
  let winding = 0;
  const byWinding = crossings.map(({ turn }) => (winding += turn) !== 0);
  if (winding === 0 && byWinding.includes(true)) return byWinding;
  // Where some are flipped, or all are two-sided, the line goes in and out by turns.
  if (crossings.length % 2 === 0) return crossings.map((_, index) => index % 2 === 0);
  return undefined;
}

/** For each node, the votes for inside less those for outside. */
export function voteOnNodes(lattice: Lattice, triangles: Point[][]): Int8Array {
  // A line that crosses nothing votes for outside.
  const votes = new Int8Array(2 * lattice.cellCount).fill(ALL_OUTSIDE);
  for (let axis = 0; axis < 3; axis++) {
    for (const nodeOfCell of [0, 1]) {
      for (const [firstCell, found] of findCrossings(lattice, triangles, axis, nodeOfCell / 2)) {
        const crossings = sortAndMerge(found);
        const sides = sidesAfter(crossings);
        let passed = 0;
        for (let place = 0; place < lattice.shape[axis]; place++) {
          while (passed < crossings.length && crossings[passed].at < place) passed++;
          const node = 2 * (firstCell + place * lattice.strides[axis]) + nodeOfCell;
          // Take back the vote for outside, or turn it round.
          if (!sides) votes[node] += 1;
          else if (passed > 0 && sides[passed - 1]) votes[node] += 2;
        }
      }
    }
  }
  return votes;
}
