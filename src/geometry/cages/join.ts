// Makes a mesh of some of a lattice's tetrahedra, with a boundary that is nowhere pinched to a
// point or an edge. A pinch in the solid would be a hinge, and one in the space around it has no
// normal.
import { WHOLE_STAR, type Lattice } from './lattice.js';
import type { Point } from './points.js';

/** A mesh while it is being made. */
export interface Cage {
  readonly points: Point[];
  /** Four vertices each, positively oriented. */
  readonly tetrahedra: number[][];
}

function shareAFace(a: number[], b: number[]): boolean {
  let shared = 0;
  for (const node of a) if (b.includes(node)) shared++;
  return shared === 3;
}

/** Splits part of a star into the groups that are joined through faces, largest first. */
function groupsOf(lattice: Lattice, tetrahedra: number[]): number[][] {
  if (tetrahedra.length === WHOLE_STAR) return [tetrahedra];
  const groups: number[][] = [];
  const left = new Map(
    tetrahedra.map((tetrahedron) => [tetrahedron, lattice.nodesOf(tetrahedron)]),
  );
  for (const [first, firstNodes] of left) {
    const group = new Map([[first, firstNodes]]);
    left.delete(first);
    for (const nodes of group.values()) {
      for (const [other, otherNodes] of left) {
        if (!shareAFace(nodes, otherNodes)) continue;
        group.set(other, otherNodes);
        left.delete(other);
      }
    }
    groups.push([...group.keys()]);
  }
  return groups.sort((a, b) => b.length - a.length);
}

function nodesOfAll(lattice: Lattice, tetrahedra: Iterable<number>): Set<number> {
  const nodes = new Set<number>();
  for (const tetrahedron of tetrahedra) {
    for (const node of lattice.nodesOf(tetrahedron)) nodes.add(node);
  }
  return nodes;
}

/** Where several hollows meet at a node, adds all but the largest to `kept`. */
function fillPinchedHollows(lattice: Lattice, kept: Set<number>): void {
  const waiting = nodesOfAll(lattice, kept);
  for (const node of waiting) {
    waiting.delete(node);
    if (!lattice.isInner(node >> 1)) continue;
    const missing = lattice.starOf(node).filter((tetrahedron) => !kept.has(tetrahedron));
    const filling = groupsOf(lattice, missing).slice(1).flat();
    for (const tetrahedron of filling) kept.add(tetrahedron);
    for (const changed of nodesOfAll(lattice, filling)) waiting.add(changed);
  }
}

/** Limbs that meet only at a node or along an edge get a vertex each, and so are free to part. */
export function joinTetrahedra(lattice: Lattice, kept: Set<number>): Cage {
  fillPinchedHollows(lattice, kept);
  const points: Point[] = [];
  const verticesOf = new Map([...kept].map((tetrahedron) => [tetrahedron, [0, 0, 0, 0]]));
  for (const node of nodesOfAll(lattice, kept)) {
    const star = lattice.starOf(node).filter((tetrahedron) => kept.has(tetrahedron));
    for (const group of groupsOf(lattice, star)) {
      for (const tetrahedron of group) {
        const vertices = verticesOf.get(tetrahedron) as number[];
        vertices[lattice.nodesOf(tetrahedron).indexOf(node)] = points.length;
      }
      points.push(lattice.pointOf(node));
    }
  }
  return { points, tetrahedra: [...verticesOf.values()] };
}
