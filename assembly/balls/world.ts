// The record of a system of balls, and of the step that is running.
import { floatAt } from '../lanes/lists';

export { floatAt, setFloat, setIndex, storeIndexLanes } from '../lanes/lists';

export const enum BallLimits {
  /** The largest coordinate, speed or radius. Its square still fits an f32. */
  largest = 1000000000,
  /** Surface codes: −1 − face for the bounds, and −1 − face − this·(1 + index) for an obstacle. */
  facesEach = 6,
  /** log₂ of the fewest balls in a region. */
  regionShift = 8,
  regionBytes = 192,
  /**
   * Entries that each region has for pairs, beside those for each of its balls: as many as its
   * fewest balls.
   */
  sparePairs = 1 << BallLimits.regionShift,
}

/** What a ball carries from one step to the next. Snapshots store these numbers. */
export const enum BallStatus {
  free,
  jammed,
  stalled,
}

/**
 * What src/ sets up and reads back. A step works on a copy at a fixed address, which makes every
 * field one load.
 */
@unmanaged export class BallsRecord {
  // Three rows: gravity and the bounds. Each has a zero after it.
  gravityX: f32;
  gravityY: f32;
  gravityZ: f32;
  gravityZero: f32;
  leastX: f32;
  leastY: f32;
  leastZ: f32;
  leastZero: f32;
  mostX: f32;
  mostY: f32;
  mostZ: f32;
  mostZero: f32;
  friction: f32;
  rollingResistance: f32;

  dim: i32;
  count: i32;
  /** For each slice of a step; 0 lets the step choose. */
  wantedSubsteps: i32;
  obstacleCount: i32;

  // State, in the user's order.
  position: usize;
  velocity: usize;
  radius: usize;
  mass: usize;
  restitution: usize;
  status: usize;
  /**
   * How many loaded contacts each ball owns. Each has a slot: the partner (as a float), its force,
   * and its friction's.
   */
  heldCount: usize;
  heldPartner: usize;
  heldForce: usize;
  heldFriction: usize;
  slots: i32;

  impactCapacity: i32;
  impactTotal: i32;
  impactA: usize;
  impactB: usize;
  impactTime: usize;
  impactNormal: usize;
  impactSpeed: usize;
  impactImpulse: usize;

  // Working memory. Nothing in it lasts from one slice to the next.
  balls: usize;
  bodies: usize;
  /**
   * Five columns: the centre, reach and cell of each ball's envelope, a sphere that it stays inside
   * until its next event.
   */
  envelopes: usize;
  /**
   * Three columns: each ball's cell, the balls in order of cell, and when a search last met each.
   */
  keys: usize;
  colorMasks: usize;
  cellStarts: usize;
  cellVisitors: usize;
  /** Three columns: a pair's first ball, its second, and its colour. */
  pairs: usize;
  regions: usize;
  batches: usize;
  links: usize;
  queue: usize;
  /** Bytes in a column of balls, and in one of pairs. */
  column: usize;
  pairColumn: usize;
  pairsEach: i32;
  batchBytes: usize;
  batchCapacity: i32;
  linkBytes: usize;
  queueCapacity: i32;
}

@unmanaged export class World extends BallsRecord {
  regionShift: i32;
  regionCount: i32;
  /** Which half of the regions a parallel stage takes, or −1 for all. */
  parity: i32;

  /** The length of gravity. */
  gravity: f32;
  leastRadius: f32;
  mostRadius: f32;
  meanRadius: f32;
  meanSpeed: f32;
  /**
   * The most room that an envelope leaves round its ball, before the share that goes by its radius.
   */
  skin: f32;
  isCrowded: i32;

  /**
   * The slice: when it starts in the step, its length, the time within it, and when it has to end.
   */
  elapsed: f32;
  span: f32;
  now: f32;
  horizon: f32;
  /** The speed that gravity gives in the slice. */
  fallSpeed: f32;
  substep: f32;
  /** The share of its impulse that a contact forgets in a substep. */
  leak: f32;
  /** The share of an overlap that a substep removes. */
  recovery: f32;
  /** A contact's overlap for each m/s that its impulse gives in a substep. */
  softness: f32;
  /** The most overlap that a load can explain, as a share of the radius. */
  give: f32;
  hasContacts: i32;
  nextLink: usize;
  queued: i32;
  /** Events that the step may still take at full accuracy. */
  eventsLeft: i32;
}

export const WORLD = changetype<World>(memory.data(offsetof<World>(), 64));
export const GRAVITY: usize = offsetof<World>('gravityX');
export const LEAST: usize = offsetof<World>('leastX');
export const MOST: usize = offsetof<World>('mostX');

/** Where a face of the bounds lies on its axis. Faces go least x, most x, least y and so on. */
@inline export function boundAt(face: i32): f32 {
  return floatAt(changetype<usize>(WORLD) + LEAST, ((face & 1) << 2) + (face >> 1));
}
