// How a ball stands to another ball or to a surface, at one time.
import { dot, lengthSquared } from '../lanes/lanes';
import { measure } from '../obstacles/distance';
import { obstacleAt, ObstacleRecord, Shape } from '../obstacles/obstacle';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_NORMAL_Y, PROBE_NORMAL_Z, PROBE_X, PROBE_Y, PROBE_Z, PROBES_BYTES } from '../obstacles/probes';
import { threadScratch } from '../pack/memory';
import { Ball, ballAt, BallLimits, boundAt, Flag, floatAt, partnerAt, setFloat, WORLD } from './world';

@unmanaged export class Touch {
  /** The question: when in the slice. */
  time: f32;
  /** Between the two surfaces; negative where they overlap. */
  gap: f32;
  /** The unit normal, from the first towards the second. */
  x: f32;
  y: f32;
  z: f32;
  /** The first one's velocity less the second's, along their paths. */
  ux: f32;
  uy: f32;
  uz: f32;
  /** The parts along the normal of that velocity, and of the acceleration that gravity gives it. */
  closing: f32;
  pressing: f32;
}

/** Each thread has its own, past a set of probes and a list. */
@inline export function touchRecord(): Touch {
  return changetype<Touch>(threadScratch + PROBES_BYTES + COLUMN);
}

/** The bounds count as obstacle −1. */
@inline export function surfaceCode(obstacle: i32, face: i32): i32 {
  return -1 - face - BallLimits.facesEach * (1 + obstacle);
}

@inline export function obstacleOf(code: i32): i32 {
  return ~code / BallLimits.facesEach - 1;
}

@inline function isHollowBox(obstacle: ObstacleRecord): bool {
  return obstacle.shape == Shape.box && obstacle.side < 0;
}

/** A box that holds balls is taken face by face, so that a ball can rest in a corner. */
export function facesOf(obstacle: i32): i32 {
  return isHollowBox(obstacleAt(obstacle)) ? 2 * WORLD.dim : 1;
}

/** Whether a surface can curve towards a ball that moves along it. */
export function isConcave(code: i32): bool {
  if (code >= -BallLimits.facesEach) return false;
  const obstacle = obstacleAt(obstacleOf(code));
  return obstacle.shape == Shape.grid || (obstacle.side < 0 && obstacle.shape != Shape.plane && obstacle.shape != Shape.box);
}

/** Replaces the point in (x, y, z) by the direction into the surface, and `gap` by the point's distance from it. */
function measureSurface(touch: Touch, code: i32): void {
  const index = obstacleOf(code), face = ~code % BallLimits.facesEach, axis = face >> 1, outward: f32 = face & 1 ? 1 : -1;
  const vector = changetype<usize>(touch) + offsetof<Touch>('x'), obstacle = obstacleAt(index);
  if (index < 0) {
    touch.gap = outward * (boundAt(face) - floatAt(vector, axis));
    touch.x = touch.y = touch.z = 0;
    setFloat(vector, axis, outward);
  } else if (isHollowBox(obstacle)) {
    const own = changetype<usize>(obstacle) + offsetof<ObstacleRecord>('axisXx') + <usize>(12 * axis);
    const x = outward * floatAt(own, 0), y = outward * floatAt(own, 1), z = outward * floatAt(own, 2);
    touch.gap = floatAt(changetype<usize>(obstacle) + offsetof<ObstacleRecord>('sizeX'), axis)
      - dot<f32>(touch.x - obstacle.x, touch.y - obstacle.y, touch.z - obstacle.z, x, y, z);
    touch.x = x;
    touch.y = y;
    touch.z = z;
  } else {
    const probe = threadScratch;
    store<f32>(probe, touch.x, PROBE_X);
    store<f32>(probe, touch.y, PROBE_Y);
    store<f32>(probe, touch.z, PROBE_Z);
    measure(obstacle, probe, 1);
    touch.gap = load<f32>(probe, PROBE_DISTANCE);
    touch.x = -load<f32>(probe, PROBE_NORMAL_X);
    touch.y = -load<f32>(probe, PROBE_NORMAL_Y);
    touch.z = -load<f32>(probe, PROBE_NORMAL_Z);
  }
}

