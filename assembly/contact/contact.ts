import { minimum } from '../lanes/lanes';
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

const LEAST_SHARED = 32768;

// More columns beside the probes, with one entry for each vertex in contact.
const LIST: usize = PROBES_BYTES;
const WEIGHT: usize = LIST + COLUMN;
/** One byte for each vertex of the block, so that a vertex inside two obstacles is counted once. */
const COUNTED: usize = WEIGHT + COLUMN;

/** Keeps the least distance so far, from probes that hold the whole block. */
function lowerDistances(distance: usize, probe: usize, count: i32): void {
  const end = distance + (<usize>count << 2);
  if (ASC_FEATURE_SIMD) {
    for (; distance + 16 <= end; distance += 16, probe += 16) v128.store(distance, minimum(v128.load(probe, PROBE_DISTANCE), v128.load(distance)));
  }
  for (; distance < end; distance += 4, probe += 4) store<f32>(distance, minimum(load<f32>(probe, PROBE_DISTANCE), load<f32>(distance)));
}

/** Finds each listed vertex's weight, and adds it to the totals. */
function weigh(call: ContactCall, probe: usize, count: i32, begin: i32, totals: Totals): void {
  const mass = call.mass.x, massStride = call.mass.stride, stiffness = call.stiffness.x, stiffnessStride = call.stiffness.stride;
  const counted = probe + COUNTED - <usize>begin, mayRepeat = call.obstacleCount > 1;
  let energy = totals.sum, inside = totals.count, deepest = -totals.largest;
  for (const end = probe + (<usize>count << 2); probe < end; probe += 4) {
    const vertex = load<usize>(probe, LIST), distance = load<f32>(probe, PROBE_DISTANCE);
    const weight = contactWeight<f32>(load<f32>(stiffness + vertex * stiffnessStride), load<f32>(mass + vertex * massStride), distance);
    store<f32>(probe, weight, WEIGHT);
    if (!(distance < 0)) continue;
    if (weight != 0) energy += <f64>contactEnergy<f32>(weight, distance);
    deepest = minimum<f32>(deepest, distance);
    inside++;
    if (!mayRepeat) continue;
    inside -= load<u8>(counted + vertex);
    store<u8>(counted + vertex, 1);
  }
  totals.sum = energy;
  totals.count = inside;
  totals.largest = -deepest;
}

function addGradient(target: Operand, probe: usize, count: i32, isForce: bool): void {
  const x = target.x, y = target.y, z = target.z, stride = target.stride, dim = target.dim, sign: f32 = isForce ? -1 : 1;
  for (const end = probe + (<usize>count << 2); probe < end; probe += 4) {
    const weight = load<f32>(probe, WEIGHT);
    if (weight == 0) continue;
    const offset = load<usize>(probe, LIST) * stride, slope = sign * contactSlope<f32>(weight, load<f32>(probe, PROBE_DISTANCE));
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
    if (isArray(call.vertexEnergy)) addTo(addressOf(call.vertexEnergy, 0, vertex), contactEnergy<f32>(weight, load<f32>(probe, PROBE_DISTANCE)));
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
    stageListed(probes, call.position, list, count);
    measure(obstacle, probes, count);
    weigh(call, probes, count, begin, totals);
    if (isArray(call.gradient)) addGradient(call.gradient, probes, count, false);
    if (isArray(call.force)) addGradient(call.force, probes, count, true);
    if (isArray(call.hessian) || isArray(call.vertexEnergy)) addHessianAndEnergy(call, probes, count);
  }
}

export function contact(call: ContactCall, count: i32): void {
  parallelTotals(contactBlock, changetype<usize>(call), count, LEAST_SHARED, call.totals);
}
