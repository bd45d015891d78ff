// The record of a system of balls, and of the step that is running.
import { floatAt, indexAt } from '../../../core/lanes/lists';
import { Row } from '../../../core/lanes/rows';

export const enum BallLimits {
  /** The largest coordinate, speed or radius. Its square still fits an f32. */
  largest = 1000000000,
  /** Faces of the bounds. Impacts name them −1 to −6, and obstacles from −7 down. */
  faces = 6,
  /** The fewest balls in a region, and the most regions. */
  regionBalls = 256,
  regions = 60,
  /** A system has at most one level of the grid for this many balls. */
  ballsEachLevel = 8,
  /** Sensors that a ball is remembered to be in. */
  sensorSlots = 7,
  /** Bytes in a `Ball`, a `Body` and a `Ledger`: a cache line. */
  recordBytes = 64,
  hitBytes = 48,
}

/** What src/ sets up and reads back. */
@unmanaged export class BallsRecord {
  gravity: Row;
  /** The corners of the bounds. */
  least: Row;
  most: Row;
  friction: f32;
  drag: f32;
  rollingResistance: f32;
  rollingFriction: f32;
  spinFriction: f32;
  /** Mass × radius² / moment of inertia: 2 for discs and 2.5 for spheres, or 0 without spin. */
  spinEase: f32;
  /** Substeps a second that the loads on the contacts call for. It is part of the state. */
  loadRate: f32;

  dim: i32;
  count: i32;
  /** For each slice of a step; 0 lets the step choose. */
  wantedSubsteps: i32;
  obstacleCount: i32;

  // State, in the user's order.
  position: usize;
  velocity: usize;
  force: usize;
  radius: usize;
  mass: usize;
  restitution: usize;
  angularVelocity: usize;
  /** In a world, else 0: a row a ball, with the angular acceleration that other systems give it. */
  twists: usize;
  rotation: usize;
  group: usize;
  mask: usize;
  /** 1 for a jammed ball, else 0. */
  jammed: usize;
  /** How many held contacts each ball owns, and their slots. See held.ts. */
  heldCount: usize;
  heldPartner: usize;
  heldForce: usize;
  /** Floats in a slot's force: 4 if its friction follows, else 1. */
  forceWidth: i32;
  heldTorque: usize;
  heldNormal: usize;
  slots: i32;
  /** For each ball, 1 + the index of each sensor that it is in, and then zeros. */
  sensed: usize;
  /** A `SleepRecord`. */
  sleep: usize;
  /** Where the balls were when the step began. */
  lastPosition: usize;

  impactCapacity: i32;
  impactTotal: i32;
  /** In a world: the part of its step that has gone before. */
  impactDelay: f32;
  impactA: usize;
  impactB: usize;
  impactTime: usize;
  impactNormal: usize;
  impactPoint: usize;
  impactSpeed: usize;
  impactImpulse: usize;

  /** For queries/sorted.ts: the balls in `grid`, and the rays that have gone without it. */
  sortedCount: i32;
  unsortedRays: i32;

  // Working memory. Nothing in it lasts from one slice to the next.
  balls: usize;
  bodies: usize;
  ledgers: usize;
  /** In 3D, a `Spin` a ball. */
  lastSpins: usize;
  unpushedSpins: usize;
  /** A row for each ball, in the user's order. See forces.ts. */
  accelerations: usize;
  hits: usize;
  lookouts: usize;
  supports: usize;
  /** Supports that a region has for each of its balls, and besides those. */
  supportsEach: i32;
  spareSupports: i32;
  /** Bytes in a column, which has a word for each ball. */
  column: usize;
  /** A `Grid` with its memory. Its spheres are the balls' envelopes. */
  grid: usize;
  /** A column: each ball's leeway. See strays.ts. */
  leeways: usize;
  /** A column for each `List`, in which each region has the part of its own balls. */
  lists: usize;
  /** Three columns: the colours that each ball has in even regions, in odd ones and in the last. */
  colorMasks: usize;
  /** Three columns of `pairColumn` bytes: a pair's first ball, its second, and its colour. */
  pairs: usize;
  pairColumn: usize;
  /** Entries that a region has for each of its balls, and besides those. */
  pairsEach: i32;
  sparePairs: i32;
  regions: usize;
  batches: usize;
  batchBytes: usize;
  batchCapacity: i32;
  /** Used for the envelopes' centres during the sort, and then for the events and their links. */
  pool: usize;
  poolEnd: usize;
  queueCapacity: i32;
}

/** A step works on a copy of the record at a fixed address, which makes every field one load. */
@unmanaged export class World extends BallsRecord {
  /** How many balls take part in the slice, and a list of them, or 0 if all do. */
  awake: i32;
  items: usize;
  regionSize: i32;
  regionCount: i32;
  /** The table slot of the sequel that `forRegionsInTurn` is running, or 0. */
  sequel: u32;

