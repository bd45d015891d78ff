// One law serves forces and projections. Either way a spring acts on its ends along itself, by their inverse masses times
// gain·stretch + dampingGain·rate. A force changes their velocities by that, and a projection their positions.
import { add, addProduct, divide, dot, drop, lengthSquared, less, maximum, multiply, splat, squareRoot, subtract } from '../lanes/lanes';
import { SHORTEST, tension } from '../springs/law';
import { Bundle, BundleDetail, Detail, Group, Network, nextLane, Patch, ROW } from './records';
import { gather, loadRow, storeVector } from './rows';

/** One row of a vector at one end. `end` is a group, or if `isScattered` a row of addresses. */
@inline function readEnd(isScattered: bool, end: usize, vector: usize, axis: i32): Wide {
  return isScattered ? gather(end, vector + <usize>axis * ROW) : loadRow(end + vector, axis);
}

@inline function across(isScattered: bool, a: usize, b: usize, vector: usize, axis: i32): Wide {
  return subtract(readEnd(isScattered, b, vector, axis), readEnd(isScattered, a, vector, axis));
}

@inline function change<T>(value: T, isOpposed: bool, by: T): T {
  return isOpposed ? subtract<T>(value, by) : add<T>(value, by);
}

@inline function changeVector<T>(at: usize, isOpposed: bool, x: T, y: T, z: T): void {
  store<T>(at, change<T>(load<T>(at), isOpposed, x));
  store<T>(at, change<T>(load<T>(at, ROW), isOpposed, y), ROW);
  store<T>(at, change<T>(load<T>(at, 2 * ROW), isOpposed, z), 2 * ROW);
}

@inline function moveEnd(isScattered: bool, end: usize, vector: usize, isOpposed: bool, scale: Wide, spanX: Wide, spanY: Wide, spanZ: Wide): void {
  const x = multiply(scale, spanX), y = multiply(scale, spanY), z = multiply(scale, spanZ);
  if (ASC_FEATURE_SIMD && isScattered) {
    changeVector(load<usize>(end) + vector, isOpposed, f32x4.extract_lane(x, 0), f32x4.extract_lane(y, 0), f32x4.extract_lane(z, 0));
    changeVector(load<usize>(end, 4) + vector, isOpposed, f32x4.extract_lane(x, 1), f32x4.extract_lane(y, 1), f32x4.extract_lane(z, 1));
    changeVector(load<usize>(end, 8) + vector, isOpposed, f32x4.extract_lane(x, 2), f32x4.extract_lane(y, 2), f32x4.extract_lane(z, 2));
    changeVector(load<usize>(end, 12) + vector, isOpposed, f32x4.extract_lane(x, 3), f32x4.extract_lane(y, 3), f32x4.extract_lane(z, 3));
  } else {
    changeVector(end + vector, isOpposed, x, y, z);
  }
}

/** `detail` is 0 for springs that are neither damped nor tension-only. `rates` is the vector that dampers read, or 0. */
@inline function pullEnds(isScattered: bool, bundle: usize, detail: usize, a: usize, b: usize, write: usize, rates: usize, share: Wide, shortest: Wide): void {
  const ax = readEnd(isScattered, a, Group.shift, 0), bx = readEnd(isScattered, b, Group.shift, 0), x = add(load<Wide>(bundle, Bundle.startSpan), subtract(bx, ax));
  const ay = readEnd(isScattered, a, Group.shift, 1), by = readEnd(isScattered, b, Group.shift, 1), y = add(load<Wide>(bundle, Bundle.startSpan + 16), subtract(by, ay));
  const az = readEnd(isScattered, a, Group.shift, 2), bz = readEnd(isScattered, b, Group.shift, 2), z = add(load<Wide>(bundle, Bundle.startSpan + 32), subtract(bz, az));
  const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
  const stretch = subtract(length, load<Wide>(bundle, Bundle.restLength)), gain = load<Wide>(bundle, Bundle.gain);
  let pull = multiply(gain, stretch);
  if (detail) {
    if (rates) {
      let rate = dot(x, y, z, across(isScattered, a, b, rates, 0), across(isScattered, a, b, rates, 1), across(isScattered, a, b, rates, 2));
      // In a projection, dampers act on the travel since the substep began.
      if (write == Group.shift) rate = subtract(dot(x, y, z, subtract(bx, ax), subtract(by, ay), subtract(bz, az)), rate);
      pull = tension(gain, stretch, load<Wide>(detail, BundleDetail.dampingGain), divide(rate, length));
    }
    const least = load<Wide>(detail, BundleDetail.least);
    pull = multiply(share, drop(less(stretch, least), maximum(pull, least)));
  }
  const scale = divide(pull, length);
  if (!detail && write == Group.shift) {
    // Both ends are still in registers.
    const forA = multiply(scale, load<Wide>(a, Group.inverseMass)), forB = multiply(scale, load<Wide>(b, Group.inverseMass));
    storeVector(a, addProduct(ax, forA, x), addProduct(ay, forA, y), addProduct(az, forA, z));
    storeVector(b, subtract(bx, multiply(forB, x)), subtract(by, multiply(forB, y)), subtract(bz, multiply(forB, z)));
    return;
  }
  moveEnd(isScattered, a, write, false, multiply(scale, readEnd(isScattered, a, Group.inverseMass, 0)), x, y, z);
  moveEnd(isScattered, b, write, true, multiply(scale, readEnd(isScattered, b, Group.inverseMass, 0)), x, y, z);
}

