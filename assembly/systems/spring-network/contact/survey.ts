// Once a step, each particle is given a heading and a clearance. While it has strayed less than the
// clearance from the straight path of its heading, neither it nor its edges can touch an obstacle,
// and it is not measured. So cloth that runs with its wearer, or slides over a floor, costs little.
import { measureProbes } from '../../../collision/obstacles/batch';
import { speedWithin } from '../../../collision/obstacles/bounds';
import { canPierce } from '../../../collision/obstacles/faces';
import { stretchSpeed, turnRateOf } from '../../../collision/obstacles/motion';
import {
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
} from '../../../collision/obstacles/probes';
import { ridgeRadiusOf } from '../../../collision/obstacles/ridges';
import { Obstacle, obstacleAt, obstacleCount } from '../../../collision/obstacles/table';
import { lanesAtMost } from '../../../core/lanes/fours';
import {
  anyLane,
  both,
  clamp,
  dot,
  lengthSquared,
  less,
  lessOrEqual,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { Quad, quadOf } from '../../../core/lanes/quads';
import { norm, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { Triple } from '../../../core/lanes/triples';
import { threadScratch } from '../../../core/pack/memory';
import { particleIn, ParticleLayout } from '../particles';
import { NetworkPart, Patch } from '../records';
import {
  addGroup,
  armOn,
  carriedOn,
  Chunk,
  CHUNK,
  Column,
  COLUMN_BYTES,
  edgeReachOf,
  isConvex,
  openChunk,
  pivotBefore,
} from './chunk';
import { ContactScratch, listAround, probeAt, scratchFor } from './scratch';

@inline function headingsOf(group: usize): Triple {
  return changetype<Triple>(group + ParticleLayout.headings);
}

/** The most that a row's straight paths close on a convex obstacle in the step's last `seconds`. */
@inline function closingOf(obstacle: Obstacle, row: usize, probe: usize, seconds: f32): Wide {
  const pivot = pivotBefore(obstacle, seconds);
  const velocity = obstacle.velocity;
  const x = load<Wide>(row, Column.velocityX) - carriedOn(0, probe, pivot, velocity, obstacle.spin);
  const y = load<Wide>(row, Column.velocityY) - carriedOn(1, probe, pivot, velocity, obstacle.spin);
  const z = load<Wide>(row, Column.velocityZ) - carriedOn(2, probe, pivot, velocity, obstacle.spin);
  const normalX = load<Wide>(probe, PROBE_NORMAL_X);
  const normalY = load<Wide>(probe, PROBE_NORMAL_Y);
  const opening = dot<Wide>(x, y, z, normalX, normalY, load<Wide>(probe, PROBE_NORMAL_Z));
  const time = splat<Wide>(seconds);
  const straight =
    (splat<Wide>(abs(stretchSpeed(obstacle))) - minimum<Wide>(opening, splat<Wide>(0))) * time;
  const angle = turnRateOf(obstacle) * seconds;
  if (angle == 0) return straight;
  // An obstacle that turns sees the path bend, by Coriolis' acceleration and the centrifugal one.
  const turn = splat<Wide>(angle);
  const arm = squareRoot<Wide>(
    lengthSquared<Wide>(armOn(0, probe, pivot), armOn(1, probe, pivot), armOn(2, probe, pivot)),
  );
  const way = squareRoot<Wide>(lengthSquared<Wide>(x, y, z)) * time + turn * arm;
  return straight + turn * (way + splat<Wide>(0.5) * turn * (arm + way));
}

/** Lowers the chunk's rooms for an obstacle, and notes what it may do to the tile. */
function surveyObstacle(
  part: NetworkPart,
  tile: Patch,
  chunk: Chunk,
  index: i32,
  margin: f32,
): void {
  const obstacle = obstacleAt(index);
  // A grid's distances are estimates, and an obstacle with a mass may be pushed anywhere.
  const trust = splat<Wide>(obstacle.inverseMass > 0 ? 0 : obstacle.isRough ? 0.25 : 0.99);
  const seconds = part.timeLeft;
  const travel = speedWithin(index, chunk.low, chunk.high) * seconds;
  const rounding = splat<Wide>(chunk.rounding);
  const isPlaneSafe = isConvex(obstacle);
  const mayPierce = part.hasEdges && canPierce(index);
  const ridgeRadius = splat<Wide>(ridgeRadiusOf(obstacle));
  const hasJumped = obstacle.jumps || obstacle.previous < 0;
  const farthest = margin + chunk.reach + travel + chunk.rounding;
  measureProbes(index, part.time, threadScratch, chunk.count, farthest);
  for (
    let row = chunk.rowAt(0), probe = probeAt(0), end = chunk.rowAt(chunk.count);
    row < end;
    row += sizeof<Wide>(), probe += sizeof<Wide>()
  ) {
    const radius = load<Wide>(row, Column.radius);
    let reach = radius;
    if (mayPierce) {
      const edgeRadius = load<Wide>(row, Column.edgeRadius);
      const bulge = load<Wide>(row, Column.bulge);
      reach = maximum<Wide>(radius, edgeReachOf<Wide>(ridgeRadius, edgeRadius, bulge));
    }
    const distance = load<Wide>(probe, PROBE_DISTANCE);
    if (hasJumped && anyLane<Wide>(less<Wide>(distance + rounding, radius))) tile.mayOverlap = true;
    const closing = isPlaneSafe ? closingOf(obstacle, row, probe, seconds) : splat<Wide>(travel);
    const room = (distance - reach) * trust - closing - rounding;
    store<Wide>(row, minimum<Wide>(load<Wide>(row, Column.room), room), Column.room);
    const isNear = lessOrEqual<Wide>(room, splat<Wide>(margin));
    if (anyLane<Wide>(both<Wide>(less<Wide>(radius, reach), isNear))) tile.mayTouchEdges = true;
  }
}

function surveyChunk(part: NetworkPart, tile: Patch, chunk: Chunk): void {
  const network = part.network;
  const time = part.timeLeft;
  const way = chunk.speed * time;
  // Any limit is safe, since a particle that strays farther is measured again.
  const mostRoom = way + norm(network.gravity) * time * time + norm(chunk.high - chunk.low) / 2;
  const list = scratchFor<usize>(ContactScratch.obstacles);
  const listed = listAround(chunk.low, chunk.high, way + mostRoom + chunk.reach, list);
  // Any other shape may be as near in every direction, so beside one the heading is to stay put.
  for (let place = 0; place < listed; place++) {
    if (!isConvex(obstacleAt(indexAt(list, place))))
      memory.fill(chunk.rowAt(0) + Column.velocityX, 0, 3 * COLUMN_BYTES);
  }
  for (let place = 0; place < listed; place++)
    surveyObstacle(part, tile, chunk, indexAt(list, place), way + mostRoom);
  for (let lane = 0; lane < chunk.count; lane += 4) {
    const row = chunk.rowAt(lane);
    const group = network.groupOf(chunk.slotAt(lane));
    const room = clamp<Quad>(load<Quad>(row, Column.room), zeroRow(), quadOf(mostRoom));
    store<Quad>(group, room * room, ParticleLayout.clearance);
    headingsOf(group).set(
      load<Quad>(row, Column.velocityX),
      load<Quad>(row, Column.velocityY),
      load<Quad>(row, Column.velocityZ),
    );
  }
}

/** Finds each particle's clearance for the rest of the step. */
export function surveyObstacles(part: NetworkPart, tile: Patch): void {
  tile.mayTouchEdges = tile.mayOverlap = false;
  if (obstacleCount() == 0) return;
  for (let first = tile.firstSlot; first < tile.endSlot; first += CHUNK) {
    const chunk = openChunk();
    for (let slot = first; slot < min(first + CHUNK, tile.endSlot); slot += 4)
      addGroup(part.network, chunk, slot, 0);
    surveyChunk(part, tile, chunk);
  }
}

/** Whether any of a group has strayed too far, `elapsed` seconds after the survey. */
@inline export function hasUsedClearance(group: usize, elapsed: Quad): bool {
  const a = particleIn(group, 0).shift;
  const b = particleIn(group, 1).shift;
  const c = particleIn(group, 2).shift;
  const d = particleIn(group, 3).shift;
  const headings = headingsOf(group);
  const x = transposed(a, b, c, d, 0) - headings.x * elapsed;
  const y = transposed(a, b, c, d, 1) - headings.y * elapsed;
  const z = transposed(a, b, c, d, 2) - headings.z * elapsed;
  return lanesAtMost(load<Quad>(group, ParticleLayout.clearance), lengthSquared(x, y, z)) != 0;
}
