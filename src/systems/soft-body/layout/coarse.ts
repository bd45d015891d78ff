// Chooses what is factorised: the mesh itself while that is cheap, or else a coarser grid laid over
// it.
import { Solver } from '../../../../build/generated/bindings.js';
import { dissect, type Dissection } from './dissection.js';
import {
  ascending,
  boundsOf,
  graphOf,
  listOf,
  transpose,
  type Graph,
  type Links,
} from './graph.js';

export interface FactorPlan {
  nodes: Dissection;
  /** From each vertex to the nodes that move it, both by rank. */
  links: Links;
}

/**
 * Multiplications in a factor, for each vertex of the mesh. Bounding them keeps time and memory
 * linear in the mesh.
 */
const MOST_WORK = 120000;
const MOST_COARSE_WORK = 30000;

/**
 * Each piece gets a grid of its own. A vertex follows the corners of the simplex of its cell that
 * it lies in.
 */
function layGrid(
  pieces: number[][],
  position: Float32Array,
  dim: number,
  spacing: number,
): { links: Links; points: number[] } {
  const links: Links = listOf(position.length / dim, () => []);
  const points: number[] = [];
  for (const piece of pieces.filter(({ length }) => length > 1)) {
    const { low } = boundsOf(piece, position, dim);
    const nodeAt = new Map<string, number>();
    for (const vertex of piece) {
      const place = low.map((least, axis) => (position[vertex * dim + axis] - least) / spacing);
      const corner = place.map((value) => Math.floor(value + 1e-4));
      const shares = place.map((value, axis) => value - corner[axis]);
      let left = 1;
      for (const axis of [
        ...listOf(dim, (each) => each).sort((a, b) => shares[b] - shares[a]),
        dim,
      ]) {
        const share = shares[axis] ?? 0;
        const key = corner.join();
        if (left - share > 2e-4) {
          if (!nodeAt.has(key))
            nodeAt.set(
              key,
              points.push(...low.map((least, each) => least + corner[each] * spacing)) / dim - 1,
            );
          links[vertex].push(nodeAt.get(key) as number, left - share);
          left = share;
        }
        if (axis < dim) corner[axis]++;
      }
    }
  }
  return { links, points };
}

/** The median over the vertices of the shortest edge. */
function typicalEdge(graph: Graph, position: Float32Array, dim: number): number {
  const shortest = graph
    .filter(({ length }) => length > 1)
    .map(([vertex, ...others]) =>
      others.reduce(
        (least, other) => Math.min(least, boundsOf([vertex, other], position, dim).diagonal),
        Infinity,
      ),
    );
  return shortest.sort(ascending)[shortest.length >> 1] ?? 1;
}

export function planFactor(
  graph: Graph,
  vertices: Dissection,
  pieces: number[][],
  position: Float32Array,
  dim: number,
): FactorPlan {
  const count = graph.length;
  if (count <= Solver.mostNodes && vertices.work <= MOST_WORK * count)
    return { nodes: vertices, links: listOf(count, (rank) => [rank, 1]) };
  const edge = typicalEdge(graph, position, dim);
  for (let ratio = 2; ; ratio = Math.ceil(1.25 * ratio)) {
    // Very many small pieces share one grid.
    const groups = pieces.length > Solver.mostNodes / 16 ? [vertices.order] : pieces;
    const { links, points } = layGrid(groups, position, dim, ratio * edge);
    const nodeCount = points.length / dim;
    if (nodeCount > Math.min(Solver.mostNodes, count / 2)) continue;
    const moved = transpose(links, nodeCount);
    const nodes = dissect(
      graphOf(nodeCount, (node, join) => {
        for (let entry = 0; entry < moved[node].length; entry += 2) {
          for (const other of graph[moved[node][entry]])
            for (let link = 0; link < links[other].length; link += 2) join(links[other][link]);
        }
      }),
      points,
      dim,
    );
    if (nodes.work > MOST_COARSE_WORK * count) continue;
    return {
      nodes,
      links: vertices.order.map((vertex) =>
        links[vertex].map((value, entry) => (entry & 1 ? value : nodes.rank[value])),
      ),
    };
  }
}
