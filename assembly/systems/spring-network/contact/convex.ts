// Most particles that touch have one convex obstacle near them, which their chunk has measured and
// which does not yield. Each is then a point against a plane, and they are solved as press.ts does
// it, four at a time.
import { coulombShare } from '../../../collision/contacts/friction';
import { surfaceVelocity } from '../../../collision/obstacles/motion';
import { COLUMN, PROBE_X, PROBE_Y, PROBE_Z } from '../../../collision/obstacles/probes';
import { addAngularReaction, addReaction } from '../../../collision/obstacles/reactions';
import { obstacleAt } from '../../../collision/obstacles/table';
import { keepWhereLess, lanesLess } from '../../../core/lanes/fours';
import { absolute, dot, lengthSquared, maximum, squareRoot } from '../../../core/lanes/lanes';
import { Quad, quadOf, whereLess } from '../../../core/lanes/quads';
import { differs, readAcross, Row, times, writeAcross, zeroRow } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { Particle, particleIn, ParticleLayout } from '../particles';
import { ContactMode, NetworkPart } from '../records';
import { Chunk, Column, COLUMN_BYTES, isConvex } from './chunk';
import { contactPoseOf } from './poses';
import { firstShiftOf, leastSpeedsOf } from './press';
import { ContactScratch, probeAt, scratchFor } from './scratch';

/** What a chunk's particles have received from one obstacle. */
@unmanaged class Received {
  impulse: Row;
  /** About the low corner of the chunk. */
  moment: Row;
}

/** 1 in the lanes of a row whose gap to this obstacle closes, with no other in the way. Else 0. */
@inline function soleTouchesOf(row: usize, index: i32, deepest: f32): Quad {
  const zero = zeroRow();
  const room = load<Quad>(row, Column.room);
  const distance = load<Quad>(row, Column.distance);
  // Its push, with friction, moves it no farther than it had room to lose.
  const farthest = maximum<Quad>(zero, distance - load<Quad>(row, Column.radius)) - room;
  const otherness = absolute<Quad>(load<Quad>(row, Column.obstacle) - quadOf(<f32>index));
  let flags = keepWhereLess(otherness, quadOf(1), quadOf(1));
  flags = keepWhereLess(room, zero, flags);
  flags = keepWhereLess(load<Quad>(row, Column.endGap), zero, flags);
  flags = keepWhereLess(farthest, load<Quad>(row, Column.nextRoom), flags);
  return keepWhereLess(quadOf(-deepest), distance, flags);
}

/** The velocity of an obstacle's surface under one of a chunk's particles. */
function velocityUnder(part: NetworkPart, chunk: Chunk, index: i32, entry: i32): Row {
  const row = chunk.rowAt(entry);
  const normal = readAcross(row + Column.normalX, COLUMN_BYTES);
  const height = times(normal, load<f32>(row, Column.distance));
  const point = readAcross(probeAt(entry) + PROBE_X, COLUMN) - height;
  return surfaceVelocity(obstacleAt(index), contactPoseOf(part, index), point, normal);
}

/** Makes the velocities of a group's `lanes` relative to a surface that moves. */
function subtractSurface(
  part: NetworkPart,
  chunk: Chunk,
  index: i32,
  first: i32,
  lanes: i32,
): void {
  for (; lanes; lanes &= lanes - 1) {
    const entry = first + ctz(lanes);
    const at = chunk.rowAt(entry) + Column.velocityX;
    const relative = readAcross(at, COLUMN_BYTES) - velocityUnder(part, chunk, index, entry);
    writeAcross(at, COLUMN_BYTES, relative);
  }
}

/**
 * From a particle's probe to where it truly was. Far from the origin, it would else hop and creep.
 */
@inline function roundingOf(part: NetworkPart, particle: Particle): Row {
  const shift = firstShiftOf(part, particle);
  return shift - (particle.start + shift - particle.start);
}

@inline function addAcross(group: usize, field: usize, x: Quad, y: Quad, z: Quad): void {
  const zero = zeroRow();
  const a = particleIn(group, 0);
  const b = particleIn(group, 1);
  const c = particleIn(group, 2);
  const d = particleIn(group, 3);
  a.setRowAt(field, a.rowAt(field) + transposed(x, y, z, zero, 0));
  b.setRowAt(field, b.rowAt(field) + transposed(x, y, z, zero, 1));
  c.setRowAt(field, c.rowAt(field) + transposed(x, y, z, zero, 2));
  d.setRowAt(field, d.rowAt(field) + transposed(x, y, z, zero, 3));
}

/** The row whose x, y and z are the sums of their four lanes. */
@inline function sumAcross(x: Quad, y: Quad, z: Quad): Row {
  const zero = zeroRow();
  const early = transposed(x, y, z, zero, 0) + transposed(x, y, z, zero, 1);
  return early + (transposed(x, y, z, zero, 2) + transposed(x, y, z, zero, 3));
}

