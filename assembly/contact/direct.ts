// The commonest calls, in two loops that stage nothing: interleaved 3D vertices against a ball or a
// plane, with one output at most. Only the SIMD build has them. They give the same bits as the
// staged loops.
import {
  anyLane,
  both,
  choose,
  dot,
  keep,
  largestLane,
  lengthSquared,
  less,
  maskBits,
  maximum,
  NO_DIRECTION,
  splat,
  squareRoot,
} from '../lanes/lanes';
import { gatherFour, xOfRows, yOfRows, zOfRows } from '../lanes/layout';
import { reachSquared } from '../obstacles/near';
import { ObstacleRecord, Shape } from '../obstacles/obstacle';
import { threadScratch } from '../pack/memory';
import { addressOf, addTo, isArray } from '../pack/operand';
import { Totals } from '../threads/sums';
import { ContactCall, markInside } from './call';
import { contactEnergy, contactSlope, contactWeight } from './law';

// Lists hold 16-bit places in the block, so four are appended with integer instructions, which the
// test leaves idle.
const SET_LANES = memory.data<u16>(
  [
    0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 2, 0,
    3, 0, 0, 0, 0, 3, 0, 0, 1, 3, 0, 0, 0, 1, 3, 0, 2, 3, 0, 0, 0, 2, 3, 0, 1, 2, 3, 0, 0, 1, 2, 3,
  ],
  16,
);
const EVERY_LANE: u64 = 0x0001000100010001;
const LANE_BYTES = memory.data<i32>([0, 2, 4, 6], 16);

/** From this many vertices on, the arrays are taken to lie outside the cache. */
const UNCACHED = 65536;
/** A block with this many bytes of list reads most lines of its masses and its output. */
const BUSY_BYTES: usize = 64;
let wasBusy = false;

@inline export function isDirectCall(call: ContactCall): bool {
  return (
    call.position.stride == 12 &&
    call.dim == 3 &&
    (call.hessian.stride | call.distance.stride | call.vertexEnergy.stride) == 0 &&
    (call.gradient.stride + call.force.stride) % 12 == 0 &&
    !(isArray(call.gradient) && isArray(call.force))
  );
}

@inline export function isDirectShape(obstacle: ObstacleRecord): bool {
  return obstacle.side > 0 && obstacle.shape <= Shape.plane;
}

@inline function append(list: usize, first: u64, bits: i32): usize {
  store<u64>(list, first + load<u64>((<usize>bits) << 3, SET_LANES));
  return list + ((<usize>popcnt<i32>(bits)) << 1);
}

@inline function bitsInSphere(rows: usize, x: v128, y: v128, z: v128, limit: v128): i32 {
  const a = v128.load(rows);
  const b = v128.load(rows, 16);
  const c = v128.load(rows, 32);
  return maskBits(
    less(lengthSquared(xOfRows(a, b, c) - x, yOfRows(a, b, c) - y, zOfRows(a, b, c) - z), limit),
  );
}

/** Lists the vertices that may be inside, and returns the list's end. */
@inline function listPlaces(
  obstacle: ObstacleRecord,
  rows: usize,
  count: i32,
  output: usize,
  masses: usize,
  readsAhead: bool,
): usize {
  const x = splat<v128>(obstacle.x);
  const y = splat<v128>(obstacle.y);
  const z = splat<v128>(obstacle.z);
  const limit = splat<v128>(reachSquared(obstacle, 0));
  const four = EVERY_LANE << 2;
  const isSphere = obstacle.shape == Shape.sphere;
  let list = threadScratch;
  let first: u64 = 0;
  for (
    const least = isSphere ? 16 : i32.MAX_VALUE;
    count >= least;
    count -= 16, rows += 192, first += four
  ) {
    if (readsAhead) {
      // Scattered reads wait for memory one by one. Reading every line in order lets the processor
      // fetch ahead.
      store<i32>(
        list,
        load<i32>(output) | load<i32>(output, 64) | load<i32>(output, 128) | load<i32>(masses),
        8,
      );
      output += 192;
      masses += 64;
    }
    list = append(list, first, bitsInSphere(rows, x, y, z, limit));
    list = append(list, (first += four), bitsInSphere(rows + 48, x, y, z, limit));
    list = append(list, (first += four), bitsInSphere(rows + 96, x, y, z, limit));
    list = append(list, (first += four), bitsInSphere(rows + 144, x, y, z, limit));
  }
  for (; count > 0; count -= 4, rows += 48, first += four) {
    const a = v128.load(rows);
    const b = v128.load(rows, 16);
    const c = v128.load(rows, 32);
    const dx = xOfRows(a, b, c) - x;
    const dy = yOfRows(a, b, c) - y;
    const dz = zOfRows(a, b, c) - z;
    const isNear = isSphere
      ? less(lengthSquared(dx, dy, dz), limit)
      : less(
          dot(
            dx,
            dy,
            dz,
            splat<v128>(obstacle.normalX),
            splat<v128>(obstacle.normalY),
            splat<v128>(obstacle.normalZ),
          ),
          splat<v128>(0),
        );
    list = append(list, first, maskBits(isNear) & ((1 << min(count, 4)) - 1));
  }
  return list;
}

@inline function gatherPlaces(
  array: usize,
  stride: usize,
  i: usize,
  j: usize,
  k: usize,
  l: usize,
): v128 {
  return stride
    ? gatherFour(array + 4 * i, array + 4 * j, array + 4 * k, array + 4 * l)
    : v128.load32_splat(array);
}

/** Adds to an interleaved item without touching its neighbours, which may be another thread's. */
@inline function addXyz(item: usize, xy: v128, z: f32): void {
  v128.store64_lane(item, f32x4.add(v128.load64_zero(item), xy), 0);
  addTo(item + 8, z);
}

