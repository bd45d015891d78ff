// One substep of resting contact: a single pass of projected Gauss-Seidel, four contacts at a time.
// More substeps stiffen a pile faster than more passes do, so there is no second pass.
import { coulombShare } from '../contact/friction';
import { dot, lengthSquared, maximum, minimum, splat, squareRoot } from '../lanes/lanes';
import { rowOf, setRow, times, makeRow, Row } from '../lanes/rows';
import { BALL_BYTES, ballAt, bodyOf, INVERSE_MASS, LAST, MOVED, VELOCITY } from './ball';
import { BallBatch } from './batches';
import { regionAt } from './regions';
import { WORLD } from './world';

/**
 * One component of b's row less a's, for each lane. Engines merge the shuffles that the axes share.
 */
@inline function between(
  batch: usize,
  row: usize,
  axis: usize,
  first: Wide,
  second: Wide,
  third: Wide,
  fourth: Wide,
): Wide {
  if (IS_WIDE) {
    if (axis == 2)
      return v128.shuffle<f32>(
        v128.shuffle<f32>(first, second, 2, 6, 3, 7),
        v128.shuffle<f32>(third, fourth, 2, 6, 3, 7),
        0,
        1,
        4,
        5,
      );
    const early = v128.shuffle<f32>(first, second, 0, 1, 4, 5);
    const late = v128.shuffle<f32>(third, fourth, 0, 1, 4, 5);
    return axis == 0
      ? v128.shuffle<f32>(early, late, 0, 2, 4, 6)
      : v128.shuffle<f32>(early, late, 1, 3, 5, 7);
  } else {
    return (
      load<f32>(load<usize>(batch, offsetof<BallBatch>('b')) + row + 4 * axis) -
      load<f32>(load<usize>(batch) + row + 4 * axis)
    );
  }
}

/** b's row less a's, for one lane. A single lane has no use for it. */
@inline function laneRow(batch: usize, lane: usize, row: usize): Wide {
  const contact = changetype<BallBatch>(batch + lane);
  if (IS_WIDE) return f32x4.sub(v128.load(contact.b + row), v128.load(contact.a + row));
  else return 0;
}

/** Gives a contact's second body the impulse, and its first the opposite. */
@inline export function pushBodies(contact: usize, impulse: Row): void {
  const a = changetype<BallBatch>(contact).a;
  const b = changetype<BallBatch>(contact).b;
  setRow(a, VELOCITY, rowOf(a, VELOCITY) - times(impulse, load<f32>(a, INVERSE_MASS)));
  setRow(b, VELOCITY, rowOf(b, VELOCITY) + times(impulse, load<f32>(b, INVERSE_MASS)));
}

@inline function pushLanes(batch: usize, x: Wide, y: Wide, z: Wide, zero: Wide): void {
  if (IS_WIDE) {
    const earlyXy = v128.shuffle<f32>(x, y, 0, 4, 1, 5);
    const lateXy = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
    const earlyZ = v128.shuffle<f32>(z, zero, 0, 4, 1, 5);
    const lateZ = v128.shuffle<f32>(z, zero, 2, 6, 3, 7);
    pushBodies(batch, v128.shuffle<f32>(earlyXy, earlyZ, 0, 1, 4, 5));
    pushBodies(batch + 4, v128.shuffle<f32>(earlyXy, earlyZ, 2, 3, 6, 7));
    pushBodies(batch + 8, v128.shuffle<f32>(lateXy, lateZ, 0, 1, 4, 5));
    pushBodies(batch + 12, v128.shuffle<f32>(lateXy, lateZ, 2, 3, 6, 7));
  } else {
    pushBodies(batch, makeRow(x, y, z));
  }
}

/**
 * One axis of friction's next impulse before Coulomb's limit: the same damped spring as along the
 * normal, anchored by the grip.
 */
@inline function hold(
  impulse: Wide,
  grip: Wide,
  mass: Wide,
  slip: Wide,
  kept: Wide,
  leak: Wide,
): Wide {
  return (impulse - mass * slip) * kept + grip * leak;
}

