// A step, as stages that threads share. Each tile does all that it can alone in one stage, so a
// substep has few of them.
import { indexAt } from '../lanes/lists';
import { parallelFor, Task } from '../threads/team';
import { Touch, touchObstacles } from './contacts';
import { kickAndDrift, noteForDampers, react } from './motion';
import { prepareBundles } from './prepare';
import { Network, patchAt } from './records';
import { Sweep, sweep } from './springs';
import { listTethers, pullTethers } from './tethers';
import { loadTile, saveTile } from './transfer';

/** What a stage does to each patch, in this order. Seams have only the jobs on bundles. */
const enum Job {
  load = 1,
  prepare = 2,
  /** Verlet, from one sum of the forces to the next. */
  leap = 4,
  /** XPBD: the end of a substep, from the sweep back on. */
  finish = 8,
  forces = 16,
  /** XPBD: the start of a substep. */
  predict = 32,
  forward = 64,
  backward = 128,
  save = 256,
}

/**
 * A projection's move becomes velocity, rounded like the shift that it is added to. Saving and
 * loading makes the shifts small again.
 */
const MOST_UNSAVED = 32;

function runPatches(context: usize, begin: i32, end: i32): void {
  const network = changetype<Network>(context);
  const jobs = network.jobs;
  const h = network.h;
  const substep = network.substep;
  for (; begin < end; begin++) {
    const patch = patchAt(network, network.phaseStart + begin);
    const isLast = (jobs & Job.save) != 0;
    if (jobs & Job.load) {
      loadTile(network, patch);
      listTethers(network, patch);
      // A rod that cannot push would never take back the speed with which it was shortened.
      if (network.hasTensionOnly) pullTethers(network, patch, 1, 0);
      touchObstacles(network, patch, Touch.survey);
    }
    if (jobs & Job.prepare) prepareBundles(network, patch);
    // Two half kicks in a row are one whole kick.
    if (jobs & Job.leap)
      kickAndDrift(network, patch, substep == 1 || isLast ? h / 2 : h, isLast ? 0 : h);
    if (jobs & Job.finish) {
      sweep(network, patch, Sweep.backward);
      react(network, patch);
      pullTethers(network, patch, network.relaxation, 1 / h);
    }
    if (jobs & (Job.leap | Job.finish))
      touchObstacles(network, patch, jobs & Job.leap && isLast ? Touch.settle : Touch.stop);
    if (
      jobs & (Job.load | Job.leap | Job.finish) &&
      network.hasDampers | network.hasDrag &&
      !isLast
    ) {
      noteForDampers(network, patch, !network.isVerlet ? 0 : substep < 2 ? <f32>substep : 0.5);
    }
    if (jobs & Job.forces) sweep(network, patch, Sweep.forces);
    if (jobs & Job.predict) kickAndDrift(network, patch, h, h);
    if (jobs & Job.forward) sweep(network, patch, Sweep.forward);
    if (jobs & Job.backward) sweep(network, patch, Sweep.backward);
    if (isLast) saveTile(network, patch);
  }
}

function runPhase(network: Network, phase: i32, jobs: i32): void {
  const task: Task = runPatches;
  const first = indexAt(network.phases, phase);
  const count = indexAt(network.phases, phase + 1) - first;
  network.phaseStart = first;
  network.jobs = jobs;
  parallelFor(task, changetype<usize>(network), count, 1, max(count >> 1, 2));
}

/**
 * The tiles, and then their seams. A projection turns round in the last phase, and comes back as
 * far as the tiles.
 */
function runStages(network: Network, jobs: i32): void {
  const lastPhase = network.phaseCount - 1;
  const back = jobs & Job.forward ? Job.backward : 0;
  runPhase(network, 0, jobs);
  jobs &= Job.prepare | Job.forces | Job.forward;
  for (let phase = 1; jobs && phase <= lastPhase; phase++)
    runPhase(network, phase, phase == lastPhase ? jobs | back : jobs);
  for (let phase = lastPhase - 1; back && phase > 0; phase--) runPhase(network, phase, back);
}

export function networkStep(network: Network): void {
  const isVerlet = network.isVerlet;
  const hasForces = isVerlet || (network.hasSprings && !network.projectsSprings);
  let jobs = Job.load | Job.prepare;
  for (network.substep = 0; network.substep < network.substeps + isVerlet; network.substep++) {
    if (!isVerlet && network.substep > 0 && network.substep % MOST_UNSAVED == 0) {
      runStages(network, jobs | Job.save);
      network.isStale = false;
      jobs = Job.load | Job.prepare;
    }
    if (hasForces) runStages(network, jobs | Job.forces);
    if (!isVerlet) runStages(network, (hasForces ? 0 : jobs) | Job.predict | Job.forward);
    jobs = isVerlet ? Job.leap : Job.finish;
  }
  network.substep = network.substeps;
  runStages(network, jobs | Job.save);
  network.isStale = false;
}