export function touchDirectly(
  call: ContactCall,
  obstacle: ObstacleRecord,
  begin: i32,
  count: i32,
  totals: Totals,
): void {
  const isSphere = obstacle.shape == Shape.sphere;
  const isForce = isArray(call.force);
  const target = isForce ? call.force : call.gradient;
  const position = addressOf(call.position, 0, begin);
  const output = isArray(target) ? addressOf(target, 0, begin) : 0;
  const masses = addressOf(call.mass, 0, begin);
  const end = listPlaces(
    obstacle,
    position,
    count,
    output,
    masses,
    wasBusy && call.count >= UNCACHED,
  );
  let list = threadScratch;
  wasBusy = end - list >= BUSY_BYTES;
  if (end == list) return;
  // Spare lanes repeat the last vertex with no stiffness, so they add a zero of the sign that
  // changes nothing.
  store<u64>(end, <u64>load<u16>(end - 2) * EVERY_LANE);
  const massStride = call.mass.stride;
  const stiffnesses = addressOf(call.stiffness, 0, begin);
  const stiffnessStride = call.stiffness.stride;
  const hasOthers = call.obstacleCount > 1;
  const centerX = splat<v128>(obstacle.x);
  const centerY = splat<v128>(obstacle.y);
  const centerZ = splat<v128>(obstacle.z);
  const sign = splat<v128>(isForce ? -1 : 1);
  const zero = splat<v128>(0);
  const one = splat<v128>(1);
  const least = splat<v128>(NO_DIRECTION);
  const fields = changetype<usize>(obstacle);
  let inside = 0;
  let deepest = zero;
  let sum = totals.sum;
  do {
    const i = <usize>load<u16>(list);
    const j = <usize>load<u16>(list, 2);
    const k = <usize>load<u16>(list, 4);
    const l = <usize>load<u16>(list, 6);
    const a = v128.load(position + 12 * i);
    const b = v128.load(position + 12 * j);
    const c = v128.load(position + 12 * k);
    const d = v128.load(position + 12 * l);
    const early = v128.shuffle<f32>(a, b, 0, 1, 4, 5);
    const late = v128.shuffle<f32>(c, d, 0, 1, 4, 5);
    const x = v128.shuffle<f32>(early, late, 0, 2, 4, 6) - centerX;
    const y = v128.shuffle<f32>(early, late, 1, 3, 5, 7) - centerY;
    const z =
      v128.shuffle<f32>(
        v128.shuffle<f32>(a, b, 2, 3, 6, 7),
        v128.shuffle<f32>(c, d, 2, 3, 6, 7),
        0,
        2,
        4,
        6,
      ) - centerZ;
    let nx = v128.load32_splat(fields, offsetof<ObstacleRecord>('normalX'));
    let ny = v128.load32_splat(fields, offsetof<ObstacleRecord>('normalY'));
    let nz = v128.load32_splat(fields, offsetof<ObstacleRecord>('normalZ'));
    let distance: v128;
    if (isSphere) {
      const length = squareRoot(lengthSquared(x, y, z));
      const inverse = one / length;
      const atCore = less(length, least);
      distance = length - v128.load32_splat(fields, offsetof<ObstacleRecord>('radius'));
      const wayX = nx;
      const wayY = ny;
      const wayZ = nz;
      nx = x * inverse;
      ny = y * inverse;
      nz = z * inverse;
      if (anyLane(atCore)) {
        nx = choose(atCore, wayX, nx);
        ny = choose(atCore, wayY, ny);
        nz = choose(atCore, wayZ, nz);
      }
    } else {
      distance = dot(x, y, z, nx, ny, nz);
    }
    const isListed = i32x4.lt_s(v128.load(LANE_BYTES), i32x4.splat(<i32>(end - list)));
    const weight = contactWeight(
      keep(isListed, gatherPlaces(stiffnesses, stiffnessStride, i, j, k, l)),
      gatherPlaces(masses, massStride, i, j, k, l),
      distance,
    );
    const energy = contactEnergy(weight, distance);
    const slope = sign * contactSlope(weight, distance);
    sum =
      sum +
      f32x4.extract_lane(energy, 0) +
      f32x4.extract_lane(energy, 1) +
      f32x4.extract_lane(energy, 2) +
      f32x4.extract_lane(energy, 3);
    deepest = maximum(deepest, -distance);
    let bits = maskBits(both(isListed, less(distance, zero)));
    inside += popcnt<i32>(bits);
    if (hasOthers)
      for (; bits; bits &= bits - 1) inside -= markInside(load<u16>(list + 2 * <usize>ctz(bits)));
    if (!output) continue;
    const pushX = slope * nx;
    const pushY = slope * ny;
    const pushZ = slope * nz;
    const earlyXy = v128.shuffle<f32>(pushX, pushY, 0, 4, 1, 5);
    const lateXy = v128.shuffle<f32>(pushX, pushY, 2, 6, 3, 7);
    addXyz(output + 12 * i, earlyXy, f32x4.extract_lane(pushZ, 0));
    addXyz(
      output + 12 * j,
      v128.shuffle<f64>(earlyXy, earlyXy, 1, 1),
      f32x4.extract_lane(pushZ, 1),
    );
    addXyz(output + 12 * k, lateXy, f32x4.extract_lane(pushZ, 2));
    addXyz(output + 12 * l, v128.shuffle<f64>(lateXy, lateXy, 1, 1), f32x4.extract_lane(pushZ, 3));
  } while ((list += 8) < end);
  totals.sum = sum;
  totals.count += inside;
  totals.largest = maximum<f32>(totals.largest, largestLane(deepest));
}
