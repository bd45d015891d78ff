// The records of a system of balls. A step sorts the balls by place into working records, and writes them back at its end.

export const enum BallLimits {
  /** Balls that one ball remembers resting on, in 2D and in 3D. */
  flatSlots = 8,
  solidSlots = 12,
  /** Surface codes: −1 − face for the bounds, and −1 − face − this·(1 + index) for an obstacle. */
  facesEach = 6,
}

/** What a ball carries from one step to the next. Snapshots store these numbers. */
export const enum BallStatus { free, jammed, stalled }

/** What src/ sets up and reads back. A step works on a copy at a fixed address, which makes every field one load. */
@unmanaged export class BallsRecord {
  dim: i32;
  count: i32;
  capacity: i32;
  obstacleCount: i32;
  /** For each slice of a step; 0 lets the step choose. */
  wantedSubsteps: i32;
  friction: f32;
  rollingResistance: f32;
  gravityX: f32;
  gravityY: f32;
  gravityZ: f32;
  /** The bounds, face by face: least x, most x, least y and so on. */
  leastX: f32;
  mostX: f32;
  leastY: f32;
  mostY: f32;
  leastZ: f32;
  mostZ: f32;

  // State, in the user's order.
  position: usize;
  velocity: usize;
  radius: usize;
  mass: usize;
  restitution: usize;
  status: usize;
  /** How many loaded contacts each ball owns. Each has a slot: the partner (as a float), its force, and its friction's. */
  heldCount: usize;
  heldPartner: usize;
  heldForce: usize;
  heldFriction: usize;

  impactCapacity: i32;
  impactTotal: i32;
  impactA: usize;
  impactB: usize;
  impactTime: usize;
  impactNormal: usize;
  impactSpeed: usize;
  impactImpulse: usize;

  /** Working memory, of `ballsWorkingBytes`. Nothing in it lasts from one step to the next. */
  working: usize;
}

/** The step that is running. */
@unmanaged export class World extends BallsRecord {
  // Parts of the working memory.
  balls: usize;
  /** Each ball's envelope, a sphere that it stays inside until its next event, as four columns. */
  centerX: usize;
  centerY: usize;
  centerZ: usize;
  reach: usize;
  keys: usize;
  order: usize;
  stamps: usize;
  cellStarts: usize;
  cellVisitors: usize;
  pairs: usize;
  /** Bytes from a pair's first ball to its second, and from there to its colour. */
  pairColumn: usize;
  regions: usize;
  colorMasks: usize;
  bodies: usize;
  batches: usize;
  batchesEnd: usize;
  links: usize;
  linksEnd: usize;
  queue: usize;
  queueCapacity: i32;

  slots: i32;
  pairsEach: i32;
  batchBytes: usize;
  regionShift: i32;
  regionCount: i32;
  /** Which half of the regions a parallel stage takes. */
  parity: i32;

  /** The length of `gravity`. */
  gravity: f32;
  leastRadius: f32;
  mostRadius: f32;
  meanRadius: f32;
  meanSpeed: f32;
  levelCount: i32;
  /** The least and most room that an envelope leaves round its ball, before the share that goes by its radius. */
  leastSlack: f32;
  skin: f32;
  pairLimit: i32;
  isCrowded: i32;
  stamp: i32;

  /** The slice: when it starts in the step, its length, the time within it, and when it has to end. */
  elapsed: f32;
  span: f32;
  now: f32;
  horizon: f32;
  substep: f32;
  /** The share of an overlap that a substep removes. */
  recovery: f32;
  hasContacts: i32;
  nextLink: usize;
  queued: i32;
  /** Events that the step may still take at full accuracy. */
  eventsLeft: i32;
}

export const WORLD = changetype<World>(memory.data(offsetof<World>(), 64));

export const enum Flag {
  /** Gravity bends its path. */
  falls = 1,
  /** Impacts change what it is owed, not its path. */
  frozen = 2,
  /** Frozen on a path that the contact solver has not checked. */
  carried = 4,
  wasJammed = 8,
  /** The contact solver pushed on it. */
  loaded = 16,
  immovable = 32,
}

/** A ball's path: at time `since` it is at (x, y, z) with velocity u. One cache line. */
@unmanaged export class Ball {
  x: f32;
  y: f32;
  z: f32;
  radius: f32;
  ux: f32;
  uy: f32;
  uz: f32;
  since: f32;
  /** Velocity that it has but does not yet move with, added when the slice ends. */
  owedX: f32;
  owedY: f32;
  owedZ: f32;
  mass: f32;
  id: i32;
  /** The first `Link` to a neighbour, or 0. */
  links: usize;
  /** Grows with impacts that get it nowhere. */
  wear: f32;
  /** Changes of path so far, which void the events foreseen earlier. */
  turns: u16;
  flags: u8;
  status: u8;
}

/** Stands for every wall and obstacle. */
export const WALL = changetype<Ball>(memory.data(offsetof<Ball>(), 64));

@inline export function ballAt(index: i32): Ball {
  return changetype<Ball>(WORLD.balls + (<usize>index << 6));
}

/** The second of a pair: a ball's index, or a surface's code. */
@inline export function partnerAt(index: i32): Ball {
  return select<Ball>(WALL, ballAt(index), index < 0);
}

@inline export function floatAt(array: usize, index: i32): f32 {
  return load<f32>(array + (<usize>index << 2));
}

@inline export function setFloat(array: usize, index: i32, value: f32): void {
  store<f32>(array + (<usize>index << 2), value);
}

@inline export function setIndex(array: usize, index: i32, value: i32): void {
  store<i32>(array + (<usize>index << 2), value);
}

/** Where a face of the bounds lies on its axis. */
@inline export function boundAt(face: i32): f32 {
  return floatAt(changetype<usize>(WORLD) + offsetof<World>('leastX'), face);
}

/** Fewer balls than this stay on one thread. */
export const LEAST_SHARED = 2048;
