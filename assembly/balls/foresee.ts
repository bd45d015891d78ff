// Finds when two paths next meet.
import { dot, lengthSquared, maximum, minimum } from '../lanes/lanes';
import { schedule } from './queue';
import { fallTime, isConcave, measureTouch, touchRecord, travel } from './touch';
import { Ball, ballAt, Flag, floatAt, partnerAt, WORLD } from './world';

/** A ball with this much wear stalls. With `SPENT_WEAR` it has been carried so often that it heeds only surfaces. */
export const MOST_WEAR: f32 = 6;
const SPENT_WEAR: f32 = 14;
/** How deep a pair may sink, as a share of the radius, where the contact solver answers for it; and a frozen ball into a surface. */
const SOLVED_DEPTH: f32 = 0.03;
const FROZEN_DEPTH: f32 = 0.25;
const MOST_ADVANCES = 48;

/** Two that touch and close more slowly than this are at rest: it is rounding, or what the contact solver leaves. */
export function leastClosing(a: Ball, b: Ball): f32 {
  const rounding = <f32>5e-7 * (abs(a.ux) + abs(a.uy) + abs(a.uz) + abs(b.ux) + abs(b.uy) + abs(b.uz));
  return (a.flags | b.flags) & Flag.falls ? rounding : rounding + WORLD.gravity * WORLD.span / 256;
}

/**
 * For any pair. It advances to where the path meets the plane that touches the other's nearest point: exact for a flat
 * surface, and never too far for a convex one. Along a concave one it goes in short steps, and back when it has passed.
 */
function foreseeByAdvancing(first: i32, second: i32, depth: f32): void {
  const a = ballAt(first), touch = touchRecord(), isCurved = isConcave(second), least = leastClosing(a, partnerAt(second));
  let time = WORLD.now, level = -depth, advance: f32 = 0, retreats = 0;
  for (let round = 0; round < MOST_ADVANCES; round++) {
    touch.time = time;
    measureTouch(touch, first, second);
    if (round == 0) level = minimum(level, touch.gap);
    const gap = touch.gap - level, closing = touch.closing, pressing = touch.pressing;
    if (gap < 0 && closing > least) {
      time -= advance = minimum(<f32>0.75 * advance, -gap / closing);
      if (++retreats == 3) break;
      continue;
    }
    if (retreats > 0) break;
    const room = maximum(gap, 0), root = sqrt<f32>(closing * closing + 2 * pressing * room);
    advance = Infinity;
    if (closing > least && root > 0) advance = 2 * room / (closing + root);
    else if (pressing > 0) advance = maximum<f32>(0, root - closing) / pressing;
    const speed = sqrt<f32>(lengthSquared<f32>(touch.ux, touch.uy, touch.uz)) + WORLD.gravity * fallTime(a, WORLD.span);
    const isThere = advance * speed < <f32>1e-4 * a.radius || time + advance == time;
    if (isCurved) advance = minimum(advance, maximum(room, <f32>0.25 * a.radius) / speed);
    if (time + advance > WORLD.horizon) {
      if (!isCurved || time == WORLD.horizon) return;
      advance = WORLD.horizon - time;
    }
    time = minimum(time + advance, WORLD.horizon);
    if (isThere) break;
  }
  schedule(time, first, second);
}

/** `isSolved` says that the contact solver has kept the pair's paths apart, within its softness. */
export function foresee(first: i32, second: i32, isSolved: bool): void {
  const a = ballAt(first), b = partnerAt(second), shared = a.flags & b.flags;
  let share: f32 = isSolved ? SOLVED_DEPTH : 0;
  if (shared & Flag.frozen) {
    if (shared & Flag.immovable) return;
    if (second >= 0 && (!((a.flags | b.flags) & Flag.carried) || maximum(a.wear, b.wear) > SPENT_WEAR)) return;
    share = second < 0 && !(a.flags & Flag.carried) ? FROZEN_DEPTH : SOLVED_DEPTH;
  }
  if (second < 0 || share > 0 || (a.flags ^ b.flags) & Flag.falls) {
    foreseeByAdvancing(first, second, share * (second < 0 ? a.radius : minimum(a.radius, b.radius)));
    return;
  }
  // Two balls with the same acceleration move in a straight line as seen from each other.
  const now = WORLD.now, timeA = now - a.since, timeB = now - b.since;
  let x = (b.x - a.x) + (b.ux * timeB - a.ux * timeA), y = (b.y - a.y) + (b.uy * timeB - a.uy * timeA), z = (b.z - a.z) + (b.uz * timeB - a.uz * timeA);
  let ux = a.ux - b.ux, uy = a.uy - b.uy, uz = a.uz - b.uz;
  if (shared & Flag.falls) {
    const lead = timeA - timeB, drop = <f32>0.5 * lead * (timeA + timeB);
    x -= WORLD.gravityX * drop;
    y -= WORLD.gravityY * drop;
    z -= WORLD.gravityZ * drop;
    ux += WORLD.gravityX * lead;
    uy += WORLD.gravityY * lead;
    uz += WORLD.gravityZ * lead;
  }
  // In f64, since a small ball's radius is lost beside a long way to go.
  const both = <f64>(a.radius + b.radius), dx = <f64>x, dy = <f64>y, dz = <f64>z, vx = <f64>ux, vy = <f64>uy, vz = <f64>uz;
  const approach = dx * vx + dy * vy + dz * vz, apart = dx * dx + dy * dy + dz * dz - both * both;
  const discriminant = approach * approach - (vx * vx + vy * vy + vz * vz) * apart;
  // One branch, which is rarely taken: the last test is a bound on the time.
  if (!(<i32>(approach > 0) & <i32>(discriminant > 0) & <i32>(apart <= 2 * approach * <f64>(WORLD.horizon - now)))) return;
  if (approach > both * <f64>leastClosing(a, b)) schedule(now + <f32>(max<f64>(apart, 0) / (approach + sqrt<f64>(discriminant))), first, second);
}

/** When a ball may first leave its envelope. Room is set aside for the most that gravity could bend its path. */
export function foreseeLeaving(index: i32): void {
  const ball = ballAt(index), left = WORLD.horizon - ball.since;
  const slack = floatAt(WORLD.reach, index) - ball.radius - travel(0, WORLD.gravity, left, fallTime(ball, WORLD.horizon));
  const x = ball.x - floatAt(WORLD.centerX, index), y = ball.y - floatAt(WORLD.centerY, index), z = ball.z - floatAt(WORLD.centerZ, index);
  if (lengthSquared<f32>(x + ball.ux * left, y + ball.uy * left, z + ball.uz * left) <= slack * slack) return;
  const squared = lengthSquared<f32>(ball.ux, ball.uy, ball.uz), outward = dot<f32>(x, y, z, ball.ux, ball.uy, ball.uz);
  const root = sqrt<f32>(outward * outward + squared * (slack * slack - lengthSquared<f32>(x, y, z)));
  schedule(ball.since + maximum<f32>(0, (root - outward) / squared), index, index);
}
