// Contact in any layout, with any obstacle and any outputs. The vertices near an obstacle are
// staged as probes.
import { measurePenalty } from '../../collision/obstacles/batch';
import {
  COLUMN,
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
} from '../../collision/obstacles/probes';
import {
  hasQuickTest,
  listInside,
  listMeasured,
  stageListed,
  stageRange,
} from '../../collision/obstacles/screen';
import { obstacleAt, obstacleCount } from '../../collision/obstacles/table';
import { largestLane, less, maskBits, maximum, minimum, splat } from '../../core/lanes/lanes';
import { gatherListed, indexAt } from '../../core/lanes/lists';
import { readAcross, writeAcross } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import { addressOf, addTo, isArray, Operand } from '../../core/pack/operand';
import { Totals } from '../../core/threads/sums';
import { ContactCall, ENERGY, LIST, markInside, SLOPE, WEIGHT } from './call';
import { contactEnergy, contactSlope, contactWeight } from './law';

/** Keeps the least distance so far, from probes that hold the whole block. */
function lowerDistances(distance: usize, probe: usize, count: i32): void {
  const end = distance + ((<usize>count) << 2);
  if (IS_WIDE) {
    for (; distance + 16 <= end; distance += 16, probe += 16)
      v128.store(distance, minimum(v128.load(probe, PROBE_DISTANCE), v128.load(distance)));
  }
  for (; distance < end; distance += 4, probe += 4)
    store<f32>(distance, minimum(load<f32>(probe, PROBE_DISTANCE), load<f32>(distance)));
}

/** Applies the law to the listed vertices, and adds them to the totals. */
function weigh(call: ContactCall, probes: usize, count: i32, totals: Totals): void {
  const mass = call.mass.x;
  const massStride = call.mass.stride;
  const stiffness = call.stiffness.x;
  const stiffnessStride = call.stiffness.stride;
  const end = probes + ((<usize>count) << 2);
  const zero = splat<Wide>(0);
  // Lanes past the end are just touching.
  store<Wide>(end, zero, PROBE_DISTANCE);
  let inside = 0;
  let deepest = zero;
  for (let probe = probes; probe < end; probe += sizeof<Wide>()) {
    const distance = load<Wide>(probe, PROBE_DISTANCE);
    const list = probe + LIST;
    const weight = contactWeight(
      gatherListed(stiffness, stiffnessStride, list),
      gatherListed(mass, massStride, list),
      distance,
    );
    store<Wide>(probe, weight, WEIGHT);
    store<Wide>(probe, contactSlope(weight, distance), SLOPE);
    store<Wide>(probe, contactEnergy(weight, distance), ENERGY);
    inside += popcnt<i32>(maskBits(less(distance, zero)));
    deepest = maximum(deepest, -distance);
  }
  let energy = totals.sum;
  for (let probe = probes; probe < end; probe += 4) energy += <f64>load<f32>(probe, ENERGY);
  totals.sum = energy;
  totals.count += inside;
  totals.largest = maximum<f32>(totals.largest, largestLane(deepest));
}

/** How many of the listed vertices were inside an earlier obstacle too. */
function countRepeats(probe: usize, count: i32, begin: i32): i32 {
  let repeats = 0;
  for (const end = probe + ((<usize>count) << 2); probe < end; probe += 4) {
    if (load<f32>(probe, PROBE_DISTANCE) < 0)
      repeats += markInside(load<usize>(probe, LIST) - <usize>begin);
  }
  return repeats;
}

function addGradient(target: Operand, probe: usize, count: i32, isForce: bool): void {
  const x = target.x;
  const y = target.y;
  const z = target.z;
  const stride = target.stride;
  const dim = target.dim;
  const sign: f32 = isForce ? -1 : 1;
  for (const end = probe + ((<usize>count) << 2); probe < end; probe += 4) {
    const offset = load<usize>(probe, LIST) * stride;
    const slope = sign * load<f32>(probe, SLOPE);
    addTo(x + offset, slope * load<f32>(probe, PROBE_NORMAL_X));
    if (dim > 1) addTo(y + offset, slope * load<f32>(probe, PROBE_NORMAL_Y));
    if (dim > 2) addTo(z + offset, slope * load<f32>(probe, PROBE_NORMAL_Z));
  }
}

function addHessianAndEnergy(call: ContactCall, probe: usize, count: i32): void {
  const size = isArray(call.hessian) ? <usize>call.dim * COLUMN : 0;
  for (const end = probe + ((<usize>count) << 2); probe < end; probe += 4) {
    const vertex = load<i32>(probe, LIST);
    const weight = load<f32>(probe, WEIGHT);
    if (weight == 0) continue;
    if (isArray(call.vertexEnergy))
      addTo(addressOf(call.vertexEnergy, 0, vertex), load<f32>(probe, ENERGY));
    let entry = addressOf(call.hessian, 0, vertex);
    for (let row = probe; row < probe + size; row += COLUMN) {
      for (let column = probe; column < probe + size; column += COLUMN, entry += 4) {
        addTo(entry, weight * (load<f32>(row, PROBE_NORMAL_X) * load<f32>(column, PROBE_NORMAL_X)));
      }
    }
  }
}

/** Adds the contacts that are in the probes, whose vertices are in the list beside them. */
export function addContacts(call: ContactCall, count: i32, begin: i32, totals: Totals): void {
  const probes = threadScratch;
  // Vertex 0 fills the last lanes, which spares a tail.
  store<Wide>(probes + ((<usize>count) << 2), splat<Wide>(0), LIST);
  weigh(call, probes, count, totals);
  if (obstacleCount() > 1) totals.count -= countRepeats(probes, count, begin);
  if (isArray(call.gradient)) addGradient(call.gradient, probes, count, false);
  if (isArray(call.force)) addGradient(call.force, probes, count, true);
  if (isArray(call.hessian) || isArray(call.vertexEnergy)) addHessianAndEnergy(call, probes, count);
}

/** Moves the measurements of the listed vertices to the front of the block's. */
function keepListed(probes: usize, count: i32, begin: i32): void {
  for (let entry = 0; entry < count; entry++) {
    const from = probes + 4 * (indexAt(probes + LIST, entry) - begin);
    const to = probes + 4 * entry;
    store<f32>(to, load<f32>(from, PROBE_DISTANCE), PROBE_DISTANCE);
    writeAcross(to + PROBE_NORMAL_X, COLUMN, readAcross(from + PROBE_NORMAL_X, COLUMN));
  }
}

export function touchStaged(
  call: ContactCall,
  index: i32,
  begin: i32,
  end: i32,
  totals: Totals,
): void {
  const probes = threadScratch;
  const list = probes + LIST;
  const hasDistance = isArray(call.distance);
  let count: i32;
  if (hasQuickTest(obstacleAt(index)) && !hasDistance) {
    count = listInside(list, obstacleAt(index), call.position, begin, end);
    stageListed(probes, call.position, list, count);
    measurePenalty(index, probes, count, false);
  } else {
    stageRange(probes, call.position, begin, end);
    measurePenalty(index, probes, end - begin, hasDistance);
    if (hasDistance) lowerDistances(addressOf(call.distance, 0, begin), probes, end - begin);
    count = listMeasured(list, probes, begin, end, 0);
    keepListed(probes, count, begin);
  }
  if (count > 0) addContacts(call, count, begin, totals);
}
