// A step of one part, as stages that threads share. Each tile does all that it can alone in one
// stage, so a substep has few of them.
import { anyObstacleMoves, anyObstacleYields } from '../../collision/obstacles/table';
import { maximum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { parallelFor, Task } from '../../core/threads/team';
import { surveyObstacles, touchObstacles } from './contacts';
import { listNearTriangles, touchFaces } from './faces';
import { correctFreeFall } from './falling';
import { kickAndDrift, noteForDampers, react } from './motion';
import { measureBundles, prepareBundles } from './prepare';
import { NetworkPart, Patch } from './records';
import { beginSelfCollision, collideWithSelf } from './self-collision/contacts';
import { applyForces, sweepBack, sweepForward } from './springs';
import { listTethers, pullTethers } from './rods/tethers';
import { loadTile, rebaseTile, saveTile } from './transfer';
import { settleTrees, solveTrees } from './rods/trees';
import { blow, trimSails } from './wind';

/** What a stage does to each patch, in this order. Seams have only the jobs on bundles. */
const enum Job {
  load = 1,
  rebase = 2,
  survey = 4,
  prepare = 8,
  /** Puts particles back within their tethers, with no velocity. */
  settle = 16,
  /** Verlet, from one sum of the forces to the next. */
  leap = 32,
  /** Verlet's last half kick. */
  land = 64,
  /** XPBD: the end of a substep, from the sweep back on. */
  finish = 128,
  touch = 256,
  note = 512,
  forces = 1024,
  /** XPBD: the start of a substep. */
  predict = 2048,
  forward = 4096,
  backward = 8192,
  measure = 16384,
  save = 32768,
}

/**
 * A projection's move becomes velocity, rounded like the shift that it is added to. After so many
 * substeps the shifts are made small again.
 */
const MOST_UNREBASED = 64;
/**
 * Tethers to two pins undo each other's error within a substep. Weakened for a substep far briefer
 * than the last ones, only one of them would pull, so below this relaxation they wait.
 */
const LEAST_TETHERED: f32 = 0.25;
/** At this load the direct solver has failed, and the attempt is given up. */
const OVERLOAD: f32 = 1;

function kickAndBlow(part: NetworkPart, tile: Patch, kickTime: f32, driftTime: f32): void {
  if (part.network.sails) blow(part, tile, kickTime);
  kickAndDrift(part, tile, kickTime, driftTime);
}

function runPatches(context: usize, begin: i32, end: i32): void {
  const part = changetype<NetworkPart>(context);
  const jobs = part.jobs;
  const h = part.h;
  const substep = part.substep;
  for (; begin < end; begin++) {
    const patch = part.patchAt(part.phaseStart + begin);
    if (jobs & Job.load) loadTile(part, patch);
    if (jobs & Job.rebase) rebaseTile(part.network, patch);
    if (jobs & Job.survey) {
      listTethers(part, patch);
      surveyObstacles(part, patch);
    }
    if (jobs & Job.prepare) prepareBundles(part, patch);
    if (jobs & Job.settle) pullTethers(part, patch, 1, 0);
    // Two half kicks in a row are one whole kick.
    if (jobs & Job.leap) kickAndBlow(part, patch, substep == 1 ? h / 2 : h, h);
    if (jobs & Job.land) kickAndBlow(part, patch, h / 2, 0);
    if (jobs & Job.finish) {
      if (!part.isDirect) sweepBack(part, patch);
      react(part, patch);
      if (part.relaxation > LEAST_TETHERED) pullTethers(part, patch, part.relaxation, <f32>1 / h);
    }
    if (jobs & Job.touch) touchObstacles(part, patch, (jobs & Job.land) != 0);
    if (jobs & Job.note)
      noteForDampers(part, patch, !part.isVerlet ? 0 : substep < 2 ? <f32>substep : 0.5);
    if (jobs & Job.forces) applyForces(part, patch);
    if (jobs & Job.predict) kickAndBlow(part, patch, h, h);
    if (jobs & Job.forward) sweepForward(part, patch);
    if (jobs & Job.backward) sweepBack(part, patch);
    if (jobs & Job.measure) measureBundles(part, patch);
    if (jobs & Job.save) saveTile(part, patch);
  }
}

function runPhase(part: NetworkPart, phase: i32, jobs: i32): void {
  const task: Task = runPatches;
  const first = indexAt(part.phases, phase);
  const count = indexAt(part.phases, phase + 1) - first;
  part.phaseStart = first;
  part.jobs = jobs;
  // An obstacle that yields meets its contacts one after another.
  if (jobs & Job.touch && anyObstacleYields()) runPatches(changetype<usize>(part), 0, count);
  else parallelFor(task, changetype<usize>(part), count, 1, max(count >> 2, 2));
}

/**
 * The tiles, and then their seams. A projection turns round in the last phase, and comes back as
 * far as the tiles.
 */
function runStages(part: NetworkPart, jobs: i32): void {
  const lastPhase = part.phaseCount - 1;
  const back = jobs & Job.forward ? Job.backward : 0;
  runPhase(part, 0, jobs);
  jobs &= Job.prepare | Job.forces | Job.forward | Job.measure;
  for (let phase = 1; jobs && phase <= lastPhase; phase++)
    runPhase(part, phase, phase == lastPhase ? jobs | back : jobs);
  for (let phase = lastPhase - 1; back && phase > 0; phase--) runPhase(part, phase, back);
}

/** Gathers what `Job.measure` found. */
function sumUpStrain(part: NetworkPart): void {
  part.strain = 0;
  part.isOverstrained = false;
  for (let index = 0; index < indexAt(part.phases, part.phaseCount); index++) {
    part.strain = maximum<f32>(part.strain, part.patchAt(index).strain);
    if (part.patchAt(index).isOverstrained) part.isOverstrained = true;
  }
}

function begin(part: NetworkPart): void {
  part.substep = 0;
  part.load = 0;
  part.startStrain = 0;
  runStages(part, Job.load);
  part.mayBearBody = anyObstacleYields();
  part.isDriven = anyObstacleMoves() && !part.mayBearBody;
  for (let tile = 0; tile < indexAt(part.phases, 1); tile++) {
    if (part.patchAt(tile).wasMoved) part.wasMoved = true;
    if (part.patchAt(tile).hasMovingPin) part.isDriven = true;
  }
  runStages(part, Job.survey | Job.prepare);
  part.isStale = false;
  if (part.network.selfCollision) beginSelfCollision(part.network);
  listNearTriangles(part);
  if (part.network.sails) trimSails(part);
  if (!part.wasMoved) return;
  if (part.isDirect) settleTrees(part);
  // A rod that cannot push would never take back the speed with which it was shortened.
  runStages(part, part.hasTensionOnly ? Job.settle | Job.measure : Job.measure);
  sumUpStrain(part);
  part.startStrain = part.strain;
}

/**
 * Ends the last substep, which `jobs` do. If nothing needs all the tiles to have done so, they are
 * returned, to share a stage with the next substep's.
 */
function endSubstep(part: NetworkPart, jobs: i32): i32 {
  const network = part.network;
  const isRebased = !part.isVerlet && part.substep % MOST_UNREBASED == 0 && part.timeLeft > 0;
  const isShared = part.nearTriangleCount > 0 || network.selfCollision != 0 || network.sails != 0;
  if (!isShared && !isRebased && !anyObstacleYields()) return jobs;
  runStages(part, jobs);
  touchFaces(part);
  if (network.selfCollision) collideWithSelf(part);
  if (isRebased) {
    runStages(part, Job.rebase);
    runStages(part, Job.survey | Job.prepare);
    listNearTriangles(part);
  }
  if (network.sails) trimSails(part);
  return 0;
}

function leapThrough(part: NetworkPart, note: i32): i32 {
  runStages(part, note | Job.forces);
  while (part.substep < part.substeps) {
    part.substep++;
    runStages(part, endSubstep(part, Job.leap | Job.touch) | note | Job.forces);
  }
  return Job.land | Job.touch;
}

function projectThrough(part: NetworkPart, note: i32): i32 {
  const hasForces = part.hasSprings && !part.projectsSprings;
  const sweeps = !part.isDirect || part.projectsSprings;
  let jobs = 0;
  while (part.substep < part.substeps && part.load < OVERLOAD) {
    jobs |= note;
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
    jobs = endSubstep(part, Job.finish | Job.touch);
  }
  return jobs;
}

/** Tries a step. Nothing that lasts is changed until `networkSave`. */
export function networkAdvance(part: NetworkPart): void {
  const note = part.hasDampers || part.hasDrag ? Job.note : 0;
  begin(part);
  const jobs = part.isVerlet ? leapThrough(part, note) : projectThrough(part, note);
  runStages(part, jobs | Job.measure);
  sumUpStrain(part);
}

export function networkSave(part: NetworkPart): void {
  if (!part.isVerlet && part.network.hasLoosePiece) correctFreeFall(part);
  runStages(part, Job.save);
}
