// A ball as a slice sees it. The slice sorts the balls by place into these records, and writes them
// back at its end.
import { indexAt } from '../../core/lanes/lists';
import { makeRow, norm, Row, times, zeroRow } from '../../core/lanes/rows';
import { BallLimits, WORLD } from './world';

export const enum Flag {
  /** Gravity bends its path. It does not while something holds the ball up. */
  falls = 1,
  /** The contact solver answers for it: an impact changes what it is owed, and not its path. */
  jammed = 2,
  /** It has velocity that its path does not show, which is added when the slice ends. */
  owed = 4,

  // The rest only save looking something up.
  immovable = 8,
  /** Its restitution is under `BOUNCY`. */
  dead = 16,
  /** It owned a held contact when the slice began. */
  holds = 32,
  /** Its envelope reaches the bounds, or an obstacle. */
  nearBounds = 64,
  nearObstacles = 128,
  /** Its supports do not cover every surface that it may meet. */
  needsSweep = 256,
  /** It was fast or near the bounds when the slice began. */
  watched = 512,
  /** See fetch.ts. */
  fetched = 1024,
}

/** A path: at the time `since` the ball is at `position` with `velocity`. */
@unmanaged export class Ball {
  position: Row;
  velocity: Row;
  since: f32;
  /** Grows with impacts that get it nowhere. */
  wear: f32;
  /** The first `Link` to a neighbour, or 0. */
  links: usize;
  /** Changes of path so far, which void the events foreseen earlier. */
  turns: i32;
  radius: f32;
  mass: f32;
  /** Its index in the user's order. */
  item: i32;
  flags: u16;
  /** Whether it is jammed in the next slice. */
  willJam: bool;
  /** Whether `links` has all its neighbours. Two jammed balls are not linked until one strays. */
  isLinked: bool;

  @inline has(flags: i32): bool {
    return (this.flags & flags) != 0;
  }

  @inline raise(flags: i32): void {
    this.flags |= <u16>flags;
  }

  @inline lower(flags: i32): void {
    this.flags &= <u16>~flags;
  }
}

/** What the contact solver reads and writes at every substep. */
@unmanaged export class Body {
  /** In 2D its w is the spin, while the solver runs. */
  velocity: Row;
  /** How far it has moved in this slice. Its w is the inverse mass. */
  moved: Row;
  /** Angular velocity × radius. */
  spin: Row;
  /** Its velocity after the substep before. Once the solver is done, what the ball is owed. */
  last: Row;

  @inline get next(): Body {
    return changetype<Body>(changetype<usize>(this) + BallLimits.recordBytes);
  }

  @inline get inverseMass(): f32 {
    return load<f32>(changetype<usize>(this), offsetof<Body>('moved') + 12);
  }

  @inline set inverseMass(value: f32) {
    store<f32>(changetype<usize>(this), value, offsetof<Body>('moved') + 12);
  }
}

/** The rest of what a slice knows of a ball that spins or rests on something. */
@unmanaged export class Ledger {
  /** A move out of overlaps, which gives it no velocity. */
  shift: Row;
  lastSpin: Row;
  /** Over the slice, as far as that is known. The ball turns by it. */
  meanSpin: Row;
  /** See rebound.ts. */
  release: f32;
  push: f32;
  /** The obstacle that bears its island's weight, or −1. */
  bearer: i32;

  @inline get next(): Ledger {
    return changetype<Ledger>(changetype<usize>(this) + BallLimits.recordBytes);
  }
}

@inline export function ballAt(index: i32): Ball {
  return changetype<Ball>(WORLD.balls + <usize>index * BallLimits.recordBytes);
}

@inline export function bodyAt(index: i32): Body {
  return changetype<Body>(WORLD.bodies + <usize>index * BallLimits.recordBytes);
}

@inline export function ledgerAt(index: i32): Ledger {
  return changetype<Ledger>(WORLD.ledgers + <usize>index * BallLimits.recordBytes);
}

@inline export function bodyOf(ball: Ball): Body {
  return changetype<Body>(changetype<usize>(ball) - WORLD.balls + WORLD.bodies);
}

@inline export function ledgerOf(ball: Ball): Ledger {
  return changetype<Ledger>(changetype<usize>(ball) - WORLD.balls + WORLD.ledgers);
}

/** A body's rows have other things in their w, which a plain row must not. */
@inline export function withoutW(row: Row): Row {
  return v128.shuffle<f32>(row, zeroRow(), 0, 1, 2, 4);
}

/** The spin that the solver left a ball with. */
@inline export function solvedSpinOf(index: i32): Row {
  return WORLD.dim == 3 ? ledgerAt(index).lastSpin : makeRow(0, 0, bodyAt(index).last.w);
}

/** The body of a surface gives an index that no ball has. */
@inline export function indexOfBody(body: Body): i32 {
  return <i32>((changetype<usize>(body) - WORLD.bodies) / BallLimits.recordBytes);
}

@inline export function isBall(index: i32): bool {
  return <u32>index < <u32>WORLD.count;
}

@inline export function owedTo(ball: Ball): Row {
  return ball.has(Flag.owed) ? bodyOf(ball).last : zeroRow();
}

@inline export function setOwed(ball: Ball, velocity: Row): void {
  bodyOf(ball).last = velocity;
  ball.raise(Flag.owed);
}

/** 1 if gravity bends its path, else 0. Events multiply by it, since a branch would mispredict. */
@inline export function fallOf(ball: Ball): f32 {
  return <f32>(ball.flags & Flag.falls);
}

/** How far it goes from `since` to `time`. */
@inline export function travelUntil(ball: Ball, time: f32): Row {
  const duration = time - ball.since;
  const fall = fallOf(ball) * duration;
  return times(ball.velocity + times(WORLD.gravity, fall * 0.5), duration);
}

@inline export function velocityAt(ball: Ball, time: f32): Row {
  return ball.velocity + times(WORLD.gravity, fallOf(ball) * (time - ball.since));
}

/** Moves a ball's record along its path to the present. */
@inline export function catchUp(ball: Ball): void {
  const now = WORLD.now;
  const velocity = velocityAt(ball, now);
  ball.position += travelUntil(ball, now);
  ball.velocity = velocity;
  ball.since = now;
}

/** How far rounding may have moved it. */
@inline export function roundingOf(ball: Ball): f32 {
  return norm(ball.position) * 2.4e-7;
}

/** A gap this small counts as touching. */
@inline export function toleranceOf(ball: Ball): f32 {
  return ball.radius * 1e-3 + roundingOf(ball);
}

export function groupsMeet(a: Ball, b: Ball): bool {
  return (
    (indexAt(WORLD.group, a.item) & indexAt(WORLD.mask, b.item)) != 0 &&
    (indexAt(WORLD.group, b.item) & indexAt(WORLD.mask, a.item)) != 0
  );
}
