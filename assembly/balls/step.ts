// A step is one slice of time, or a few. In each, the contact solver first finds the paths of the
// balls that rest on something, and then impacts are taken along all paths in order of time.
import { clamp, maximum, minimum } from '../lanes/lanes';
import { largestIndex } from '../lanes/lists';
import { norm, readRow, rowOf } from '../lanes/rows';
import { Flag, WALL } from './ball';
import { fillBatches, loadBodies, saveContacts, takePaths } from './contacts';
import { runEvents } from './events';
import { SLACK_SHARE, sortBalls } from './grid';
import { findFarPairs, findPairs, PAIRS } from './pairs';
import { cutRegions, forRegions, forRegionsInTurn } from './regions';
import { chooseContacts, planBatches } from './resting';
import { advanceBodies, solveRegion } from './solver';
import { survey } from './survey';
import { gatherBalls, isFrozen, STANDARD_GRAVITY, writeBack } from './transfer';
import { BallsRecord, floatAt, GRAVITY, WORLD } from './world';

/**
 * Substeps in the time √(radius / gravity). This sets how far a pile sinks, as a share of the
 * radius, at any scale.
 */
const SUBSTEP_RATE: f32 = 80;
/**
 * A system of fewer balls than this can afford more substeps, up to `MOST_FIRMNESS` times as many.
 */
const FIRM_COUNT: f32 = 4000;
const MOST_FIRMNESS: f32 = 2.5;
/** Times the cube of the firmness: without them, a blow on a jammed row would sink into it. */
const LEAST_SUBSTEPS: f32 = 4;
const MOST_SUBSTEPS: f32 = 22;
/**
 * Leak and recovery make a contact a damped spring, whose stiffness is their ratio. A deep pile
 * rings unless the leak is the larger. With little of either, a contact yields slowly. That helps a
 * large frictionless pile to jam, and would leave any other trembling.
 */
const LEAK: f32 = 0.06;
const SLIPPERY_LEAK: f32 = 0.015;
const RECOVERY_SHARE: f32 = 0.633;
/**
 * How far a load may press two balls together, as a share of the radius, with gravity and without.
 */
const LOADED_GIVE: f32 = 0.4;
const WEIGHTLESS_GIVE: f32 = 0.01;
/** Slices that a step plans, and slices in all: one that runs out of memory ends early. */
const MOST_PLANNED = 32;
const MOST_SLICES = 256;
/** Values of `PAIRS.crowdLimit`: four pairs, which is no limit, and two. */
const ALL_PAIRS: usize = 16;
const FEW_PAIRS: usize = 8;
/** A step's share of events. */
const EVENTS_EACH = 128;
const LEAST_EVENTS = 1 << 18;

function fastestFrozen(): f32 {
  let speed: f32 = 0;
  for (let id = largestIndex(WORLD.status, WORLD.count) > 0 ? WORLD.count : 0; id-- > 0;) {
    if (isFrozen(id))
      speed = maximum(
        speed,
        norm(readRow(WORLD.velocity + <usize>(4 * WORLD.dim * id), WORLD.dim)),
      );
  }
  return speed;
}

/** Sets the length of the next slice, and its envelopes' slack. */
function planSlice(left: f32, mostSlices: i32): void {
  const radius = WORLD.meanRadius;
  const frozenSpeed = fastestFrozen();
  // Slices a second: enough for the solver's substeps, for a jammed ball to keep its neighbours,
  // and for rolling resistance.
  const solverRate = (SUBSTEP_RATE / MOST_SUBSTEPS) * sqrt<f32>(WORLD.gravity / radius);
  const jamRate = minimum(frozenSpeed / radius, 8 / (left + WORLD.elapsed));
  const rate = maximum(
    maximum(solverRate, jamRate),
    sqrt<f32>((100 * WORLD.rollingResistance * STANDARD_GRAVITY) / radius),
  );
  const span = left / clamp<f32>(ceil(left * rate - <f32>0.001), 1, <f32>mostSlices);
  const typical = WORLD.meanSpeed * span;
  WORLD.span = WORLD.horizon = span;
  WORLD.now = 0;
  WORLD.fallSpeed = WORLD.gravity * span;
  const frozenTravel =
    frozenSpeed > 0 ? clamp<f32>(frozenSpeed * span, SLACK_SHARE * WORLD.leastRadius, radius) : 0;
  WORLD.skin = maximum(<f32>2.5 * typical, frozenTravel) + 2 * WORLD.fallSpeed * span;
}

/**
 * Where pairs are too many to list, envelopes shrink. If that is not enough, the balls overlap in a
 * heap, and each lists a few.
 */
