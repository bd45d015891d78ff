// Graphs and sparse matrices, for the set-up alone.

/** Each node's neighbours, itself included. */
export type Graph = number[][];

/** For each row, a column and a weight in turn. */
export type Links = number[][];

export const listOf = <T>(length: number, make: (index: number) => T): T[] =>
  Array.from({ length }, (_, index) => make(index));

/** `Array.prototype.flat` takes several times as long. */
export function flatten<T>(lists: readonly T[][]): T[] {
  const all: T[] = [];
  for (const list of lists) for (const item of list) all.push(item);
  return all;
}

export const ascending = (a: number, b: number): number => a - b;

/**
 * The graph of `count` nodes in which `visit` names each node's neighbours, perhaps many times
 * over.
 */
export function graphOf(
  count: number,
  visit: (node: number, join: (other: number) => void) => void,
): Graph {
  const lastJoined = new Int32Array(count).fill(-1);
  return listOf(count, (node) => {
    const neighbours = [(lastJoined[node] = node)];
    visit(node, (other) => {
      if (lastJoined[other] !== node) neighbours.push(other);
      lastJoined[other] = node;
    });
    return neighbours;
  });
}

export function transpose(links: Links, columns: number): Links {
  const transposed: Links = listOf(columns, () => []);
  links.forEach((row, index) => {
    for (let entry = 0; entry < row.length; entry += 2)
      transposed[row[entry]].push(index, row[entry + 1]);
  });
  return transposed;
}

/** The lowest corner and the diagonal of the box around some points. */
export function boundsOf(
  points: readonly number[],
  position: ArrayLike<number>,
  dim: number,
): { low: number[]; diagonal: number } {
  let squared = 0;
  const low = listOf(dim, (axis) => {
    let least = Infinity;
    let most = -Infinity;
    for (const point of points) {
      least = Math.min(least, position[point * dim + axis]);
      most = Math.max(most, position[point * dim + axis]);
    }
    squared += (most - least) * (most - least);
    return least;
  });
  return { low, diagonal: Math.sqrt(squared) };
}

/** The connected pieces. */
export function piecesOf(graph: Graph): number[][] {
  const isReached = new Uint8Array(graph.length);
  const pieces: number[][] = [];
  graph.forEach((_, first) => {
    if (isReached[first]) return;
    const piece = [first];
    isReached[first] = 1;
    for (const node of piece) {
      for (const other of graph[node]) {
        if (!isReached[other]) piece.push(other);
        isReached[other] = 1;
      }
    }
    pieces.push(piece);
  });
  return pieces;
}
