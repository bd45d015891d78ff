// The first half of a slice: the contact solver finds the paths of the balls that rest on
// something.
import { anyObstacleYields } from '../obstacles/table';
import { fillBatches, loadBodies } from './contacts';
import { easeOverlaps } from './ease';
import {
  advanceImpulse,
  followSurface,
  forPatches,
  recordImpulse,
  reportPatch,
  splitMasses,
} from './patches';
import { measureRebounds, takenBackOf } from './rebound';
import { forRegions, forRegionsInTurn } from './regions';
import { chooseContacts, planBatches } from './resting';
import { saveContacts, takePaths } from './results';
import { advanceBodies, solveRegion } from './solver';
import { followLoads, planSubsteps } from './substeps';
import { Support } from './support';
import { findSupports } from './supports';
import { WORLD } from './world';

function runSubsteps(count: i32, yields: bool): void {
  for (let substep = 0; substep < count; substep++) {
    WORLD.now = <f32>substep * WORLD.substep;
    if (yields) forPatches(advanceImpulse);
    if (yields || (WORLD.hasPatches && substep > 0)) forPatches(followSurface);
    forRegionsInTurn(solveRegion);
    if (WORLD.hasPatches) forPatches(recordImpulse);
    forRegions(advanceBodies);
  }
  WORLD.now = 0;
}

function reportReaction(support: Support): void {
  reportPatch(support, <f32>1 - takenBackOf(support.ball));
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
  forRegions(loadBodies);
  forRegionsInTurn(fillBatches);
  easeOverlaps();
  runSubsteps(substeps, yields);
  memory.fill(WORLD.heldCount, 0, <usize>(4 * WORLD.count));
  forRegionsInTurn(saveContacts);
  followLoads();
  measureRebounds();
  if (WORLD.hasPatches) forPatches(reportReaction);
  forRegions(takePaths);
}
