import { choose, dot, drop, LANES, lengthSquared, less, splat, squareRoot } from '../lanes/lanes';
import { BLOCK, threadScratch } from '../pack/memory';
import { addressOf, addTo, isArray, KernelCall, Operand } from '../pack/operand';
import { Totals } from '../threads/sums';
import { SHORTEST, springEnergy, tension } from './law';

@unmanaged export class SpringsCall extends KernelCall {
  springs: Operand;
  position: Operand;
  velocity: Operand;
  force: Operand;
  restLength: Operand;
  stiffness: Operand;
  damping: Operand;
  totals: Totals;
}

// A batch of springs is staged in columns, so that the law runs on whole lanes whatever the indices
// are.
const BATCH = BLOCK / 4;
const COLUMN: usize = 4 * BATCH + 16;
const SPAN: usize = 0;
const RATE: usize = 3 * COLUMN;
const ENERGY: usize = 6 * COLUMN;

/** Stages second end − first end, axis by axis. */
@inline function stageDifferences(
  columns: usize,
  operand: Operand,
  dim: i32,
  list: usize,
  count: i32,
): void {
  const x = operand.x;
  const y = operand.y;
  const z = operand.z;
  const stride = operand.stride;
  for (const end = columns + ((<usize>count) << 2); columns < end; columns += 4, list += 8) {
    const a = load<usize>(list) * stride;
    const b = load<usize>(list, 4) * stride;
    store<f32>(columns, load<f32>(x + b) - load<f32>(x + a));
    store<f32>(columns, dim > 1 ? load<f32>(y + b) - load<f32>(y + a) : 0, COLUMN);
    store<f32>(columns, dim > 2 ? load<f32>(z + b) - load<f32>(z + a) : 0, 2 * COLUMN);
  }
}

/**
 * Replaces each staged span with the force on the first end. Lanes past `count` compute values that
 * nothing reads.
 */
function applyLaw(call: SpringsCall, first: i32, count: i32, isDamped: bool): void {
  for (let spring = 0; spring < count; spring += LANES) {
    const at = threadScratch + ((<usize>spring) << 2);
    const zero = splat<Wide>(0);
    const one = splat<Wide>(1);
    const x = load<Wide>(at, SPAN);
    const y = load<Wide>(at, SPAN + COLUMN);
    const z = load<Wide>(at, SPAN + 2 * COLUMN);
    const length = squareRoot(lengthSquared(x, y, z));
    const coincide = less(length, splat<Wide>(SHORTEST));
    const inverse = one / length;
    const nx = choose(coincide, one, x * inverse);
    const ny = drop(coincide, y * inverse);
    const nz = drop(coincide, z * inverse);
    const stretch = length - load<Wide>(addressOf(call.restLength, 0, first + spring));
    const stiffness = load<Wide>(addressOf(call.stiffness, 0, first + spring));
    const rate = isDamped
      ? dot(
          load<Wide>(at, RATE),
          load<Wide>(at, RATE + COLUMN),
          load<Wide>(at, RATE + 2 * COLUMN),
          nx,
          ny,
          nz,
        )
      : zero;
    const pull = tension(
      stiffness,
      stretch,
      load<Wide>(addressOf(call.damping, 0, first + spring)),
      rate,
    );
    store<Wide>(at, pull * nx, SPAN);
    store<Wide>(at, pull * ny, SPAN + COLUMN);
    store<Wide>(at, pull * nz, SPAN + 2 * COLUMN);
    store<Wide>(at, springEnergy(stiffness, stretch), ENERGY);
  }
}

@inline function addOpposed(axis: usize, a: usize, b: usize, pull: f32): void {
  addTo(axis + a, pull);
  addTo(axis + b, -pull);
}

/** Forces are added in list order, so this runs on one thread. */
export function springForces(call: SpringsCall, count: i32): void {
  const dim = call.dim;
  const isDamped = isArray(call.velocity);
  const x = call.force.x;
  const y = call.force.y;
  const z = call.force.z;
  const stride = call.force.stride;
  let energy = call.totals.sum;
  for (let first = 0; first < count; first += BATCH) {
    const springs = min(BATCH, count - first);
    let list = addressOf(call.springs, 0, first);
    stageDifferences(threadScratch + SPAN, call.position, dim, list, springs);
    if (isDamped) stageDifferences(threadScratch + RATE, call.velocity, dim, list, springs);
    applyLaw(call, first, springs, isDamped);
    for (let at = threadScratch, end = at + ((<usize>springs) << 2); at < end; at += 4, list += 8) {
      const a = load<usize>(list) * stride;
      const b = load<usize>(list, 4) * stride;
      if (a == b) continue;
      addOpposed(x, a, b, load<f32>(at, SPAN));
      if (dim > 1) addOpposed(y, a, b, load<f32>(at, SPAN + COLUMN));
      if (dim > 2) addOpposed(z, a, b, load<f32>(at, SPAN + 2 * COLUMN));
      energy += <f64>load<f32>(at, ENERGY);
    }
  }
  call.totals.sum = energy;
}
