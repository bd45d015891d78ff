// The body-centred cubic lattice: the corners and the centres of a grid of cells. Its tetrahedra
// are all alike, have dihedral angles of 60° and 90°, and favour no diagonal.
import type { Box } from './box-tree.js';
import { rounded, type Point } from './points.js';

/** A cell is squeezed at most to this share of its size so that a whole number fill the bounds. */
const NARROWEST = 0.8;

/** Four cross each of a cell's three lower faces. */
export const TETRAHEDRA_A_CELL = 12;
/** Tetrahedra round a node. */
export const WHOLE_STAR = 24;

/** Round a face of a cell, counter-clockwise about its axis: steps along the next two axes. */
const ROUND_A_FACE = [
  [0, 0],
  [1, 0],
  [1, 1],
  [0, 1],
  [0, 0],
];

export function tetrahedraOf(cell: number): number[] {
  const tetrahedra: number[] = [];
  for (let inCell = 0; inCell < TETRAHEDRA_A_CELL; inCell++)
    tetrahedra.push(TETRAHEDRA_A_CELL * cell + inCell);
  return tetrahedra;
}

/** Node 2c is the lowest corner of cell c, and node 2c + 1 its centre. x runs fastest. */
export class Lattice {
  readonly origin: Point = [0, 0, 0];
  readonly spacing: Point = [0, 0, 0];
  /** Cells along each axis: those that cover the bounds, and two more at each end. */
  readonly shape: Point = [0, 0, 0];
  readonly strides: Point;
  readonly cellCount: number;
  private readonly firstStars: number[][];

  constructor({ low, high }: Box, cellSize: number) {
    for (let axis = 0; axis < 3; axis++) {
      const width = high[axis] - low[axis];
      // A cell may also stretch a little, so that a width of 4 cells and a margin is not 5.
      const cells = Math.max(1, Math.ceil(width / cellSize - 0.1));
      this.spacing[axis] = Math.max(width / cells, NARROWEST * cellSize);
      this.shape[axis] = cells + 4;
      this.origin[axis] = (low[axis] + high[axis] - this.shape[axis] * this.spacing[axis]) / 2;
    }
    this.strides = [1, this.shape[0], this.shape[0] * this.shape[1]];
    this.cellCount = this.strides[2] * this.shape[2];
    this.firstStars = [this.findFirstStar(0), this.findFirstStar(1)];
  }

  /** How many cells come before this one along an axis. */
  placeOf(cell: number, axis: number): number {
    return Math.floor(cell / this.strides[axis]) % this.shape[axis];
  }

  pointOf(node: number): Point {
    const shift = node % 2 === 0 ? 0 : 0.5;
    const along = (axis: number): number =>
      this.origin[axis] + (this.placeOf(node >> 1, axis) + shift) * this.spacing[axis];
    return rounded([along(0), along(1), along(2)]);
  }

  /** Whether a cell has neighbours on all sides. Only then are its tetrahedra and stars whole. */
  isInner(cell: number): boolean {
    return this.shape.every((cells, axis) => {
      const place = this.placeOf(cell, axis);
      return place > 0 && place < cells - 1;
    });
  }

  /** Positively oriented. It joins an edge of one of its cell's lower faces to two centres. */
  nodesOf(tetrahedron: number): number[] {
    const cell = Math.floor(tetrahedron / TETRAHEDRA_A_CELL);
    const inCell = tetrahedron - TETRAHEDRA_A_CELL * cell;
    const axis = Math.floor(inCell / 4);
    const side = inCell % 4;
    const cornerAt = ([u, v]: number[]): number =>
      2 * (cell + u * this.strides[(axis + 1) % 3] + v * this.strides[(axis + 2) % 3]);
    const behind = 2 * (cell - this.strides[axis]) + 1;
    return [behind, cornerAt(ROUND_A_FACE[side]), cornerAt(ROUND_A_FACE[side + 1]), 2 * cell + 1];
  }

  /** The tetrahedra that have a node as a corner. */
  starOf(node: number): number[] {
    return this.firstStars[node % 2].map((offset) => TETRAHEDRA_A_CELL * (node >> 1) + offset);
  }

  /** A box that holds all of a cell's tetrahedra. */
  reachOf(cell: number, margin: number): Box {
    const corner = this.pointOf(2 * cell);
    return {
      low: corner.map((value, axis) => value - this.spacing[axis] / 2 - margin) as Point,
      high: corner.map((value, axis) => value + this.spacing[axis] + margin) as Point,
    };
  }

  /** The star of one of the nodes of cell 0, as if the lattice went on before it. */
  private findFirstStar(node: number): number[] {
    let cells = [0];
    for (const stride of this.strides)
      cells = cells.flatMap((cell) => [cell - stride, cell, cell + stride]);
    return cells
      .flatMap(tetrahedraOf)
      .filter((tetrahedron) => this.nodesOf(tetrahedron).includes(node));
  }
}
