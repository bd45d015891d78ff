// Finds a small set of nodes whose removal cuts a graph in two. The size of these cuts decides the
// time of a factor: on a mesh with limbs, a good one makes it several times shorter than a plane
// through the middle does.
import { listOf, type Graph } from './graph.js';

export interface Bisection {
  sides: number[][];
  cut: number[];
}

/** The first two are the sides. */
const enum Place {
  first,
  second,
  cut,
}

/** Each side keeps at least this share of the nodes, which bounds the depth of the tree. */
const LEAST_SHARE = 0.15;
/** Moves in a row that may fail to improve a cut, before a pass gives up. */
const MOST_IDLE_MOVES = 30;
const MOST_PASSES = 8;

/** Small for a short cut between sides of equal size. */
function costOf(first: number, second: number, cut: number): number {
  const isBalanced = Math.min(first, second) + cut >= LEAST_SHARE * (first + second + cut);
  if (!isBalanced || Math.max(first, second) === first + second + cut) return Infinity;
  return (cut + 0.5) / ((first + 0.5) * (second + 0.5));
}

/** The nodes by their distance in edges from `start`, and then those that it does not reach. */
function breadthFirst(graph: Graph, start: number): number[] {
  const isReached = new Uint8Array(graph.length);
  const order = [start];
  isReached[start] = 1;
  for (let next = 0, unreached = 0; order.length < graph.length; next++) {
    if (next === order.length) {
      while (isReached[unreached]) unreached++;
      isReached[unreached] = 1;
      order.push(unreached);
    }
    for (const other of graph[order[next]]) {
      if (!isReached[other]) order.push(other);
      isReached[other] = 1;
    }
  }
  return order;
}

/** The best of the cuts that part a beginning of `order` from the rest. */
function cutAlong(graph: Graph, order: number[]): { places: Uint8Array; cost: number } {
  const count = order.length;
  const rank = new Int32Array(count);
  order.forEach((node, place) => (rank[node] = place));
  // A node is in the cut from when the beginning takes it in until it has all its neighbours too.
  const lastNeighbour = new Int32Array(count);
  const leaving = new Int32Array(count);
  for (let node = 0; node < count; node++) {
    for (const other of graph[node])
      lastNeighbour[node] = Math.max(lastNeighbour[node], rank[other]);
    leaving[lastNeighbour[node]]++;
  }
  let cost = Infinity;
  let length = count >> 1;
  for (let taken = 1, inner = 0; taken < count; taken++) {
    inner += leaving[taken - 1];
    const tried = costOf(inner, count - taken, taken - inner);
    if (tried >= cost) continue;
    cost = tried;
    length = taken;
  }
  const places = new Uint8Array(count).map((_, node) => {
    if (rank[node] >= length) return Place.second;
    return lastNeighbour[node] < length ? Place.first : Place.cut;
  });
  return { places, cost };
}

/**
 * One pass of Fiduccia and Mattheyses' refinement. It moves nodes of the cut to `side`, each time
 * the one that draws the fewest of the other side into the cut, and keeps the best state that it
 * met. False if that is the one it began with.
 */
function refine(graph: Graph, places: Uint8Array, side: Place): boolean {
  const far = side === Place.first ? Place.second : Place.first;
  const sizes = [0, 0, 0];
  const cut: number[] = [];
  const farNeighbours = new Int32Array(graph.length);
  function enterCut(node: number): void {
    cut.push(node);
    farNeighbours[node] = 0;
    for (const other of graph[node]) if (places[other] === far) farNeighbours[node]++;
  }
  /** Nodes and their former places, in turn, since the best state. */
  const undo: number[] = [];
  function move(node: number, place: Place): void {
    undo.push(node, places[node]);
    sizes[places[node]]--;
    sizes[place]++;
    places[node] = place;
  }
  places.forEach((place, node) => {
    sizes[place]++;
    if (place === Place.cut) enterCut(node);
  });

  const cost = (): number => costOf(sizes[Place.first], sizes[Place.second], sizes[Place.cut]);
  const startCost = cost();
  let leastCost = startCost;
  for (let idle = 0; idle < MOST_IDLE_MOVES && cut.length > 0; idle++) {
    let best = 0;
    for (let entry = 1; entry < cut.length; entry++)
      if (farNeighbours[cut[entry]] < farNeighbours[cut[best]]) best = entry;
    const [node] = cut.splice(best, 1);
    move(node, side);
    for (const drawn of graph[node]) {
      if (places[drawn] !== far) continue;
      move(drawn, Place.cut);
      for (const other of graph[drawn]) farNeighbours[other]--;
      enterCut(drawn);
    }
    if (cost() >= leastCost) continue;
    leastCost = cost();
    undo.length = idle = 0;
  }
  for (let entry = undo.length - 2; entry >= 0; entry -= 2) places[undo[entry]] = undo[entry + 1];
  return leastCost < startCost;
}

/** Tries cuts across each axis and across the graph's own length, and refines the best. */
export function bisect(
  graph: Graph,
  dim: number,
  coordinateOf: (node: number, axis: number) => number,
): Bisection {
  const nodes = listOf(graph.length, (node) => node);
  const orders = listOf(dim, (axis) => {
    const keys = nodes.map((node) => coordinateOf(node, axis));
    return nodes.slice().sort((a, b) => keys[a] - keys[b]);
  });
  const ends = orders.flatMap((order) => [order[0], order[order.length - 1]]);
  for (const end of new Set(ends)) orders.push(breadthFirst(graph, end));
  const { places } = orders
    .map((order) => cutAlong(graph, order))
    .reduce((best, tried) => (tried.cost < best.cost ? tried : best));
  for (let pass = 0; pass < MOST_PASSES; pass++) {
    const hasImproved = [Place.first, Place.second].map((side) => refine(graph, places, side));
    if (!hasImproved.includes(true)) break;
  }
  const nodesAt = (place: Place): number[] => nodes.filter((node) => places[node] === place);
  return { sides: [nodesAt(Place.first), nodesAt(Place.second)], cut: nodesAt(Place.cut) };
}
