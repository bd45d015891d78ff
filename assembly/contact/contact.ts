import { LANES, largestLane, less, maskBits, maximum, minimum, multiply, negate, splat } from '../lanes/lanes';
import { gatherListed } from '../lanes/lists';
import { measure } from '../obstacles/distance';
import { listMeasured, listNear, stageListed, stageRange } from '../obstacles/near';
import { obstacleAt } from '../obstacles/obstacle';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_NORMAL_Y, PROBE_NORMAL_Z, PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { addressOf, addTo, isArray, KernelCall, Operand } from '../pack/operand';
import { parallelTotals, Totals } from '../threads/sums';
import { contactEnergy, contactSlope, contactWeight } from './law';

@unmanaged export class ContactCall extends KernelCall {
  position: Operand;
  mass: Operand;
  stiffness: Operand;
  gradient: Operand;
  force: Operand;
  hessian: Operand;
  distance: Operand;
  vertexEnergy: Operand;
  totals: Totals;
  obstacleCount: i32;
}

/** About where sharing pays for waking a worker that sleeps. */
const LEAST_SHARED = 49152;

// More columns beside the probes, with one entry for each vertex in contact.
const LIST: usize = PROBES_BYTES;
const WEIGHT: usize = LIST + COLUMN;
const SLOPE: usize = WEIGHT + COLUMN;
const ENERGY: usize = SLOPE + COLUMN;
/** One byte for each vertex of the block, so that a vertex inside two obstacles is counted once. */
const COUNTED: usize = ENERGY + COLUMN;

/** Keeps the least distance so far, from probes that hold the whole block. */
function lowerDistances(distance: usize, probe: usize, count: i32): void {
  const end = distance + (<usize>count << 2);
  if (ASC_FEATURE_SIMD) {
    for (; distance + 16 <= end; distance += 16, probe += 16) v128.store(distance, minimum(v128.load(probe, PROBE_DISTANCE), v128.load(distance)));
  }
  for (; distance < end; distance += 4, probe += 4) store<f32>(distance, minimum(load<f32>(probe, PROBE_DISTANCE), load<f32>(distance)));
}

/** Applies the law to the listed vertices, and adds them to the totals. */
function weigh(call: ContactCall, probes: usize, count: i32, totals: Totals): void {
  const mass = call.mass.x, massStride = call.mass.stride, stiffness = call.stiffness.x, stiffnessStride = call.stiffness.stride;
  const end = probes + (<usize>count << 2), zero = splat<Wide>(0);
  // Lanes past the end are just touching.
  store<Wide>(end, zero, PROBE_DISTANCE);
  let inside = 0, deepest = zero;
  for (let probe = probes; probe < end; probe += sizeof<Wide>()) {
    const distance = load<Wide>(probe, PROBE_DISTANCE), list = probe + LIST;
    const weight = contactWeight(gatherListed(stiffness, stiffnessStride, list), gatherListed(mass, massStride, list), distance);
    store<Wide>(probe, weight, WEIGHT);
    store<Wide>(probe, contactSlope(weight, distance), SLOPE);
    store<Wide>(probe, contactEnergy(weight, distance), ENERGY);
    inside += popcnt<i32>(maskBits(less(distance, zero)));
    deepest = maximum(deepest, negate(distance));
  }
  let energy = totals.sum;
  for (let probe = probes; probe < end; probe += 4) energy += <f64>load<f32>(probe, ENERGY);
  totals.sum = energy;
  totals.count += inside;
  totals.largest = maximum<f32>(totals.largest, largestLane(deepest));
}

/** How many of the listed vertices were inside an earlier obstacle too. */
function countRepeats(probe: usize, count: i32, begin: i32): i32 {
  const counted = probe + COUNTED - <usize>begin;
  let repeats = 0;
  for (const end = probe + (<usize>count << 2); probe < end; probe += 4) {
    if (!(load<f32>(probe, PROBE_DISTANCE) < 0)) continue;
    repeats += load<u8>(counted + load<usize>(probe, LIST));
    store<u8>(counted + load<usize>(probe, LIST), 1);
  }
  return repeats;
}

/** Adds to an interleaved item without touching its neighbours, which may be another thread's. */
@inline function addXyz(item: usize, xy: v128, z: f32): void {
  v128.store64_lane(item, f32x4.add(v128.load64_zero(item), xy), 0);
  addTo(item + 8, z);
}

