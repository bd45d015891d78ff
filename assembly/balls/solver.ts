// One substep of resting contact: a single pass of projected Gauss-Seidel, four contacts at a time.
// More substeps stiffen a pile faster than more passes do, so there is no second pass.
import { add, addProduct, divide, dot, lengthSquared, maximum, minimum, multiply, splat, squareRoot, subtract } from '../lanes/lanes';
import { Batch, Body, bodyAt, LEAK } from './batches';
import { firstOf, regionAt } from './regions';
import { WORLD } from './world';

const MOVED = offsetof<Body>('dx');
const LAST = offsetof<Body>('lastX');

@inline function rowBetween(batch: usize, lane: usize, row: usize): v128 {
  return f32x4.sub(v128.load(load<usize>(batch + lane, offsetof<Batch>('b')) + row), v128.load(load<usize>(batch + lane) + row));
}

/** One component of b's row less a's, for each lane. Engines merge the loads and shuffles that the axes share. */
@inline function between(batch: usize, row: usize, axis: usize, first: Wide, second: Wide, third: Wide, fourth: Wide): Wide {
  if (ASC_FEATURE_SIMD) {
    if (axis == 2) return v128.shuffle<f32>(v128.shuffle<f32>(first, second, 2, 6, 3, 7), v128.shuffle<f32>(third, fourth, 2, 6, 3, 7), 0, 1, 4, 5);
    const early = v128.shuffle<f32>(first, second, 0, 1, 4, 5), late = v128.shuffle<f32>(third, fourth, 0, 1, 4, 5);
    return axis == 0 ? v128.shuffle<f32>(early, late, 0, 2, 4, 6) : v128.shuffle<f32>(early, late, 1, 3, 5, 7);
  } else {
    return load<f32>(load<usize>(batch, offsetof<Batch>('b')) + row + 4 * axis) - load<f32>(load<usize>(batch) + row + 4 * axis);
  }
}

@inline function laneRow(batch: usize, lane: usize, row: usize): Wide {
  if (ASC_FEATURE_SIMD) return rowBetween(batch, lane, row);
  else return 0;
}

@inline function pushRows(batch: usize, lane: usize, impulse: v128): void {
  const a = load<usize>(batch + lane), b = load<usize>(batch + lane, offsetof<Batch>('b'));
  v128.store(a, f32x4.sub(v128.load(a), f32x4.mul(impulse, v128.load32_splat(a, offsetof<Body>('inverseMass')))));
  v128.store(b, f32x4.add(v128.load(b), f32x4.mul(impulse, v128.load32_splat(b, offsetof<Body>('inverseMass')))));
}

/** Gives b the impulse, and a its opposite. */
@inline export function pushBodies(contact: Batch, x: f32, y: f32, z: f32): void {
  const a = contact.a, b = contact.b;
  a.vx -= x * a.inverseMass;
  a.vy -= y * a.inverseMass;
  a.vz -= z * a.inverseMass;
  b.vx += x * b.inverseMass;
  b.vy += y * b.inverseMass;
  b.vz += z * b.inverseMass;
}

@inline function pushLanes(batch: usize, x: Wide, y: Wide, z: Wide, zero: Wide): void {
  if (ASC_FEATURE_SIMD) {
    const earlyXy = v128.shuffle<f32>(x, y, 0, 4, 1, 5), lateXy = v128.shuffle<f32>(x, y, 2, 6, 3, 7);
    const earlyZ = v128.shuffle<f32>(z, zero, 0, 4, 1, 5), lateZ = v128.shuffle<f32>(z, zero, 2, 6, 3, 7);
    pushRows(batch, 0, v128.shuffle<f32>(earlyXy, earlyZ, 0, 1, 4, 5));
    pushRows(batch, 4, v128.shuffle<f32>(earlyXy, earlyZ, 2, 3, 6, 7));
    pushRows(batch, 8, v128.shuffle<f32>(lateXy, lateZ, 0, 1, 4, 5));
    pushRows(batch, 12, v128.shuffle<f32>(lateXy, lateZ, 2, 3, 6, 7));
  } else {
    pushBodies(changetype<Batch>(batch), x, y, z);
  }
}

/** One axis of friction's next impulse before Coulomb's limit: the same damped spring as along the normal, anchored by the grip. */
@inline function hold(impulse: Wide, grip: Wide, mass: Wide, slip: Wide, kept: Wide, leak: Wide): Wide {
  return addProduct(multiply(subtract(impulse, multiply(mass, slip)), kept), grip, leak);
}

