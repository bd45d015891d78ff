import {
  compose,
  inverseOf,
  rotate,
  rotationOnto,
  type Quaternion,
} from '../../../geometry/rotations/quaternions.js';
import { cross, lengthOf, minus, unit } from '../../../geometry/rotations/vectors.js';
import type { Face, Polyhedron } from './polyhedron.js';

/** As a share of the radius: corners that are nearer are the same. */
const SAME_PLACE = 1e-3;

/** The rotation that takes x to the edge of a face that starts at `place`, and z to its normal. */
function frameOf({ corners }: Polyhedron, { loop, normal }: Face, place: number): Quaternion {
  const edge = minus(corners[loop[(place + 1) % loop.length]], corners[loop[place]]);
  const inward = unit(cross(normal, edge));
  return rotationOnto(cross(inward, normal), inward, normal);
}

/** A rotation that leaves the shape as it is and takes one face to another, if there is one. */
export function symmetryOf(shape: Polyhedron, from: number, to: number): Quaternion | undefined {
  const { corners, faces, radius } = shape;
  const back = inverseOf(frameOf(shape, faces[from], 0));
  return faces[to].loop
    .map((_, place) => compose(frameOf(shape, faces[to], place), back))
    .find((rotation) =>
      corners.every((corner) => {
        const image = rotate(rotation, corner);
        return corners.some((other) => lengthOf(minus(image, other)) < SAME_PLACE * radius);
      }),
    );
}

export const hasEqualFaces = (shape: Polyhedron): boolean =>
  shape.faces.every((_, face) => symmetryOf(shape, 0, face));
