// Particles against obstacles, in each substep. Only those that have used up their clearance are
// measured. That also tells which of them have an obstacle near their edges, for edges/.
import { measureProbes } from '../../../collision/obstacles/batch';
import { speedWithin } from '../../../collision/obstacles/bounds';
import { canPierce } from '../../../collision/obstacles/faces';
import { stretchSpeed } from '../../../collision/obstacles/motion';
import {
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
} from '../../../collision/obstacles/probes';
import { ridgeRadiusOf } from '../../../collision/obstacles/ridges';
import { obstacleAt, obstacleCount } from '../../../collision/obstacles/table';
import { lanesLess } from '../../../core/lanes/fours';
import {
  anyLane,
  choose,
  dot,
  equal,
  greater,
  lengthSquared,
  less,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { quadOf } from '../../../core/lanes/quads';
import { zeroRow } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { NetworkPart, Patch } from '../records';
import {
  addGroup,
  carriedOn,
  Chunk,
  CHUNK,
  Column,
  edgeReachOf,
  isConvex,
  Nearby,
  openChunk,
  pivotBefore,
} from './chunk';
import { pressOnConvex } from './convex';
import { holdOut } from './corners';
import { listForEdges } from './edges/records';
import { forgetPoses } from './poses';
import { closeReactions, openReactions } from './reactions';
import { ContactScratch, listAround, probeAt, scratchFor } from './scratch';
import { ParticleSide } from './sides';
import { hasUsedClearance } from './survey';

@inline function replaceWhere(mask: Wide, field: usize, value: Wide): void {
  store<Wide>(field, choose<Wide>(mask, value, load<Wide>(field)));
}

/** Takes in the obstacle that the chunk's probes have just been measured against. */
function compare(part: NetworkPart, chunk: Chunk, index: i32, travel: f32): void {
  const obstacle = obstacleAt(index);
  const isPlaneSafe = isConvex(obstacle);
  const isMoving = obstacle.isMoving;
  const mayPierce = part.mayTouchEdges && canPierce(index);
  const velocity = obstacle.velocity;
  const spin = obstacle.spin;
  const pivot = pivotBefore(obstacle, part.network.dt - part.contactTime);
  const h = splat<Wide>(part.h);
  const doubt = splat<Wide>(chunk.rounding + abs(stretchSpeed(obstacle)) * part.h);
  const ridgeRadius = splat<Wide>(ridgeRadiusOf(obstacle));
  const farthest = splat<Wide>(chunk.reachOf(ridgeRadiusOf(obstacle)) + 2 * travel);
  const name = splat<Wide>(<f32>index);
  const end = chunk.rowAt(chunk.count);
  for (
    let row = chunk.rowAt(0), probe = probeAt(0);
    row < end;
    row += sizeof<Wide>(), probe += sizeof<Wide>()
  ) {
    const distance = load<Wide>(probe, PROBE_DISTANCE);
    const isNear = less<Wide>(distance, farthest);
    if (!anyLane<Wide>(isNear)) continue;
    let x = load<Wide>(row, Column.velocityX);
    let y = load<Wide>(row, Column.velocityY);
    let z = load<Wide>(row, Column.velocityZ);
    if (isMoving) {
      x = x - carriedOn(0, probe, pivot, velocity, spin);
      y = y - carriedOn(1, probe, pivot, velocity, spin);
      z = z - carriedOn(2, probe, pivot, velocity, spin);
    }
    const normalX = load<Wide>(probe, PROBE_NORMAL_X);
    const normalY = load<Wide>(probe, PROBE_NORMAL_Y);
    const normalZ = load<Wide>(probe, PROBE_NORMAL_Z);
    const radius = load<Wide>(row, Column.radius);
    const gap = choose<Wide>(isNear, distance - radius - doubt, splat<Wide>(Infinity));
    const room = gap - h * squareRoot<Wide>(lengthSquared<Wide>(x, y, z));
    let endGap = room;
    if (isPlaneSafe)
      endGap =
        gap + h * minimum<Wide>(dot<Wide>(x, y, z, normalX, normalY, normalZ), splat<Wide>(0));
    const least = load<Wide>(row, Column.room);
    const isLeast = less<Wide>(room, least);
    store<Wide>(
      row,
      minimum<Wide>(load<Wide>(row, Column.nextRoom), maximum<Wide>(room, least)),
      Column.nextRoom,
    );
    store<Wide>(row, minimum<Wide>(room, least), Column.room);
    replaceWhere(isLeast, row + Column.obstacle, name);
    replaceWhere(isLeast, row + Column.endGap, endGap);
    replaceWhere(isLeast, row + Column.distance, distance);
    replaceWhere(isLeast, row + Column.normalX, normalX);
    replaceWhere(isLeast, row + Column.normalY, normalY);
    replaceWhere(isLeast, row + Column.normalZ, normalZ);
    if (!mayPierce) continue;
    // Its own contact is about to keep it a radius away.
    const lowest = radius + maximum<Wide>(endGap, splat<Wide>(0));
    const reach = edgeReachOf<Wide>(
      ridgeRadius,
      load<Wide>(row, Column.edgeRadius),
      load<Wide>(row, Column.bulge),
    );
    const isFirst = equal<Wide>(load<Wide>(row, Column.nearby), splat<Wide>(<f32>Nearby.none));
    replaceWhere(
      less<Wide>(lowest, reach),
      row + Column.nearby,
      choose<Wide>(isFirst, name, splat<Wide>(<f32>Nearby.several)),
    );
  }
}

function touchChunk(part: NetworkPart, tile: Patch, chunk: Chunk): void {
  const network = part.network;
  const list = scratchFor<usize>(ContactScratch.obstacles);
  let travel = chunk.speed * part.h + chunk.rounding;
  const listed = listAround(chunk.low, chunk.high, chunk.reach + 2 * travel, list);
  if (listed == 0) return;
  let fastest: f32 = 0;
  for (let place = 0; place < listed; place++)
    fastest = greater(fastest, speedWithin(indexAt(list, place), chunk.low, chunk.high));
  travel += fastest * part.h;
  tile.travel = greater(tile.travel, travel);
  for (let place = 0; place < listed; place++) {
    const index = indexAt(list, place);
    measureProbes(index, part.contactTime, threadScratch, chunk.count, chunk.reach + 2 * travel);
    compare(part, chunk, index, travel);
  }
  for (let place = 0; place < listed; place++)
    pressOnConvex(part, chunk, indexAt(list, place), travel);
  const zero = zeroRow();
  for (let first = 0; first < chunk.count; first += 4) {
    const row = chunk.rowAt(first);
    const slot = chunk.slotAt(first);
    const mayClose =
      lanesLess(load<v128>(row, Column.endGap), zero) |
      lanesLess(load<v128>(row, Column.nextRoom), zero);
    for (
      let lanes = mayClose & lanesLess(load<v128>(row, Column.room), zero);
      lanes;
      lanes &= lanes - 1
    ) {
      const lane = ctz(lanes);
      const particle = changetype<ParticleSide>(network.particleAt(slot + lane));
      if (particle.inverseMass > 0 && holdOut(part, particle, 2 * travel))
        network.markTouched(slot + lane);
    }
    const others = load<v128>(row, Column.nearby) - f32x4.splat(<f32>Nearby.none);
    for (let lanes = lanesLess(zero, others * others); lanes; lanes &= lanes - 1)
      listForEdges(
        network,
        tile,
        slot + ctz(lanes),
        <i32>load<f32>(chunk.rowAt(first + ctz(lanes)), Column.nearby),
      );
  }
}

/** Stops the tile's particles that the substep took into an obstacle. */
export function touchObstacles(part: NetworkPart, tile: Patch): void {
  tile.nearbyEnd = tile.firstSlot;
  tile.travel = 0;
  if (obstacleCount() == 0) return;
  const network = part.network;
  const elapsed = quadOf(part.time - part.surveyTime);
  const pushes = part.pushes;
  let chunk = openChunk();
  openReactions();
  forgetPoses();
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot += 4) {
    if (pushes && !lanesLess(zeroRow(), load<v128>(pushes + 4 * <usize>slot))) continue;
    if (!hasUsedClearance(network.groupOf(slot), elapsed)) continue;
    addGroup(network, chunk, slot, part.lead);
    if (chunk.count < CHUNK) continue;
    touchChunk(part, tile, chunk);
    chunk = openChunk();
  }
  if (chunk.count > 0) touchChunk(part, tile, chunk);
  closeReactions();
}
