// One loop serves forces and constraints. Either way a spring moves its ends along itself, by their inverse masses times
// gain·stretch + dampingGain·rate; the methods differ in the gains, and in which vectors are read and written.
import {
  add, anyLane, choose, divide, dot, drop, equal, keep, LANES, lengthSquared, less, maximum, multiply, negate, splat, squareRoot, subtract,
} from '../lanes/lanes';
import { SHORTEST, tension } from '../springs/law';
import { Bundle, Detail, Group, Material, Method, Network, Patch, ROW, Scatter } from './records';
import { addScaled, gather, gatherSeldom, scatterAdd } from './rows';

/** The address of one lane's end: 0 for the first and 1 for the second. */
@inline export function endOf(bundle: usize, end: usize, lane: usize): usize {
  if (load<usize>(bundle, Bundle.second)) return load<usize>(bundle + 4 * end) + lane;
  return load<usize>(load<usize>(bundle, Bundle.first) + end * ROW + lane);
}

/** Second end − first end, for one row. */
@inline function across(isScattered: bool, a: usize, b: usize, offset: usize, row: usize): Wide {
  if (isScattered) return subtract(gather(b, offset + row), gather(a, offset + row));
  return subtract(load<Wide>(b + offset + row), load<Wide>(a + offset + row));
}

@inline function startSpan(isScattered: bool, a: usize, b: usize, row: usize): Wide {
  return isScattered ? load<Wide>(a + Scatter.startSpan + row) : across(false, a, b, Group.start, row);
}

/** `rates` is where the dampers find the velocity. If it is `Group.work`, they act on the travel since then. */
@inline function pullLanes(
  isScattered: bool, bundle: usize, lane: usize, a: usize, b: usize, read: usize, write: usize, rates: usize, hasTensionOnly: bool, shortest: Wide,
): void {
  const movedX = across(isScattered, a, b, read, 0), movedY = across(isScattered, a, b, read, ROW), movedZ = across(isScattered, a, b, read, 2 * ROW);
  let x = add(startSpan(isScattered, a, b, 0), movedX);
  const y = add(startSpan(isScattered, a, b, ROW), movedY), z = add(startSpan(isScattered, a, b, 2 * ROW), movedZ);
  let length = squareRoot(lengthSquared(x, y, z));
  const coincide = less(length, shortest);
  if (anyLane(coincide)) {
    x = choose(coincide, shortest, x);
    length = maximum(length, shortest);
  }
  const stretch = subtract(length, load<Wide>(bundle + lane, Bundle.restLength)), gain = load<Wide>(bundle + lane, Bundle.gain);
  let pull = multiply(gain, stretch);
  if (rates) {
    let rateX = across(isScattered, a, b, rates, 0), rateY = across(isScattered, a, b, rates, ROW), rateZ = across(isScattered, a, b, rates, 2 * ROW);
    if (rates == Group.work) {
      rateX = subtract(movedX, rateX);
      rateY = subtract(movedY, rateY);
      rateZ = subtract(movedZ, rateZ);
    }
    const dampingGain = load<Wide>(load<usize>(bundle, Bundle.material) + lane, Material.dampingGain);
    pull = tension(gain, stretch, dampingGain, divide(dot(x, y, z, rateX, rateY, rateZ), length));
  }
  if (hasTensionOnly) {
    const least = load<Wide>(load<usize>(bundle, Bundle.material) + lane, Material.least);
    pull = drop(less(stretch, least), maximum(pull, least));
  }
  const scale = divide(pull, length);
  if (ASC_FEATURE_SIMD && isScattered) {
    const forFirst = multiply(scale, load<Wide>(a, Scatter.firstInverseMass)), forSecond = negate(multiply(scale, load<Wide>(a, Scatter.secondInverseMass)));
    scatterAdd(a, write, multiply(forFirst, x), multiply(forFirst, y), multiply(forFirst, z));
    scatterAdd(b, write, multiply(forSecond, x), multiply(forSecond, y), multiply(forSecond, z));
  } else {
    const forSecond = negate(multiply(scale, load<Wide>(b, Group.inverseMass)));
    addScaled(a + write, multiply(scale, load<Wide>(a, Group.inverseMass)), x, y, z);
    addScaled(b + write, forSecond, x, y, z);
  }
}

