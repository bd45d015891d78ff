// Nested dissection: cuts a graph in two again and again, and numbers each cut after both of its
// sides.
import { bisect, type Bisection } from './bisection.js';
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
  /**
   * The mean over the nodes of the factor's floats, and of its rows, from a node's part to the
   * root.
   */
  pathEntries: number;
  pathRows: number;
}

const LEAF_NODES = 12;

/** The graph among some nodes, numbered by their places in the list. `placeOf` is all −1. */
function subgraphOf(graph: Graph, nodes: number[], placeOf: Int32Array): Graph {
  nodes.forEach((node, place) => (placeOf[node] = place));
  const subgraph = nodes.map((node) => {
    const neighbours: number[] = [];
    for (const other of graph[node]) if (placeOf[other] >= 0) neighbours.push(placeOf[other]);
    return neighbours;
  });
  for (const node of nodes) placeOf[node] = -1;
  return subgraph;
}

/** The first half of the nodes, or as near to it as a run of whole pieces comes. */
function splitPieces(nodes: number[], pieceOf: Int32Array): Bisection {
  const middle = nodes.length >> 1;
  const begin = nodes.findIndex((node) => pieceOf[node] === pieceOf[nodes[middle]]);
  let end = middle;
  while (end < nodes.length && pieceOf[nodes[end]] === pieceOf[nodes[middle]]) end++;
  const at = begin === 0 || (end < nodes.length && end - middle < middle - begin) ? end : begin;
  return { sides: [nodes.slice(0, at), nodes.slice(at)], cut: [] };
}

/** With `pieceOf`, the ranks go piece by piece. */
export function dissect(
  graph: Graph,
  position: ArrayLike<number>,
  dim: number,
  pieceOf = new Int32Array(graph.length),
): Dissection {
  const order: number[] = [];
  const rank = new Int32Array(graph.length);
  const levels: Part[][] = [];
  const placeOf = new Int32Array(graph.length).fill(-1);
  function split(nodes: number[]): Bisection {
    if (nodes.length <= LEAF_NODES) return { sides: [], cut: nodes };
    if (pieceOf[nodes[0]] !== pieceOf[nodes[nodes.length - 1]]) return splitPieces(nodes, pieceOf);
    const coordinateOf = (place: number, axis: number): number =>
      position[nodes[place] * dim + axis];
    const { sides, cut } = bisect(subgraphOf(graph, nodes, placeOf), dim, coordinateOf);
    const nodesAt = (places: number[]): number[] => places.map((place) => nodes[place]);
    return { sides: sides.map(nodesAt), cut: nodesAt(cut) };
  }
  function divide(nodes: number[], depth: number): Part {
    const level = (levels[depth] ??= []);
    const { sides, cut: own } = split(nodes);
    const children = sides.filter((side) => side.length > 0).map((side) => divide(side, depth + 1));
    const part = { begin: order.length, end: order.length + own.length, children, boundary: [] };
    for (const node of own) rank[node] = order.push(node) - 1;
    level.push(part);
    return part;
  }
  divide(
    listOf(graph.length, (node) => node).sort((a, b) => pieceOf[a] - pieceOf[b]),
    0,
  );
  let entries = 0;
  let work = 0;
  let pathEntries = 0;
  let pathRows = 0;
  const nodesBelow = new Map<Part, number>();
  for (const part of flatten(levels).reverse()) {
    const reached = new Set(flatten(part.children.map((child) => child.boundary)));
    for (const node of order.slice(part.begin, part.end))
      for (const other of graph[node]) reached.add(rank[other]);
    part.boundary = [...reached].filter((other) => other >= part.end).sort(ascending);
    const below = part.children.reduce(
      (sum, child) => sum + (nodesBelow.get(child) as number),
      part.end - part.begin,
    );
    nodesBelow.set(part, below);
    const share = below / Math.max(graph.length, 1);
    for (let column = dim * (part.end - part.begin); column > 0; column--) {
      const height = column + dim * part.boundary.length;
      entries += height;
      work += (height * height) / 2;
      pathEntries += share * height;
      pathRows += share;
    }
  }
  return { order, rank, levels, entries, work, pathEntries, pathRows };
}
