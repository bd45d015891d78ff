// One law serves forces and projections. Either way a spring acts on its ends along itself, by their inverse masses times
// gain·stretch + dampingGain·rate. A force adds that to their accelerations, and a projection to their positions.
import { add, divide, dot, drop, lengthSquared, less, maximum, multiply, splat, squareRoot, subtract } from '../lanes/lanes';
import { SHORTEST, tension } from '../springs/law';
import { Bundle, BundleDetail, Detail, Group, Network, Patch, ROW } from './records';
import { gather, loadRow } from './rows';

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
@inline function pullEnds(isScattered: bool, bundle: usize, detail: usize, a: usize, b: usize, write: usize, rates: usize, shortest: Wide): void {
  const movedX = across(isScattered, a, b, Group.shift, 0), x = add(load<Wide>(bundle, Bundle.startSpan), movedX);
  const movedY = across(isScattered, a, b, Group.shift, 1), y = add(load<Wide>(bundle, Bundle.startSpan + 16), movedY);
  const movedZ = across(isScattered, a, b, Group.shift, 2), z = add(load<Wide>(bundle, Bundle.startSpan + 32), movedZ);
  const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
  const stretch = subtract(length, load<Wide>(bundle, Bundle.restLength)), gain = load<Wide>(bundle, Bundle.gain);
  let pull = multiply(gain, stretch);
  if (detail) {
    if (rates) {
      let rate = dot(x, y, z, across(isScattered, a, b, rates, 0), across(isScattered, a, b, rates, 1), across(isScattered, a, b, rates, 2));
      // In a projection, dampers act on the travel since the substep began.
      if (write == Group.shift) rate = subtract(dot(x, y, z, movedX, movedY, movedZ), rate);
      pull = tension(gain, stretch, load<Wide>(detail, BundleDetail.dampingGain), divide(rate, length));
    }
    const least = load<Wide>(detail, BundleDetail.least);
    pull = drop(less(stretch, least), maximum(pull, least));
  }
  const scale = divide(pull, length);
  moveEnd(isScattered, a, write, false, multiply(scale, readEnd(isScattered, a, Group.inverseMass, 0)), x, y, z);
  moveEnd(isScattered, b, write, true, multiply(scale, readEnd(isScattered, b, Group.inverseMass, 0)), x, y, z);
}

@inline function pullWhole(bundle: usize, end: usize, stride: usize, isPlain: bool, write: usize, rates: usize): void {
  const shortest = splat<Wide>(SHORTEST);
  do {
    pullEnds(false, bundle, isPlain ? 0 : load<usize>(bundle, Bundle.detail), load<usize>(bundle, Bundle.first), load<usize>(bundle, Bundle.second), write, rates, shortest);
  } while ((bundle += stride) != end);
}

function pullScattered(bundle: usize, end: usize, stride: usize, write: usize, rates: usize): void {
  const shortest = splat<Wide>(SHORTEST);
  do {
    const detail = load<usize>(bundle, Bundle.detail);
    if (ASC_FEATURE_SIMD) {
      pullEnds(true, bundle, detail, detail + BundleDetail.first, detail + BundleDetail.second, write, rates, shortest);
    } else {
      for (let lane: usize = 0; lane < ROW; lane += 4) {
        pullEnds(false, bundle + lane, detail + lane, load<usize>(detail + lane, BundleDetail.first), load<usize>(detail + lane, BundleDetail.second), write, rates, shortest);
      }
    }
  } while ((bundle += stride) != end);
}

export const enum Sweep { forces, forward, backward }

/**
 * Applies a patch's forces, or projects its constraints. A sweep forward must be followed by its mirror image:
 * alone it has complex eigenvalues, which feed an undamped cloth until it blows up.
 */
export function sweep(network: Network, patch: Patch, kind: Sweep): void {
  const isBackward = kind == Sweep.backward, write: usize = kind == Sweep.forces ? Group.work : Group.shift;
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
    let rates: usize = network.isVerlet | network.projectsSprings ? network.toDetail + Detail.forDampers : <usize>Group.velocity;
    if (list >= 2 || !network.hasDampers) rates = 0;
    if (!ASC_FEATURE_SIMD || list & 1) pullScattered(first, end, stride, write, rates);
    else if (rates || network.hasTensionOnly) pullWhole(first, end, stride, false, write, rates);
    else pullWhole(first, end, stride, true, write, 0);
  }
}
