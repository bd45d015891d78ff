import { copyIndices, copyVectors } from '../../core/arguments/copies.js';
import type { Numbers, Vectors } from '../../core/arguments/types.js';
import { checkInteger, Keys } from '../../core/arguments/values.js';

/** The mesh that {@link meshSurface} takes. @public */
export interface MeshSurfaceOptions {
  /** 2 or 3. */
  dim: number;
  /** m, one a vertex, with no element inside out. */
  position: Vectors;
  /** `dim` + 1 vertex indices an element, in either orientation. */
  elements: Numbers;
}

const KEYS = new Keys(['dim', 'position', 'elements']);
/** The outward faces of a positively oriented element. */
const TRIANGLE_FACES = [
  [0, 1],
  [1, 2],
  [2, 0],
];
const TETRAHEDRON_FACES = [
  [0, 2, 1],
  [0, 1, 3],
  [1, 2, 3],
  [0, 3, 2],
];

function isMirrored(dim: number, position: Float32Array, corners: Uint32Array): boolean {
  const edge = (corner: number, axis: number): number =>
    position[corners[corner] * dim + axis] - position[corners[0] * dim + axis];
  if (dim === 2) return edge(1, 0) * edge(2, 1) - edge(1, 1) * edge(2, 0) < 0;
  // The terms of the triple product.
  const term = (x: number, y: number, z: number): number =>
    edge(1, x) * (edge(2, y) * edge(3, z) - edge(2, z) * edge(3, y));
  return term(0, 1, 2) + term(1, 2, 0) + term(2, 0, 1) < 0;
}

/**
 * The faces that belong to only one element, for drawing.
 * @returns Vertex indices. In 3D, triangles that are counter-clockwise from outside; in 2D, edges
 * with the solid on their left.
 * @public
 */
export function meshSurface(mesh: MeshSurfaceOptions): Uint32Array {
  const call = 'meshSurface';
  KEYS.check(call, 'mesh', mesh);
  const dim = checkInteger(call, 'dim', mesh.dim, 2, 3);
  const position = copyVectors(call, 'position', mesh.position, dim);
  const elements = copyIndices(call, 'elements', mesh.elements, dim + 1, position.length / dim);
  const unmatched = new Map<string, number[]>();
  for (let entry = 0; entry < elements.length; entry += dim + 1) {
    const corners = elements.subarray(entry, entry + dim + 1);
    const isReversed = isMirrored(dim, position, corners);
    for (const places of dim === 2 ? TRIANGLE_FACES : TETRAHEDRON_FACES) {
      const face = places.map((place) => corners[place]);
      const key = [...face].sort((a, b) => a - b).join();
      if (unmatched.has(key)) unmatched.delete(key);
      else unmatched.set(key, isReversed ? face.reverse() : face);
    }
  }
  return new Uint32Array([...unmatched.values()].flat());
}
