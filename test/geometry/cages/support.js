// Measures of cages, made with three.js's geometry so that they share nothing with the code under
// test.
import { meshSurface } from 'carom';
import { Box3, Matrix3, Vector3 } from 'three';

export const surfaceOf = (geometry) => ({
  position: geometry.attributes.position.array,
  triangles: geometry.index?.array,
});

export const pointAt = (position, vertex) => new Vector3().fromArray(position, 3 * vertex);

export function groupsOf(list, size) {
  return Array.from({ length: list.length / size }, (_, group) => [
    ...list.slice(size * group, size * (group + 1)),
  ]);
}

export function joined(...surfaces) {
  const position = [];
  const triangles = [];
  for (const surface of surfaces) {
    for (const vertex of surface.triangles) triangles.push(vertex + position.length / 3);
    for (const value of surface.position) position.push(value);
  }
  return { position, triangles };
}

export const withTriangles = (surface, change) => ({
  position: surface.position,
  triangles: groupsOf(surface.triangles, 3).flatMap(change),
});

export function tetrahedraOf({ position, elements }) {
  return groupsOf(elements, 4).map((indices) => {
    const corners = indices.map((vertex) => pointAt(position, vertex));
    const edges = corners.slice(1).flatMap((corner) => corner.clone().sub(corners[0]).toArray());
    const matrix = new Matrix3().fromArray(edges);
    const box = new Box3().setFromPoints(corners);
    return {
      indices,
      corners,
      box,
      volume: matrix.determinant() / 6,
      inverse: matrix.clone().invert(),
    };
  });
}

export const volumeOf = (cage) => tetrahedraOf(cage).reduce((sum, { volume }) => sum + volume, 0);

export function holdersOf(tetrahedra, point, leastWeight = -1e-9) {
  return tetrahedra.filter(({ box, corners, inverse }) => {
    if (!box.containsPoint(point)) return false;
    const { x, y, z } = point.clone().sub(corners[0]).applyMatrix3(inverse);
    return Math.min(x, y, z, 1 - x - y - z) >= leastWeight;
  });
}

/** The least and the greatest dihedral angle, in degrees. */
export function dihedralRange(tetrahedra) {
  const angles = tetrahedra.flatMap(({ inverse }) => {
    // The rows of the inverse are the inward normals of three faces.
    const normals = [0, 1, 2].map((row) =>
      new Vector3().setFromMatrix3Column(inverse.clone().transpose(), row),
    );
    normals.push(normals[0].clone().add(normals[1]).add(normals[2]).negate());
    return normals.flatMap((a, index) =>
      normals.slice(0, index).map((b) => 180 - (a.angleTo(b) * 180) / Math.PI),
    );
  });
  return [angles.reduce((a, b) => Math.min(a, b)), angles.reduce((a, b) => Math.max(a, b))];
}

/** Of the boundary: 2 for each piece or cavity, less 2 for each handle. */
export function eulerCharacteristic(cage) {
  const faces = meshSurface(cage);
  return new Set(faces).size - faces.length / 6;
}
