// A step is one slice of time, or a few. In each, the contact solver first finds the paths of the
// balls that rest on something, and then impacts are taken along all paths in order of time.
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { norm } from '../../core/lanes/rows';
import { obstacleAt } from '../../collision/obstacles/table';
import { BatchSize } from './batches';
import { SLACK_SHARE } from './envelopes';
import { runEvents } from './events';
import { findNeighbors } from './neighbors';
import { forRegions } from './regions';
import { surveySensors } from './sensors';
import { settleContacts } from './settle';
import { surveyJam, surveyMaterials, surveyMotion } from './survey';
import { STANDARD_GRAVITY, writeBack } from './transfer';
import { BallsRecord, hasSpin, openWorld, resistsRolling, WORLD } from './world';

/** Slices in the time √(radius / gravity), in which a ball falls half its radius. */
const FALL_RATE: f32 = 3.6;
/** How far a jammed ball may go in a slice, in mean radii, and still keep its neighbours. */
const JAMMED_TRAVEL: f32 = 2.5;
const MOST_JAM_SLICES: f32 = 8;
/** Slices that a step plans, and slices in all: one that runs out of memory ends early. */
const MOST_PLANNED = 32;
const MOST_SLICES = 256;
/** A step's share of events. */
const EVENTS_EACH = 128;
const LEAST_EVENTS = 1 << 18;

/** The most friction that a ball can meet. */
function roughest(): f32 {
  let friction = WORLD.friction;
  for (let index = 0; index < WORLD.obstacleCount; index++)
    friction = maximum(friction, obstacleAt(index).friction);
  return friction;
}

/**
 * Friction acts on a struck ball from the next slice on. Where balls are few, as in pool, each
 * path matters and short slices cost little, so the outcome need not depend on dt.
 */
function slidingRate(friction: f32): f32 {
  if (!hasSpin()) return 0;
  const care = <f32>3000 / <f32>(WORLD.count + 48);
  return care * sqrt<f32>((minimum<f32>(friction, 0.25) * WORLD.weight) / WORLD.meanRadius);
}

/** Sets the length of the next slice, and its envelopes' skin. */
function planSlice(left: f32, mostSlices: i32, friction: f32): void {
  const radius = WORLD.meanRadius;
  surveyJam();
  const jammedSpeed = WORLD.jammedSpeed;
  const fallRate = FALL_RATE * sqrt<f32>(WORLD.weight / radius);
  const jamRate = minimum(jammedSpeed / (JAMMED_TRAVEL * radius), MOST_JAM_SLICES / WORLD.dt);
  const resistanceRate = sqrt<f32>((WORLD.rollingResistance * STANDARD_GRAVITY * 100) / radius);
  const rate = maximum(maximum(fallRate, jamRate), maximum(resistanceRate, slidingRate(friction)));
  const span = left / clamp<f32>(ceil(left * rate - 0.001), 1, <f32>mostSlices);
  WORLD.span = span;
  WORLD.horizon = span;
  WORLD.now = 0;
  WORLD.fallSpeed = WORLD.weight * span;
  const freeTravel = WORLD.meanSpeed * span * (WORLD.meanRestitution + 1) * 1.25;
  const jammedTravel =
    jammedSpeed > 0
      ? clamp<f32>(jammedSpeed * span * 0.5, SLACK_SHARE * WORLD.leastRadius, radius)
      : 0;
  WORLD.skin = maximum(freeTravel, jammedTravel) + WORLD.fallSpeed * span * 2;
}

/**
 * Returns false, having changed nothing, if a value in the user's arrays is out of range. There
 * must be a ball.
 */
export function ballsStep(record: BallsRecord, dt: f32): bool {
  openWorld(record);
  if (!surveyMaterials() || !surveyMotion()) return false;
  surveySensors();
  const friction = roughest();
  const events = LEAST_EVENTS + EVENTS_EACH * WORLD.count;
  WORLD.hasFriction = friction > 0;
  WORLD.batchBytes = WORLD.hasFriction ? BatchSize.rough : BatchSize.smooth;
  if (resistsRolling()) WORLD.batchBytes = BatchSize.rolling;
  WORLD.slipShare = <f32>1 / (WORLD.spinEase + 1);
  WORLD.weight = norm(WORLD.gravity);
  WORLD.dt = dt;
  WORLD.elapsed = 0;
  WORLD.cutSlices = 0;
  WORLD.impactTotal = 0;
  WORLD.eventsLeft = events;
  let left = dt;
  for (let slice = 0; slice < MOST_SLICES && WORLD.eventsLeft >= -events; slice++) {
    planSlice(left, max(1, MOST_PLANNED - slice), friction);
    findNeighbors();
    settleContacts();
    runEvents(events);
    WORLD.now = WORLD.horizon;
    if (WORLD.horizon < WORLD.span) WORLD.cutSlices++;
    forRegions(writeBack);
    left -= WORLD.now;
    WORLD.elapsed = dt - left;
    if (left <= 0 || !surveyMotion()) break;
  }
  record.impactTotal = WORLD.impactTotal;
  record.loadRate = WORLD.loadRate;
  return true;
}