export function isNearSurface(index: i32, code: i32): bool {
  const touch = touchRecord();
  touch.x = floatAt(WORLD.centerX, index);
  touch.y = floatAt(WORLD.centerY, index);
  touch.z = floatAt(WORLD.centerZ, index);
  measureSurface(touch, code);
  return touch.gap < floatAt(WORLD.reach, index);
}

/** How long gravity has acted on a ball's path since its record was set. */
@inline export function fallTime(ball: Ball, time: f32): f32 {
  return <f32>(ball.flags & Flag.falls) * (time - ball.since);
}

/** How far a path goes along one axis in `time`. Gravity acts for `fall`, which is `time` or 0. */
@inline export function travel(velocity: f32, gravity: f32, time: f32, fall: f32): f32 {
  return (velocity + <f32>0.5 * gravity * fall) * time;
}

/** Moves a ball's record along its path to the present. */
export function catchUp(ball: Ball): void {
  const time = WORLD.now - ball.since, fall = fallTime(ball, WORLD.now);
  ball.x += travel(ball.ux, WORLD.gravityX, time, fall);
  ball.y += travel(ball.uy, WORLD.gravityY, time, fall);
  ball.z += travel(ball.uz, WORLD.gravityZ, time, fall);
  ball.ux += WORLD.gravityX * fall;
  ball.uy += WORLD.gravityY * fall;
  ball.uz += WORLD.gravityZ * fall;
  ball.since = WORLD.now;
}

/** A number from −0.5 to 0.5, never 0, that depends on nothing but its arguments. */
function scatter(a: i32, b: i32, axis: i32): f32 {
  const mixed = (a * 0x2c1b3c6d + b * 0x297a2d39 + axis) * 0x45d9f3b;
  return axis < WORLD.dim ? <f32>((((mixed ^ (mixed >>> 15)) * 0x2c1b3c6d) >> 16) | 1) / 65536 : 0;
}

/** Fills in `touch` for its time. */
export function measureTouch(touch: Touch, first: i32, second: i32): void {
  const a = ballAt(first), b = partnerAt(second), time = touch.time, gx = WORLD.gravityX, gy = WORLD.gravityY, gz = WORLD.gravityZ;
  const timeA = time - a.since, timeB = time - b.since, fallA = fallTime(a, time), fallB = fallTime(b, time);
  let x = (b.x - a.x) + (travel(b.ux, gx, timeB, fallB) - travel(a.ux, gx, timeA, fallA));
  let y = (b.y - a.y) + (travel(b.uy, gy, timeB, fallB) - travel(a.uy, gy, timeA, fallA));
  let z = (b.z - a.z) + (travel(b.uz, gz, timeB, fallB) - travel(a.uz, gz, timeA, fallA));
  if (second < 0) {
    touch.x = -x;
    touch.y = -y;
    touch.z = -z;
    measureSurface(touch, second);
    x = touch.x;
    y = touch.y;
    z = touch.z;
  }
  let length = sqrt<f32>(lengthSquared<f32>(x, y, z));
  touch.gap = (second < 0 ? touch.gap : length) - (a.radius + b.radius);
  if (!(length > 1e-18)) {
    x = scatter(a.id, b.id, 0);
    y = scatter(a.id, b.id, 1);
    z = scatter(a.id, b.id, 2);
    length = sqrt<f32>(lengthSquared<f32>(x, y, z));
  }
  touch.x = x /= length;
  touch.y = y /= length;
  touch.z = z /= length;
  touch.ux = a.ux - b.ux + gx * (fallA - fallB);
  touch.uy = a.uy - b.uy + gy * (fallA - fallB);
  touch.uz = a.uz - b.uz + gz * (fallA - fallB);
  touch.closing = dot<f32>(touch.ux, touch.uy, touch.uz, x, y, z);
  touch.pressing = <f32>(<i32>(a.flags & Flag.falls) - <i32>(b.flags & Flag.falls)) * dot<f32>(gx, gy, gz, x, y, z);
}

/** A bounce that gravity would end within twice this share of a slice is a landing. */
export const LANDING_SHARE: f32 = 0.0625;

/** A gap this small is rounding: a thousandth of the radius, and more far from the origin. */
@inline export function toleranceOf(ball: Ball): f32 {
  return <f32>1e-3 * ball.radius + <f32>2.4e-7 * (abs(ball.x) + abs(ball.y) + abs(ball.z));
}
