// A step is one slice of time, or a few. In each, the contact solver first finds the paths of the balls that rest on
// something, and then impacts are taken along all paths in order of time.
import { clamp, lengthSquared, maximum, minimum } from '../lanes/lanes';
import { bodyAt, RECOVERY } from './batches';
import { fillBatches, loadBodies, saveContacts, takePaths } from './contacts';
import { runEvents } from './events';
import { beginGrid, findCells, gatherBalls, isFrozen, sortByCell } from './grid';
import { ballsWorkingBytes } from './layout';
import { findFarPairs, findPairs } from './pairs';
import { firstOf, forRegions, forRegionsInTurn, regionShiftFor } from './regions';
import { chooseContacts, planBatches } from './resting';
import { advanceBodies, solveRegion } from './solver';
import { survey } from './survey';
import { catchUp } from './touch';
import { ballAt, BallsRecord, boundAt, Flag, floatAt, setFloat, setIndex, WALL, WORLD } from './world';

/** Rolling resistance is a share of this, whatever the system's own gravity. */
const STANDARD_GRAVITY: f32 = 9.81;
/** Substeps in the time √(radius / gravity). This sets how far a pile sinks, as a share of the radius, at any scale. */
const SUBSTEP_RATE: f32 = 120;
const LEAST_SUBSTEPS: f32 = 4;
const MOST_SUBSTEPS: f32 = 32;
/** Slices that a step plans, and slices in all: one that runs out of memory ends early. */
const MOST_PLANNED = 32;
const MOST_SLICES = 256;
/** A step's share of events. */
const EVENTS_EACH = 128;
const LEAST_EVENTS = 1 << 18;

function fastestFrozen(): f32 {
  let squared: f32 = 0;
  for (let id = 0, dim = WORLD.dim; id < WORLD.count; id++) {
    if (!isFrozen(id)) continue;
    const at = WORLD.velocity + <usize>(4 * dim * id);
    squared = maximum(squared, lengthSquared<f32>(load<f32>(at), load<f32>(at, 4), dim == 3 ? load<f32>(at, 8) : 0));
  }
  return sqrt<f32>(squared);
}

/** Sets the length of the next slice, and its envelopes' slack. */
function planSlice(left: f32, mostSlices: i32): void {
  const radius = WORLD.meanRadius, frozenSpeed = fastestFrozen();
  // Slices a second: enough for the solver's substeps, for a jammed ball to keep its neighbours, and for rolling resistance.
  const rate = maximum(maximum(SUBSTEP_RATE / MOST_SUBSTEPS * sqrt<f32>(WORLD.gravity / radius), minimum(frozenSpeed / radius, 8 / (left + WORLD.elapsed))),
    sqrt<f32>(100 * WORLD.rollingResistance * STANDARD_GRAVITY / radius));
  const span = left / clamp<f32>(ceil(left * rate - <f32>0.001), 1, <f32>mostSlices), typical = WORLD.meanSpeed * span;
  WORLD.span = WORLD.horizon = span;
  WORLD.now = 0;
  WORLD.leastSlack = typical;
  WORLD.skin = maximum(<f32>2.2 * typical, minimum(frozenSpeed * span, radius)) + 2 * WORLD.gravity * span * span;
}

/** Where pairs are too many to list, envelopes shrink. If that is not enough, the balls overlap in a heap, and each lists a few. */
function findNeighbors(): void {
  WORLD.regionShift = regionShiftFor(WORLD.count);
  WORLD.regionCount = ((WORLD.count - 1) >> WORLD.regionShift) + 1;
  WORLD.pairLimit = 48;
  for (const leastSkin = <f32>2 * WORLD.gravity * WORLD.span * WORLD.span; ; ) {
    const cells = beginGrid();
    WORLD.isCrowded = WORLD.stamp = 0;
    forRegions(findCells);
    sortByCell(cells);
    forRegions(gatherBalls);
    forRegions(findPairs);
    findFarPairs();
    if (!WORLD.isCrowded || WORLD.pairLimit == WORLD.pairsEach) return;
    if (WORLD.skin <= leastSkin + <f32>0.05 * WORLD.leastRadius) WORLD.pairLimit = WORLD.pairsEach;
    WORLD.skin = maximum(leastSkin, WORLD.skin / 4);
  }
}

