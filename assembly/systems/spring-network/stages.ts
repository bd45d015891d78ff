// The jobs of a step, as stages that threads share. Each tile does all that it can alone in one
// stage, so a substep has few of them.
import { anyObstacleYields } from '../../collision/obstacles/table';
import { indexAt } from '../../core/lanes/lists';
import { parallelFor, Task } from '../../core/threads/team';
import { touchObstacles } from './contact/particles';
import { surveyObstacles } from './contact/survey';
import { kickAndDrift, noteForDampers, react, reopenProjection } from './motion';
import { keepToPose, loadPose } from './pose';
import { measureBundles, prepareBundles } from './prepare';
import { NetworkPart, Patch } from './records';
import { planLengths, reel, resumeLengths, saveLengths } from './rods/lengths';
import { listTethers, measureForcing, pullTethers } from './rods/tethers';
import { applyForces, sweepBack, sweepForward } from './springs';
import { loadTile, rebaseTile, saveTile } from './transfer';
import { blow } from './wind';

/** What a stage does to each patch, in this order. Seams have only the jobs on bundles. */
export const enum Job {
  load = 1 << 0,
  rebase = 1 << 1,
  prepare = 1 << 2,
  /** Finds how the pins and the rest lengths have changed. */
  resume = 1 << 3,
  listTethers = 1 << 4,
  survey = 1 << 5,
  /** Puts particles back within their tethers, with no velocity. */
  settle = 1 << 6,
  planLengths = 1 << 7,
  /** Verlet, from one sum of the forces to the next. */
  leap = 1 << 8,
  /** Verlet's last half kick. */
  land = 1 << 9,
  /** XPBD: the end of a substep, from the sweep back on. */
  finish = 1 << 10,
  pose = 1 << 11,
  touch = 1 << 12,
  note = 1 << 13,
  reel = 1 << 14,
  forces = 1 << 15,
  /** XPBD: the start of a substep. */
  predict = 1 << 16,
  /** In place of that, for a projection that goes on. */
  reopen = 1 << 17,
  forward = 1 << 18,
  backward = 1 << 19,
  measure = 1 << 20,
  save = 1 << 21,
  saveLengths = 1 << 22,
}

const ON_BUNDLES =
  Job.prepare |
  Job.resume |
  Job.planLengths |
  Job.reel |
  Job.forces |
  Job.forward |
  Job.measure |
  Job.saveLengths;

/**
 * Tethers to two pins undo each other's error within a substep. Weakened for a substep far briefer
 * than the last ones, only one of them would pull, so below this relaxation they wait.
 */
const LEAST_TETHERED: f32 = 0.25;

function kickAndBlow(part: NetworkPart, tile: Patch, kickTime: f32, driftTime: f32): void {
  if (part.network.sails) blow(part, tile, kickTime);
  kickAndDrift(part, tile, kickTime, driftTime);
}

function runPatches(context: usize, begin: i32, end: i32): void {
  const part = changetype<NetworkPart>(context);
  const network = part.network;
  const jobs = part.jobs;
  const h = part.h;
  const substep = part.substep;
  for (; begin < end; begin++) {
    const patch = part.patchAt(part.phaseStart + begin);
    if (jobs & Job.load) {
      loadTile(part, patch);
      if (network.posed) loadPose(network, patch);
    }
    if (jobs & Job.rebase) rebaseTile(network, patch);
    if (jobs & Job.prepare) prepareBundles(part, patch);
    if (jobs & Job.resume) {
      measureForcing(network, patch);
      if (part.isReeling) resumeLengths(part, patch);
    }
    if (jobs & Job.listTethers) listTethers(part, patch);
    if (jobs & Job.survey) surveyObstacles(part, patch);
    if (jobs & Job.settle) pullTethers(part, patch, 1, 0);
    if (jobs & Job.planLengths) planLengths(part, patch);
    // Two half kicks in a row are one whole kick.
    if (jobs & Job.leap) kickAndBlow(part, patch, substep == 1 ? h / 2 : h, h);
    if (jobs & Job.land) kickAndBlow(part, patch, h / 2, 0);
    if (jobs & Job.finish) {
      if (!part.isDirect) sweepBack(part, patch);
      react(part, patch);
      if (part.relaxation > LEAST_TETHERED) pullTethers(part, patch, part.relaxation, <f32>1 / h);
    }
    if (jobs & Job.pose && network.posed) keepToPose(part, patch);
    if (jobs & Job.touch) touchObstacles(part, patch);
    if (jobs & Job.note)
      noteForDampers(part, patch, !part.isVerlet ? 0 : substep < 2 ? <f32>substep : 0.5);
    // Verlet's forces are those of the present, and a projection is for the end of its substep.
    if (jobs & Job.reel) reel(part, patch, part.substeps - substep - (part.isVerlet ? 0 : 1));
    if (jobs & Job.forces) applyForces(part, patch);
    if (jobs & Job.predict) kickAndBlow(part, patch, h, h);
    if (jobs & Job.reopen) reopenProjection(part, patch);
    if (jobs & Job.forward) sweepForward(part, patch);
    if (jobs & Job.backward) sweepBack(part, patch);
    if (jobs & Job.measure) measureBundles(part, patch);
    if (jobs & Job.save) saveTile(part, patch);
    if (jobs & Job.saveLengths) saveLengths(part, patch);
  }
}

export function runPhase(part: NetworkPart, phase: i32, jobs: i32): void {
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
export function runStages(part: NetworkPart, jobs: i32): void {
  const lastPhase = part.phaseCount - 1;
  const back = jobs & Job.forward ? Job.backward : 0;
  runPhase(part, 0, jobs);
  jobs &= ON_BUNDLES;
  for (let phase = 1; jobs && phase <= lastPhase; phase++)
    runPhase(part, phase, phase == lastPhase ? jobs | back : jobs);
  for (let phase = lastPhase - 1; back && phase > 0; phase--) runPhase(part, phase, back);
}
