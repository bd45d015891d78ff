// Finds when the paths of two balls next meet, and when a ball leaves its envelope.
import { maximum, minimum } from '../../core/lanes/lanes';
import { inner, norm, square, times } from '../../core/lanes/rows';
import { centerAt, reachAt } from '../../kernels/spatial/grid';
import { Ball, ballAt, fallOf, Flag } from './ball';
import { GRID } from './envelopes';
import { schedule } from './queue';
import { measureTouch, TOUCH } from './touch';
import { Wear } from './wear';
import { WORLD } from './world';

/** How deep a pair may sink, as a share of the radius, where the contact solver answers for it. */
export const SOLVED_DEPTH: f32 = 0.03;
const MOST_ADVANCES = 48;
/** The share of a speed that may be rounding. */
export const SPEED_ROUNDING: f32 = 7e-7;

/** What the contact solver may leave between two that it holds up. */
@inline export function solverSlack(flags: i32): f32 {
  return flags & Flag.falls ? 0 : WORLD.fallSpeed / 256;
}

/** For the pair in `TOUCH`. Two that touch and close more slowly are at rest. */
export function isClosing(a: Ball, b: Ball): bool {
  const closing = TOUCH.closing - solverSlack(a.flags | b.flags);
  const squares = square(a.velocity) + square(b.velocity);
  return closing > 0 && closing * closing > SPEED_ROUNDING * SPEED_ROUNDING * squares;
}

/** When a gap closes, at a steady acceleration. It is infinite if it never does. */
@inline export function timeToClose(
  gap: f32,
  closing: f32,
  pressing: f32,
  isNearing: bool,
): f32 {
  const root = sqrt<f32>(closing * closing + pressing * gap * 2);
  if (isNearing && root > 0) return (gap * 2) / (closing + root);
  return pressing > 0 ? maximum<f32>(0, root - closing) / pressing : Infinity;
}

/**
 * For any two balls; false if they do not meet. It advances to where one meets the plane that
 * touches the other's nearest point, which is never too far.
 */
function advanceToMeet(a: Ball, b: Ball, depth: f32): bool {
  const level = minimum(-depth, TOUCH.gap - depth / 4);
  for (let round = 0; round < MOST_ADVANCES; round++) {
    if (round > 0) measureTouch(a, b);
    const time = TOUCH.time;
    const room = maximum<f32>(TOUCH.gap - level, 0);
    const advance = timeToClose(room, TOUCH.closing, TOUCH.pressing, isClosing(a, b));
    if (time + advance > WORLD.horizon) return false;
    TOUCH.time = time + advance;
    const speed = norm(TOUCH.relative) + WORLD.fallSpeed;
    if (advance * speed < a.radius * 1e-4 || TOUCH.time == time) break;
  }
  return true;
}

/** `isSolved` says that the contact solver has kept the pair's paths apart, within its softness. */
export function foresee(first: i32, second: i32, isSolved: bool): void {
  const a = ballAt(first);
  const b = ballAt(second);
  const shared = a.flags & b.flags;
  if (shared & Flag.jammed) {
    // They meet only if one has strayed from what the solver checked.
    if (shared & Flag.immovable || a.turns + b.turns == 0) return;
    if (maximum(a.wear, b.wear) > <f32>Wear.crushed) return;
    isSolved = true;
  }
  TOUCH.time = WORLD.now;
  measureTouch(a, b);
  if (isSolved || (a.flags ^ b.flags) & Flag.falls) {
    const depth = isSolved ? SOLVED_DEPTH * minimum(a.radius, b.radius) : 0;
    if (advanceToMeet(a, b, depth)) schedule(first, second);
    return;
  }
  // Two balls with the same acceleration move in a straight line as seen from each other.
  const gap = maximum<f32>(TOUCH.gap, 0);
  const closing = TOUCH.closing;
  if (gap > closing * (WORLD.horizon - WORLD.now) || !isClosing(a, b)) return;
  // The quadratic is written with the sideways speed, or a small ball's radius would be lost beside
  // a long way to go.
  const both = a.radius + b.radius;
  const apart = gap * (gap + both * 2);
  const sideways = square(TOUCH.relative - times(TOUCH.normal, closing));
  const root = sqrt<f32>(closing * both * closing * both - apart * sideways);
  TOUCH.time += apart / (closing * (gap + both) + root);
  schedule(first, second);
}

/**
 * When a ball may first leave its envelope. Room is set aside for the most that gravity could bend
 * its path.
 */
export function foreseeLeaving(index: i32): void {
  const ball = ballAt(index);
  const left = WORLD.horizon - ball.since;
  const velocity = ball.velocity;
  const bend = fallOf(ball) * WORLD.weight * left * left * 0.5;
  const slack = reachAt(GRID, index) - ball.radius - bend;
  const offset = ball.position - centerAt(GRID, index);
  if (square(offset + times(velocity, left)) <= slack * slack) return;
  const squared = square(velocity);
  const outward = inner(offset, velocity);
  const root = sqrt<f32>(outward * outward + squared * (slack * slack - square(offset)));
  TOUCH.time = ball.since + maximum<f32>(0, (root - outward) / squared);
  schedule(index, index);
}
