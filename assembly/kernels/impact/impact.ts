import { dot, keep, LANES, lengthSquared, less, splat, squareRoot } from '../../core/lanes/lanes';
import { spread } from '../../core/lanes/layout';
import { forComponents } from '../../core/pack/components';
import { BLOCK } from '../../core/pack/memory';
import {
  addressOf,
  isArray,
  KernelCall,
  loadAxis,
  Operand,
  storeAxis,
} from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import {
  anyHeavy,
  heavyMass,
  momentumOf,
  velocityAfter,
  velocityAfterAnyMass,
  velocityChange,
} from './law';

@unmanaged export class ImpactCall extends KernelCall {
  massA: Operand;
  velocityA: Operand;
  massB: Operand;
  velocityB: Operand;
  restitution: Operand;
  normal: Operand;
  outA: Operand;
  outB: Operand;
}

const LEAST_SHARED = 65536;

/** One vector of components. Inputs are loaded first, since the outputs may be the same arrays. */
@inline function exchange<T>(
  inA: usize,
  inB: usize,
  outA: usize,
  outB: usize,
  massA: T,
  massB: T,
  restitution: T,
): void {
  const a = load<T>(inA);
  const b = load<T>(inB);
  const momentum = momentumOf<T>(massA, a, massB, b);
  const total = massA + massB;
  store<T>(outA, velocityAfter<T>(momentum, total, massB, restitution, a, b));
  store<T>(outB, velocityAfter<T>(momentum, total, massA, restitution, b, a));
}

/** The slow, general form of a head-on hit, for items with a huge or infinite mass. */
function headOnAnyMass(call: ImpactCall, axis: i32, item: i32): void {
  const massA = loadAxis<f32>(call.massA, 0, item);
  const massB = loadAxis<f32>(call.massB, 0, item);
  const a = load<f32>(addressOf(call.velocityA, axis, item));
  const b = load<f32>(addressOf(call.velocityB, axis, item));
  const restitution = loadAxis<f32>(call.restitution, 0, item);
  store<f32>(
    addressOf(call.outA, axis, item),
    velocityAfterAnyMass<f32>(massA, a, massB, b, restitution),
  );
  store<f32>(
    addressOf(call.outB, axis, item),
    velocityAfterAnyMass<f32>(massB, b, massA, a, restitution),
  );
}

/**
 * Runs until a heavy item or the end, and returns where it stopped. A call inside the loop would
 * spill its registers. With `isUniform`, every operand has the same stride, so one offset serves
 * them all.
 */
@inline function headOnRun<T>(
  call: ImpactCall,
  axis: i32,
  width: i32,
  isUniform: bool,
  begin: i32,
  end: i32,
): i32 {
  const massA = call.massA.x;
  const massB = call.massB.x;
  const restitution = call.restitution.x;
  const inA = addressOf(call.velocityA, axis, 0);
  const inB = addressOf(call.velocityB, axis, 0);
  const outA = addressOf(call.outA, axis, 0);
  const outB = addressOf(call.outB, axis, 0);
  const massAStride = call.massA.stride;
  const massBStride = call.massB.stride;
  const restitutionStride = call.restitution.stride;
  const inAStride = call.velocityA.stride;
  const inBStride = call.velocityB.stride;
  const outAStride = call.outA.stride;
  const outBStride = call.outB.stride;
  const heavy = heavyMass<T>();
  let item = <usize>begin;
  for (; item < <usize>end; item += sizeof<T>() >> 2) {
    const offset = item * 4 * width;
    const a = load<T>(massA + (isUniform ? offset : item * massAStride));
    const b = load<T>(massB + (isUniform ? offset : item * massBStride));
    if (anyHeavy<T>(a + b, heavy)) break;
    const e = load<T>(restitution + (isUniform ? offset : item * restitutionStride));
    if (isVector<T>()) {
      let part = 0;
      do {
        const at = offset + ((<usize>part) << 4);
        exchange<T>(
          inA + at,
          inB + at,
          outA + at,
          outB + at,
          spread<T>(a, width, part),
          spread<T>(b, width, part),
          spread<T>(e, width, part),
        );
      } while (width > 1 && ++part < width);
    } else {
      exchange<T>(
        inA + item * inAStride,
        inB + item * inBStride,
        outA + item * outAStride,
        outB + item * outBStride,
        a,
        b,
        e,
      );
    }
  }
  return <i32>item;
}

