// Finds when the paths of two balls next meet, and when a ball leaves its envelope.
import { timeToClose } from '../../../collision/obstacles/sweep';
import { greater, lesser, maximum, minimum } from '../../../core/lanes/lanes';
import { inner, norm, square, times } from '../../../core/lanes/rows';
import { centerAt, reachAt } from '../../../kernels/spatial/grid';
import { GRID } from '../search/envelopes';
import {
  accelerationOf,
  Ball,
  ballAt,
  endOfPath,
  freeAccelerationOf,
  isSolversPair,
  Mode,
  pressingAlong,
} from '../state/ball';
import { takePath } from '../state/body';
import { WORLD } from '../state/world';
import { LANDING_SHARE } from './handover';
import { schedule } from './queue';
import { measureTouch, TOUCH } from './touch';

/** How deep a ball may sink, as a share of the radius, where the solver answers for it. */
export const SOLVED_DEPTH: f32 = 0.03;
const MOST_ADVANCES = 48;
/** The share of a speed that may be rounding. */
export const SPEED_ROUNDING: f32 = 7e-7;

/** The speed that the solver may leave a ball that it holds up. */
@inline export function solverSlack(): f32 {
  return WORLD.fallSpeed / 256;
}

/** How deep a pair may overlap before it has an impact. */
@inline export function depthAllowed(a: Ball, b: Ball): f32 {
  return <f32>(<i32>isSolversPair(a, b)) * SOLVED_DEPTH * lesser(a.radius, b.radius);
}

/** For the pair in `TOUCH`. Two that touch and close more slowly are at rest. */
function isClosing(a: Ball, b: Ball, depth: f32): bool {
  let closing = TOUCH.closing - depth / WORLD.span;
  if (a.isStepped && b.isStepped) {
    const pressing = pressingAlong(a, b, TOUCH.normal);
    closing -= solverSlack() + LANDING_SHARE * pressing * WORLD.span;
  }
  const squares = square(a.velocity) + square(b.velocity);
  return closing > 0 && closing * closing > SPEED_ROUNDING * SPEED_ROUNDING * squares;
}

/**
 * For any two balls; false if they do not meet before `end`. It advances to where one meets the
 * plane that touches the other's nearest point, which is never too far.
 */
function advanceToMeet(a: Ball, b: Ball, end: f32): bool {
  const level = minimum<f32>(0, TOUCH.gap);
  for (let round = 0; round < MOST_ADVANCES; round++) {
    if (round > 0) measureTouch(a, b);
    const time = TOUCH.time;
    const room = maximum<f32>(TOUCH.gap - level, 0);
    const closing = isClosing(a, b, 0) ? TOUCH.closing : minimum<f32>(TOUCH.closing, 0);
    const advance = timeToClose(room, closing, TOUCH.pressing);
    if (!(time + advance <= end)) return false;
    TOUCH.time = time + advance;
    const speed = norm(TOUCH.relative) + WORLD.fallSpeed;
    if (advance * speed < a.radius * 1e-4 || TOUCH.time == time) break;
  }
  return true;
}

/**
 * `apart` is the squared distance less that at which two balls touch, and it falls at no more than
 * twice `approach`. The two conditions share one branch, since neither can be predicted.
 */
@inline function closesIn(apart: f32, approach: f32, seconds: f32): bool {
  return lesser(approach, approach * seconds * 2.001 - apart) > 0;
}

/**
 * A quick test for two balls that fly with one acceleration, of which the first has just caught up.
 */
@inline export function mayMeetInFlight(a: Ball, b: Ball): bool {
  const elapsed = WORLD.now - b.since;
  const fall = times(freeAccelerationOf(b), elapsed);
  const offset = b.position - a.position + times(b.velocity + times(fall, 0.5), elapsed);
  const approach = inner(offset, a.velocity - (b.velocity + fall));
  const both = a.radius + b.radius;
  return closesIn(square(offset) - both * both, approach, WORLD.horizon - WORLD.now);
}

/** The same for any two balls. It gives the second its path. */
@inline export function mayMeet(a: Ball, b: Ball): bool {
  takePath(b);
  const seconds = select(WORLD.substepEnd, WORLD.horizon, a.isStepped | b.isStepped) - WORLD.now;
  const elapsed = WORLD.now - b.since;
  const acceleration = accelerationOf(b);
  const offset =
    b.position - a.position + times(b.velocity + times(acceleration, elapsed * 0.5), elapsed);
  const velocity = a.velocity - (b.velocity + times(acceleration, elapsed));
  const pressing = greater(0, inner(offset, accelerationOf(a) - acceleration));
  const approach = inner(offset, velocity) + pressing * seconds * 0.5;
  const both = a.radius + b.radius - depthAllowed(a, b);
  return closesIn(square(offset) - both * both, approach, seconds);
}

/** For two balls that have their paths. */
export function foresee(first: i32, second: i32): void {
  const a = ballAt(first);
  const b = ballAt(second);
  const end = minimum(endOfPath(a), endOfPath(b));
  const depth = depthAllowed(a, b);
  if (a.mode == Mode.driven && b.mode == Mode.driven) return;
  // Nothing can make a driven ball wait.
  if ((a.isWaiting && b.mode == Mode.driven) || (b.isWaiting && a.mode == Mode.driven)) return;
  TOUCH.time = WORLD.now;
  measureTouch(a, b);
  if (square(accelerationOf(a) - accelerationOf(b)) > 0) {
    if (advanceToMeet(a, b, end)) schedule(first, second);
    return;
  }
  // Two balls with the same acceleration move in a straight line as seen from each other.
  const gap = maximum<f32>(TOUCH.gap + depth, 0);
  const closing = TOUCH.closing;
  if (gap > closing * (end - WORLD.now) || !isClosing(a, b, depth)) return;
  // The quadratic is written with the sideways speed, or a small ball's radius would be lost beside
  // a long way to go.
  const both = a.radius + b.radius - depth;
  const apart = gap * (gap + both * 2);
  const sideways = square(TOUCH.relative - times(TOUCH.normal, closing));
  const root = sqrt<f32>(closing * both * closing * both - apart * sideways);
  TOUCH.time += apart / (closing * (gap + both) + root);
  if (TOUCH.time <= end) schedule(first, second);
}

/**
 * When a ball may first leave its envelope. Room is set aside for the most that its acceleration
 * could bend its path.
 */
export function foreseeLeaving(index: i32): void {
  const ball = ballAt(index);
  const left = endOfPath(ball) - ball.since;
  const velocity = ball.velocity;
  const bend = ball.mode == Mode.flying ? WORLD.weight * left * left * 0.5 : <f32>0;
  const slack = reachAt(GRID, index) - ball.radius - bend;
  const offset = ball.position - centerAt(GRID, index);
  if (square(offset + times(velocity, left)) <= slack * slack) return;
  const squared = square(velocity);
  const outward = inner(offset, velocity);
  const root = sqrt<f32>(outward * outward + squared * (slack * slack - square(offset)));
  TOUCH.time = maximum(WORLD.now, ball.since + minimum(left, (root - outward) / squared));
  if (square(offset) > slack * slack) TOUCH.time = WORLD.now;
  schedule(index, index);
}