export function solveRegion(index: i32): void {
  const region = regionAt(index), stride = WORLD.batchBytes, isSolid = WORLD.dim == 3, hasFriction = WORLD.friction > 0;
  const zero = splat<Wide>(WORLD.substep * 0), rate = splat<Wide>(1 / WORLD.substep), softRate = splat<Wide>(WORLD.recovery / WORLD.substep);
  const leak = add(zero, splat<Wide>(LEAK)), kept = add(zero, splat<Wide>(1 - LEAK));
  for (let batch = region.batches, end = region.batchesEnd; batch < end; batch += stride) {
    for (let at = batch; at < batch + 16; at += sizeof<Wide>()) {
      const v0 = laneRow(at, 0, 0), v1 = laneRow(at, 4, 0), v2 = laneRow(at, 8, 0), v3 = laneRow(at, 12, 0);
      const d0 = laneRow(at, 0, MOVED), d1 = laneRow(at, 4, MOVED), d2 = laneRow(at, 8, MOVED), d3 = laneRow(at, 12, MOVED);
      const vx = between(at, 0, 0, v0, v1, v2, v3), vy = between(at, 0, 1, v0, v1, v2, v3);
      const dx = between(at, MOVED, 0, d0, d1, d2, d3), dy = between(at, MOVED, 1, d0, d1, d2, d3);
      const nx = load<Wide>(at, offsetof<Batch>('x')), ny = load<Wide>(at, offsetof<Batch>('y'));
      let opening = addProduct(multiply(vx, nx), vy, ny), opened = addProduct(multiply(dx, nx), dy, ny), vz = zero, dz = zero, nz = zero;
      if (isSolid) {
        nz = load<Wide>(at, offsetof<Batch>('z'));
        opening = addProduct(opening, vz = between(at, 0, 2, v0, v1, v2, v3), nz);
        opened = addProduct(opened, dz = between(at, MOVED, 2, d0, d1, d2, d3), nz);
      }
      // A gap may close within the substep, and an overlap opens slowly.
      const gap = add(load<Wide>(at, offsetof<Batch>('gap')), opened), allowed = maximum(multiply(gap, rate), multiply(gap, softRate));
      const mass = load<Wide>(at, offsetof<Batch>('mass')), before = load<Wide>(at, offsetof<Batch>('impulse'));
      const impulse = maximum(zero, multiply(subtract(before, multiply(mass, add(opening, allowed))), kept)), change = subtract(impulse, before);
      store<Wide>(at, impulse, offsetof<Batch>('impulse'));
      store<Wide>(at, maximum(load<Wide>(at, offsetof<Batch>('peak')), impulse), offsetof<Batch>('peak'));
      let x = multiply(change, nx), y = multiply(change, ny), z = multiply(change, nz);
      if (hasFriction) {
        const oldX = load<Wide>(at, offsetof<Batch>('frictionX')), oldY = load<Wide>(at, offsetof<Batch>('frictionY'));
        const oldZ = load<Wide>(at, offsetof<Batch>('frictionZ'));
        let fx = hold(oldX, load<Wide>(at, offsetof<Batch>('gripX')), mass, addProduct(vx, dx, softRate), kept, leak);
        let fy = hold(oldY, load<Wide>(at, offsetof<Batch>('gripY')), mass, addProduct(vy, dy, softRate), kept, leak);
        let fz = hold(oldZ, load<Wide>(at, offsetof<Batch>('gripZ')), mass, addProduct(vz, dz, softRate), kept, leak);
        const along = dot(fx, fy, fz, nx, ny, nz);
        fx = subtract(fx, multiply(along, nx));
        fy = subtract(fy, multiply(along, ny));
        fz = subtract(fz, multiply(along, nz));
        const share = coulombShare<Wide>(splat<Wide>(WORLD.friction), impulse, fx, fy, fz);
        store<Wide>(at, fx = multiply(fx, share), offsetof<Batch>('frictionX'));
        store<Wide>(at, fy = multiply(fy, share), offsetof<Batch>('frictionY'));
        store<Wide>(at, fz = multiply(fz, share), offsetof<Batch>('frictionZ'));
        x = add(x, subtract(fx, oldX));
        y = add(y, subtract(fy, oldY));
        z = add(z, subtract(fz, oldZ));
      }
      pushLanes(at, x, y, z, zero);
      if (ASC_FEATURE_SIMD) break;
    }
  }
}

/** Coulomb's law: the share of the sideways impulse (x, y, z) that friction can give beside `normal`. */
@inline export function coulombShare<T>(friction: T, normal: T, x: T, y: T, z: T): T {
  return minimum<T>(splat<T>(1), divide<T>(multiply<T>(friction, normal), add<T>(splat<T>(1e-36), squareRoot<T>(lengthSquared<T>(x, y, z)))));
}

/**
 * Moves a region's bodies through a substep. Each then gains again what it gained in this substep, which applies
 * gravity and every contact's last impulse without a pass over the contacts.
 */
export function advanceBodies(region: i32): void {
  const substep = splat<Wide>(WORLD.substep);
  for (let body = changetype<usize>(bodyAt(firstOf(region))), end = changetype<usize>(bodyAt(firstOf(region + 1))); body < end; body += 64) {
    for (let at = body; at < body + 12; at += sizeof<Wide>()) {
      const velocity = load<Wide>(at);
      store<Wide>(at, addProduct(load<Wide>(at, MOVED), velocity, substep), MOVED);
      store<Wide>(at, add(velocity, subtract(velocity, load<Wide>(at, LAST))));
      store<Wide>(at, velocity, LAST);
      if (ASC_FEATURE_SIMD) break;
    }
  }
}
