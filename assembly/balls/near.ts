// The spheres that a search for neighbours looks round.
import { norm, readAcross, readRow, Row, times } from '../lanes/rows';
import { obstacleAt, ObstacleRecord, Shape } from '../obstacles/obstacle';
import { Sphere } from '../spatial/near';
import { floatAt, WORLD } from './world';

/** What the next search looks round. */
export const SPHERE = changetype<Sphere>(memory.data(offsetof<Sphere>(), 16));

@inline export function centerOf(index: i32): Row {
  return readAcross(WORLD.envelopes + ((<usize>index) << 2), WORLD.column);
}

@inline export function reachOf(index: i32): f32 {
  return floatAt(WORLD.envelopes + 3 * WORLD.column, index);
}

export function aimAtEnvelope(index: i32): void {
  SPHERE.center = centerOf(index);
  SPHERE.radius = reachOf(index);
}

/** False for an obstacle that no sphere holds. */
export function aimAtObstacle(index: i32): bool {
  const obstacle = obstacleAt(index);
  const shape = obstacle.shape;
  const half = <f32>0.5 * <f32>(shape == Shape.capsule);
  if (obstacle.side < 0 || shape == Shape.plane || shape == Shape.grid) return false;
  const start = readRow(changetype<usize>(obstacle) + offsetof<ObstacleRecord>('x'), 3);
  const size = readRow(changetype<usize>(obstacle) + offsetof<ObstacleRecord>('sizeX'), WORLD.dim);
  SPHERE.center = shape == Shape.capsule ? start + times(size, half) : start;
  SPHERE.radius =
    (shape == Shape.box ? 0 : obstacle.radius) +
    (shape == Shape.sphere ? 0 : (1 - half) * norm(size));
  return true;
}
