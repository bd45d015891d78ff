// The first thing that a ray or a swept ball meets: a ball, a wall or an obstacle.
import { castRay, unitDirection } from '../../../collision/obstacles/rays';
import {
  roundingAt,
  SURFACE_POINT_BYTES,
  SurfacePoint,
} from '../../../collision/obstacles/surface';
import { maximum, minimum, NO_DIRECTION } from '../../../core/lanes/lanes';
import { floatAt, indexAt } from '../../../core/lanes/lists';
import { inner, norm, over, readRow, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { readAnyItem, writeAnyItem } from '../../../core/pack/items';
import {
  addressOf,
  isArray,
  KernelCall,
  loadAxis,
  Operand,
  storeAxis,
} from '../../../core/pack/operand';
import { Grid, levelAt } from '../../../kernels/spatial/grid';
import { findNear, Sphere } from '../../../kernels/spatial/near';
import {
  alongFace,
  codeOfFace,
  codeOfObstacle,
  distanceToFace,
  normalOfFace,
} from '../state/bounds';
import { BallsRecord, openWorld, vectorAt, WORLD } from '../state/world';
import { sortForRays } from './sorted';

export const enum RayLimits {
  /** The `hit` of a ray that meets nothing. */
  miss = -2147483648,
}

@unmanaged export class BallRaysCall extends KernelCall {
  origin: Operand;
  direction: Operand;
  radius: Operand;
  maxDistance: Operand;
  distance: Operand;
  normal: Operand;
  hit: Operand;
  balls: BallsRecord;
  group: u32;
  mask: u32;
  /** A list of the balls to pass through. */
  ignored: usize;
  ignoredCount: i32;
}

@unmanaged class Ray {
  origin: Row;
  /** Of unit length. */
  direction: Row;
  /** Out of what was hit. */
  normal: Row;
  radius: f32;
  /** The farthest to look, and then how far the hit is. */
  distance: f32;
  /** As in `impacts.b`. */
  hit: i32;
  call: BallRaysCall;
}

/** A ray goes through a grid in strides of this many cells. */
const STRIDE_CELLS: f32 = 1.5;

const RAY = changetype<Ray>(memory.data(offsetof<Ray>(), 16));
const SPHERE = changetype<Sphere>(memory.data(offsetof<Sphere>(), 16));
const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));

/** Of equal hits the lowest ball wins, and then what came first, so the grid never shows. */
function offer(distance: f32, hit: i32, normal: Row): void {
  if (!(distance <= RAY.distance) || distance == Infinity) return;
  if (distance == RAY.distance && RAY.hit != RayLimits.miss && !(hit >= 0 && hit < RAY.hit)) return;
  RAY.distance = distance;
  RAY.hit = hit;
  RAY.normal = normal;
}

function passesThrough(item: i32): bool {
  const call = RAY.call;
  for (let entry = 0; entry < call.ignoredCount; entry++) {
    if (indexAt(call.ignored, entry) == item) return true;
  }
  return !(indexAt(WORLD.group, item) & call.mask) || !(indexAt(WORLD.mask, item) & call.group);
}

/**
 * A ray that starts in a ball hits it at once. A swept ball that touches one and moves away does
 * not.
 */
function castAtBall(item: i32): void {
  const offset = readRow(vectorAt(WORLD.position, item), WORLD.dim) - RAY.origin;
  const both = floatAt(WORLD.radius, item) + RAY.radius;
  const along = inner(offset, RAY.direction);
  const halfChordSquared = both * both - square(offset - times(RAY.direction, along));
  if (halfChordSquared < 0) return;
  if (along <= 0 && !(norm(offset) < floatAt(WORLD.radius, item))) return;
  if (passesThrough(item)) return;
  const distance = maximum<f32>(0, along - sqrt<f32>(halfChordSquared));
  const outward = times(RAY.direction, distance) - offset;
  const length = norm(outward);
  offer(distance, item, length > NO_DIRECTION ? over(outward, length) : -RAY.direction);
}

function castAtSorted(_: i32, index: i32): void {
  castAtBall(indexAt(changetype<Grid>(WORLD.grid).order, index));
}

/** A ball that is hit within a stride meets the sphere round that stride. */
function castAtLevel(grid: Grid, index: i32): void {
  const level = levelAt(grid, index);
  // Outside the sphere round all the balls, there is nothing to meet.
  const offset = grid.center - RAY.origin;
  const rounding =
    <f32>4 * (roundingAt(grid.center, RAY.origin) + roundingAt(grid.extent, zeroRow()));
  const reach = norm(grid.extent) * 0.5 + level.mostReach + RAY.radius + rounding;
  const middle = inner(offset, RAY.direction);
  const begin = maximum<f32>(0, middle - reach);
  const stride = STRIDE_CELLS / level.inverseCellSize + RAY.radius + rounding;
  SPHERE.radius = stride * 0.5 + RAY.radius + rounding;
  for (
    let count = 0;
    begin + <f32>count * stride <= minimum(RAY.distance, middle + reach);
    count++
  ) {
    // Balls that are far apart are sooner tried one by one.
    if (8 * count >= level.end - level.begin) {
      for (let ball = level.begin; ball < level.end; ball++) castAtSorted(0, ball);
      return;
    }
    SPHERE.center = RAY.origin + times(RAY.direction, begin + (<f32>count + 0.5) * stride);
    findNear(grid, SPHERE, index, index + 1, castAtSorted, 0);
  }
}

/** Walls are hit from inside only, so that a camera can pick through the near ones. */
function castAtWall(face: i32): void {
  const closing = alongFace(face, RAY.direction);
  const distance = distanceToFace(face, RAY.origin);
  if (closing <= 0 || distance < 0) return;
  offer(maximum<f32>(0, distance - RAY.radius) / closing, codeOfFace(face), -normalOfFace(face));
}

function castAtAll(isSorted: bool): void {
  const grid = changetype<Grid>(WORLD.grid);
  if (isSorted) for (let level = 0; level < grid.levelCount; level++) castAtLevel(grid, level);
  else for (let item = 0; item < WORLD.count; item++) castAtBall(item);
  for (let face = 0; face < 2 * WORLD.dim; face++) castAtWall(face);
  if (WORLD.obstacleCount == 0) return;
  const call = RAY.call;
  const distance = castRay(
    RAY.origin,
    RAY.direction,
    RAY.radius,
    RAY.distance,
    call.group,
    call.mask,
    FOUND,
  );
  offer(distance, codeOfObstacle(FOUND.obstacle), FOUND.normal);
}

export function ballsCastRays(call: BallRaysCall, count: i32): void {
  openWorld(call.balls);
  const isSorted = sortForRays(call.balls, count);
  RAY.call = call;
  for (let ray = 0; ray < count; ray++) {
    RAY.origin = readAnyItem(call.origin, ray);
    RAY.direction = unitDirection(readAnyItem(call.direction, ray));
    RAY.radius = loadAxis<f32>(call.radius, 0, ray);
    RAY.distance = loadAxis<f32>(call.maxDistance, 0, ray);
    RAY.hit = RayLimits.miss;
    RAY.normal = zeroRow();
    if (square(RAY.direction) > 0) castAtAll(isSorted);
    storeAxis<f32>(call.distance, 0, ray, RAY.hit == RayLimits.miss ? Infinity : RAY.distance);
    // Adding 0 turns −0 into 0.
    if (isArray(call.normal)) writeAnyItem(call.normal, ray, RAY.normal + zeroRow());
    if (isArray(call.hit)) store<i32>(addressOf(call.hit, 0, ray), RAY.hit);
  }
}
