// How a ball stands to another ball or to a surface, at one time.
import { NO_DIRECTION } from '../lanes/lanes';
import {
  inner,
  norm,
  over,
  readAcross,
  readRow,
  rowOf,
  setRow,
  times,
  writeAcross,
  zeroRow,
  Row,
} from '../lanes/rows';
import { measure } from '../obstacles/distance';
import { obstacleAt, ObstacleRecord, Shape } from '../obstacles/obstacle';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_X, PROBES_BYTES } from '../obstacles/probes';
import { threadScratch } from '../pack/memory';
import { Visit } from '../spatial/near';
import { Ball, fallOf, PACE, PLACE, travelOf } from './ball';
import { centerOf, reachOf } from './near';
import { BallLimits, boundAt, floatAt, GRAVITY, setFloat, WORLD } from './world';

@unmanaged export class Touch {
  x: f32;
  y: f32;
  z: f32;
  normalZero: f32;
  ux: f32;
  uy: f32;
  uz: f32;
  slipZero: f32;
  /** The question: when in the slice. */
  time: f32;
  /** Between the two surfaces; negative where they overlap. */
  gap: f32;
  /**
   * The parts along the normal of their relative velocity, and of the acceleration that gravity
   * gives it.
   */
  closing: f32;
  pressing: f32;
}

/** The unit normal, from the first towards the second. */
export const NORMAL: usize = offsetof<Touch>('x');
/** The first one's velocity less the second's, along their paths. */
export const RELATIVE: usize = offsetof<Touch>('ux');
/** A bounce that gravity would end within twice this share of a slice is a landing. */
export const LANDING_SHARE: f32 = 0.0625;

/** Each thread has its own, past a set of probes and a list. */
@inline export function touchRecord(): Touch {
  return changetype<Touch>(threadScratch + PROBES_BYTES + COLUMN);
}

/** The bounds count as obstacle −1. */
@inline export function surfaceCode(obstacle: i32, face: i32): i32 {
  return -1 - face - BallLimits.facesEach * (1 + obstacle);
}

@inline export function obstacleOf(code: i32): i32 {
  return <i32>(<u32>~code / BallLimits.facesEach) - 1;
}

/** A box that holds balls is taken face by face, so that a ball can rest in a corner. */
function hasFaces(obstacle: i32): bool {
  return obstacle < 0 || (obstacleAt(obstacle).shape == Shape.box && obstacleAt(obstacle).side < 0);
}

/** Whether a surface can curve towards a ball that moves along it. */
export function isConcave(code: i32): bool {
  const obstacle = obstacleAt(obstacleOf(code));
  return (
    code < 0 &&
    !hasFaces(obstacleOf(code)) &&
    (obstacle.shape == Shape.grid || (obstacle.side < 0 && obstacle.shape != Shape.plane))
  );
}

/**
 * Replaces the point in `NORMAL` by the direction into the surface, and sets `gap` to the point's
 * distance from it.
 */
function measureSurface(touch: Touch, code: i32): void {
  const index = obstacleOf(code);
  const face = surfaceCode(index, 0) - code;
  const axis = face >> 1;
  const outward: f32 = face & 1 ? 1 : -1;
  const obstacle = changetype<usize>(obstacleAt(index));
  const point = rowOf(touch, NORMAL);
  if (index < 0) {
    touch.gap = outward * (boundAt(face) - floatAt(changetype<usize>(touch), axis));
    setRow(touch, NORMAL, zeroRow());
    setFloat(changetype<usize>(touch), axis, outward);
  } else if (hasFaces(index)) {
    const normal = times(
      readRow(obstacle + offsetof<ObstacleRecord>('axisXx') + <usize>(12 * axis), 3),
      outward,
    );
    const offset = point - readRow(obstacle + offsetof<ObstacleRecord>('x'), 3);
    touch.gap = floatAt(obstacle + offsetof<ObstacleRecord>('sizeX'), axis) - inner(offset, normal);
    setRow(touch, NORMAL, normal);
  } else {
    writeAcross(threadScratch + PROBE_X, COLUMN, point);
    measure(changetype<ObstacleRecord>(obstacle), threadScratch, 1);
    touch.gap = load<f32>(threadScratch, PROBE_DISTANCE);
    setRow(touch, NORMAL, times(readAcross(threadScratch + PROBE_NORMAL_X, COLUMN), -1));
  }
}

/** Visits the faces of an obstacle that a ball's envelope reaches. */
export function visitFaces(index: i32, obstacle: i32, visit: Visit): void {
  const touch = touchRecord();
  for (let face = hasFaces(obstacle) ? 2 * WORLD.dim : 1; face-- > 0;) {
    setRow(touch, NORMAL, centerOf(index));
    measureSurface(touch, surfaceCode(obstacle, face));
    if (touch.gap < reachOf(index)) visit(index, surfaceCode(obstacle, face));
  }
}

/**
 * For a surface, and for two balls at one point: those part in a direction that depends on nothing
 * but who they are.
 */
export function measureOddGap(touch: Touch, a: Ball, b: Ball, second: i32): void {
  touch.gap = 0;
  if (second < 0) {
    setRow(touch, NORMAL, times(rowOf(touch, NORMAL), -1));
    measureSurface(touch, second);
  }
  touch.gap -= a.radius + b.radius;
  for (
    let axis = norm(rowOf(touch, NORMAL)) > NO_DIRECTION ? 0 : WORLD.dim,
      mixed = a.id * 0x297a2d39 + b.id * 0x45d9f3b;
    axis-- > 0;
  ) {
    mixed = (mixed ^ (mixed >>> 15)) * 0x2c1b3c6d + 1;
    setFloat(changetype<usize>(touch), axis, <f32>(mixed | 1));
  }
  setRow(touch, NORMAL, over(rowOf(touch, NORMAL), norm(rowOf(touch, NORMAL))));
}

/** Finds the normal and the gap, given the offset from a to b. A surface stands at the origin. */
@inline export function measureGap(
  touch: Touch,
  a: Ball,
  b: Ball,
  second: i32,
  offset: Row,
): void {
  const length = norm(offset);
  if (second >= 0 && length > NO_DIRECTION) {
    touch.gap = length - (a.radius + b.radius);
    setRow(touch, NORMAL, over(offset, length));
  } else {
    setRow(touch, NORMAL, offset);
    measureOddGap(touch, a, b, second);
  }
}

/** Fills in `touch` for its time. */
export function measureTouch(touch: Touch, a: Ball, b: Ball, second: i32): void {
  const gravity = rowOf(WORLD, GRAVITY);
  const timeA = touch.time - a.since;
  const timeB = touch.time - b.since;
  const fallA = fallOf(a) * timeA;
  const fallB = fallOf(b) * timeB;
  const travel = travelOf(b, gravity, timeB, fallB) - travelOf(a, gravity, timeA, fallA);
  setRow(touch, RELATIVE, rowOf(a, PACE) - rowOf(b, PACE) + times(gravity, fallA - fallB));
  measureGap(touch, a, b, second, rowOf(b, PLACE) - rowOf(a, PLACE) + travel);
  touch.closing = inner(rowOf(touch, RELATIVE), rowOf(touch, NORMAL));
  touch.pressing = (fallOf(a) - fallOf(b)) * inner(rowOf(WORLD, GRAVITY), rowOf(touch, NORMAL));
}

/** A gap this small is rounding: a thousandth of the radius, and more far from the origin. */
@inline export function toleranceOf(ball: Ball): f32 {
  return <f32>1e-3 * ball.radius + <f32>2.4e-7 * norm(rowOf(ball, PLACE));
}
