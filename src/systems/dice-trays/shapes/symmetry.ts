import {
  compose,
  inverseOf,
  rotate,
  rotationOnto,
  type Quaternion,
} from '../../../geometry/rotations/quaternions.js';
import { bestOf, cross, lengthOf, minus, unit } from '../../../geometry/rotations/vectors.js';
import type { Face, Polyhedron } from './polyhedron.js';

/** As a share of the radius: corners that are nearer are the same. A modeller's die needs this. */
const SAME_PLACE = 0.04;

/**
 * The rotation that takes x towards the corner of a face at `place`, and z to the face's normal.
 */
function frameOf({ corners }: Polyhedron, { loop, normal }: Face, place: number): Quaternion {
  const inward = unit(cross(normal, corners[loop[place]]));
  return rotationOnto(cross(inward, normal), inward, normal);
}

/** How far a rotation takes any corner from the nearest one. */
function misfitOf({ corners }: Polyhedron, rotation: Quaternion): number {
  const distances = corners.map((corner) => {
    const image = rotate(rotation, corner);
    return Math.min(...corners.map((other) => lengthOf(minus(image, other))));
  });
  return Math.max(...distances);
}

/** Of the rotations that take one face to another, that which changes the shape least. */
export function symmetryOf(shape: Polyhedron, from: number, to: number): Quaternion {
  const { corners, faces } = shape;
  const farthest = bestOf(faces[from].loop, (corner) => lengthOf(corners[corner]));
  const back = inverseOf(frameOf(shape, faces[from], farthest));
  const rotations = faces[to].loop.map((_, place) =>
    compose(frameOf(shape, faces[to], place), back),
  );
  return rotations[bestOf(rotations, (rotation) => -misfitOf(shape, rotation))];
}

/** Kept, since every roll with chosen faces asks. */
const knownEqual = new WeakMap<Polyhedron, boolean>();

export function hasEqualFaces(shape: Polyhedron): boolean {
  const isLikeFirst = (_: Face, face: number): boolean =>
    misfitOf(shape, symmetryOf(shape, 0, face)) < SAME_PLACE * shape.radius;
  const areEqual = knownEqual.get(shape) ?? shape.faces.every(isLikeFirst);
  knownEqual.set(shape, areEqual);
  return areEqual;
}
