// Finds when two paths next meet.
import { maximum, minimum } from '../lanes/lanes';
import { inner, norm, rowOf, square, times } from '../lanes/rows';
import { Ball, ballAt, fallOf, Flag, PACE, partnerAt, PLACE } from './ball';
import { centerOf, reachOf } from './near';
import { schedule } from './queue';
import { isConcave, measureTouch, NORMAL, RELATIVE, Touch, touchRecord } from './touch';
import { WORLD } from './world';

/**
 * A ball with this much wear stalls. With `SPENT_WEAR` it has been carried so often that it heeds
 * only surfaces.
 */
export const MOST_WEAR: f32 = 6;
const SPENT_WEAR: f32 = 14;
/**
 * How deep a pair may sink, as a share of the radius, where the contact solver answers for it; and
 * a frozen ball into a surface.
 */
const SOLVED_DEPTH: f32 = 0.03;
const FROZEN_DEPTH: f32 = 0.25;
const MOST_ADVANCES = 48;

/**
 * Two that touch and close more slowly are at rest: it is rounding, or what the contact solver
 * leaves.
 */
export function isClosing(touch: Touch, a: Ball, b: Ball): bool {
  const closing = touch.closing - ((a.flags | b.flags) & Flag.falls ? 0 : WORLD.fallSpeed / 256);
  return (
    closing > 0 &&
    closing * closing > <f32>5e-13 * (square(rowOf(a, PACE)) + square(rowOf(b, PACE)))
  );
}

/**
 * For any pair; false if it does not meet. It advances to where the path meets the plane that
 * touches the other's nearest point: exact for a flat surface, and never too far for a convex one.
 * Along a concave one it takes short steps, and goes back when it has passed.
 */
@inline function advanceToMeet(touch: Touch, a: Ball, b: Ball, second: i32, depth: f32): bool {
  const isCurved = isConcave(second);
  const level = minimum(-depth, touch.gap);
  const horizon = WORLD.horizon;
  for (
    let round = 0, advance: f32 = 0, retreats = 0;
    round < MOST_ADVANCES && retreats < 3;
    round++
  ) {
    if (round > 0) measureTouch(touch, a, b, second);
    const time = touch.time;
    const gap = touch.gap - level;
    const closing = touch.closing;
    const pressing = touch.pressing;
    const isNearing = isClosing(touch, a, b);
    if (gap < 0 && isNearing) {
      touch.time -= advance = minimum(<f32>0.75 * advance, -gap / closing);
      retreats++;
      continue;
    }
    if (retreats > 0) break;
    const room = maximum<f32>(gap, 0);
    const root = sqrt<f32>(closing * closing + 2 * pressing * room);
    advance =
      isNearing && root > 0
        ? (2 * room) / (closing + root)
        : pressing > 0
          ? maximum<f32>(0, root - closing) / pressing
          : Infinity;
    const speed = norm(rowOf(touch, RELATIVE)) + WORLD.fallSpeed;
    const isThere = advance * speed < <f32>1e-4 * a.radius || time + advance == time;
    if (isCurved) advance = minimum(advance, maximum(room, <f32>0.25 * a.radius) / speed);
    if (time + advance > horizon) {
      if (!isCurved || time == horizon) return false;
      advance = horizon - time;
    }
    touch.time = minimum(time + advance, horizon);
    if (isThere) break;
  }
  return true;
}

/** `isSolved` says that the contact solver has kept the pair's paths apart, within its softness. */
export function foresee(first: i32, second: i32, isSolved: bool): void {
  const a = ballAt(first);
  const b = partnerAt(second);
  const shared = a.flags & b.flags;
  const isCarried = (a.flags | b.flags) & Flag.carried;
  const touch = touchRecord();
  let share: f32 = isSolved ? SOLVED_DEPTH : 0;
  if (shared & Flag.frozen) {
    if (
      shared & Flag.immovable ||
      (second >= 0 && (!isCarried || maximum(a.wear, b.wear) > SPENT_WEAR))
    )
      return;
    share = isCarried ? SOLVED_DEPTH : FROZEN_DEPTH;
  }
  touch.time = WORLD.now;
  measureTouch(touch, a, b, second);
  if (second < 0 || share > 0 || (a.flags ^ b.flags) & Flag.falls) {
    if (
      advanceToMeet(
        touch,
        a,
        b,
        second,
        share * (second < 0 ? a.radius : minimum(a.radius, b.radius)),
      )
    )
      schedule(first, second);
    return;
  }
  // Two balls with the same acceleration move in a straight line as seen from each other.
  const gap = maximum<f32>(touch.gap, 0);
  const closing = touch.closing;
  if (gap > closing * (WORLD.horizon - WORLD.now) || !isClosing(touch, a, b)) return;
  // The quadratic is written with the sideways speed, or a small ball's radius would be lost beside
  // a long way to go.
  const both = a.radius + b.radius;
  const apart = gap * (gap + 2 * both);
  const sideways = square(rowOf(touch, RELATIVE) + times(rowOf(touch, NORMAL), -closing));
  touch.time +=
    apart /
    (closing * (gap + both) + sqrt<f32>(closing * both * closing * both - apart * sideways));
  schedule(first, second);
}

/**
 * When a ball may first leave its envelope. Room is set aside for the most that gravity could bend
 * its path.
 */
export function foreseeLeaving(index: i32): void {
  const ball = ballAt(index);
  const left = WORLD.horizon - ball.since;
  const pace = rowOf(ball, PACE);
  const slack =
    reachOf(index) - ball.radius - <f32>0.5 * fallOf(ball) * WORLD.gravity * left * left;
  const offset = rowOf(ball, PLACE) - centerOf(index);
  if (square(offset + times(pace, left)) <= slack * slack) return;
  const squared = square(pace);
  const outward = inner(offset, pace);
  const root = sqrt<f32>(outward * outward + squared * (slack * slack - square(offset)));
  touchRecord().time = ball.since + maximum<f32>(0, (root - outward) / squared);
  schedule(index, index);
}
