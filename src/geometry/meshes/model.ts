// A model as a loader gives it: attributes that may be interleaved or quantised, under a matrix.
import { checkValues, countItems } from '../../core/arguments/arrays.js';
import { copyIndices, copyVectors } from '../../core/arguments/copies.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers, Vectors } from '../../core/arguments/types.js';
import { checkInteger, FINITE, type Rule } from '../../core/arguments/values.js';
import { checkMatrix, type Matrix, mirrors, transformPoints } from './matrix.js';

/** Such as `geometry.attributes.position` in three.js, in any layout and number format. @public */
export interface VertexAttribute {
  readonly count: number;
  getX(vertex: number): number;
  getY(vertex: number): number;
  getZ(vertex: number): number;
}

/** Such as `geometry.index` in three.js. @public */
export interface IndexAttribute {
  readonly count: number;
  getX(entry: number): number;
}

/** Triangles as a loader gives them, or as plain arrays. @public */
export interface Model {
  /** The vertices, in m once `matrix` is applied. */
  position: Vectors | VertexAttribute;
  /** Three vertex indices a triangle. Left out or `null`, each three vertices in order make one. */
  triangles?: Numbers | IndexAttribute | null | undefined;
  /** Such as `mesh.matrixWorld`. One that mirrors leaves the solid side where it is drawn. */
  matrix?: Matrix | undefined;
}

export const MODEL_KEYS = ['position', 'triangles', 'matrix'];
const GETTERS = ['getX', 'getY', 'getZ'] as const;
/** What one array can hold three numbers for. */
const MOST_ITEMS = 2 ** 28;

export function isAttribute(value: unknown): value is VertexAttribute {
  return typeof (value as VertexAttribute | undefined)?.getX === 'function';
}

/** An attribute's own array, if that holds just its `width` floats an item. */
export function plainFloatsOf(attribute: VertexAttribute, width: number): Float32Array | undefined {
  const { array, itemSize } = attribute as { array?: unknown; itemSize?: unknown };
  const isPlain = array instanceof Float32Array && itemSize === width;
  return isPlain && array.length === width * attribute.count ? array : undefined;
}

/** An attribute as `width` numbers an item, which may be its own array. Anything else as it is. */
export function numbersOf(call: string, name: string, value: unknown, width: number): unknown {
  if (!isAttribute(value)) return value;
  const count = checkInteger(call, `${name}.count`, value.count, 0, MOST_ITEMS);
  for (const getter of GETTERS.slice(0, width)) {
    if (typeof value[getter] !== 'function')
      throw wrongType(call, `${name}.${getter}`, 'a function', value[getter]);
  }
  const { itemSize } = value as { itemSize?: unknown };
  if (typeof itemSize === 'number' && itemSize < width)
    throw wrongType(call, `${name}.itemSize`, `at least ${width}`, itemSize);
  const plain = plainFloatsOf(value, width);
  if (plain) return plain;
  const numbers = new Float64Array(width * count);
  for (let item = 0; item < count; item++) {
    numbers[width * item] = value.getX(item);
    if (width > 1) numbers[width * item + 1] = value.getY(item);
    if (width > 2) numbers[width * item + 2] = value.getZ(item);
  }
  return numbers;
}

/** A checked copy of a model's vertices, with its matrix applied. */
export function copyPoints(
  call: string,
  position: unknown,
  matrix: Float64Array | undefined,
  dim: number,
  rule: Rule = FINITE,
  count?: number,
): Float32Array {
  const numbers = numbersOf(call, 'position', position, dim);
  const points = copyVectors(call, 'position', numbers, dim, count, matrix ? FINITE : rule);
  if (!matrix) return points;
  transformPoints(matrix, points, dim);
  checkValues(call, '(matrix × position)', points, rule);
  return points;
}

/** The checked `triangles` of a mesh in 3D that may be unindexed. */
export function copyTriangles(call: string, triangles: unknown, vertexCount: number): Uint32Array {
  if (triangles !== undefined && triangles !== null)
    return copyIndices(
      call,
      'triangles',
      numbersOf(call, 'triangles', triangles, 1),
      3,
      vertexCount,
    );
  countItems(call, 'position', 3 * vertexCount, 9);
  return new Uint32Array(vertexCount).map((_, vertex) => vertex);
}

/** A model in the world, with its triangles wound as it is drawn. */
export function copyModel(
  call: string,
  model: Model,
  rule: Rule = FINITE,
): { position: Float32Array; triangles: Uint32Array } {
  const matrix = checkMatrix(call, model.matrix);
  const position = copyPoints(call, model.position, matrix, 3, rule);
  const triangles = copyTriangles(call, model.triangles, position.length / 3);
  if (mirrors(matrix, 3)) {
    for (let at = 0; at < triangles.length; at += 3) triangles.subarray(at + 1, at + 3).reverse();
  }
  return { position, triangles };
}
