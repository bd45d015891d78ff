// A step of one part: its substeps, in XPBD or in Verlet.
import { everyAxis } from '../../collision/obstacles/bounds';
import { anyObstacleYields, obstacleCount } from '../../collision/obstacles/table';
import { greater, maximum, minimum } from '../../core/lanes/lanes';
import { norm, Row, zeroRow } from '../../core/lanes/rows';
import { begin, setContactMode, survey } from './begin';
import { touchEdges } from './contact/edges/search';
import { correctFreeFall } from './falling';
import { ContactMode, NetworkPart } from './records';
import { solveTrees } from './rods/trees';
import { collideWithSelf, isBrisk, keepSides } from './self-collision/contacts';
import { SelfCollision } from './self-collision/records';
import { Job, runPhase, runStages } from './stages';
import { trimSails } from './wind';

/**
 * A projection's move becomes velocity, rounded like the shift that it is added to. After so many
 * substeps the shifts are made small again.
 */
const MOST_UNREBASED = 64;
/** At this load the direct solver has failed, and the attempt is given up. */
const OVERLOAD: f32 = 1;
/** How often self-collision and the obstacles may answer each other's pushes in a substep. */
const MOST_TURNS = 12;
/** A landing that needs more may already have taken one layer through another. */
const ENOUGH_TURNS = 3;
/**
 * Balls leave gaps in a fabric that is stretched by a third, so at this strain the rods answer too.
 */
const LEAKING_STRAIN: f32 = 0.15;

/** Touches with all particles, or with those that self-collision has just pushed. */
function touchAgain(part: NetworkPart, isWhole: bool): void {
  if (obstacleCount() == 0) return;
  if (!isWhole) part.pushes = changetype<SelfCollision>(part.network.selfCollision).pushes;
  runStages(part, Job.touch);
  part.pushes = 0;
  if (part.mayTouchEdges) touchEdges(part);
}

/** Projects the rods again if contacts have left them far from their lengths, and tells whether. */
function tighten(part: NetworkPart): bool {
  if (part.isVerlet || part.isDirect || part.projectsSprings) return false;
  runStages(part, Job.measure);
  sumUpStrain(part);
  if (part.loadStrain < LEAKING_STRAIN) return false;
  runStages(part, Job.reopen | Job.forward);
  runStages(part, Job.finish);
  return true;
}

/**
 * After a hard push, rods, obstacles and self-collision take turns. Obstacles always have the last
 * word: a particle that was left in one would bounce out in the next substep, and a heap would
 * buzz.
 */
function collide(part: NetworkPart): void {
  let isInDanger = collideWithSelf(part, true);
  for (let turn = 1; isInDanger && turn < MOST_TURNS; turn++) {
    if (turn == ENOUGH_TURNS && !part.isForced && isBrisk(part.network)) part.isOverrun = true;
    const wasStretched = tighten(part);
    touchAgain(part, true);
    isInDanger = collideWithSelf(part, false) || wasStretched;
  }
  touchAgain(part, false);
  keepSides(part.network);
}

/**
 * Ends the last substep, which `jobs` do. If nothing needs all the tiles to have done so, they are
 * returned, to share a stage with the next substep's.
 */
function endSubstep(part: NetworkPart, jobs: i32): i32 {
  const network = part.network;
  const isRebased = !part.isVerlet && part.substep % MOST_UNREBASED == 0 && part.timeLeft > 0;
  const isShared = part.mayTouchEdges != 0 || network.selfCollision != 0 || network.sails != 0;
  setContactMode(part, ContactMode.moving);
  jobs |= Job.pose | Job.touch;
  if (!isShared && !isRebased && !anyObstacleYields()) return jobs;
  runStages(part, jobs);
  if (part.mayTouchEdges) touchEdges(part);
  if (network.selfCollision) collide(part);
  if (isRebased) {
    runStages(part, Job.rebase);
    runStages(part, Job.prepare);
    survey(part);
  }
  if (network.sails) trimSails(part);
  return 0;
}

/** Whether the attempt has a substep left, and is worth it. */
@inline function goesOn(part: NetworkPart): bool {
  const willBeTriedAgain = part.load >= OVERLOAD || (part.isOverrun != 0 && part.mayHurry != 0);
  return part.substep < part.substeps && !willBeTriedAgain;
}

/** `opening` has the jobs that come before each sum of the forces. Returns those that are left. */
function leapThrough(part: NetworkPart, opening: i32): i32 {
  runStages(part, opening | Job.forces);
  while (goesOn(part)) {
    part.substep++;
    runStages(part, endSubstep(part, Job.leap) | opening | Job.forces);
  }
  setContactMode(part, ContactMode.stopping);
  return Job.land | Job.pose | Job.touch;
}

/** The same for XPBD. */
function projectThrough(part: NetworkPart, opening: i32): i32 {
  const hasForces = part.hasSprings && !part.projectsSprings;
  const sweeps = !part.isDirect || part.projectsSprings;
  let jobs = 0;
  while (goesOn(part)) {
    jobs |= opening;
    if (hasForces) {
      runStages(part, jobs | Job.forces);
      jobs = 0;
    }
    runStages(part, jobs | Job.predict | (sweeps ? Job.forward : 0));
    if (part.isDirect) {
      if (sweeps) runPhase(part, 0, Job.backward);
      solveTrees(part);
    }
    part.substep++;
    jobs = endSubstep(part, Job.finish);
  }
  return jobs;
}

/** Gathers what `Job.measure` found. */
function sumUpStrain(part: NetworkPart): void {
  part.strain = part.loadStrain = 0;
  part.isOverstrained = false;
  for (let index = 0; index < part.patchCount; index++) {
    const patch = part.patchAt(index);
    part.strain = greater(part.strain, patch.strain);
    part.loadStrain = greater(part.loadStrain, patch.loadStrain);
    if (patch.isOverstrained) part.isOverstrained = true;
  }
}

/** Whether any length changes in this step. Most that were planned for do not. */
function willReel(part: NetworkPart): bool {
  for (let index = 0; part.isReeling && index < part.patchCount; index++)
    if (part.patchAt(index).willReel) return true;
  return false;
}

/** Tries a step. Nothing that lasts is changed until `networkSave`. */
export function networkAdvance(part: NetworkPart): void {
  begin(part);
  const opening =
    (part.hasDampers || part.hasDrag ? Job.note : 0) | (willReel(part) ? Job.reel : 0);
  const jobs = part.isVerlet ? leapThrough(part, opening) : projectThrough(part, opening);
  runStages(part, jobs | Job.measure);
  sumUpStrain(part);
}

export function networkSave(part: NetworkPart): void {
  if (!part.isVerlet && part.network.hasLoosePiece) correctFreeFall(part);
  runStages(part, part.isReeling ? Job.save | Job.saveLengths : Job.save);
  part.isReeling = willReel(part);
  let low = everyAxis(Infinity);
  let high = everyAxis(-Infinity);
  part.moves = part.gains = zeroRow();
  for (let index = 0; index < part.tileCount; index++) {
    const tile = part.patchAt(index);
    low = minimum<Row>(low, tile.lowestMove);
    high = maximum<Row>(high, tile.highestMove);
    part.moves += tile.moves;
    part.gains += tile.gains;
  }
  part.farthestMove = norm(maximum<Row>(-low, high));
  part.relativeMove = norm(high - low);
}
