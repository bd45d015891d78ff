// The solver's part in a slice. It moves the balls that rest on something, a substep at a time.
import { anyObstacleYields } from '../../../collision/obstacles/table';
import { greater } from '../../../core/lanes/lanes';
import { square } from '../../../core/lanes/rows';
import { ballAt, Mode } from '../state/ball';
import { ledgerAt, loadBody } from '../state/body';
import { releaseHeld } from '../state/held';
import {
  clearList,
  enlist,
  firstOf,
  forRegions,
  forRegionsInTurn,
  List,
  regionAt,
} from '../state/regions';
import { WORLD } from '../state/world';
import { holdSupports, openSupports, reportSupports, warmSupports } from '../supports/lifetime';
import { repeatOnObstacles, solveSupports } from '../supports/solve';
import { forSupports } from '../supports/support';
import { advanceBodies } from './advance';
import { chooseContacts, hasContact } from './choose';
import { fillBatches } from './fill';
import { easeOverlaps, planMostLoad } from './overlaps';
import { solvePairs } from './pairs';
import { clearPowers, relax } from './relax';
import { saveContacts } from './save';
import { setBounds } from './strays';
import { followLoads, planStiffness, planSubsteps } from './substeps';

/** Gives a body to each ball that the solver is to move, or that such a ball leans on. */
function loadBodies(region: i32): void {
  const hasContacts = WORLD.hasContacts;
  let fastest: f32 = 0;
  for (let index = firstOf(region), end = firstOf(region + 1); index < end; index++) {
    const ball = ballAt(index);
    const touches = hasContacts && hasContact(index);
    if (touches && ball.mode == Mode.flying) ball.mode = <u8>Mode.resting;
    if (!touches && !ball.isStepped) continue;
    loadBody(ball, ball.velocity);
    enlist(region, List.stepped, index);
    if (!ball.isStepped) {
      ledgerAt(index).setBounds(Infinity, Infinity);
      continue;
    }
    setBounds(index);
    fastest = greater(fastest, square(ball.velocity));
    // It has no path until the first substep has been solved.
    ball.since = -1;
  }
  regionAt(region).fastestHeading = sqrt<f32>(fastest);
  warmSupports(region);
}

/** Returns how many substeps the slice has. */
export function openSolver(): i32 {
  planStiffness();
  planMostLoad();
  chooseContacts();
  easeOverlaps();
  openSupports();
  const substeps = planSubsteps();
  WORLD.hasStepped = WORLD.hasContacts || WORLD.hasSupported || WORLD.jammedMass > 0;
  if (WORLD.hasStepped) forRegions(loadBodies);
  if (WORLD.hasContacts) forRegionsInTurn(fillBatches);
  return substeps;
}

function endSubstep(region: i32): void {
  clearList(region, List.watched);
  clearList(region, List.strayed);
  solveSupports(region);
  advanceBodies(region);
}

/** The pairs come first, so that the surfaces have the last word. */
export function solveSubstep(): void {
  if (WORLD.hasContacts && !anyObstacleYields()) {
    forRegionsInTurn(solvePairs, endSubstep);
    return;
  }
  if (WORLD.hasContacts) forRegionsInTurn(solvePairs);
  if (anyObstacleYields()) forSupports(repeatOnObstacles);
  forSupports(endSubstep);
}

export function closeSolver(): void {
  releaseHeld();
  if (WORLD.hasStepped) forRegions(holdSupports);
  if (WORLD.hasContacts) {
    clearPowers();
    forRegionsInTurn(saveContacts);
    if (WORLD.isRebounding) relax();
    followLoads();
  } else {
    WORLD.loadRate = 0;
  }
  if (WORLD.hasStepped && WORLD.obstacleCount > 0) forSupports(reportSupports);
}
