// Which particles touch obstacles. Each has a clearance for the step, and only those that have used
// it up are measured, a chunk at a time, against the obstacles that are near that chunk.
import { measureProbes } from '../../collision/obstacles/batch';
import { speedWithin } from '../../collision/obstacles/bounds';
import { isJoinable } from '../../collision/obstacles/exits';
import { velocityOfSurface } from '../../collision/obstacles/motion';
import { COLUMN, PROBE_DISTANCE, PROBE_X } from '../../collision/obstacles/probes';
import { ROUNDING } from '../../collision/obstacles/surface';
import { obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { listObstacles } from '../../collision/obstacles/tree';
import { lanesAtMost, largestOfFour } from '../../core/lanes/fours';
import { absolute, lengthSquared, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { norm, Row, times, withoutW, writeAcross, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { threadScratch } from '../../core/pack/memory';
import { CHUNK, Close, closeAt, forgetNearest, keepNearest } from './nearest';
import { groupIn, Particle, particleIn, ParticleLayout } from './particles';
import { NetworkPart, Patch } from './records';
import {
  cameFromBehind,
  closeReactions,
  depthOf,
  openReactions,
  pressOnAll,
  pressOnOne,
} from './response';
import { ContactScratch, scratchFor } from './contact/scratch';

@inline export function probeAt(index: i32): usize {
  return threadScratch + ((<usize>index) << 2);
}

/** Lists the obstacles within `margin` of a box, and returns how many there are. */
@inline export function listAround(low: Row, high: Row, margin: f32): i32 {
  const reach = f32x4(margin, margin, margin, 0);
  return listObstacles(low - reach, high + reach, scratchFor(ContactScratch.obstacles));
}

@inline export function listedAt(place: i32): i32 {
  return indexAt(scratchFor(ContactScratch.obstacles), place);
}

/** The squared lengths of one field of a group's particles. */
@inline function squaresIn(group: usize, field: usize): v128 {
  const a = particleIn(group, 0).rowAt(field);
  const b = particleIn(group, 1).rowAt(field);
  const c = particleIn(group, 2).rowAt(field);
  const d = particleIn(group, 3).rowAt(field);
  const x = transposed(a, b, c, d, 0);
  const y = transposed(a, b, c, d, 1);
  return lengthSquared(x, y, transposed(a, b, c, d, 2));
}

/** `count` is of whole groups. */
function surveyChunk(part: NetworkPart, first: i32, count: i32): void {
  const network = part.network;
  const time = part.timeLeft;
  const blocks = network.blocks;
  const items = network.items;
  let low = network.particleAt(first).start;
  let high = low;
  let speeds = zeroRow();
  let radii = zeroRow();
  for (let index = 0; index < count; index += 4) {
    const group = groupIn(blocks, first + index);
    const a = particleIn(group, 0).start;
    let b = particleIn(group, 1).start;
    let c = particleIn(group, 2).start;
    let d = particleIn(group, 3).start;
    // A slot that only fills a group stands in the first one's place.
    if (indexAt(items, first + index + 3) < 0) {
      d = a;
      if (indexAt(items, first + index + 2) < 0) c = a;
      if (indexAt(items, first + index + 1) < 0) b = a;
    }
    store<v128>(probeAt(index), transposed(a, b, c, d, 0), PROBE_X);
    store<v128>(probeAt(index), transposed(a, b, c, d, 1), PROBE_X + COLUMN);
    store<v128>(probeAt(index), transposed(a, b, c, d, 2), PROBE_X + 2 * COLUMN);
    low = minimum<Row>(low, minimum<Row>(minimum<Row>(a, b), minimum<Row>(c, d)));
    high = maximum<Row>(high, maximum<Row>(maximum<Row>(a, b), maximum<Row>(c, d)));
    speeds = maximum<v128>(speeds, squaresIn(group, ParticleLayout.velocity));
    radii = maximum<v128>(radii, load<v128>(group, ParticleLayout.radius));
  }
  const fastest = largestOfFour(speeds);
  const radius = largestOfFour(radii);
  // Any margin is safe, since a particle that goes farther is measured again.
  const travel = (<f32>2 * sqrt<f32>(fastest) + norm(network.gravity) * time) * time;
  const margin = travel + norm(high - low) / 2;
  // Until the end, a clearance is a distance and not its square.
  for (let index = 0; index < count; index += 4)
    store<v128>(groupIn(blocks, first + index), f32x4.splat(margin), ParticleLayout.clearance);
  const rounding = <f32>4 * ROUNDING * norm(maximum<Row>(absolute(low), absolute(high)));
  const listed = listAround(low, high, margin + radius);
  for (let place = 0; place < listed; place++) {
    const obstacle = obstacleAt(listedAt(place));
    // A grid's distances are estimates, and an obstacle with a mass may be pushed anywhere.
    const trust: f32 = obstacle.inverseMass > 0 ? 0 : obstacle.isRough ? 0.25 : 0.99;
    const nearer = speedWithin(listedAt(place), low, high) * time + rounding;
    measureProbes(listedAt(place), part.time, threadScratch, count, margin + radius + nearer);
    for (let index = 0; index < count; index += 4) {
      const group = groupIn(blocks, first + index);
      const distance = load<v128>(probeAt(index), PROBE_DISTANCE);
      const gap = distance - load<v128>(group, ParticleLayout.radius);
      const free = gap * f32x4.splat(trust) - f32x4.splat(nearer);
      const least = minimum<v128>(load<v128>(group, ParticleLayout.clearance), free);
      store<v128>(group, least, ParticleLayout.clearance);
    }
  }
  for (let index = 0; index < count; index += 4) {
    const group = groupIn(blocks, first + index);
    const free = maximum<v128>(zeroRow(), load<v128>(group, ParticleLayout.clearance));
    store<v128>(group, free * free, ParticleLayout.clearance);
  }
}

/** Finds each particle's clearance for the rest of the step. */
export function surveyObstacles(part: NetworkPart, tile: Patch): void {
  if (obstacleCount() == 0) return;
  for (let first = tile.firstSlot; first < tile.endSlot; first += CHUNK)
    surveyChunk(part, first, min(CHUNK, tile.endSlot - first));
}

/** `travel` bounds how far the particle and any obstacle have closed in this substep. */
@inline function touch(
  part: NetworkPart,
  particle: Particle,
  close: Close,
  listed: i32,
  travel: f32,
  isSettling: bool,
): bool {
  const obstacle = obstacleAt(close.obstacle);
  const normal = close.normal;
  const depth = depthOf(particle, close.distance, normal);
  const reach = travel + <f32>2 * maximum<f32>(0, depth);
  const isAlone = close.nextDistance > particle.radius + reach;
  // A join matters only where it covers the way out, and what is that near has been measured.
  const isPlain = obstacle.isPlain || (isJoinable(obstacle) && close.distance > -travel);
  if (isAlone && isPlain && obstacle.inverseMass == 0) {
    let surfaceVelocity = zeroRow();
    if (obstacle.isMoving || obstacle.hasConveyor) {
      const onSurface = particle.position - times(normal, close.distance);
      surfaceVelocity = velocityOfSurface(close.obstacle, onSurface, normal, part.time);
    }
    const slip = withoutW(surfaceVelocity - particle.velocity);
    if (
      isSettling ||
      !cameFromBehind(particle.position, close.distance, normal, times(slip, -part.h))
    ) {
      if (depth <= 0 && !isSettling) return false;
      return pressOnOne(part, particle, close.obstacle, depth, normal, slip, isSettling);
    }
  }
  return pressOnAll(part, particle, listed, reach, isSettling);
}

function touchChunk(part: NetworkPart, count: i32, isSettling: bool): void {
  const network = part.network;
  let low = network.particleAt(closeAt(0).slot).position;
  let high = low;
  let speeds = zeroRow();
  let radius: f32 = 0;
  for (let index = 0; index < count; index++) {
    const particle = network.particleAt(closeAt(index).slot);
    const point = particle.position;
    writeAcross(probeAt(index) + PROBE_X, COLUMN, point);
    low = minimum<Row>(low, point);
    high = maximum<Row>(high, point);
    speeds = maximum<Row>(speeds, absolute(particle.velocity));
    radius = maximum<f32>(radius, particle.radius);
  }
  const rounding = <f32>4 * ROUNDING * norm(maximum<Row>(absolute(low), absolute(high)));
  let travel = norm(speeds) * part.h + rounding;
  const listed = listAround(low, high, radius + travel);
  let fastest: f32 = 0;
  for (let place = 0; place < listed; place++)
    fastest = maximum<f32>(fastest, speedWithin(listedAt(place), low, high));
  travel += fastest * part.h;
  forgetNearest(count);
  for (let place = 0; place < listed; place++) {
    measureProbes(listedAt(place), part.time, threadScratch, count, radius + <f32>2 * travel);
    keepNearest(listedAt(place), count);
  }
  for (let index = 0; index < count; index++) {
    const close = closeAt(index);
    const particle = network.particleAt(close.slot);
    if (close.distance > particle.radius + travel) continue;
    if (touch(part, particle, close, listed, travel, isSettling)) network.markTouched(close.slot);
  }
}

/** Stops the tile's particles that the substep took into an obstacle. */
export function touchObstacles(part: NetworkPart, tile: Patch, isSettling: bool): void {
  if (obstacleCount() == 0) return;
  const network = part.network;
  const blocks = network.blocks;
  let count = 0;
  openReactions();
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot += 4) {
    const group = groupIn(blocks, slot);
    const moved = squaresIn(group, ParticleLayout.shift);
    let lanes = lanesAtMost(load<v128>(group, ParticleLayout.clearance), moved);
    if (!lanes) continue;
    for (; lanes; lanes &= lanes - 1)
      if (particleIn(group, ctz(lanes)).inverseMass > 0) closeAt(count++).slot = slot + ctz(lanes);
    if (count < CHUNK) continue;
    touchChunk(part, count, isSettling);
    count = 0;
  }
  if (count > 0) touchChunk(part, count, isSettling);
  closeReactions();
}