export function solveRegion(index: i32): void {
  const region = regionAt(index);
  const stride = WORLD.batchBytes;
  const isSolid = WORLD.dim == 3;
  const hasFriction = WORLD.friction > 0;
  const zero = splat<Wide>(WORLD.substep * 0);
  const rate = splat<Wide>(1 / WORLD.substep);
  const softRate = splat<Wide>(WORLD.recovery / WORLD.substep);
  const leak = splat<Wide>(WORLD.leak);
  const kept = splat<Wide>(1 - WORLD.leak);
  for (let batch = region.batches, end = region.batchesEnd; batch < end; batch += stride) {
    for (let at = batch; at < batch + 16; at += sizeof<Wide>()) {
      const v0 = laneRow(at, 0, 0);
      const v1 = laneRow(at, 4, 0);
      const v2 = laneRow(at, 8, 0);
      const v3 = laneRow(at, 12, 0);
      const d0 = laneRow(at, 0, MOVED);
      const d1 = laneRow(at, 4, MOVED);
      const d2 = laneRow(at, 8, MOVED);
      const d3 = laneRow(at, 12, MOVED);
      const vx = between(at, 0, 0, v0, v1, v2, v3);
      const vy = between(at, 0, 1, v0, v1, v2, v3);
      const dx = between(at, MOVED, 0, d0, d1, d2, d3);
      const dy = between(at, MOVED, 1, d0, d1, d2, d3);
      const nx = load<Wide>(at, offsetof<BallBatch>('x'));
      const ny = load<Wide>(at, offsetof<BallBatch>('y'));
      let opening = vx * nx + vy * ny;
      let opened = dx * nx + dy * ny;
      let vz = zero;
      let dz = zero;
      let nz = zero;
      if (isSolid) {
        nz = load<Wide>(at, offsetof<BallBatch>('z'));
        opening = opening + (vz = between(at, 0, 2, v0, v1, v2, v3)) * nz;
        opened = opened + (dz = between(at, MOVED, 2, d0, d1, d2, d3)) * nz;
      }
      const mass = load<Wide>(at, offsetof<BallBatch>('mass'));
      const before = load<Wide>(at, offsetof<BallBatch>('impulse'));
      const gap = load<Wide>(at, offsetof<BallBatch>('gap')) + opened;
      const total = load<Wide>(at, offsetof<BallBatch>('total'));
      // A gap may close within the substep, and an overlap opens slowly.
      const stopping = before - mass * opening;
      const pushing = stopping - mass * maximum(gap * rate, gap * softRate);
      // The warm start overshoots, which would be a bounce, so a contact may take back what it has
      // given in this slice.
      const impulse = maximum(zero - total, maximum(pushing, minimum(zero, stopping)) * kept);
      const change = impulse - before;
      store<Wide>(at, impulse, offsetof<BallBatch>('impulse'));
      store<Wide>(at, total + impulse, offsetof<BallBatch>('total'));
      let x = change * nx;
      let y = change * ny;
      let z = change * nz;
      if (hasFriction) {
        const oldX = load<Wide>(at, offsetof<BallBatch>('frictionX'));
        const oldY = load<Wide>(at, offsetof<BallBatch>('frictionY'));
        const oldZ = load<Wide>(at, offsetof<BallBatch>('frictionZ'));
        let fx = hold(
          oldX,
          load<Wide>(at, offsetof<BallBatch>('gripX')),
          mass,
          vx + dx * softRate,
          kept,
          leak,
        );
        let fy = hold(
          oldY,
          load<Wide>(at, offsetof<BallBatch>('gripY')),
          mass,
          vy + dy * softRate,
          kept,
          leak,
        );
        let fz = hold(
          oldZ,
          load<Wide>(at, offsetof<BallBatch>('gripZ')),
          mass,
          vz + dz * softRate,
          kept,
          leak,
        );
        const along = dot(fx, fy, fz, nx, ny, nz);
        fx = fx - along * nx;
        fy = fy - along * ny;
        fz = fz - along * nz;
        const share = coulombShare<Wide>(
          splat<Wide>(WORLD.friction),
          maximum(zero, impulse),
          squareRoot(lengthSquared(fx, fy, fz)),
        );
        store<Wide>(at, (fx = fx * share), offsetof<BallBatch>('frictionX'));
        store<Wide>(at, (fy = fy * share), offsetof<BallBatch>('frictionY'));
        store<Wide>(at, (fz = fz * share), offsetof<BallBatch>('frictionZ'));
        x = x + (fx - oldX);
        y = y + (fy - oldY);
        z = z + (fz - oldZ);
      }
      pushLanes(at, x, y, z, zero);
      if (IS_WIDE) break;
    }
  }
}

/**
 * Moves a region's bodies through a substep. Each then gains again what it gained in this substep,
 * which applies gravity and every contact's last impulse without a pass over the contacts.
 */
export function advanceBodies(_region: i32, begin: i32, end: i32): void {
  const substep = WORLD.substep;
  for (
    let body = bodyOf(ballAt(begin)), last = bodyOf(ballAt(end));
    body < last;
    body += BALL_BYTES
  ) {
    const velocity = rowOf(body, VELOCITY);
    const next = velocity + (velocity - rowOf(body, LAST));
    setRow(body, MOVED, rowOf(body, MOVED) + times(velocity, substep));
    setRow(body, LAST, velocity);
    setRow(body, VELOCITY, next);
  }
}