@inline function receive(chunk: Chunk, probe: usize, x: Quad, y: Quad, z: Quad): void {
  const received = scratchFor<Received>(ContactScratch.received);
  const armX = load<Quad>(probe, PROBE_X) - quadOf(chunk.low.x);
  const armY = load<Quad>(probe, PROBE_Y) - quadOf(chunk.low.y);
  const armZ = load<Quad>(probe, PROBE_Z) - quadOf(chunk.low.z);
  received.impulse += sumAcross(x, y, z);
  received.moment += sumAcross(armY * z - armZ * y, armZ * x - armX * z, armX * y - armY * x);
}

/** Solves the lanes of a group that have a `give`, which is their inverse mass. */
@inline function pressGroup(
  part: NetworkPart,
  chunk: Chunk,
  first: i32,
  give: Quad,
  friction: Quad,
): void {
  const zero = zeroRow();
  const row = chunk.rowAt(first);
  const group = part.network.groupOf(chunk.slotAt(first));
  const normalX = keepWhereLess(zero, give, load<Quad>(row, Column.normalX));
  const normalY = keepWhereLess(zero, give, load<Quad>(row, Column.normalY));
  const normalZ = keepWhereLess(zero, give, load<Quad>(row, Column.normalZ));
  const a = roundingOf(part, particleIn(group, 0));
  const b = roundingOf(part, particleIn(group, 1));
  const c = roundingOf(part, particleIn(group, 2));
  const d = roundingOf(part, particleIn(group, 3));
  const rounding = dot<Quad>(
    transposed(a, b, c, d, 0),
    transposed(a, b, c, d, 1),
    transposed(a, b, c, d, 2),
    normalX,
    normalY,
    normalZ,
  );
  const measured = load<Quad>(row, Column.distance) - load<Quad>(row, Column.radius);
  const gap = keepWhereLess(zero, give, measured + rounding);

  const x = load<Quad>(row, Column.velocityX);
  const y = load<Quad>(row, Column.velocityY);
  const z = load<Quad>(row, Column.velocityZ);
  const opening = dot<Quad>(x, y, z, normalX, normalY, normalZ);
  let stop = zero;
  if (part.contactMode != ContactMode.placing)
    stop = maximum<Quad>(zero, leastSpeedsOf(part, gap, -opening, zero, zero) - opening);
  const slipX = x - opening * normalX;
  const slipY = y - opening * normalY;
  const slipZ = z - opening * normalZ;
  const slip = squareRoot<Quad>(lengthSquared<Quad>(slipX, slipY, slipZ));
  const braking = coulombShare<Quad>(friction, stop, slip);
  const kickX = stop * normalX - braking * slipX;
  const kickY = stop * normalY - braking * slipY;
  const kickZ = stop * normalZ - braking * slipZ;
  addAcross(group, ParticleLayout.velocity, kickX, kickY, kickZ);
  const mass = keepWhereLess(zero, give, quadOf(1) / give);
  receive(chunk, probeAt(first), mass * kickX, mass * kickY, mass * kickZ);
  if (part.contactMode == ContactMode.stopping) return;

  const lead = quadOf(part.lead);
  const depth = maximum<Quad>(zero, -gap - (opening + stop) * lead);
  addAcross(
    group,
    ParticleLayout.shift,
    kickX * lead + depth * normalX,
    kickY * lead + depth * normalY,
    kickZ * lead + depth * normalZ,
  );
}

@inline function inverseMassesOf(group: usize): Quad {
  const a = particleIn(group, 0).shift;
  const b = particleIn(group, 1).shift;
  return transposed(a, b, particleIn(group, 2).shift, particleIn(group, 3).shift, 3);
}

/**
 * Solves the chunk's particles that touch only this obstacle, and gives them endless room. `travel`
 * bounds how far any closes on it in the substep.
 */
export function pressOnConvex(part: NetworkPart, chunk: Chunk, index: i32, travel: f32): void {
  const obstacle = obstacleAt(index);
  if (!isConvex(obstacle) || obstacle.inverseMass > 0) return;
  const network = part.network;
  const zero = zeroRow();
  // A join matters only where it covers the way out.
  const deepest: f32 = obstacle.isPlain ? Infinity : travel;
  const received = scratchFor<Received>(ContactScratch.received);
  received.impulse = received.moment = zero;
  for (let first = 0; first < chunk.count; first += 4) {
    const row = chunk.rowAt(first);
    const flags = soleTouchesOf(row, index, deepest);
    if (!lanesLess(zero, flags)) continue;
    const slot = chunk.slotAt(first);
    const group = network.groupOf(slot);
    const give = flags * inverseMassesOf(group);
    const lanes = lanesLess(zero, give);
    if (obstacle.isMoving || obstacle.hasConveyor)
      subtractSurface(part, chunk, index, first, lanes);
    const friction =
      obstacle.friction < 0
        ? load<Quad>(group, ParticleLayout.friction)
        : quadOf(obstacle.friction);
    pressGroup(part, chunk, first, give, friction);
    network.markTouchedLanes(slot, lanes);
    store<Quad>(
      row,
      whereLess(zero, flags, quadOf(Infinity), load<Quad>(row, Column.room)),
      Column.room,
    );
  }
  if (!differs(received.impulse, zero) && !differs(received.moment, zero)) return;
  addReaction(index, chunk.low, -received.impulse);
  addAngularReaction(index, -received.moment);
}