function findNeighbors(): void {
  PAIRS.column = WORLD.pairColumn;
  PAIRS.crowdLimit = ALL_PAIRS;
  for (const leastSkin = <f32>2 * WORLD.fallSpeed * WORLD.span; ;) {
    WORLD.isCrowded = 0;
    sortBalls();
    forRegions(gatherBalls);
    forRegions(findPairs);
    findFarPairs();
    if (!WORLD.isCrowded || PAIRS.crowdLimit == FEW_PAIRS) return;
    if (WORLD.skin <= leastSkin + <f32>0.05 * WORLD.leastRadius) PAIRS.crowdLimit = FEW_PAIRS;
    WORLD.skin = maximum(leastSkin, WORLD.skin / 4);
  }
}

function solveContacts(): void {
  memory.fill(WORLD.colorMasks, 0, 3 * WORLD.column);
  forRegions(chooseContacts);
  chooseContacts(WORLD.regionCount, 0, 0);
  WORLD.hasContacts = planBatches();
  const firmness = clamp<f32>(sqrt<f32>(FIRM_COUNT / <f32>WORLD.count), 1, MOST_FIRMNESS);
  const needed = firmness * SUBSTEP_RATE * WORLD.span * sqrt<f32>(WORLD.gravity / WORLD.meanRadius);
  const chosen = ceil(
    clamp<f32>(
      needed,
      LEAST_SUBSTEPS * firmness * firmness * firmness,
      MOST_FIRMNESS * MOST_SUBSTEPS,
    ),
  );
  const substeps = WORLD.wantedSubsteps > 0 ? <f32>WORLD.wantedSubsteps : chosen;
  // Shorter substeps than are needed leave the stiffness as it is, so that a pile lies still when
  // dt varies.
  const share = WORLD.wantedSubsteps > 0 ? <f32>1 : clamp<f32>(needed / substeps, 0.25, 1);
  WORLD.substep = WORLD.span / substeps;
  const leak = (WORLD.leak =
    WORLD.friction == 0 && WORLD.gravity > 0 && firmness == 1 ? SLIPPERY_LEAK : LEAK);
  WORLD.recovery = RECOVERY_SHARE * leak * share * share;
  WORLD.softness = (WORLD.substep * leak) / ((1 - leak) * WORLD.recovery);
  WORLD.give = WORLD.gravity > 0 ? LOADED_GIVE : WEIGHTLESS_GIVE;
  if (WORLD.hasContacts) {
    forRegions(loadBodies);
    forRegionsInTurn(fillBatches);
  }
  memory.fill(WORLD.heldCount, 0, (<usize>WORLD.count) << 2);
  if (!WORLD.hasContacts) return;
  for (let substep = <i32>substeps; substep > 0; substep--) {
    forRegionsInTurn(solveRegion);
    forRegions(advanceBodies);
  }
  forRegionsInTurn(saveContacts);
  forRegions(takePaths);
}

/**
 * Returns false, having changed nothing, if a value in the user's arrays is out of range. There
 * must be a ball.
 */
export function ballsStep(record: BallsRecord, dt: f32): bool {
  memory.copy(changetype<usize>(WORLD), changetype<usize>(record), offsetof<BallsRecord>());
  if (!survey()) return false;
  cutRegions();
  WALL.mass = Infinity;
  WALL.flags = <u8>(Flag.immovable | Flag.frozen | Flag.wasJammed);
  WORLD.gravity = norm(rowOf(WORLD, GRAVITY));
  WORLD.impactTotal = 0;
  WORLD.elapsed = 0;
  const events = (WORLD.eventsLeft = LEAST_EVENTS + EVENTS_EACH * WORLD.count);
  for (let slice = 0, left = dt; slice < MOST_SLICES && WORLD.eventsLeft >= -events; slice++) {
    planSlice(left, max(1, MOST_PLANNED - slice));
    findNeighbors();
    solveContacts();
    runEvents(events);
    WORLD.now = WORLD.horizon;
    forRegions(writeBack);
    left -= WORLD.now;
    WORLD.elapsed = dt - left;
    if (left <= 0 || !survey()) break;
  }
  record.impactTotal = WORLD.impactTotal;
  return true;
}

/** Kinetic or potential energy. Immovable balls have none. */
export function ballsEnergy(record: BallsRecord, isKinetic: bool): f64 {
  let total: f64 = 0;
  for (let id = 0, dim = record.dim; id < record.count; id++) {
    const mass = floatAt(record.mass, id);
    for (let axis = 0; axis < dim && mass < Infinity; axis++) {
      const value = <f64>floatAt(isKinetic ? record.velocity : record.position, dim * id + axis);
      total +=
        <f64>mass *
        value *
        (isKinetic ? 0.5 * value : -(<f64>floatAt(changetype<usize>(record) + GRAVITY, axis)));
    }
  }
  return total;
}
