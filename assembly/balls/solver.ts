// One substep of resting contact: a single pass of projected Gauss-Seidel, four contacts at a time.
// More substeps stiffen a pile faster than more passes do, so there is no second pass.
import { add, addProduct, divide, dot, lengthSquared, maximum, minimum, multiply, splat, squareRoot, subtract } from '../lanes/lanes';
import { minus, plus, plusTimes, ROW, rowOf, setRow, times } from '../lanes/rows';
import { BALL_BYTES, ballAt, bodyOf, INVERSE_MASS, LAST, MOVED, VELOCITY } from './ball';
import { BallBatch } from './batches';
import { regionAt } from './regions';
import { WORLD } from './world';

/** One component of b's row less a's, for each lane. Engines merge the shuffles that the axes share. */
@inline function between(batch: usize, row: usize, axis: usize, first: Wide, second: Wide, third: Wide, fourth: Wide): Wide {
  if (ASC_FEATURE_SIMD) {
    if (axis == 2) return v128.shuffle<f32>(v128.shuffle<f32>(first, second, 2, 6, 3, 7), v128.shuffle<f32>(third, fourth, 2, 6, 3, 7), 0, 1, 4, 5);
    const early = v128.shuffle<f32>(first, second, 0, 1, 4, 5), late = v128.shuffle<f32>(third, fourth, 0, 1, 4, 5);
    return axis == 0 ? v128.shuffle<f32>(early, late, 0, 2, 4, 6) : v128.shuffle<f32>(early, late, 1, 3, 5, 7);
  } else {
    return load<f32>(load<usize>(batch, offsetof<BallBatch>('b')) + row + 4 * axis) - load<f32>(load<usize>(batch) + row + 4 * axis);
  }
}

/** b's row less a's, for one lane. A single lane has no use for it. */
@inline function laneRow(batch: usize, lane: usize, row: usize): Wide {
  const contact = changetype<BallBatch>(batch + lane);
  if (ASC_FEATURE_SIMD) return f32x4.sub(v128.load(contact.b + row), v128.load(contact.a + row));
  else return 0;
}

/** Gives a contact's second body the impulse, and its first the opposite. */
@inline export function pushBodies<T>(contact: usize, impulse: T): void {
  const a = changetype<BallBatch>(contact).a, b = changetype<BallBatch>(contact).b;
  setRow(a, VELOCITY, minus<T>(rowOf(impulse, a, VELOCITY), times<T>(impulse, load<f32>(a, INVERSE_MASS))));
  setRow(b, VELOCITY, plusTimes<T>(rowOf(impulse, b, VELOCITY), impulse, load<f32>(b, INVERSE_MASS)));
}

const IMPULSE = memory.data(12, 4);

@inline function pushLanes(batch: usize, x: Wide, y: Wide, z: Wide, zero: Wide): void {
  if (ASC_FEATURE_SIMD) {
    const earlyXy = v128.shuffle<f32>(x, y, 0, 4, 1, 5), lateXy = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
    const earlyZ = v128.shuffle<f32>(z, zero, 0, 4, 1, 5), lateZ = v128.shuffle<f32>(z, zero, 2, 6, 3, 7);
    pushBodies(batch, v128.shuffle<f32>(earlyXy, earlyZ, 0, 1, 4, 5));
    pushBodies(batch + 4, v128.shuffle<f32>(earlyXy, earlyZ, 2, 3, 6, 7));
    pushBodies(batch + 8, v128.shuffle<f32>(lateXy, lateZ, 0, 1, 4, 5));
    pushBodies(batch + 12, v128.shuffle<f32>(lateXy, lateZ, 2, 3, 6, 7));
  } else {
    store<f32>(IMPULSE, x);
    store<f32>(IMPULSE, y, 4);
    store<f32>(IMPULSE, z, 8);
    pushBodies(batch, IMPULSE);
  }
}

/** One axis of friction's next impulse before Coulomb's limit: the same damped spring as along the normal, anchored by the grip. */
@inline function hold(impulse: Wide, grip: Wide, mass: Wide, slip: Wide, kept: Wide, leak: Wide): Wide {
  return addProduct(multiply(subtract(impulse, multiply(mass, slip)), kept), grip, leak);
}

