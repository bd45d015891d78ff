// Nested dissection: cuts a graph in two again and again, and numbers each cut after both of its
// sides.
import { ascending, flatten, listOf, type Graph } from './graph.js';

/** A cut or a leaf. Its nodes have the ranks [begin, end). */
export interface Part {
  begin: number;
  end: number;
  children: Part[];
  /** The later ranks that its columns of the factor reach, in order. */
  boundary: number[];
}

export interface Dissection {
  /** The node of each rank, and the rank of each node. */
  order: number[];
  rank: Int32Array;
  /** The parts by depth. */
  levels: Part[][];
  /** The factor's floats, and the multiplications that make it. */
  entries: number;
  work: number;
}

const LEAF_NODES = 12;

/** Halves `nodes` across the axis that needs the smallest cut. Returns both sides and the cut. */
function bisect(
  nodes: number[],
  graph: Graph,
  position: ArrayLike<number>,
  dim: number,
  sideOf: Uint8Array,
): number[][] {
  let best: number[][] = [];
  let leastCost = Infinity;
  // The last try goes by the order of the list, which parts even nodes that coincide.
  for (let axis = 0; axis < dim || leastCost === Infinity; axis++) {
    const keys = nodes.map((node, place) => (axis < dim ? position[node * dim + axis] : place));
    const median = new Float64Array(keys).sort()[keys.length >> 1];
    nodes.forEach((node, place) => (sideOf[node] = keys[place] < median ? 1 : 2));
    // Each side's inner nodes, and those that touch the other side.
    const inner: number[][] = [[], []];
    const touching: number[][] = [[], []];
    for (const node of nodes) {
      const side = sideOf[node];
      (graph[node].some((other) => sideOf[other] === 3 - side) ? touching : inner)[side - 1].push(
        node,
      );
    }
    const cutSide = +(touching[1].length <= touching[0].length);
    const whole = inner[1 - cutSide].concat(touching[1 - cutSide]);
    const cut = touching[cutSide];
    const cost =
      (cut.length + 1) /
      (Math.min(whole.length, nodes.length - whole.length) *
        (inner[cutSide].length + cut.length / 2 + whole.length));
    if (cost < leastCost) [best, leastCost] = [[inner[cutSide], whole, cut], cost];
  }
  for (const node of nodes) sideOf[node] = 0;
  return best;
}

export function dissect(graph: Graph, position: ArrayLike<number>, dim: number): Dissection {
  const order: number[] = [];
  const rank = new Int32Array(graph.length);
  const levels: Part[][] = [];
  const sideOf = new Uint8Array(graph.length);
  function divide(nodes: number[], depth: number): Part {
    const level = (levels[depth] ??= []);
    const sides = nodes.length > LEAF_NODES ? bisect(nodes, graph, position, dim, sideOf) : [nodes];
    const own = sides.pop() as number[];
    const children = sides.filter((side) => side.length > 0).map((side) => divide(side, depth + 1));
    const part = { begin: order.length, end: order.length + own.length, children, boundary: [] };
    for (const node of own) rank[node] = order.push(node) - 1;
    level.push(part);
    return part;
  }
  divide(
    listOf(graph.length, (node) => node),
    0,
  );
  let entries = 0;
  let work = 0;
  for (const part of flatten(levels).reverse()) {
    const reached = new Set(flatten(part.children.map((child) => child.boundary)));
    for (const node of order.slice(part.begin, part.end))
      for (const other of graph[node]) reached.add(rank[other]);
    part.boundary = [...reached].filter((other) => other >= part.end).sort(ascending);
    for (let column = dim * (part.end - part.begin); column > 0; column--) {
      const height = column + dim * part.boundary.length;
      entries += height;
      work += (height * height) / 2;
    }
  }
  return { order, rank, levels, entries, work };
}
