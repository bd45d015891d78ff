// The first half of a slice: the contact solver finds the paths of the balls that rest on
// something.
import { inner } from '../../core/lanes/rows';
import { anyObstacleYields } from '../../collision/obstacles/table';
import { ledgerAt } from './ball';
import { fillBatches, loadBodies } from './contacts';
import { easeOverlaps } from './ease';
import { islandOf } from './islands';
import {
  advanceImpulse,
  correctImpulse,
  followSurfaces,
  forPatches,
  recordImpulses,
  reportPatch,
  splitMasses,
} from './patches';
import { measureRebounds, takenBackOf } from './rebound';
import { forRegions, forRegionsInTurn } from './regions';
import { chooseContacts, planBatches } from './resting';
import { prepareSaving, saveContacts, takePaths } from './results';
import { advanceBodies, solveRegion } from './solver';
import { followLoads, planSubsteps } from './substeps';
import { Support } from './support';
import { findSupports } from './supports';
import { WORLD } from './world';

function endSubstep(region: i32, begin: i32, end: i32): void {
  if (WORLD.hasPatches) recordImpulses(region);
  advanceBodies(region, begin, end);
}

function changeSubstep(region: i32, begin: i32, end: i32): void {
  endSubstep(region, begin, end);
  if (WORLD.hasPatches) followSurfaces(region);
}

function runSubsteps(count: i32): void {
  forRegionsInTurn(solveRegion);
  for (let substep = 1; substep < count; substep++) {
    WORLD.now = <f32>substep * WORLD.substep;
    forRegionsInTurn(solveRegion, changeSubstep);
  }
  forRegions(endSubstep);
}

/** An obstacle with mass couples all its patches, so those are taken on one thread. */
function runYieldingSubsteps(count: i32): void {
  for (let substep = 0; substep < count; substep++) {
    WORLD.now = <f32>substep * WORLD.substep;
    forPatches(advanceImpulse);
    for (let region = 0; region < WORLD.regionCount; region++) followSurfaces(region);
    forRegionsInTurn(solveRegion);
    forPatches(correctImpulse);
    forRegions(endSubstep);
  }
}

function reportReaction(support: Support): void {
  reportPatch(support, <f32>1 - takenBackOf(support.ball));
  if (inner(support.patch.impulse, WORLD.gravity) > 0)
    ledgerAt(islandOf(support.ball)).bearer = support.patch.obstacle;
}

export function settleContacts(): void {
  findSupports();
  memory.fill(WORLD.colorMasks, 0, 3 * WORLD.column);
  forRegions(chooseContacts);
  chooseContacts(WORLD.regionCount, 0, 0);
  WORLD.hasContacts = planBatches();
  if (!WORLD.hasContacts) {
    memory.fill(WORLD.heldCount, 0, <usize>(4 * WORLD.count));
    WORLD.loadRate = 0;
    return;
  }
  const substeps = planSubsteps();
  const yields = WORLD.hasPatches && anyObstacleYields();
  if (yields) splitMasses();
  forRegionsInTurn(fillBatches, loadBodies);
  easeOverlaps();
  if (yields) runYieldingSubsteps(substeps);
  else runSubsteps(substeps);
  WORLD.now = 0;
  forRegionsInTurn(saveContacts, prepareSaving);
  followLoads();
  measureRebounds();
  if (WORLD.hasPatches) forPatches(reportReaction);
  forRegions(takePaths);
}