export function solveRegion(index: i32): void {
  const region = regionAt(index), stride = WORLD.batchBytes, isSolid = WORLD.dim == 3, hasFriction = WORLD.friction > 0;
  const zero = splat<Wide>(WORLD.substep * 0), rate = splat<Wide>(1 / WORLD.substep), softRate = splat<Wide>(WORLD.recovery / WORLD.substep);
  const leak = splat<Wide>(WORLD.leak), kept = splat<Wide>(1 - WORLD.leak);
  for (let batch = region.batches, end = region.batchesEnd; batch < end; batch += stride) {
    for (let at = batch; at < batch + 16; at += sizeof<Wide>()) {
      const v0 = laneRow(at, 0, 0), v1 = laneRow(at, 4, 0), v2 = laneRow(at, 8, 0), v3 = laneRow(at, 12, 0);
      const d0 = laneRow(at, 0, MOVED), d1 = laneRow(at, 4, MOVED), d2 = laneRow(at, 8, MOVED), d3 = laneRow(at, 12, MOVED);
      const vx = between(at, 0, 0, v0, v1, v2, v3), vy = between(at, 0, 1, v0, v1, v2, v3);
      const dx = between(at, MOVED, 0, d0, d1, d2, d3), dy = between(at, MOVED, 1, d0, d1, d2, d3);
      const nx = load<Wide>(at, offsetof<BallBatch>('x')), ny = load<Wide>(at, offsetof<BallBatch>('y'));
      let opening = addProduct(multiply(vx, nx), vy, ny), opened = addProduct(multiply(dx, nx), dy, ny), vz = zero, dz = zero, nz = zero;
      if (isSolid) {
        nz = load<Wide>(at, offsetof<BallBatch>('z'));
        opening = addProduct(opening, vz = between(at, 0, 2, v0, v1, v2, v3), nz);
        opened = addProduct(opened, dz = between(at, MOVED, 2, d0, d1, d2, d3), nz);
      }
      const mass = load<Wide>(at, offsetof<BallBatch>('mass')), before = load<Wide>(at, offsetof<BallBatch>('impulse'));
      const gap = add(load<Wide>(at, offsetof<BallBatch>('gap')), opened), total = load<Wide>(at, offsetof<BallBatch>('total'));
      // A gap may close within the substep, and an overlap opens slowly.
      const stopping = subtract(before, multiply(mass, opening)), pushing = subtract(stopping, multiply(mass, maximum(multiply(gap, rate), multiply(gap, softRate))));
      // The warm start overshoots, which would be a bounce, so a contact may take back what it has given in this slice.
      const impulse = maximum(subtract(zero, total), multiply(maximum(pushing, minimum(zero, stopping)), kept)), change = subtract(impulse, before);
      store<Wide>(at, impulse, offsetof<BallBatch>('impulse'));
      store<Wide>(at, add(total, impulse), offsetof<BallBatch>('total'));
      let x = multiply(change, nx), y = multiply(change, ny), z = multiply(change, nz);
      if (hasFriction) {
        const oldX = load<Wide>(at, offsetof<BallBatch>('frictionX')), oldY = load<Wide>(at, offsetof<BallBatch>('frictionY'));
        const oldZ = load<Wide>(at, offsetof<BallBatch>('frictionZ'));
        let fx = hold(oldX, load<Wide>(at, offsetof<BallBatch>('gripX')), mass, addProduct(vx, dx, softRate), kept, leak);
        let fy = hold(oldY, load<Wide>(at, offsetof<BallBatch>('gripY')), mass, addProduct(vy, dy, softRate), kept, leak);
        let fz = hold(oldZ, load<Wide>(at, offsetof<BallBatch>('gripZ')), mass, addProduct(vz, dz, softRate), kept, leak);
        const along = dot(fx, fy, fz, nx, ny, nz);
        fx = subtract(fx, multiply(along, nx));
        fy = subtract(fy, multiply(along, ny));
        fz = subtract(fz, multiply(along, nz));
        const share = coulombShare<Wide>(splat<Wide>(WORLD.friction), maximum(zero, impulse), squareRoot(lengthSquared(fx, fy, fz)));
        store<Wide>(at, fx = multiply(fx, share), offsetof<BallBatch>('frictionX'));
        store<Wide>(at, fy = multiply(fy, share), offsetof<BallBatch>('frictionY'));
        store<Wide>(at, fz = multiply(fz, share), offsetof<BallBatch>('frictionZ'));
        x = add(x, subtract(fx, oldX));
        y = add(y, subtract(fy, oldY));
        z = add(z, subtract(fz, oldZ));
      }
      pushLanes(at, x, y, z, zero);
      if (ASC_FEATURE_SIMD) break;
    }
  }
}

/** Coulomb's law: the share of a sideways impulse that friction can give beside `normal`. */
@inline export function coulombShare<T>(friction: T, normal: T, sideways: T): T {
  return minimum<T>(splat<T>(1), divide<T>(multiply<T>(friction, normal), add<T>(splat<T>(1e-36), sideways)));
}

/**
 * Moves a region's bodies through a substep. Each then gains again what it gained in this substep, which applies
 * gravity and every contact's last impulse without a pass over the contacts.
 */
export function advanceBodies(_region: i32, begin: i32, end: i32): void {
  const substep = WORLD.substep;
  for (let body = bodyOf(ballAt(begin)), last = bodyOf(ballAt(end)); body < last; body += BALL_BYTES) {
    const velocity = rowOf(ROW, body, VELOCITY), next = plus(velocity, minus(velocity, rowOf(ROW, body, LAST)));
    setRow(body, MOVED, plusTimes(rowOf(ROW, body, MOVED), velocity, substep));
    setRow(body, LAST, velocity);
    setRow(body, VELOCITY, next);
  }
}