  /** The greatest free acceleration of any ball, and their mean. */
  weight: f32;
  meanWeight: f32;
  leastRadius: f32;
  mostRadius: f32;
  meanRadius: f32;
  leastMass: f32;
  mostMass: f32;
  /** Of those whose mass is finite, as `mostMass` is. */
  totalMass: f32;
  meanSpeed: f32;
  mostSpeed: f32;
  leastRestitution: f32;
  meanRestitution: f32;
  /** Of the jammed balls: the greatest speed, and the hardest blow in radii a second. */
  jammedSpeed: f32;
  blowRate: f32;
  /** See blows.ts. */
  leastResistance: f32;
  /** The mass of them all, and their mean speed. */
  jammedMass: f32;
  jammedDrift: f32;
  /** Whether any ball's mass is infinite. */
  hasDriven: bool;
  /** Whether a group or a mask leaves any bit out. */
  hasGroups: bool;
  /** −1, or 0 where all balls have the same. A ball's index is masked by it, to spare the cache. */
  radiusMask: i32;
  massMask: i32;
  restitutionMask: i32;
  forceMask: i32;
  jammedMask: i32;
  heldMask: i32;
  hasSensors: bool;
  /** Whether any pair or surface has friction. */
  hasFriction: bool;
  /** Whether the solver has any pair, any ball near a surface, and any ball at all. */
  hasContacts: bool;
  hasSupported: bool;
  hasStepped: bool;
  /** Whether some region's contacts end the slice opening. */
  isRebounding: bool;
  /** Whether this step has left a contact out, for want of room. */
  hasGivenUp: bool;
  /** Whether the pairs were too many to list. */
  isCrowded: bool;
  /** The most room that an envelope leaves round its ball, besides a share of its radius. */
  skin: f32;

  dt: f32;
  /** The slice: when it starts in the step, its length, the time in it, and when it has to end. */
  elapsed: f32;
  span: f32;
  now: f32;
  horizon: f32;
  /** The most speed that a ball gains in the slice, if it touches nothing. */
  fallSpeed: f32;

  /** The substep: its length and rate, and when it starts and ends in the slice. */
  substep: f32;
  substepRate: f32;
  substepStart: f32;
  substepEnd: f32;
  /** The speed at which an overlap opens, for each unit of it. */
  recoveryRate: f32;
  /** The mass that a pair has across its normal, as a share of that along it. */
  slipShare: f32;
  /** A contact's overlap at rest, for each m/s² that its force gives the pair. */
  softness: f32;
  /** The greatest force in a contact that anything in the scene accounts for. */
  mostLoad: f32;
  /** The same, as the substeps have made it. Many to spare make a contact stiffer than it asked. */
  restingSoftness: f32;
  /** The share of its impulse that a contact keeps from one substep to the next. */
  keptShare: f32;
  /** Whether the next slice could have much shorter substeps, and whether this one is to end. */
  canShorten: bool;
  isOutdated: bool;
  /** Impacts between jammed balls in this slice. */
  jamImpacts: i32;

  /** What is left of the pool: see links.ts. */
  nextLink: usize;
  watchedPairs: usize;
  queued: i32;
  isQueueFull: bool;
  /** The events that a step may take at full accuracy, and how many of those are left. */
  eventShare: i32;
  eventsLeft: i32;
}

export const WORLD = changetype<World>(memory.data(offsetof<World>(), 64));

export function openWorld(record: BallsRecord): void {
  memory.copy(changetype<usize>(WORLD), changetype<usize>(record), offsetof<BallsRecord>());
  WORLD.awake = WORLD.count;
  WORLD.items = 0;
  WORLD.elapsed = WORLD.now = 0;
}

/** The user's index of one of the balls that are awake. */
@inline export function awakeItem(entry: i32): i32 {
  return WORLD.items == 0 ? entry : indexAt(WORLD.items, entry);
}

/** The address of a ball's vector in one of the user's arrays. */
@inline export function vectorAt(array: usize, item: i32): usize {
  return array + <usize>(4 * WORLD.dim * item);
}

@inline export function hasSpin(): bool {
  return WORLD.spinEase > 0;
}

@inline export function resistsRolling(): bool {
  return WORLD.heldTorque != 0;
}

/** Whether two balls rub on each other. */
@inline export function pairsRub(): bool {
  return WORLD.friction > 0;
}

@inline export function restitutionOf(item: i32): f32 {
  return floatAt(WORLD.restitution, item & WORLD.restitutionMask);
}

@inline export function wasJammed(item: i32): bool {
  return indexAt(WORLD.jammed, item & WORLD.jammedMask) != 0;
}
