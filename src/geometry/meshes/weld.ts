import { checkIndices, checkNumbers, countItems } from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import { checkNumber, Keys, NOT_NEGATIVE, orDefault } from '../../core/arguments/values.js';
import { type Drawn, fillDrawn } from './drawn.js';
import {
  checkMatrix,
  inverseOf,
  type Matrix,
  transformNormals,
  transformPoints,
} from './matrix.js';
import { copyModel, type Model, MODEL_KEYS } from './model.js';

/** Options of {@link weldMesh}. @public */
export interface WeldMeshOptions extends Model {
  /** Vertices this close become one, in m. Defaults to a millionth of the largest coordinate. */
  tolerance?: number | undefined;
}

/** A mesh with one vertex in each place. @public */
export interface WeldedMesh {
  /** m, interleaved, in order of first appearance. */
  position: Float32Array;
  /** Without the triangles that welding collapsed. */
  triangles: Uint32Array;
  /** For each original vertex, the welded one that it became. */
  remap: Uint32Array;
}

/** Arguments of {@link unweld}. @public */
export interface UnweldArguments {
  /** From {@link weldMesh}. */
  remap: Numbers;
  /** Three numbers a welded vertex, such as positions. Give this or `normals`. */
  values?: Numbers | undefined;
  /** In place of `values`, for normals, which a matrix turns in another way. */
  normals?: Numbers | undefined;
  /** The model's. It is undone, so that `out` is drawn in the right place under it. */
  matrix?: Matrix | undefined;
  /** One item an original vertex. Overwritten. */
  out: Drawn;
}

const WELD_KEYS = new Keys([...MODEL_KEYS, 'tolerance']);
const UNWELD_KEYS = new Keys(['remap', 'values', 'normals', 'matrix', 'out']);

/** No mesh is likely to have many vertices in a plane across this. It is just under unit length. */
const SKEW = [0.31831, 0.57722, 0.70711];

function squaredDistance(position: Float32Array, a: number, b: number): number {
  const x = position[3 * a] - position[3 * b];
  const y = position[3 * a + 1] - position[3 * b + 1];
  const z = position[3 * a + 2] - position[3 * b + 2];
  return x * x + y * y + z * z;
}

/**
 * For each vertex, the one that stands for it: itself, or one within `tolerance`. Close vertices
 * are close along any direction, so it sweeps along one and looks back only that far.
 */
function findLeaders(position: Float32Array, tolerance: number): Uint32Array {
  const leaderOf = new Uint32Array(position.length / 3).map((_, vertex) => vertex);
  const along = Float64Array.from(
    leaderOf,
    (vertex) =>
      SKEW[0] * position[3 * vertex] +
      SKEW[1] * position[3 * vertex + 1] +
      SKEW[2] * position[3 * vertex + 2],
  );
  const leaders: number[] = [];
  for (const vertex of leaderOf.slice().sort((a, b) => along[a] - along[b] || a - b)) {
    for (let entry = leaders.length - 1; entry >= 0; entry--) {
      const leader = leaders[entry];
      if (along[vertex] - along[leader] > tolerance) break;
      if (squaredDistance(position, vertex, leader) > tolerance * tolerance) continue;
      leaderOf[vertex] = leader;
      break;
    }
    if (leaderOf[vertex] === vertex) leaders.push(vertex);
  }
  return leaderOf;
}

/** Merges the duplicate vertices that meshes made for drawing have along their seams. @public */
export function weldMesh(options: WeldMeshOptions): WeldedMesh {
  const call = 'weldMesh';
  WELD_KEYS.check(call, 'options', options);
  const { position, triangles: corners } = copyModel(call, options);
  const largest = position.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const tolerance = checkNumber(
    call,
    'tolerance',
    orDefault(options.tolerance, 1e-6 * largest),
    NOT_NEGATIVE,
  );

  const welded: number[] = [];
  const weldedIndexOf = new Int32Array(position.length / 3).fill(-1);
  const remap = findLeaders(position, tolerance).map((leader, vertex) => {
    if (weldedIndexOf[leader] < 0) {
      weldedIndexOf[leader] = welded.length / 3;
      welded.push(...position.subarray(3 * vertex, 3 * vertex + 3));
    }
    return weldedIndexOf[leader];
  });

  const triangles: number[] = [];
  for (let entry = 0; entry < corners.length; entry += 3) {
    const a = remap[corners[entry]];
    const b = remap[corners[entry + 1]];
    const c = remap[corners[entry + 2]];
    if (a !== b && b !== c && c !== a) triangles.push(a, b, c);
  }
  return { position: new Float32Array(welded), triangles: new Uint32Array(triangles), remap };
}

/**
 * Copies a welded mesh's positions or normals to the original vertices, so the original geometry
 * can be drawn, seams and all.
 * @public
 */
export function unweld(args: UnweldArguments): void {
  const call = 'unweld';
  UNWELD_KEYS.check(call, 'the argument', args);
  const remap = checkNumbers(call, 'remap', args.remap);
  const name = args.normals === undefined ? 'values' : 'normals';
  if (name === 'normals' && args.values !== undefined)
    throw wrongType(call, 'values', 'left out, since normals is given', args.values);
  const values = checkNumbers(call, name, args[name]);
  checkIndices(call, 'remap', remap, countItems(call, name, values.length, 3));
  const matrix = checkMatrix(call, args.matrix);
  const inverse = matrix && inverseOf(call, matrix);
  fillDrawn(call, args.out, remap.length, (out) => {
    for (let vertex = 0; vertex < remap.length; vertex++) {
      for (let axis = 0; axis < 3; axis++)
        out[3 * vertex + axis] = values[3 * remap[vertex] + axis];
    }
    if (matrix && name === 'normals') transformNormals(matrix, out);
    else if (inverse) transformPoints(inverse, out, 3);
  });
}
