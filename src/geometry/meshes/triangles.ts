import { countItems } from '../../core/arguments/arrays.js';
import { copyIndices } from '../../core/arguments/copies.js';

/**
 * The `triangles` of a 3D mesh that may be unindexed. Without them, or with the `null` that
 * three.js has for no index, every three vertices are a triangle.
 */
export function copyTriangles(call: string, triangles: unknown, vertexCount: number): Uint32Array {
  if (triangles !== undefined && triangles !== null)
    return copyIndices(call, 'triangles', triangles, 3, vertexCount);
  countItems(call, 'position', 3 * vertexCount, 9);
  return new Uint32Array(vertexCount).map((_, vertex) => vertex);
}
