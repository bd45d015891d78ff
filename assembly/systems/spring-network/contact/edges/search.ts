// Edges and faces against obstacles, so that a peg or the rim of a table cannot come between
// particles. Only an obstacle's ridges can: a ridge meets an edge, and its end meets a face. They
// are sought round each particle that has an obstacle nearby. An edge may have its ends in two
// tiles, so one thread does this.
import { canPierce } from '../../../../collision/obstacles/faces';
import { bodyVelocity, turnRateOf } from '../../../../collision/obstacles/motion';
import {
  hasRidges,
  listRidges,
  Ridge,
  RIDGE_BYTES,
  ridgeRadiusOf,
} from '../../../../collision/obstacles/ridges';
import { Shape } from '../../../../collision/obstacles/shape';
import { Obstacle, obstacleAt, Pose } from '../../../../collision/obstacles/table';
import { greater } from '../../../../core/lanes/lanes';
import { floatAt, indexAt } from '../../../../core/lanes/lists';
import { sameRows } from '../../../../core/lanes/quads';
import { zeroRow } from '../../../../core/lanes/rows';
import { NetworkPart } from '../../records';
import { edgeReachOf, Nearby } from '../chunk';
import { contactPoseOf, forgetPoses } from '../poses';
import { firstPlaceOf } from '../press';
import { closeReactions, openReactions } from '../reactions';
import { ContactScratch, listAround, scratchFor } from '../scratch';
import { meetGrid } from './grids';
import { EdgeWatch, watchAt } from './records';
import { meetEdges, meetTip } from './ridges';
import { pressListed, SLOP, Visit } from './visit';

/** These are shares of the root of a particle's bulge. */
const SUNK: f32 = 0.25;
const LOOKING_AHEAD: f32 = 0.5;
const MOST_ROUNDS = 3;

/** What `listRidges` gives for a sphere or a capsule, from a pose that is known. */
@inline function listAxis(obstacle: Obstacle, pose: Pose, list: usize): usize {
  const ridge = changetype<Ridge>(list);
  ridge.start = pose.position;
  ridge.end = obstacle.shape == Shape.capsule ? pose.position + pose.direction : pose.position;
  return list + RIDGE_BYTES;
}

/** `reach` is from the particle to the obstacle's surface. */
function visitObstacle(visit: Visit, index: i32, reach: f32): void {
  if (!canPierce(index)) return;
  const part = visit.part;
  const obstacle = obstacleAt(index);
  visit.obstacle = index;
  if (!hasRidges(obstacle)) return meetGrid(visit);
  const isRound = ridgeRadiusOf(obstacle) > 0;
  visit.pose = contactPoseOf(part, index);
  const list = scratchFor<usize>(ContactScratch.ridges);
  const end = isRound
    ? listAxis(obstacle, visit.pose, list)
    : listRidges(index, visit.point, reach, part.contactTime, list);
  if (end == list) return;
  visit.carried = obstacle.isMoving ? bodyVelocity(obstacle, visit.pose, visit.point) : zeroRow();
  // Across an edge, an obstacle's velocity differs by its turning. And an edge that has sunk in
  // behind a sharp ridge is at a distance from it again.
  const sunk: f32 = isRound ? SLOP : SUNK;
  visit.doubt = visit.size * (turnRateOf(obstacle) * part.h + sunk);
  for (let at = list; at < end; at += RIDGE_BYTES) {
    const ridge = changetype<Ridge>(at);
    meetEdges(visit, ridge);
    if (part.firstTriangle == part.endTriangle) continue;
    meetTip(visit, ridge.start);
    if (!sameRows(ridge.start, ridge.end)) meetTip(visit, ridge.end);
  }
}

function visitParticle(visit: Visit, slot: i32, watch: EdgeWatch): void {
  const part = visit.part;
  const network = part.network;
  const size = sqrt<f32>(floatAt(network.bulges, slot));
  visit.slot = slot;
  visit.point = firstPlaceOf(part, network.particleAt(slot));
  visit.size = size;
  visit.gap = visit.travel + LOOKING_AHEAD * size;
  const reach = edgeReachOf<f32>(0, floatAt(network.edgeRadii, slot) + visit.gap, size * size);
  if (watch.obstacle == Nearby.several) {
    const list = scratchFor<usize>(ContactScratch.obstacles);
    for (
      let place = 0, listed = listAround(visit.point, visit.point, reach, list);
      place < listed;
      place++
    )
      visitObstacle(visit, indexAt(list, place), reach);
  } else {
    visitObstacle(visit, watch.obstacle, reach);
  }
  watch.safeUntil = part.travelled + visit.gap;
}

/** Visits the listed particles that are due or, if it is not the first round, that have touched. */
function visitListed(visit: Visit, isFirst: bool): void {
  const part = visit.part;
  const network = part.network;
  for (let index = 0; index < part.tileCount; index++) {
    const tile = part.patchAt(index);
    for (let entry = tile.firstSlot; entry < tile.nearbyEnd; entry++) {
      const slot = indexAt(network.nearbySlots, entry);
      const watch = watchAt(network, slot);
      if (isFirst) watch.hasTouched = false;
      const isDue = watch.safeUntil <= part.travelled + visit.travel;
      if (isDue && (isFirst || watch.hasTouched)) visitParticle(visit, slot, watch);
    }
  }
}

/** Call it when every tile has touched the obstacles with its particles. */
export function touchEdges(part: NetworkPart): void {
  const visit = scratchFor<Visit>(ContactScratch.visit);
  visit.part = part;
  visit.travel = visit.deepest = 0;
  visit.touchCount = 0;
  for (let index = 0; index < part.tileCount; index++)
    visit.travel = greater(visit.travel, part.patchAt(index).travel);
  openReactions();
  forgetPoses();
  visit.wasHard = true;
  for (let round = 0; round < MOST_ROUNDS && visit.wasHard; round++) {
    visit.wasHard = false;
    visitListed(visit, round == 0);
    pressListed(visit);
  }
  closeReactions();
  part.travelled += visit.travel;
}
