// A ball as the events see it. A slice sorts the balls by place into these records, and writes them
// back at its end.
import { greater, minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { inner, norm, Row, setRow, times, zeroRow } from '../../../core/lanes/rows';
import { freeAccelerationAt } from './forces';
import { BallLimits, WORLD } from './world';

/** Who moves a ball. handover.ts has the rule by which that changes within a slice. */
export const enum Mode {
  /** The events: it is on an exact parabola. */
  flying = 0,
  /** Nothing: its mass is infinite, and it goes straight. */
  driven = 1,
  /** The solver, since it rests on something. What strikes it still bounces exactly. */
  resting = 2,
  /** The solver, which also takes all its contacts with other jammed balls, with no bounce. */
  jammed = 3,
}

/** What the slice has shown of the balls round it. This decides whether the next one jams it. */
export const enum Pressure {
  none = 0,
  /** It bears on a movable ball. */
  steady = 1,
  /** And the jam that it is in has not yet come to rest. It has the bit of `steady` too. */
  shaken = 3,
}

/**
 * A path: at the time `since` the ball is at `position` with `velocity`. The path of a ball that
 * the solver moves is straight, and lasts for one substep.
 */
@unmanaged export class Ball {
  position: Row;
  velocity: Row;
  since: f32;
  /** The first `Link` to a neighbour, or 0. */
  links: usize;
  /** Changes of path so far, which void the events foreseen earlier. Easing counts too. */
  turns: i32;
  mass: f32;
  /** Its index in the user's order. */
  item: i32;
  radius: f32;
  /** Counts the impacts that get it nowhere. */
  wear: u16;
  /** A `Mode`, and a `Pressure`. */
  mode: u8;
  pressure: u8;
  /** Its path stands still until the substep ends. */
  isWaiting: bool;
  /** Its envelope reaches the bounds or an obstacle. */
  isNearSurface: bool;
  /** `links` has all its neighbours. Two jammed balls are not linked until one strays. */
  isLinked: bool;
  /** It owned a held contact when the slice began. */
  holds: bool;

  /** `radius` and `item` as one integer. The bits of a positive float sort as it does. */
  @inline get rank(): u64 {
    return load<u64>(changetype<usize>(this), offsetof<Ball>('item'));
  }

  @inline get next(): Ball {
    return changetype<Ball>(changetype<usize>(this) + BallLimits.recordBytes);
  }

  /** Sets all that follows its velocity to 0. */
  @inline clear(): void {
    setRow(this, offsetof<Ball>('since'), zeroRow());
    setRow(this, offsetof<Ball>('since') + sizeof<Row>(), zeroRow());
  }

  /** Whether the solver moves it. */
  @inline get isStepped(): bool {
    return this.mode >= <u8>Mode.resting;
  }
}

/** Whether each is jammed or driven. Such a pair does not bounce. */
@inline export function isSolversPair(a: Ball, b: Ball): bool {
  return (a.mode & b.mode & 1) != 0;
}

@inline export function eachIsStepped(a: Ball, b: Ball): bool {
  return (a.mode & b.mode & Mode.resting) != 0;
}

@inline export function ballAt(index: i32): Ball {
  return changetype<Ball>(WORLD.balls + <usize>index * BallLimits.recordBytes);
}

@inline export function indexOfBall(ball: Ball): i32 {
  return <i32>((changetype<usize>(ball) - WORLD.balls) / BallLimits.recordBytes);
}

/** What it would have if it touched nothing. */
@inline export function freeAccelerationOf(ball: Ball): Row {
  return freeAccelerationAt(ball.item);
}

/** How hard the free acceleration of either of two balls could press them together. */
@inline export function pressingAlong(a: Ball, b: Ball, normal: Row): f32 {
  return greater(
    abs(inner(freeAccelerationOf(a), normal)),
    abs(inner(freeAccelerationOf(b), normal)),
  );
}

/** Of its path. It multiplies, since a branch would mispredict. */
@inline export function accelerationOf(ball: Ball): Row {
  return times(freeAccelerationOf(ball), <f32>(<i32>(ball.mode == Mode.flying)));
}

/** How far it goes from `since` to `time`. */
@inline export function travelUntil(ball: Ball, time: f32): Row {
  const duration = time - ball.since;
  return times(ball.velocity + times(accelerationOf(ball), duration * 0.5), duration);
}

@inline export function velocityAt(ball: Ball, time: f32): Row {
  return ball.velocity + times(accelerationOf(ball), time - ball.since);
}

/** Until when its path is known. */
@inline export function endOfPath(ball: Ball): f32 {
  return ball.isStepped ? minimum(WORLD.horizon, WORLD.substepEnd) : WORLD.horizon;
}

/** Moves a ball's record along its path to the present. */
export function catchUp(ball: Ball): void {
  const now = WORLD.now;
  assert(!ball.isStepped || ball.since >= WORLD.substepStart, 'its path is of this substep');
  const velocity = velocityAt(ball, now);
  ball.position += travelUntil(ball, now);
  ball.velocity = velocity;
  ball.since = now;
}

/** How far rounding may have moved a ball. */
@inline export function roundingOf(center: Row): f32 {
  return norm(center) * 2.4e-7;
}

export const TOUCHING_SHARE: f32 = 1e-3;

/** A gap this small counts as touching. */
@inline export function toleranceAt(center: Row, radius: f32): f32 {
  return radius * TOUCHING_SHARE + roundingOf(center);
}

export function toleranceOf(ball: Ball): f32 {
  return toleranceAt(ball.position, ball.radius);
}

export function groupsMeet(a: Ball, b: Ball): bool {
  return (
    (indexAt(WORLD.group, a.item) & indexAt(WORLD.mask, b.item)) != 0 &&
    (indexAt(WORLD.group, b.item) & indexAt(WORLD.mask, a.item)) != 0
  );
}
