// The walls round the balls. Faces go least x, most x, least y and so on.
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { floatAt } from '../../../core/lanes/lists';
import { isOutside, makeRow, Row, uniformRow, zeroRow } from '../../../core/lanes/rows';
import { BallLimits, World, WORLD } from './world';

/** Out through a face. */
@inline export function normalOfFace(face: i32): Row {
  const sign: f32 = face & 1 ? 1 : -1;
  const axis = face >> 1;
  return makeRow(axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0);
}

/** The part of a vector along `normalOfFace`. */
@inline export function alongFace(face: i32, vector: Row): f32 {
  const part = face < 2 ? vector.x : face < 4 ? vector.y : vector.z;
  return face & 1 ? part : -part;
}

/** Negative outside the bounds, and infinite for an open side. */
@inline export function distanceToFace(face: i32, point: Row): f32 {
  const corner = face & 1 ? offsetof<World>('most') : offsetof<World>('least');
  const place = floatAt(changetype<usize>(WORLD) + corner, face >> 1);
  return (face & 1 ? place : -place) - alongFace(face, point);
}

/** Whether a sphere is clear of all faces. */
export function isWithinBounds(center: Row, radius: f32): bool {
  const half = uniformRow(radius, WORLD.dim);
  return !isOutside(center, WORLD.least + half, WORLD.most - half);
}

/** How `impacts.b` names a face, and an obstacle. */
@inline export function codeOfFace(face: i32): i32 {
  return -1 - face;
}

@inline export function codeOfObstacle(index: i32): i32 {
  return -1 - BallLimits.faces - index;
}

/** Negative for a face. */
@inline export function obstacleOf(code: i32): i32 {
  return -1 - BallLimits.faces - code;
}

/** A wall is a feature of no obstacle. */
export function measureWall(face: i32, point: Row, out: SurfacePoint): void {
  out.normal = zeroRow() - normalOfFace(face);
  out.velocity = zeroRow();
  out.distance = distanceToFace(face, point);
  out.obstacle = -1;
  out.feature = face;
  out.isEdge = false;
}
