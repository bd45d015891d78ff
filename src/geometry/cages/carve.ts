// Picks the tetrahedra of a lattice that a solid needs.
import { ALL_OUTSIDE } from './inside.js';
import { tetrahedraOf, type Lattice } from './lattice.js';
import type { Surface } from './surface.js';

/** The tetrahedra that touch the surface or are inside it. */
export function carve(
  lattice: Lattice,
  surface: Surface,
  votes: Int8Array,
  margin: number,
): Set<number> {
  const kept = new Set<number>();
  for (let cell = 0; cell < lattice.cellCount; cell++) {
    if (!lattice.isInner(cell)) continue;
    const isNear = surface.mayEnter(lattice.reachOf(cell, margin));
    if (!isNear && votes[2 * cell] === ALL_OUTSIDE && votes[2 * cell + 1] === ALL_OUTSIDE) continue;
    for (const tetrahedron of tetrahedraOf(cell)) {
      const nodes = lattice.nodesOf(tetrahedron);
      // One that touches nothing is all on one side, so its corners can pool their votes.
      const isInside = votes[nodes[0]] + votes[nodes[1]] + votes[nodes[2]] + votes[nodes[3]] > 0;
      const isTouched = (): boolean =>
        surface.touches(
          nodes.map((node) => lattice.pointOf(node)),
          margin,
        );
      if (isInside || (isNear && isTouched())) kept.add(tetrahedron);
    }
  }
  return kept;
}
