// A ball as a slice sees it. The slice sorts the balls by place into these records, and writes them
// back at its end.
import { rowOf, setRow, times, zeroRow, Row } from '../lanes/rows';
import { GRAVITY, WORLD } from './world';

export const enum Flag {
  /** Gravity bends its path. */
  falls = 1,
  /** Impacts change what it is owed, not its path. */
  frozen = 2,
  /** Frozen on a path that the contact solver has not checked. */
  carried = 4,
  wasJammed = 8,
  /** It has velocity that it does not yet move with, to be added when the slice ends. */
  owed = 16,
  immovable = 32,
}

/** A path: at time `since` the ball is at `PLACE` with the velocity `PACE`. */
@unmanaged export class Ball {
  x: f32;
  y: f32;
  z: f32;
  placeZero: f32;
  ux: f32;
  uy: f32;
  uz: f32;
  paceZero: f32;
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
  id: i32;
  flags: u8;
  status: u8;
}

export const PLACE: usize = offsetof<Ball>('x');
export const PACE: usize = offsetof<Ball>('ux');
export const BALL_BYTES: usize = 64;

/** Stands for every wall and obstacle. */
export const WALL = changetype<Ball>(memory.data(64, 64));

// Each ball also has a body, for the contact solver: four rows, at these offsets.
export const VELOCITY: usize = 0;
/** How far it has moved in this slice. The float after is its inverse mass. */
export const MOVED: usize = 16;
export const INVERSE_MASS: usize = 28;
/** Its velocity after the substep before; once the solver is done, what it is owed. */
export const LAST: usize = 32;
/** A move out of overlaps, which gives it no velocity. */
export const SHIFT: usize = 48;

@inline export function ballAt(index: i32): Ball {
  return changetype<Ball>(WORLD.balls + ((<usize>index) << 6));
}

/** The second of a pair: a ball's index, or a surface's code. */
@inline export function partnerAt(index: i32): Ball {
  return select<Ball>(WALL, ballAt(index), index < 0);
}

@inline export function bodyOf(ball: Ball): usize {
  return changetype<usize>(ball) - WORLD.balls + WORLD.bodies;
}

@inline export function ballOf(body: usize): Ball {
  return changetype<Ball>(body - WORLD.bodies + WORLD.balls);
}

/** The address of the row that a ball is owed. */
export function owedAt(ball: Ball): usize {
  return ball.flags & Flag.owed ? bodyOf(ball) + LAST : changetype<usize>(WALL);
}

/** The same, to write to. */
export function owe(ball: Ball): usize {
  const row = bodyOf(ball) + LAST;
  if (!(ball.flags & Flag.owed)) setRow(row, 0, zeroRow());
  ball.flags |= <u8>Flag.owed;
  return row;
}

/** 1 if gravity bends its path, else 0. */
@inline export function fallOf(ball: Ball): f32 {
  return <f32>(ball.flags & Flag.falls);
}

/** How far a path goes in `time`. Gravity acts for `fall`, which is `time` or 0. */
@inline export function travelOf(ball: Ball, gravity: Row, time: f32, fall: f32): Row {
  return times(rowOf(ball, PACE) + times(gravity, <f32>0.5 * fall), time);
}

/** Moves a ball's record along its path to the present. */
export function catchUp(ball: Ball): void {
  const time = WORLD.now - ball.since;
  const fall = fallOf(ball) * time;
  const gravity = rowOf(WORLD, GRAVITY);
  setRow(ball, PLACE, rowOf(ball, PLACE) + travelOf(ball, gravity, time, fall));
  setRow(ball, PACE, rowOf(ball, PACE) + times(gravity, fall));
  ball.since = WORLD.now;
}
