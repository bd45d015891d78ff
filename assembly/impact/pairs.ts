import { dot, lengthSquared } from '../lanes/lanes';
import { addTo, KernelCall, loadAxis, Operand } from '../pack/operand';
import { Totals } from '../threads/sums';
import { velocityChange } from './law';

@unmanaged export class PairsCall extends KernelCall {
  pairs: Operand;
  position: Operand;
  velocity: Operand;
  mass: Operand;
  restitution: Operand;
  totals: Totals;
}

/** The difference of two items along one axis. */
@inline function across(axis: usize, from: usize, to: usize): f32 {
  return load<f32>(axis + to) - load<f32>(axis + from);
}

@inline function pushApart(
  axis: usize,
  a: usize,
  b: usize,
  changeA: f32,
  changeB: f32,
  along: f32,
): void {
  addTo(axis + a, changeA * along);
  addTo(axis + b, changeB * along);
}

/**
 * Each pair sees the velocities that the pairs before it left, so this runs on one lane of one
 * thread.
 */
export function impactPairs(call: PairsCall, count: i32): void {
  const dim = call.dim;
  const position = call.position;
  const velocity = call.velocity;
  const x = position.x;
  const y = position.y;
  const z = position.z;
  const positionStride = position.stride;
  const vx = velocity.x;
  const vy = velocity.y;
  const vz = velocity.z;
  const velocityStride = velocity.stride;
  let changed = 0;
  for (let pair = 0, list = call.pairs.x; pair < count; pair++, list += 8) {
    const a = load<usize>(list);
    const b = load<usize>(list, 4);
    const atA = a * positionStride;
    const atB = b * positionStride;
    const ofA = a * velocityStride;
    const ofB = b * velocityStride;
    const dx = across(x, atA, atB);
    const dy = dim > 1 ? across(y, atA, atB) : 0;
    const dz = dim > 2 ? across(z, atA, atB) : 0;
    const closing = dot<f32>(
      across(vx, ofB, ofA),
      dim > 1 ? across(vy, ofB, ofA) : 0,
      dim > 2 ? across(vz, ofB, ofA) : 0,
      dx,
      dy,
      dz,
    );
    if (!(closing > 0)) continue;
    const massA = loadAxis<f32>(call.mass, 0, <i32>a);
    const massB = loadAxis<f32>(call.mass, 0, <i32>b);
    // The law is linear, so it can work in lengths of the line of centres a second, with no root.
    // B's frame keeps a shared drift out of it.
    const speed = closing / lengthSquared<f32>(dx, dy, dz);
    const restitution = loadAxis<f32>(call.restitution, 0, pair);
    if (!(speed < Infinity) || (massA == Infinity && massB == Infinity)) continue;
    const changeA = velocityChange<f32>(massA, speed, massB, 0, restitution);
    const changeB = velocityChange<f32>(massB, 0, massA, speed, restitution);
    pushApart(vx, ofA, ofB, changeA, changeB, dx);
    if (dim > 1) pushApart(vy, ofA, ofB, changeA, changeB, dy);
    if (dim > 2) pushApart(vz, ofA, ofB, changeA, changeB, dz);
    changed++;
  }
  call.totals.count += changed;
}