function pullBundles(network: Network, bundle: usize, end: usize, stride: isize, read: usize, write: usize, rates: usize): void {
  const hasTensionOnly = network.hasTensionOnly != 0, shortest = splat<Wide>(max<f32>(SHORTEST, -network.h));
  for (; bundle != end; bundle += stride) {
    if (ASC_FEATURE_SIMD) {
      const a = load<usize>(bundle, Bundle.first), b = load<usize>(bundle, Bundle.second);
      if (b) pullLanes(false, bundle, 0, a, b, read, write, rates, hasTensionOnly, shortest);
      else pullLanes(true, bundle, 0, a, a + Scatter.second, read, write, rates, hasTensionOnly, shortest);
    } else {
      for (let lane: usize = 0; lane < ROW; lane += 4) {
        pullLanes(false, bundle, lane, endOf(bundle, 0, lane), endOf(bundle, 1, lane), read, write, rates, hasTensionOnly, shortest);
      }
    }
  }
}

/** Applies a patch's forces, and projects its constraints from first to last. */
export function sweepForward(network: Network, patch: Patch): void {
  const method = network.method;
  const rates: usize = method == Method.verlet ? network.toDetail + Detail.ahead : method == Method.mixed ? Group.velocity : Group.work;
  pullBundles(network, patch.springs, patch.rods, Bundle.byteLength,
    method == Method.mixed ? Group.work : Group.shift, method == Method.verlet ? Group.work : Group.shift, network.hasDampers ? rates : 0);
  pullBundles(network, patch.rods, patch.end, Bundle.byteLength, Group.shift, Group.shift, 0);
}

/** Projects from last to first. A sweep one way alone has complex eigenvalues, which feed an undamped cloth until it blows up. */
export function sweepBackward(network: Network, patch: Patch): void {
  const back = -Bundle.byteLength;
  pullBundles(network, patch.end + back, patch.rods + back, back, Group.shift, Group.shift, 0);
  if (network.method != Method.projected) return;
  pullBundles(network, patch.rods + back, patch.springs + back, back, Group.shift, Group.shift, network.hasDampers ? <usize>Group.work : 0);
}

/** One row's values at one end of a bundle. */
@inline function atEnd(bundle: usize, end: usize, lane: usize, offset: usize): Wide {
  if (LANES == 1 || load<usize>(bundle, Bundle.second)) return load<Wide>(endOf(bundle, end, lane) + offset);
  return gatherSeldom(load<usize>(bundle, Bundle.first) + end * ROW, offset);
}

/** A spring this much stiffer than its ends' inertia is a rod in f32. */
const RIGID: f32 = 1e12;

function setGains(network: Network, bundle: usize, lane: usize): void {
  const material = load<usize>(bundle, Bundle.material) + lane, method = network.method, h = network.h;
  // A projected spring is met twice a substep, and each visit stands for half of it.
  const forStiffness: f32 = method == Method.verlet ? 1 : method == Method.mixed ? h * h : (h * h) / 2;
  let gain = multiply(load<Wide>(material, Material.stiffness), splat<Wide>(forStiffness));
  let dampingGain = multiply(load<Wide>(material, Material.damping), splat<Wide>(method == Method.projected ? h / 2 : forStiffness));
  const one = splat<Wide>(1), isRod = equal(gain, splat<Wide>(Infinity));
  const give = divide(add(atEnd(bundle, 0, lane, Group.inverseMass), atEnd(bundle, 1, lane, Group.inverseMass)), splat<Wide>(network.relaxation));
  const canMove = less(splat<Wide>(0), give);
  if (method == Method.projected) {
    gain = choose(less(splat<Wide>(RIGID), multiply(gain, give)), divide(splat<Wide>(RIGID), give), gain);
    const divisor = add(one, multiply(add(gain, dampingGain), give));
    gain = divide(gain, divisor);
    dampingGain = divide(dampingGain, divisor);
  }
  store<Wide>(bundle + lane, keep(canMove, choose(isRod, divide(one, give), gain)), Bundle.gain);
  store<Wide>(material, keep(canMove, dampingGain), Material.dampingGain);
}

/** Readies a patch's bundles for a step, once its groups are loaded. */
export function prepareBundles(network: Network, patch: Patch): void {
  const isStale = network.isStale;
  for (let bundle = patch.springs, end = patch.end; bundle < end; bundle += Bundle.byteLength) {
    for (let lane: usize = 0; isStale && lane < ROW; lane += sizeof<Wide>()) setGains(network, bundle, lane);
    if (!ASC_FEATURE_SIMD || load<usize>(bundle, Bundle.second)) continue;
    const scatter = load<usize>(bundle, Bundle.first);
    for (let row: usize = 0; row < 3 * ROW; row += ROW) {
      store<Wide>(scatter + row, across(true, scatter, scatter + Scatter.second, Group.start, row), Scatter.startSpan);
    }
    if (!isStale) continue;
    store<Wide>(scatter, gatherSeldom(scatter, Group.inverseMass), Scatter.firstInverseMass);
    store<Wide>(scatter, gatherSeldom(scatter + Scatter.second, Group.inverseMass), Scatter.secondInverseMass);
  }
}