function headOn<T>(context: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  const call = changetype<ImpactCall>(context);
  while (true) {
    if (isVector<T>()) {
      if (width > 1) begin = headOnRun<T>(call, axis, width, false, begin, end);
      else if (isArray(call.massA) && isArray(call.massB) && isArray(call.restitution))
        begin = headOnRun<T>(call, axis, 1, true, begin, end);
      else begin = headOnRun<T>(call, axis, 1, false, begin, end);
    } else {
      begin = headOnRun<T>(call, axis, 1, false, begin, end);
    }
    if (begin >= end) return;
    for (const groupEnd = begin + <i32>(sizeof<T>() >> 2); begin < groupEnd; begin++) {
      for (let part = 0; part < width; part++) headOnAnyMass(call, axis + part, begin);
    }
  }
}

function headOnWide(call: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  if (IS_WIDE) headOn<Wide>(call, axis, width, begin, end);
}

function headOnSingly(call: usize, begin: i32, end: i32): void {
  for (let axis = 0; axis < changetype<ImpactCall>(call).dim; axis++)
    headOn<f32>(call, axis, 1, begin, end);
}

function headOnRange(call: usize, begin: i32, end: i32): void {
  forComponents(call, begin, end, headOnWide, headOnSingly);
}

function alongNormal<T>(call: ImpactCall, item: i32): void {
  const x = loadAxis<T>(call.normal, 0, item);
  const y = loadAxis<T>(call.normal, 1, item);
  const z = loadAxis<T>(call.normal, 2, item);
  const length = squareRoot<T>(lengthSquared<T>(x, y, z));
  const hasDirection = less<T>(splat<T>(0), length);
  const nx = keep<T>(hasDirection, x / length);
  const ny = keep<T>(hasDirection, y / length);
  const nz = keep<T>(hasDirection, z / length);
  const ax = loadAxis<T>(call.velocityA, 0, item);
  const ay = loadAxis<T>(call.velocityA, 1, item);
  const az = loadAxis<T>(call.velocityA, 2, item);
  const bx = loadAxis<T>(call.velocityB, 0, item);
  const by = loadAxis<T>(call.velocityB, 1, item);
  const bz = loadAxis<T>(call.velocityB, 2, item);
  const massA = loadAxis<T>(call.massA, 0, item);
  const massB = loadAxis<T>(call.massB, 0, item);
  const restitution = loadAxis<T>(call.restitution, 0, item);
  const a = dot<T>(ax, ay, az, nx, ny, nz);
  const b = dot<T>(bx, by, bz, nx, ny, nz);
  const changeA = velocityChange<T>(massA, a, massB, b, restitution);
  const changeB = velocityChange<T>(massB, b, massA, a, restitution);
  storeVector<T>(call.outA, item, ax + changeA * nx, ay + changeA * ny, az + changeA * nz);
  storeVector<T>(call.outB, item, bx + changeB * nx, by + changeB * ny, bz + changeB * nz);
}

@inline function storeVector<T>(operand: Operand, item: i32, x: T, y: T, z: T): void {
  storeAxis<T>(operand, 0, item, x);
  storeAxis<T>(operand, 1, item, y);
  storeAxis<T>(operand, 2, item, z);
}

function alongNormalRange(context: usize, begin: i32, end: i32): void {
  const call = changetype<ImpactCall>(context);
  if (IS_WIDE) {
    for (; begin + LANES <= end; begin += LANES) alongNormal<Wide>(call, begin);
  }
  for (; begin < end; begin++) alongNormal<f32>(call, begin);
}

export function impact(call: ImpactCall, count: i32): void {
  if (isArray(call.normal))
    parallelFor(alongNormalRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / 8);
  else parallelFor(headOnRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / call.dim);
}
