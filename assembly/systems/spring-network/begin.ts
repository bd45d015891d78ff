// What comes before a step's first substep: the user's changes are taken in, and none of them is
// left as an error that the rods would turn into speed.
import { anyObstacleYields, obstacleCount } from '../../collision/obstacles/table';
import { greater, lesser } from '../../core/lanes/lanes';
import { square } from '../../core/lanes/rows';
import { measureBulges } from './contact/bulges';
import { forgetWatches } from './contact/edges/records';
import { touchEdges } from './contact/edges/search';
import { ContactMode, NetworkPart } from './records';
import { easeLeft } from './rods/lengths';
import { settleTrees } from './rods/trees';
import { beginSelfCollision } from './self-collision/contacts';
import { Job, runStages } from './stages';
import { trimSails } from './wind';

/** Pins that are this many times as far apart as their rods allow force them. */
const LEAST_FORCING: f32 = 1.005;
/** The strain that rods keep while they are forced, and when they are let go. */
const FORCED_STRAIN: f32 = 0.01;
const RELEASED_STRAIN: f32 = 0.002;
/** A tether that is too long by less than this share is as long as it should be. */
const LEAST_SCALING: f32 = 1e-4;

/** Contact is next measured for the substep that has just been taken, or for the present. */
export function setContactMode(part: NetworkPart, mode: ContactMode): void {
  part.contactMode = mode;
  part.lead = mode == ContactMode.moving ? part.h : 0;
  part.contactTime = greater(0, part.time - part.lead);
}

/** Finds what may be touched in the rest of the step. */
export function survey(part: NetworkPart): void {
  part.surveyTime = part.time;
  if (obstacleCount() > 0) measureBulges(part);
  runStages(part, Job.listTethers | Job.survey);
  part.mayTouchEdges = false;
  for (let tile = 0; tile < part.tileCount; tile++) {
    if (part.patchAt(tile).mayTouchEdges) part.mayTouchEdges = true;
    if (part.patchAt(tile).mayOverlap) part.mayOverlap = true;
  }
  if (part.mayTouchEdges) forgetWatches(part);
}

/** Tethers are let out as far as pins force them, and follow the rods when those are reeled in. */
function scaleTethers(part: NetworkPart): void {
  let shrinking: f32 = 0;
  let coming: f32 = 0;
  part.forcing = 0;
  for (let index = 0; index < part.patchCount; index++) {
    part.forcing = greater(part.forcing, part.patchAt(index).forcing);
    coming = greater(coming, part.patchAt(index).comingForcing);
    if (part.isReeling) shrinking = greater(shrinking, part.patchAt(index).shrinking);
  }
  const eased = (part.firstTetherScale - 1) * easeLeft(part.network);
  const excess = greater(eased, part.forcing - 1);
  part.tetherScale = excess > LEAST_SCALING ? excess + 1 : 1;
  if (shrinking > 0) part.firstTetherScale *= shrinking;
  if (part.wasMoved || part.isRearranged)
    part.firstTetherScale = greater(part.firstTetherScale, part.tetherScale);
  part.isForced = greater(part.forcing, coming) > LEAST_FORCING;
}

/**
 * Moves particles to where the rods, the pose and the obstacles allow, and gives them no velocity.
 */
function place(part: NetworkPart): void {
  if (part.wasMoved || part.isRearranged) {
    if (part.isDirect) settleTrees(part);
    else runStages(part, Job.settle);
  }
  if (!part.mayOverlap) return;
  setContactMode(part, ContactMode.placing);
  runStages(part, Job.pose | Job.touch);
  if (part.mayTouchEdges) touchEdges(part);
}

export function begin(part: NetworkPart): void {
  const network = part.network;
  part.substep = 0;
  part.load = 0;
  part.isOverrun = false;
  const isBlown = network.sails != 0 && square(network.wind) > 0;
  part.mayBeHeld = obstacleCount() > 0 && !anyObstacleYields() && !network.hasForce && !isBlown;
  runStages(part, Job.load);
  for (let tile = 0; tile < part.tileCount; tile++)
    if (part.patchAt(tile).wasMoved) part.wasMoved = true;
  runStages(part, Job.prepare | Job.resume);
  part.isStale = false;
  scaleTethers(part);
  survey(part);
  place(part);
  part.keptStrain = part.wasMoved || part.mayOverlap ? part.usualStrain : Infinity;
  if (part.isForced || part.wasForced) {
    const isReleased = part.isRearranged && !part.isForced;
    part.keptStrain = lesser(part.keptStrain, isReleased ? RELEASED_STRAIN : FORCED_STRAIN);
  }
  if (part.keptStrain < Infinity || part.keptShare < 1) part.isReeling = true;
  if (part.isReeling) runStages(part, Job.planLengths);
  if (network.selfCollision) beginSelfCollision(part);
  if (network.sails) trimSails(part);
}
