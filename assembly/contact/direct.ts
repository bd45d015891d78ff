// The commonest calls: interleaved 3D vertices against a ball or a plane, with one output at most.
// Only the SIMD build has these loops. They give the same bits as the staged ones.
import { both, keep, largestLane, less, maskBits, maximum, splat } from '../lanes/lanes';
import { gatherFour } from '../lanes/layout';
import { transposed } from '../lanes/transpose';
import { measureProbes } from '../obstacles/batch';
import { EVERY_PLACE, listPlacesInside } from '../obstacles/places';
import {
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
  PROBE_X,
  PROBE_Y,
  PROBE_Z,
} from '../obstacles/probes';
import { obstacleAt, obstacleCount } from '../obstacles/table';
import { threadScratch } from '../pack/memory';
import { addressOf, addTo, isArray } from '../pack/operand';
import { Totals } from '../threads/sums';
import { ContactCall, LIST, markInside } from './call';
import { contactEnergy, contactSlope, contactWeight } from './law';

/** Where each lane's place is in a list. */
const LANE_BYTES = memory.data<i32>([0, 2, 4, 6], 16);

@inline export function isDirectCall(call: ContactCall): bool {
  const hasRows = isArray(call.hessian) || isArray(call.distance) || isArray(call.vertexEnergy);
  const output = isArray(call.force) ? call.force : call.gradient;
  const hasPlainOutput = !(isArray(call.force) && isArray(call.gradient)) && output.stride != 4;
  return call.position.stride == 12 && !hasRows && hasPlainOutput;
}

@inline function placeAt(list: usize, lane: usize): usize {
  return <usize>load<u16>(list + 2 * lane);
}

@inline function stagePlaces(list: usize, end: usize, position: usize): void {
  for (let probe = threadScratch; list < end; list += 8, probe += 16) {
    const a = v128.load(position + 12 * placeAt(list, 0));
    const b = v128.load(position + 12 * placeAt(list, 1));
    const c = v128.load(position + 12 * placeAt(list, 2));
    const d = v128.load(position + 12 * placeAt(list, 3));
    v128.store(probe, transposed(a, b, c, d, 0), PROBE_X);
    v128.store(probe, transposed(a, b, c, d, 1), PROBE_Y);
    v128.store(probe, transposed(a, b, c, d, 2), PROBE_Z);
  }
}

@inline function gatherPlaces(
  array: usize,
  stride: usize,
  i: usize,
  j: usize,
  k: usize,
  l: usize,
): v128 {
  if (stride == 0) return v128.load32_splat(array);
  return gatherFour(array + 4 * i, array + 4 * j, array + 4 * k, array + 4 * l);
}

/** Adds to an interleaved item without touching its neighbours, which may be another thread's. */
@inline function addXyz(item: usize, xy: v128, z: f32): void {
  v128.store64_lane(item, v128.load64_zero(item) + xy, 0);
  addTo(item + 8, z);
}

export function touchDirectly(
  call: ContactCall,
  index: i32,
  begin: i32,
  count: i32,
  totals: Totals,
): void {
  const position = addressOf(call.position, 0, begin);
  let list = threadScratch + LIST;
  const end = listPlacesInside(list, obstacleAt(index), position, count);
  if (end == list) return;
  // Spare lanes repeat the last vertex with no stiffness, so they add a zero of the sign that
  // changes nothing.
  store<u64>(end, <u64>load<u16>(end - 2) * EVERY_PLACE);
  stagePlaces(list, end, position);
  measureProbes(index, 0, threadScratch, (<i32>(end - list)) >> 1, 0);

  const isForce = isArray(call.force);
  const target = isForce ? call.force : call.gradient;
  const output = isArray(target) ? addressOf(target, 0, begin) : 0;
  const masses = addressOf(call.mass, 0, begin);
  const massStride = call.mass.stride;
  const stiffnesses = addressOf(call.stiffness, 0, begin);
  const stiffnessStride = call.stiffness.stride;
  const hasOthers = obstacleCount() > 1;
  const sign = splat<v128>(isForce ? -1 : 1);
  const zero = splat<v128>(0);
  let inside = 0;
  let deepest = zero;
  let sum = totals.sum;
  for (let probe = threadScratch; list < end; list += 8, probe += 16) {
    const i = placeAt(list, 0);
    const j = placeAt(list, 1);
    const k = placeAt(list, 2);
    const l = placeAt(list, 3);
    const distance = v128.load(probe, PROBE_DISTANCE);
    const isListed = i32x4.lt_s(v128.load(LANE_BYTES), i32x4.splat(<i32>(end - list)));
    const stiffness = keep(isListed, gatherPlaces(stiffnesses, stiffnessStride, i, j, k, l));
    const weight = contactWeight(stiffness, gatherPlaces(masses, massStride, i, j, k, l), distance);
    const energy = contactEnergy(weight, distance);
    sum = sum + energy.x + energy.y + energy.z + energy.w;
    deepest = maximum(deepest, -distance);
    let lanes = maskBits(both(isListed, less(distance, zero)));
    inside += popcnt<i32>(lanes);
    for (; hasOthers && lanes != 0; lanes &= lanes - 1)
      inside -= markInside(placeAt(list, ctz(lanes)));
    if (output == 0) continue;

    const slope = sign * contactSlope(weight, distance);
    const pushX = slope * v128.load(probe, PROBE_NORMAL_X);
    const pushY = slope * v128.load(probe, PROBE_NORMAL_Y);
    const pushZ = slope * v128.load(probe, PROBE_NORMAL_Z);
    const earlyXy = v128.shuffle<f32>(pushX, pushY, 0, 4, 1, 5);
    const lateXy = v128.shuffle<f32>(pushX, pushY, 2, 6, 3, 7);
    addXyz(output + 12 * i, earlyXy, pushZ.x);
    addXyz(output + 12 * j, v128.shuffle<f64>(earlyXy, earlyXy, 1, 1), pushZ.y);
    addXyz(output + 12 * k, lateXy, pushZ.z);
    addXyz(output + 12 * l, v128.shuffle<f64>(lateXy, lateXy, 1, 1), pushZ.w);
  }
  totals.sum = sum;
  totals.count += inside;
  totals.largest = maximum<f32>(totals.largest, largestLane(deepest));
}
