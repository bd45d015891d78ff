// A step is one slice of time, or a few. Each searches once for neighbours, and is then cut into
// substeps. In each of those the solver finds the paths of the balls that rest on something, and
// impacts are taken along all paths in order of time.
import { giveWeight } from '../../collision/obstacles/coupling';
import { anyObstacleYields, obstacleAt } from '../../collision/obstacles/table';
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { foreseeSubstep, openEvents, runEvents } from './events/events';
import { surveySensors } from './events/sensors';
import { forgetSorting } from './queries/sorted';
import { STANDARD_GRAVITY, writeBack } from './results/write';
import { SLACK_SHARE } from './search/envelopes';
import { findNeighbors } from './search/neighbors';
import { surveyJam, surveyMaterials, surveyMotion } from './search/survey';
import { Alarm, alarmAll } from './sleep/record';
import { closeSleep, openSleep, wakeNeighbors, wakeUp } from './sleep/wake';
import { BatchSize } from './solver/batches';
import { closeSolver, openSolver, solveSubstep } from './solver/solver';
import { applyDrag, dragRate, hasAny, surveyForces } from './state/forces';
import { forRegions } from './state/regions';
import { BallsRecord, hasSpin, openWorld, resistsRolling, WORLD } from './state/world';

/** Slices in the time √(radius / gravity), in which a ball falls half its radius. */
const FALL_RATE: f32 = 3.6;
/** How far a jammed ball may go in a slice, in mean radii, and still keep its neighbours. */
const JAMMED_TRAVEL: f32 = 2.5;
const MOST_JAM_SLICES: f32 = 8;
/** What is left of a step after so many slices is dropped. */
const MOST_SLICES = 1024;
/** A ball that comes near a sleeper ends its slice. After so many slices, all wake. */
const MOST_WAKING_SLICES = 16;
/** A step's share of events. */
const EVENTS_EACH = 128;
const LEAST_EVENTS = 1 << 18;

export const enum StepOutcome {
  /** A value in the user's arrays is out of range, and nothing has changed. */
  refused,
  converged,
  /** It dropped time, or ran out of room or of events. */
  gaveUp,
}

/** The most friction that a ball can meet. */
function roughest(): f32 {
  let friction = WORLD.friction;
  for (let index = 0; index < WORLD.obstacleCount; index++)
    friction = maximum(friction, obstacleAt(index).friction);
  return friction;
}

/** Sets the length of the next slice, and its envelopes' skin. */
function planSlice(left: f32): void {
  const radius = WORLD.meanRadius;
  surveyJam();
  const jammedSpeed = WORLD.jammedSpeed;
  const fallRate = FALL_RATE * sqrt<f32>(WORLD.weight / radius);
  const jamRate = minimum(jammedSpeed / (JAMMED_TRAVEL * radius), MOST_JAM_SLICES / WORLD.dt);
  const resistanceRate = sqrt<f32>((WORLD.rollingResistance * STANDARD_GRAVITY * 100) / radius);
  const rate = maximum(maximum(fallRate, jamRate), maximum(resistanceRate, dragRate()));
  const span = left / maximum<f32>(1, ceil(left * rate - 0.001));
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

function runSlice(): void {
  WORLD.substepStart = WORLD.substepEnd = 0;
  const substeps = openSolver();
  openEvents();
  WORLD.jamImpacts = 0;
  WORLD.isOutdated = false;
  for (let substep = 1; substep <= substeps && WORLD.substepEnd <= WORLD.horizon; substep++) {
    const isLast = substep == substeps;
    WORLD.now = WORLD.substepStart = WORLD.substepEnd;
    WORLD.substepEnd = isLast ? WORLD.span : <f32>substep * WORLD.substep;
    if (anyObstacleYields()) giveWeight(WORLD.substep / WORLD.dt, WORLD.elapsed + WORLD.now);
    if (WORLD.hasStepped) {
      solveSubstep();
      foreseeSubstep();
    }
    runEvents(isLast ? Infinity : WORLD.substepEnd);
    if (!WORLD.isOutdated) continue;
    WORLD.horizon = minimum(WORLD.horizon, WORLD.substepEnd);
    break;
  }
  WORLD.now = WORLD.horizon;
  closeSolver();
  forRegions(writeBack);
}

/** Returns the time that is left. */
function runSlices(): f32 {
  let left = WORLD.dt;
  if (anyObstacleYields()) giveWeight(-1, 0);
  for (let slice = 0; slice < MOST_SLICES && WORLD.eventsLeft >= -WORLD.eventShare; slice++) {
    planSlice(left);
    applyDrag(false);
    findNeighbors();
    // What wakes is still, so the plan holds.
    while (wakeNeighbors()) {
      surveyJam();
      findNeighbors();
    }
    runSlice();
    applyDrag(true);
    left -= WORLD.now;
    WORLD.elapsed = WORLD.dt - left;
    WORLD.now = 0;
    if (left <= 0) break;
    if (slice == MOST_WAKING_SLICES) alarmAll(Alarm.approached);
    wakeUp();
    if (!surveyMotion()) break;
  }
  return left;
}

/** Spin costs nothing while no ball turns and nothing could turn one. */
function planFriction(): void {
  const spins = WORLD.dim == 3 ? 3 * WORLD.count : WORLD.count;
  WORLD.hasFriction = roughest() > 0;
  if (hasSpin() && !WORLD.hasFriction && !resistsRolling() && !hasAny(WORLD.angularVelocity, spins))
    WORLD.spinEase = 0;
  WORLD.batchBytes = WORLD.friction > 0 ? BatchSize.rough : BatchSize.smooth;
  if (resistsRolling()) WORLD.batchBytes = BatchSize.rolling;
  WORLD.slipShare = <f32>1 / (WORLD.spinEase + 1);
}

/** There must be a ball. */
export function ballsStep(record: BallsRecord, dt: f32): StepOutcome {
  openWorld(record);
  WORLD.dt = dt;
  WORLD.hasGivenUp = false;
  surveySensors();
  openSleep();
  record.loadRate = WORLD.loadRate;
  planFriction();
  if (WORLD.awake > 0) {
    forgetSorting(record);
    if (!surveyMaterials() || !surveyMotion() || !surveyForces()) return StepOutcome.refused;
    WORLD.eventShare = LEAST_EVENTS + EVENTS_EACH * WORLD.count;
    WORLD.eventsLeft = WORLD.eventShare;
    if (runSlices() > 0 || WORLD.eventsLeft < 0) WORLD.hasGivenUp = true;
  }
  closeSleep();
  record.impactTotal = WORLD.impactTotal;
  record.loadRate = WORLD.loadRate;
  return WORLD.hasGivenUp ? StepOutcome.gaveUp : StepOutcome.converged;
}
