// The first thing that a ray or a swept ball meets: a ball, a wall or an obstacle.
import { castRay } from '../../../collision/obstacles/rays';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../../collision/obstacles/surface';
import { maximum, NO_DIRECTION } from '../../../core/lanes/lanes';
import { floatAt, indexAt } from '../../../core/lanes/lists';
import { inner, norm, over, readRow, Row, square, times } from '../../../core/lanes/rows';
import {
  alongFace,
  codeOfFace,
  codeOfObstacle,
  distanceToFace,
  normalOfFace,
} from '../state/bounds';
import { BallsRecord, openWorld, WORLD } from '../state/world';

@unmanaged export class BallRay {
  origin: Row;
  /** Of unit length. */
  direction: Row;
  /** Out of what was hit. */
  normal: Row;
  radius: f32;
  /** The farthest to look, and then how far the hit is. */
  distance: f32;
  group: u32;
  mask: u32;
  /** As in `impacts.b`. */
  hit: i32;
  isHit: i32;
  /** The balls to pass through, in ascending order, and then −1. */
  ignored: usize;
}

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

function offer(ray: BallRay, distance: f32, hit: i32, normal: Row): void {
  if (!(distance <= ray.distance) || distance == Infinity) return;
  if (ray.isHit && distance == ray.distance) return;
  ray.distance = distance;
  ray.hit = hit;
  ray.normal = normal;
  ray.isHit = 1;
}

/**
 * A ray that starts in a ball hits it at once. A swept ball that touches one and moves away does
 * not.
 */
function castAtBall(ray: BallRay, item: i32): void {
  const offset = readRow(WORLD.position + <usize>(4 * WORLD.dim * item), WORLD.dim) - ray.origin;
  const both = floatAt(WORLD.radius, item) + ray.radius;
  const along = inner(offset, ray.direction);
  const halfChordSquared = both * both - square(offset - times(ray.direction, along));
  if (halfChordSquared < 0) return;
  if (along <= 0 && !(norm(offset) < floatAt(WORLD.radius, item))) return;
  if (!(indexAt(WORLD.group, item) & ray.mask) || !(indexAt(WORLD.mask, item) & ray.group)) return;
  const distance = maximum<f32>(0, along - sqrt<f32>(halfChordSquared));
  const outward = times(ray.direction, distance) - offset;
  const length = norm(outward);
  offer(
    ray,
    distance,
    item,
    length > NO_DIRECTION ? over(outward, length) : times(ray.direction, -1),
  );
}

/** Walls are hit from inside only, so that a camera can pick through the near ones. */
function castAtWall(ray: BallRay, face: i32): void {
  const closing = alongFace(face, ray.direction);
  const distance = distanceToFace(face, ray.origin);
  if (closing <= 0 || distance < 0) return;
  offer(
    ray,
    maximum<f32>(0, distance - ray.radius) / closing,
    codeOfFace(face),
    times(normalOfFace(face), -1),
  );
}

export function ballsCastRay(record: BallsRecord, ray: BallRay): void {
  openWorld(record);
  ray.isHit = 0;
  let ignored = ray.ignored;
  for (let item = 0; item < WORLD.count; item++) {
    if (item == load<i32>(ignored)) ignored += 4;
    else castAtBall(ray, item);
  }
  for (let face = 0; face < 2 * WORLD.dim; face++) castAtWall(ray, face);
  if (WORLD.obstacleCount == 0) return;
  const distance = castRay(
    ray.origin,
    ray.direction,
    ray.radius,
    ray.distance,
    ray.group,
    ray.mask,
    FOUND,
  );
  offer(ray, distance, codeOfObstacle(FOUND.obstacle), FOUND.normal);
}
