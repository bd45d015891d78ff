import {
  checkIndices,
  checkLength,
  checkNumbers,
  checkOutput,
  countItems,
} from '../arguments/arrays.js';
import { copyIndices, copyVectors } from '../arguments/copies.js';
import type { DrawnFloats, Numbers, Vectors } from '../arguments/types.js';
import { checkNumber, Keys, NOT_NEGATIVE, orDefault } from '../arguments/values.js';

/** Options of {@link weldMesh}. @public */
export interface WeldMeshOptions {
  /** m, three a vertex. */
  position: Vectors;
  /**
   * Three vertex indices a triangle. Without it, or with `null`, every three vertices are a
   * triangle.
   */
  triangles?: Numbers | null;
  /** Vertices this close become one, in m. Defaults to a millionth of the largest coordinate. */
  tolerance?: number;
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
  /** Three numbers a welded vertex: positions or normals. */
  values: Numbers;
  /** Three numbers an original vertex. Overwritten. */
  out: DrawnFloats;
}

const WELD_KEYS = new Keys(['position', 'triangles', 'tolerance']);
const UNWELD_KEYS = new Keys(['remap', 'values', 'out']);

/** Merges the duplicate vertices that meshes made for drawing have along their seams. @public */
export function weldMesh(options: WeldMeshOptions): WeldedMesh {
  const call = 'weldMesh';
  WELD_KEYS.check(call, 'options', options);
  const position = copyVectors(call, 'position', options.position, 3);
  const order = new Uint32Array(position.length / 3).map((_, vertex) => vertex);
  if (!options.triangles) countItems(call, 'position', position.length, 9);
  const corners = copyIndices(call, 'triangles', options.triangles ?? order, 3, order.length);
  const largest = position.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const tolerance = checkNumber(
    call,
    'tolerance',
    orDefault(options.tolerance, 1e-6 * largest),
    NOT_NEGATIVE,
  );
  // Close vertices are close along any direction; along a skew one, few others are.
  const along = Float64Array.from(
    order,
    (vertex) =>
      0.31831 * position[3 * vertex] +
      0.57722 * position[3 * vertex + 1] +
      0.70711 * position[3 * vertex + 2],
  );
  const leaders: number[] = [];
  const leaderOf = order.slice();
  for (const vertex of order.sort((a, b) => along[a] - along[b] || a - b)) {
    for (
      let entry = leaders.length - 1;
      leaderOf[vertex] === vertex && along[vertex] - along[leaders[entry]] <= tolerance;
      entry--
    ) {
      const [x, y, z] = [0, 1, 2].map(
        (axis) => position[3 * vertex + axis] - position[3 * leaders[entry] + axis],
      );
      if (x * x + y * y + z * z <= tolerance * tolerance) leaderOf[vertex] = leaders[entry];
    }
    if (leaderOf[vertex] === vertex) leaders.push(vertex);
  }
  const welded: number[] = [];
  const numbers: number[] = [];
  const triangles: number[] = [];
  const remap = leaderOf.map(
    (leader, vertex) =>
      (numbers[leader] ??= welded.push(...position.subarray(3 * vertex, 3 * vertex + 3)) / 3 - 1),
  );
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
  const values = checkNumbers(call, 'values', args.values);
  const out = checkOutput(call, 'out', args.out);
  checkIndices(call, 'remap', remap, countItems(call, 'values', values.length, 3));
  checkLength(call, 'out', out.length, remap.length, 3);
  for (let vertex = 0; vertex < remap.length; vertex++) {
    for (let axis = 0; axis < 3; axis++) out[3 * vertex + axis] = values[3 * remap[vertex] + axis];
  }
}
