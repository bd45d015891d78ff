// Once a step, each particle is given a clearance: while it has moved less than that, neither it
// nor its edges can touch an obstacle, and it is not measured.
import { measureProbes } from '../../../collision/obstacles/batch';
import { speedWithin } from '../../../collision/obstacles/bounds';
import { canPierce } from '../../../collision/obstacles/faces';
import { PROBE_DISTANCE } from '../../../collision/obstacles/probes';
import { ridgeRadiusOf } from '../../../collision/obstacles/ridges';
import { obstacleAt, obstacleCount } from '../../../collision/obstacles/table';
import { lanesAtMost, lanesLess } from '../../../core/lanes/fours';
import { clamp, greater, maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat } from '../../../core/lanes/lists';
import { norm, square, zeroRow } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { ParticleLayout } from '../particles';
import { Network, NetworkPart, Patch } from '../records';
import { addGroup, Chunk, CHUNK, Column, edgeReachOf, openChunk } from './chunk';
import { ContactScratch, listAround, probeAt, scratchFor } from './scratch';

/** Room in a bulge for springs to stretch by a twentieth within the step. */
const STRETCHING: f32 = 1.1;

function canAnyPierce(): bool {
  for (let index = 0; index < obstacleCount(); index++) if (canPierce(index)) return true;
  return false;
}

@inline function raiseBulge(network: Network, slot: i32, bulge: f32): void {
  setFloat(network.bulges, slot, greater(floatAt(network.bulges, slot), bulge));
}

/** Of the least circle round a triangle, from the squares of its sides. */
@inline function squaredRadiusOf(p: f32, q: f32, r: f32): f32 {
  const longest = greater(p, greater(q, r));
  const sum = p + q + r;
  if (longest * 2 >= sum) return longest / 4;
  // The circumcircle, by Heron's formula, in shares of the sum so that no product overflows.
  const x = p / sum;
  const y = q / sum;
  const z = r / sum;
  return (sum * x * y * z) / (<f32>4 * (x * y + y * z + z * x) - 1);
}

/**
 * No point of an edge or a triangle is farther from every corner than the least circle's radius.
 */
export function measureBulges(part: NetworkPart): void {
  const network = part.network;
  memory.fill(
    network.bulges + ((<usize>part.firstSlot) << 2),
    0,
    (<usize>(part.endSlot - part.firstSlot)) << 2,
  );
  part.hasEdges = network.edgeStarts != 0 && canAnyPierce();
  if (!part.hasEdges) return;
  for (let triangle = part.firstTriangle; triangle < part.endTriangle; triangle++) {
    const first = network.cornerOf(triangle, 0);
    const second = network.cornerOf(triangle, 1);
    const third = network.cornerOf(triangle, 2);
    const a = network.particleAt(first).start;
    const b = network.particleAt(second).start;
    const c = network.particleAt(third).start;
    const bulge = STRETCHING * squaredRadiusOf(square(b - a), square(c - b), square(a - c));
    raiseBulge(network, first, bulge);
    raiseBulge(network, second, bulge);
    raiseBulge(network, third, bulge);
  }
  for (let link = part.firstLink; link < part.endLink; link++) {
    const first = indexAt(network.linkSlots, 2 * link);
    const second = indexAt(network.linkSlots, 2 * link + 1);
    const span = network.particleAt(second).start - network.particleAt(first).start;
    const bulge = square(span) * (STRETCHING / 4);
    raiseBulge(network, first, bulge);
    raiseBulge(network, second, bulge);
  }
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
  const trust = f32x4.splat(obstacle.inverseMass > 0 ? 0 : obstacle.isRough ? 0.25 : 0.99);
  const nearer = speedWithin(index, chunk.low, chunk.high) * part.timeLeft + chunk.rounding;
  const mayPierce = part.hasEdges && canPierce(index);
  const ridgeRadius = f32x4.splat(ridgeRadiusOf(obstacle));
  const hasJumped = obstacle.jumps || obstacle.previous < 0;
  measureProbes(index, part.time, threadScratch, chunk.count, margin + chunk.reach + nearer);
  for (let lane = 0; lane < chunk.count; lane += 4) {
    const row = chunk.rowAt(lane);
    const radius = load<v128>(row, Column.radius);
    let reach = radius;
    if (mayPierce) {
      const edgeRadius = load<v128>(row, Column.edgeRadius);
      reach = maximum<v128>(
        radius,
        edgeReachOf<v128>(ridgeRadius, edgeRadius, load<v128>(row, Column.bulge)),
      );
    }
    const distance = load<v128>(probeAt(lane), PROBE_DISTANCE);
    if (hasJumped && lanesLess(distance + f32x4.splat(chunk.rounding), radius))
      tile.mayOverlap = true;
    const room = (distance - reach) * trust - f32x4.splat(nearer);
    store<v128>(row, minimum<v128>(load<v128>(row, Column.room), room), Column.room);
    if (lanesLess(radius, reach) & lanesAtMost(room, f32x4.splat(margin)))
      tile.mayTouchEdges = true;
  }
}

function surveyChunk(part: NetworkPart, tile: Patch, chunk: Chunk): void {
  const network = part.network;
  const time = part.timeLeft;
  // Any margin is safe, since a particle that goes farther is measured again.
  const margin =
    (<f32>2 * chunk.speed + norm(network.gravity) * time) * time + norm(chunk.high - chunk.low) / 2;
  const list = scratchFor<usize>(ContactScratch.obstacles);
  for (
    let place = 0, listed = listAround(chunk.low, chunk.high, margin + chunk.reach, list);
    place < listed;
    place++
  )
    surveyObstacle(part, tile, chunk, indexAt(list, place), margin);
  for (let lane = 0; lane < chunk.count; lane += 4) {
    const room = clamp<v128>(
      load<v128>(chunk.rowAt(lane), Column.room),
      zeroRow(),
      f32x4.splat(margin),
    );
    store<v128>(network.groupOf(chunk.slotAt(lane)), room * room, ParticleLayout.clearance);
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
