// A step of a liquid. docs/internals/liquid.md walks through it.
import { giveWeight } from '../../collision/obstacles/coupling';
import { anyObstacleYields } from '../../collision/obstacles/table';
import { clamp } from '../../core/lanes/lanes';
import { norm } from '../../core/lanes/rows';
import { classifyNodes, depositParticles, kickNodes, measureStrain } from './grid/deposit';
import { gatherParticles } from './grid/gather';
import { forPressedWalls, WallJob } from './solver/coupling';
import { project } from './solver/pressure';
import { diffuse, isViscous } from './solver/viscosity';
import { closeRecord, LIQUID, LiquidRecord, openRecord } from './state/record';
import { saveParticles } from './state/transfer';
import { findOpenings } from './walls/openings';
import { fitParties } from './walls/parties';
import { surveyNodes } from './walls/search';
import { findShores } from './walls/shore';

/** In √(cell / gravity): the longest substep. At about 1.1, the shortest ripples would grow. */
const LONGEST_SUBSTEP: f32 = 0.4;
/** In cells: how far neighbours may go on each other in a substep, by `strainRate`. */
const MOST_STRAIN: f32 = 0.55;
/** The most that fast motion may ask of a step. With too few, only some energy is lost. */
const MOST_FOR_MOTION = 16;
/** A step drops the time that is left after so many. */
const MOST_SUBSTEPS = 1000;

/** How many substeps the rest of the step needs. */
function countSubsteps(approachRate: f32): f32 {
  const most = <f32>(LIQUID.substeps > 0 ? LIQUID.substeps : MOST_FOR_MOTION);
  // The allowance keeps a share that f32 has rounded up from costing a substep.
  const affordable = max<f32>(ceil(most * LIQUID.share - 1e-3) - <f32>LIQUID.taken, 1);
  if (LIQUID.substeps > 0) return affordable;
  const left = LIQUID.timeLeft;
  const forRipples = (left * sqrt<f32>(norm(LIQUID.gravity) / LIQUID.cell)) / LONGEST_SUBSTEP;
  const forMotion = left * max(LIQUID.strainRate / MOST_STRAIN, approachRate);
  return ceil(max(forRipples - 1e-3, clamp<f32>(forMotion, 1, affordable)));
}

/** It changes nothing that lasts. Returns the rate of approach, unless the record `lacks` room. */
function makeGrid(): f32 {
  depositParticles();
  if (LIQUID.lacks) return 0;
  fitParties();
  const approachRate = surveyNodes();
  findShores();
  if (LIQUID.lacks) return 0;
  classifyNodes();
  findOpenings();
  measureStrain();
  return approachRate;
}

function takeSubstep(): void {
  if (anyObstacleYields()) giveWeight(LIQUID.substep / LIQUID.dt, LIQUID.time);
  kickNodes();
  forPressedWalls(WallJob.bearSliver);
  // Viscosity must see what is left of gravity once the pressure bears it, or still honey would
  // stir.
  if (isViscous()) {
    project(false);
    diffuse();
  }
  project(true);
  fitParties();
  gatherParticles();
}

/** Follows `liquidLoad`, and the loading of the obstacles. */
export function liquidBegin(record: LiquidRecord, dt: f32, share: f32): void {
  record.dt = dt;
  record.share = share;
  record.time = 0;
  record.taken = record.hasGivenUp = record.iterations = 0;
  if (anyObstacleYields()) giveWeight(-1, 0);
}

/**
 * Ends the step, and writes the live arrays. If the record `lacks` room, give more and call again.
 */
export function liquidAdvance(record: usize): void {
  openRecord(record);
  while (LIQUID.time < LIQUID.dt && LIQUID.taken < MOST_SUBSTEPS) {
    const count = countSubsteps(makeGrid());
    if (LIQUID.lacks) return closeRecord(record);
    LIQUID.substep = LIQUID.timeLeft / count;
    takeSubstep();
    LIQUID.time = count == 1 ? LIQUID.dt : LIQUID.time + LIQUID.substep;
    LIQUID.taken++;
    LIQUID.hasBegun = 1;
  }
  if (LIQUID.time < LIQUID.dt) LIQUID.hasGivenUp = 1;
  saveParticles();
  closeRecord(record);
}