function solveContacts(): void {
  memory.fill(WORLD.colorMasks, 0, 12 * WORLD.count);
  forRegions(chooseContacts);
  chooseContacts(WORLD.regionCount);
  WORLD.hasContacts = planBatches();
  const needed = SUBSTEP_RATE * WORLD.span * sqrt<f32>(WORLD.gravity / WORLD.meanRadius);
  const substeps = WORLD.wantedSubsteps > 0 ? <f32>WORLD.wantedSubsteps : clamp<f32>(ceil(needed), LEAST_SUBSTEPS, MOST_SUBSTEPS);
  // Shorter substeps than are needed leave the stiffness as it is, so that a pile lies still when dt varies.
  const share = WORLD.wantedSubsteps > 0 ? <f32>1 : clamp<f32>(needed / substeps, 0.5, 1);
  WORLD.substep = WORLD.span / substeps;
  WORLD.recovery = RECOVERY * share * share;
  if (WORLD.hasContacts) {
    forRegions(loadBodies);
    forRegionsInTurn(fillBatches);
  }
  memory.fill(WORLD.heldCount, 0, 4 * WORLD.count);
  if (!WORLD.hasContacts) return;
  for (let substep = <i32>substeps; substep > 0; substep--) {
    forRegionsInTurn(solveRegion);
    forRegions(advanceBodies);
  }
  forRegionsInTurn(saveContacts);
  forRegions(takePaths);
}

/** Ends a region's paths, and writes them to the user's arrays. */
function writeBack(region: i32): void {
  const dim = WORLD.dim, time = WORLD.now, resistance = WORLD.rollingResistance * STANDARD_GRAVITY * time;
  for (let index = firstOf(region), end = firstOf(region + 1); index < end; index++) {
    const ball = ballAt(index), first = dim * ball.id, isMovable = !(ball.flags & Flag.immovable);
    catchUp(ball);
    let x = ball.x, y = ball.y, z = ball.z, vx = ball.ux + ball.owedX, vy = ball.uy + ball.owedY, vz = ball.uz + ball.owedZ;
    if (resistance > 0 && isMovable) {
      // A steady deceleration, which stops the ball at most, takes off half the way that its loss of speed would go.
      const lost = minimum<f32>(1, resistance / sqrt<f32>(lengthSquared<f32>(vx, vy, vz))), back = <f32>0.5 * lost * time;
      x -= vx * back;
      y -= vy * back;
      z -= vz * back;
      vx -= vx * lost;
      vy -= vy * lost;
      vz -= vz * lost;
    }
    if (WORLD.hasContacts && isMovable) {
      const body = bodyAt(index), margin = <f32>0.5 * ball.radius;
      x = clamp<f32>(x + body.shiftX, boundAt(0) + margin, boundAt(1) - margin);
      y = clamp<f32>(y + body.shiftY, boundAt(2) + margin, boundAt(3) - margin);
      z = clamp<f32>(z + body.shiftZ, boundAt(4) + margin, boundAt(5) - margin);
    }
    setFloat(WORLD.position, first, x);
    setFloat(WORLD.position, first + 1, y);
    setFloat(WORLD.velocity, first, vx);
    setFloat(WORLD.velocity, first + 1, vy);
    setIndex(WORLD.status, ball.id, isMovable ? ball.status : 0);
    if (dim == 2) continue;
    setFloat(WORLD.position, first + 2, z);
    setFloat(WORLD.velocity, first + 2, vz);
  }
}

/** Returns false, having changed nothing, if a value in the user's arrays is out of range. There must be a ball. */
export function ballsStep(record: BallsRecord, dt: f32): bool {
  ballsWorkingBytes(record);
  if (!survey()) return false;
  WALL.mass = Infinity;
  WALL.flags = <u8>(Flag.immovable | Flag.frozen | Flag.wasJammed);
  WORLD.gravity = sqrt<f32>(lengthSquared<f32>(WORLD.gravityX, WORLD.gravityY, WORLD.gravityZ));
  WORLD.impactTotal = 0;
  WORLD.elapsed = 0;
  const events = WORLD.eventsLeft = LEAST_EVENTS + EVENTS_EACH * WORLD.count;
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
      total += <f64>mass * value * (isKinetic ? 0.5 * value : -<f64>floatAt(changetype<usize>(record) + offsetof<BallsRecord>('gravityX'), axis));
    }
  }
  return total;
}
