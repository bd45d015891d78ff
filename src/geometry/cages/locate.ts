// Finds where points lie in a mesh of tetrahedra.
import { boxesMeet, BoxTree } from './box-tree.js';
import {
  FACES,
  signedVolume,
  squaredDistance,
  squaredDistanceToTriangle,
  type Point,
} from './points.js';

export interface Place {
  /** The index of a tetrahedron. */
  readonly element: number;
  /** Of its corners. They add up to 1, and some are negative for a point outside it. */
  readonly weights: number[];
}

/** Lets a point on a face count as inside either of its tetrahedra, whatever the rounding. */
const LEAST_WEIGHT = -1e-9;

function weightsOf(point: Point, [a, b, c, d]: Point[]): number[] {
  const volume = signedVolume(a, b, c, d);
  return [
    signedVolume(point, b, c, d) / volume,
    signedVolume(a, point, c, d) / volume,
    signedVolume(a, b, point, d) / volume,
    signedVolume(a, b, c, point) / volume,
  ];
}

function squaredDistanceToFaces(point: Point, corners: Point[]): number {
  const faces = FACES.map((face) => face.map((corner) => corners[corner]));
  return Math.min(...faces.map((face) => squaredDistanceToTriangle(point, face)));
}

/** Whether its edges span more than a millionth of what they would at right angles. */
export function isSolid([a, b, c, d]: Point[]): boolean {
  const upright = Math.sqrt(squaredDistance(a, b) * squaredDistance(a, c) * squaredDistance(a, d));
  return Math.abs(6 * signedVolume(a, b, c, d)) > 1e-6 * upright;
}

/** For each point, the tetrahedron that holds it, or else the nearest. All must be solid. */
export function locate(points: Point[], tetrahedra: Point[][]): Place[] {
  const tree = new BoxTree(tetrahedra);
  let element = 0;
  return points.map((point) => {
    const holdsPoint = (corners: Point[]): boolean =>
      weightsOf(point, corners).every((weight) => weight >= LEAST_WEIGHT);
    // A mesh's next vertex is often in the same tetrahedron.
    if (!holdsPoint(tetrahedra[element])) {
      const spot = { low: point, high: point };
      element = tree.find((box) => boxesMeet(box, spot), holdsPoint);
      if (element < 0) element = tree.nearest(point, squaredDistanceToFaces).index;
    }
    return { element, weights: weightsOf(point, tetrahedra[element]) };
  });
}
