// A step, as stages that threads share. Each tile does all that it can alone in one stage, so a substep has few of them.
import { indexAt } from '../lanes/lists';
import { parallelFor, Task } from '../threads/team';
import { Touch, touchObstacles } from './contacts';
import { kickAndDrift, lookAhead, predict, recoverVelocities } from './motion';
import { Method, Network, Patch, patchAt } from './records';
import { prepareBundles, sweepBackward, sweepForward } from './springs';
import { listTethers, pullTethers } from './tethers';
import { loadTile, saveTile } from './transfer';

/** Velocity Verlet, from one evaluation of the forces to the next. Two half kicks in a row are one whole kick. */
function advanceVerlet(network: Network, tile: Patch): void {
  const h = network.h, substep = network.substep;
  if (network.isBackward) {
    kickAndDrift(network, tile, substep == 1 || !network.isForward ? h / 2 : h, network.isForward ? h : 0);
    touchObstacles(network, tile, network.isForward ? Touch.stop : Touch.settle);
  }
  if (network.isForward) lookAhead(network, tile, substep == 0 ? 0 : substep == 1 ? 1 : 0.5);
}

/** Ends one substep, and begins the next. */
function advanceXpbd(network: Network, tile: Patch): void {
  if (network.isBackward) {
    sweepBackward(network, tile);
    pullTethers(network, tile);
    recoverVelocities(network, tile);
    touchObstacles(network, tile, Touch.stop);
  }
  if (network.isForward) predict(network, tile);
}

/** The first stage of a step has nothing behind it to finish, and the last one nothing to begin. */
function runTiles(context: usize, begin: i32, end: i32): void {
  const network = changetype<Network>(context);
  for (; begin < end; begin++) {
    const tile = patchAt(network, begin);
    if (!network.isBackward) {
      loadTile(network, tile);
      prepareBundles(network, tile);
      listTethers(network, tile);
      touchObstacles(network, tile, Touch.survey);
    }
    if (network.method == Method.verlet) advanceVerlet(network, tile);
    else advanceXpbd(network, tile);
    if (network.isForward) sweepForward(network, tile);
    else saveTile(network, tile);
  }
}

function runSeams(context: usize, begin: i32, end: i32): void {
  const network = changetype<Network>(context);
  for (; begin < end; begin++) {
    const seam = patchAt(network, network.phaseStart + begin);
    if (network.isForward) {
      if (network.substep == 0) prepareBundles(network, seam);
      sweepForward(network, seam);
    }
    if (network.isBackward) sweepBackward(network, seam);
  }
}

function runPhase(network: Network, phase: i32, isForward: bool, isBackward: bool): void {
  const first = indexAt(network.phases, phase), tiles: Task = runTiles, seams: Task = runSeams, count = indexAt(network.phases, phase + 1) - first;
  network.phaseStart = first;
  network.isForward = isForward;
  network.isBackward = isBackward;
  parallelFor(phase ? seams : tiles, changetype<usize>(network), count, 1, max(count >> 1, 2));
}

export function networkStep(network: Network): void {
  const isXpbd = network.method != Method.verlet, lastPhase = network.phaseCount - 1;
  // Verlet needs the forces at both ends of the step.
  const sweeps = network.substeps + <i32>!isXpbd;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    network.substep = sweep;
    runPhase(network, 0, true, sweep > 0);
    for (let phase = 1; phase <= lastPhase; phase++) runPhase(network, phase, true, isXpbd && phase == lastPhase);
    for (let phase = lastPhase - 1; isXpbd && phase > 0; phase--) runPhase(network, phase, false, true);
  }
  network.substep = network.substeps;
  runPhase(network, 0, false, true);
  network.isStale = false;
}