@inline function pullWhole(bundle: usize, end: usize, stride: usize, isPlain: bool, write: usize, rates: usize, share: f32): void {
  const shortest = splat<Wide>(SHORTEST), shares = splat<Wide>(share);
  do {
    const a = load<usize>(bundle, Bundle.first), b = load<usize>(bundle, Bundle.second);
    pullEnds(false, bundle, isPlain ? 0 : load<usize>(bundle, Bundle.detail), a, b, write, rates, shares, shortest);
  } while ((bundle += stride) != end);
}

function projectPlain(bundle: usize, end: usize, stride: usize): void {
  pullWhole(bundle, end, stride, true, Group.shift, 0, 1);
}

function kickPlain(bundle: usize, end: usize): void {
  pullWhole(bundle, end, Bundle.byteLength, true, Group.velocity, 0, 1);
}

function pullScattered(bundle: usize, end: usize, stride: usize, write: usize, rates: usize, share: f32): void {
  const shortest = splat<Wide>(SHORTEST), shares = splat<Wide>(share);
  do {
    let lane: usize = 0;
    do {
      const detail = load<usize>(bundle, Bundle.detail) + lane, a = detail + BundleDetail.first, b = detail + BundleDetail.second;
      if (ASC_FEATURE_SIMD) pullEnds(true, bundle, detail, a, b, write, rates, shares, shortest);
      else pullEnds(false, bundle + lane, detail, load<usize>(a), load<usize>(b), write, rates, shares, shortest);
    } while ((lane = nextLane(lane)));
  } while ((bundle += stride) != end);
}

export const enum Sweep { forces, forward, backward }

/**
 * Applies a patch's forces, or projects its constraints. A sweep forward must be followed by its mirror image:
 * alone it has complex eigenvalues, which feed an undamped cloth until it blows up.
 */
export function sweep(network: Network, patch: Patch, kind: Sweep): void {
  const isBackward = kind == Sweep.backward, write: usize = kind == Sweep.forces ? Group.velocity : Group.shift;
  // Verlet begins and ends a step with half a kick.
  const share: f32 = network.isVerlet && network.substep % network.substeps == 0 ? 0.5 : 1;
  const stride: usize = isBackward ? -Bundle.byteLength : Bundle.byteLength;
  let from = patch.springs, to = kind == Sweep.forces ? patch.rods : patch.end;
  if (kind != Sweep.forces && !network.projectsSprings) {
    from = isBackward ? patch.firstMirrored : patch.rods;
    if (isBackward) to = patch.endMirrored;
  }
  for (let turn = 0; turn < 4; turn++) {
    const list = isBackward ? 3 - turn : turn, bounds = changetype<usize>(patch) + (<usize>list << 2);
    const low = max(from, load<usize>(bounds)), high = min(to, load<usize>(bounds, 4));
    if (low >= high) continue;
    const first = isBackward ? high + stride : low, end = isBackward ? low + stride : high;
    const rates: usize = list < 2 && network.hasDampers ? network.toDetail + Detail.forDampers : 0;
    if (!ASC_FEATURE_SIMD || list & 1) pullScattered(first, end, stride, write, rates, share);
    else if (rates || network.hasTensionOnly || share < 1) pullWhole(first, end, stride, false, write, rates, share);
    else if (kind == Sweep.forces) kickPlain(first, end);
    else projectPlain(first, end, stride);
  }
}
