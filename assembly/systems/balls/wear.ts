// Where impacts alone would never end. A ball wears with each impact that gets it nowhere. One that
// is worn out is carried along by what it struck until the slice ends, and is jammed in the next.
import { maximum, minimum } from '../../core/lanes/lanes';
import { Row, square, times, zeroRow } from '../../core/lanes/rows';
import { Ball, fallOf, Flag, owedTo, setOwed } from './ball';
import { WORLD } from './world';

export const enum Wear {
  /** It is carried. */
  worn = 6,
  /** It has been carried this way and that so often that it waits where it is. */
  spent = 18,
  /** It heeds no other jammed ball. */
  crushed = 24,
  /** A surface has met it when it was spent, and it moves with that. */
  stuck = 1 << 20,
  /** A second one has, so it is caught between them. It waits, and heeds nothing. */
  caught = 1 << 21,
}

/**
 * The wear of any impact. One within `SHORT_SHARE` of a radius of the last adds 1 − restitution.
 */
const LEAST_WEAR: f32 = 1.0 / 512;
const SHORT_SHARE: f32 = 0.05;
/** Added for balls that overlap, which have no room to get anywhere. */
const OVERLAP_WEAR: f32 = 1.0 / 16;
/** A ball that bears a load is in a heap already. */
const HEAP_FACTOR: f32 = 8;
/** Wear doubles once the slice has taken an event for each ball, and this many more. */
const FREE_EVENTS = 1024;

/** For a ball that has not yet caught up. */
@inline export function addWear(ball: Ball, restitution: f32, overlaps: bool): void {
  // From there on, only being carried counts.
  if (ball.wear > <f32>Wear.worn) return;
  const time = WORLD.now - ball.since;
  const short = SHORT_SHARE * ball.radius;
  ball.wear += LEAST_WEAR;
  if (square(ball.velocity) * time * time >= short * short) return;
  let wear = maximum<f32>(LEAST_WEAR, <f32>1 - restitution);
  if (ball.has(Flag.holds | Flag.jammed) && restitution < 1) wear *= HEAP_FACTOR;
  if (overlaps) wear += OVERLAP_WEAR;
  wear *= <f32>WORLD.eventsTaken / <f32>(WORLD.count + FREE_EVENTS) + 1;
  ball.wear = minimum(ball.wear + wear, <f32>Wear.worn + LEAST_WEAR);
}

/** Until the slice ends, this is the ball's path. It is owed the difference from its last one. */
function redirect(ball: Ball, velocity: Row, falls: i32): void {
  const fall = (fallOf(ball) - <f32>falls) * (WORLD.span - WORLD.now);
  setOwed(ball, owedTo(ball) + (ball.velocity - velocity + times(WORLD.gravity, fall)));
  ball.velocity = velocity;
  ball.lower(Flag.falls);
  ball.raise(falls | Flag.jammed);
  ball.turns++;
}

/** The ball moves with `velocity`, and falls if `falls` is `Flag.falls`, unless it is spent. */
export function carry(ball: Ball, velocity: Row, falls: i32): void {
  if (ball.wear <= <f32>Wear.spent) redirect(ball, velocity, falls);
  else redirect(ball, ball.wear < <f32>Wear.stuck ? zeroRow() : ball.velocity, 0);
  ball.wear = maximum(ball.wear, <f32>Wear.worn) + 1;
}

/** For a spent ball. If it waited, a surface that moves would pass through it. */
export function stick(ball: Ball, surfaceVelocity: Row): void {
  const isCaught = ball.wear >= <f32>Wear.stuck;
  redirect(ball, isCaught ? zeroRow() : surfaceVelocity, 0);
  ball.wear = <f32>(isCaught ? Wear.caught : Wear.stuck);
}
