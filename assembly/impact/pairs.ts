import { dot, lengthSquared } from '../lanes/lanes';
import { addressOf, addTo, KernelCall, loadAxis, Operand } from '../pack/operand';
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

@inline function push(velocity: Operand, dim: i32, body: i32, change: f32, x: f32, y: f32, z: f32): void {
  addTo(addressOf(velocity, 0, body), change * x);
  if (dim > 1) addTo(addressOf(velocity, 1, body), change * y);
  if (dim > 2) addTo(addressOf(velocity, 2, body), change * z);
}

/** Each pair sees the velocities that the pairs before it left, so this runs on one lane of one thread. */
export function impactPairs(call: PairsCall, count: i32): void {
  const position = call.position, velocity = call.velocity, mass = call.mass, dim = call.dim;
  let changed = 0;
  for (let pair = 0, list = call.pairs.x; pair < count; pair++, list += 8) {
    const a = load<i32>(list), b = load<i32>(list, 4);
    const x = loadAxis<f32>(position, 0, b) - loadAxis<f32>(position, 0, a);
    const y = loadAxis<f32>(position, 1, b) - loadAxis<f32>(position, 1, a);
    const z = loadAxis<f32>(position, 2, b) - loadAxis<f32>(position, 2, a);
    const closing = dot<f32>(
      loadAxis<f32>(velocity, 0, a) - loadAxis<f32>(velocity, 0, b),
      loadAxis<f32>(velocity, 1, a) - loadAxis<f32>(velocity, 1, b),
      loadAxis<f32>(velocity, 2, a) - loadAxis<f32>(velocity, 2, b), x, y, z);
    if (!(closing > 0)) continue;
    const massA = loadAxis<f32>(mass, 0, a), massB = loadAxis<f32>(mass, 0, b);
    const distance = sqrt<f32>(lengthSquared<f32>(x, y, z));
    if (distance == 0 || (massA == Infinity && massB == Infinity)) continue;
    // In B's frame, where a drift that the two share costs no precision.
    const speed = closing / distance, restitution = loadAxis<f32>(call.restitution, 0, pair);
    const nx = x / distance, ny = y / distance, nz = z / distance;
    push(velocity, dim, a, velocityChange<f32>(massA, speed, massB, 0, restitution), nx, ny, nz);
    push(velocity, dim, b, velocityChange<f32>(massB, 0, massA, speed, restitution), nx, ny, nz);
    changed++;
  }
  call.totals.count += changed;
}