function addGradient(target: Operand, probe: usize, count: i32, isForce: bool): void {
  const x = target.x, y = target.y, z = target.z, stride = target.stride, dim = target.dim, sign: f32 = isForce ? -1 : 1;
  const end = probe + (<usize>count << 2);
  if (ASC_FEATURE_SIMD && stride == 12) {
    for (; probe + 16 <= end; probe += 16) {
      const slope = multiply(splat<v128>(sign), v128.load(probe, SLOPE)), pushZ = multiply(slope, v128.load(probe, PROBE_NORMAL_Z));
      const pushX = multiply(slope, v128.load(probe, PROBE_NORMAL_X)), pushY = multiply(slope, v128.load(probe, PROBE_NORMAL_Y));
      const early = v128.shuffle<f32>(pushX, pushY, 0, 4, 1, 5), late = v128.shuffle<f32>(pushX, pushY, 2, 6, 3, 7);
      addXyz(x + 12 * load<usize>(probe, LIST), early, f32x4.extract_lane(pushZ, 0));
      addXyz(x + 12 * load<usize>(probe, LIST + 4), v128.shuffle<f64>(early, early, 1, 1), f32x4.extract_lane(pushZ, 1));
      addXyz(x + 12 * load<usize>(probe, LIST + 8), late, f32x4.extract_lane(pushZ, 2));
      addXyz(x + 12 * load<usize>(probe, LIST + 12), v128.shuffle<f64>(late, late, 1, 1), f32x4.extract_lane(pushZ, 3));
    }
  }
  for (; probe < end; probe += 4) {
    const offset = load<usize>(probe, LIST) * stride, slope = sign * load<f32>(probe, SLOPE);
    addTo(x + offset, slope * load<f32>(probe, PROBE_NORMAL_X));
    if (dim > 1) addTo(y + offset, slope * load<f32>(probe, PROBE_NORMAL_Y));
    if (dim > 2) addTo(z + offset, slope * load<f32>(probe, PROBE_NORMAL_Z));
  }
}

function addHessianAndEnergy(call: ContactCall, probe: usize, count: i32): void {
  const size = isArray(call.hessian) ? <usize>call.dim * COLUMN : 0;
  for (const end = probe + (<usize>count << 2); probe < end; probe += 4) {
    const vertex = load<i32>(probe, LIST), weight = load<f32>(probe, WEIGHT);
    if (weight == 0) continue;
    if (isArray(call.vertexEnergy)) addTo(addressOf(call.vertexEnergy, 0, vertex), load<f32>(probe, ENERGY));
    let entry = addressOf(call.hessian, 0, vertex);
    for (let row = probe; row < probe + size; row += COLUMN) {
      for (let column = probe; column < probe + size; column += COLUMN, entry += 4) {
        addTo(entry, weight * (load<f32>(row, PROBE_NORMAL_X) * load<f32>(column, PROBE_NORMAL_X)));
      }
    }
  }
}

function contactBlock(context: usize, begin: i32, end: i32, totals: Totals): void {
  const call = changetype<ContactCall>(context), probes = threadScratch, list = probes + LIST;
  if (isArray(call.vertexEnergy)) memory.fill(addressOf(call.vertexEnergy, 0, begin), 0, <usize>(end - begin) << 2);
  if (isArray(call.distance)) {
    for (let at = addressOf(call.distance, 0, begin), last = addressOf(call.distance, 0, end); at < last; at += 4) store<f32>(at, Infinity);
  }
  if (call.obstacleCount > 1) memory.fill(probes + COUNTED, 0, BLOCK);
  for (let index = 0; index < call.obstacleCount; index++) {
    const obstacle = obstacleAt(index);
    let count: i32;
    if (isArray(call.distance)) {
      stageRange(probes, call.position, begin, end);
      measure(obstacle, probes, end - begin);
      lowerDistances(addressOf(call.distance, 0, begin), probes, end - begin);
      count = listMeasured(list, probes, begin, end, 0);
    } else {
      count = listNear(list, probes, obstacle, call.position, begin, end, 0);
    }
    if (count == 0) continue;
    // Vertex 0 fills the last lanes, which spares a tail.
    store<Wide>(list + (<usize>count << 2), splat<Wide>(0));
    stageListed(probes, call.position, list, (count + LANES - 1) & -LANES);
    measure(obstacle, probes, count);
    weigh(call, probes, count, totals);
    if (call.obstacleCount > 1) totals.count -= countRepeats(probes, count, begin);
    if (isArray(call.gradient)) addGradient(call.gradient, probes, count, false);
    if (isArray(call.force)) addGradient(call.force, probes, count, true);
    if (isArray(call.hessian) || isArray(call.vertexEnergy)) addHessianAndEnergy(call, probes, count);
  }
}

export function contact(call: ContactCall, count: i32): void {
  parallelTotals(contactBlock, changetype<usize>(call), count, LEAST_SHARED, call.totals);
}
