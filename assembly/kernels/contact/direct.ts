// The commonest calls: interleaved 3D vertices against a ball or a plane, with one output at most.
// Only the SIMD build has these loops. They give the same bits as the staged ones.
import { measureProbes } from '../../collision/obstacles/batch';
import { EVERY_PLACE, listPlacesInside } from '../../collision/obstacles/places';
import {
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
  PROBE_X,
  PROBE_Y,
  PROBE_Z,
} from '../../collision/obstacles/probes';
import { obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { largestLane, less, maskBits, maximum, splat } from '../../core/lanes/lanes';
import { gatherFour } from '../../core/lanes/layout';
import { transposed } from '../../core/lanes/transpose';
import { threadScratch } from '../../core/pack/memory';
import { addressOf, isArray } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';
import { ContactCall, LIST, markInside, SLOPE } from './call';
import { contactEnergy, contactSlope, contactWeight } from './law';

@inline export function isDirectCall(call: ContactCall): bool {
  const hasRows = isArray(call.hessian) || isArray(call.distance) || isArray(call.vertexEnergy);
  const output = isArray(call.force) ? call.force : call.gradient;
  const hasPlainOutput = !(isArray(call.force) && isArray(call.gradient)) && output.stride != 4;
  return call.position.stride == 12 && !hasRows && hasPlainOutput;
}

// The work is in several short loops, since one long one runs out of registers.

@inline function stagePlaces(list: usize, end: usize, position: usize): void {
  for (let probe = threadScratch; list < end; list += 8, probe += 16) {
    const a = v128.load(position + 12 * <usize>load<u16>(list, 0));
    const b = v128.load(position + 12 * <usize>load<u16>(list, 2));
    const c = v128.load(position + 12 * <usize>load<u16>(list, 4));
    const d = v128.load(position + 12 * <usize>load<u16>(list, 6));
    v128.store(probe, transposed(a, b, c, d, 0), PROBE_X);
    v128.store(probe, transposed(a, b, c, d, 1), PROBE_Y);
    v128.store(probe, transposed(a, b, c, d, 2), PROBE_Z);
  }
}

/** One number for each of the next four listed vertices. */
@inline function gatherPlaces(array: usize, isUniform: bool, list: usize): v128 {
  if (isUniform) return v128.load32_splat(array);
  return gatherFour(
    array + 4 * <usize>load<u16>(list, 0),
    array + 4 * <usize>load<u16>(list, 2),
    array + 4 * <usize>load<u16>(list, 4),
    array + 4 * <usize>load<u16>(list, 6),
  );
}

/** Applies the law, adds to the totals, and leaves each vertex's slope. */
@inline function weighPlaces(
  call: ContactCall,
  list: usize,
  end: usize,
  begin: i32,
  totals: Totals,
): void {
  const masses = addressOf(call.mass, 0, begin);
  const hasOneMass = !isArray(call.mass);
  const stiffnesses = addressOf(call.stiffness, 0, begin);
  const hasOneStiffness = !isArray(call.stiffness);
  const zero = splat<v128>(0);
  let inside = 0;
  let deepest = zero;
  let sum = totals.sum;
  for (let probe = threadScratch; list < end; list += 8, probe += 16) {
    const distance = v128.load(probe, PROBE_DISTANCE);
    const stiffness = gatherPlaces(stiffnesses, hasOneStiffness, list);
    const weight = contactWeight(stiffness, gatherPlaces(masses, hasOneMass, list), distance);
    const energy = contactEnergy(weight, distance);
    v128.store(probe, contactSlope(weight, distance), SLOPE);
    sum = sum + energy.x + energy.y + energy.z + energy.w;
    deepest = maximum(deepest, -distance);
    inside += popcnt<i32>(maskBits(less(distance, zero)));
  }
  totals.sum = sum;
  totals.count += inside;
  totals.largest = maximum<f32>(totals.largest, largestLane(deepest));
}

/** How many of the listed vertices were inside an earlier obstacle too. */
function countRepeats(list: usize, end: usize): i32 {
  let repeats = 0;
  for (let probe = threadScratch; list < end; list += 2, probe += 4)
    if (load<f32>(probe, PROBE_DISTANCE) < 0) repeats += markInside(load<u16>(list));
  return repeats;
}

/** Adds to an interleaved item without touching its neighbours, which may be another thread's. */
@inline function addXyz(item: usize, xy: v128, z: f32): void {
  v128.store64_lane(item, v128.load64_zero(item) + xy, 0);
  store<f32>(item, load<f32>(item, 8) + z, 8);
}

/** `sign` is 1 for the gradient, and −1 for the force. */
@inline function addPushes(output: usize, sign: f32, list: usize, end: usize): void {
  for (let probe = threadScratch; list < end; list += 8, probe += 16) {
    const slope = splat<v128>(sign) * v128.load(probe, SLOPE);
    const pushX = slope * v128.load(probe, PROBE_NORMAL_X);
    const pushY = slope * v128.load(probe, PROBE_NORMAL_Y);
    const pushZ = slope * v128.load(probe, PROBE_NORMAL_Z);
    const earlyXy = v128.shuffle<f32>(pushX, pushY, 0, 4, 1, 5);
    const lateXy = v128.shuffle<f32>(pushX, pushY, 2, 6, 3, 7);
    addXyz(output + 12 * <usize>load<u16>(list, 0), earlyXy, pushZ.x);
    addXyz(
      output + 12 * <usize>load<u16>(list, 2),
      v128.shuffle<f64>(earlyXy, earlyXy, 1, 1),
      pushZ.y,
    );
    addXyz(output + 12 * <usize>load<u16>(list, 4), lateXy, pushZ.z);
    addXyz(
      output + 12 * <usize>load<u16>(list, 6),
      v128.shuffle<f64>(lateXy, lateXy, 1, 1),
      pushZ.w,
    );
  }
}

export function touchDirectly(
  call: ContactCall,
  index: i32,
  begin: i32,
  count: i32,
  totals: Totals,
): void {
  const position = addressOf(call.position, 0, begin);
  const list = threadScratch + LIST;
  const end = listPlacesInside(list, obstacleAt(index), position, count);
  if (end == list) return;
  const listed = (<i32>(end - list)) >> 1;
  const spare = threadScratch + 4 * listed;
  // Spare lanes repeat the last vertex with no depth, and a slope whose zero changes no sum's sign.
  store<u64>(end, <u64>load<u16>(end - 2) * EVERY_PLACE);
  stagePlaces(list, end, position);
  measureProbes(index, 0, threadScratch, listed, 0);
  v128.store(spare, splat<v128>(0), PROBE_DISTANCE);
  weighPlaces(call, list, end, begin, totals);
  v128.store(spare, splat<v128>(0) * v128.load32_splat(spare - 4, SLOPE), SLOPE);
  if (obstacleCount() > 1) totals.count -= countRepeats(list, end);
  const output = isArray(call.force) ? call.force : call.gradient;
  if (isArray(output))
    addPushes(addressOf(output, 0, begin), isArray(call.force) ? -1 : 1, list, end);
}
