import { less, maskBits, splat } from '../../core/lanes/lanes';
import { spread } from '../../core/lanes/layout';
import { times } from '../../core/lanes/rows';
import { forComponents } from '../../core/pack/components';
import {
  itemAt,
  readAnyItem,
  readItem,
  shapeOf,
  VectorShape,
  writeAnyItem,
  writeItem,
} from '../../core/pack/items';
import { BLOCK } from '../../core/pack/memory';
import { addressOf, isArray, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { gravityLanes, gravityOf, LEAST_SHARED, StepCall } from './call';
import {
  acceleration,
  accelerationOfItem,
  gravityOn,
  inverseMassOf,
  remainderOf,
  travelOf,
} from './law';

@unmanaged export class VerletCall extends StepCall {
  previous: Operand;
  remainder: Operand;
  drag: Operand;
  previousDt: f32;
}

@inline function hasDragIn(call: VerletCall): bool {
  return isArray(call.drag) || load<f32>(call.drag.x) != 0;
}

@inline function ratioOf(call: VerletCall): v128 {
  return splat<v128>(call.dt / call.previousDt);
}

@inline function reachOf(call: VerletCall): v128 {
  return splat<v128>(call.dt * (call.dt + call.previousDt) * 0.5);
}

/**
 * A constant offset is part of a load or a store, where a sum would be an instruction of its own.
 */
@inline function loadPart(at: usize, part: i32): v128 {
  return part == 0 ? v128.load(at) : part == 1 ? v128.load(at, 16) : v128.load(at, 32);
}

@inline function storePart(at: usize, part: i32, value: v128): void {
  if (part == 0) v128.store(at, value);
  else if (part == 1) v128.store(at, value, 16);
  else v128.store(at, value, 32);
}

/** `remainder` is 0 if there is none. */
@inline function lastTravel(now: v128, previous: usize, remainder: usize, part: i32): v128 {
  const travel = now - loadPart(previous, part);
  return remainder == 0 ? travel : travel + loadPart(remainder, part);
}

@inline function movePart(
  position: usize,
  previous: usize,
  remainder: usize,
  part: i32,
  now: v128,
  travel: v128,
): void {
  const next = now + travel;
  storePart(position, part, next);
  storePart(previous, part, now);
  if (remainder != 0) storePart(remainder, part, remainderOf(travel, now, next));
}

/** One of the vectors that four items fill. `inverseMass` and `dragRate` have a lane an item. */
@inline function advancePart(
  width: i32,
  part: i32,
  isPlain: bool,
  position: usize,
  previous: usize,
  remainder: usize,
  force: usize,
  inverseMass: v128,
  gravity: v128,
  hasDrag: bool,
  dragRate: v128,
  ratio: v128,
  reach: v128,
): void {
  if (part >= width) return;
  const now = loadPart(position, part);
  const travel = lastTravel(now, previous, remainder, part);
  let total = loadPart(force, part);
  if (hasDrag) total -= spread(dragRate, width, part) * travel;
  const accelerated = acceleration(total, spread(inverseMass, width, part), gravity);
  const coasting = isPlain ? travel : travel * ratio;
  movePart(position, previous, remainder, part, now, travelOf(coasting, accelerated, reach));
}

/** `isPlain` is for a steady dt and no drag. */
@inline function advanceFours(
  call: VerletCall,
  axis: i32,
  width: i32,
  isPlain: bool,
  hasRemainder: bool,
  begin: i32,
  end: i32,
): void {
  const hasDrag = !isPlain && hasDragIn(call);
  const ratio = ratioOf(call);
  const reach = reachOf(call);
  const rate = splat<v128>(1 / call.previousDt);
  const gravity0 = gravityLanes(call, axis, width, 0);
  const gravity1 = gravityLanes(call, axis, width, 1);
  const gravity2 = gravityLanes(call, axis, width, 2);
  let previous = addressOf(call.previous, axis, begin);
  let remainder: usize = hasRemainder ? addressOf(call.remainder, axis, begin) : 0;
  let force = addressOf(call.force, axis, begin);
  let mass = addressOf(call.mass, 0, begin);
  let drag = addressOf(call.drag, 0, begin);
  const forceStep = call.force.stride * 4;
  const massStep = call.mass.stride * 4;
  const dragStep = call.drag.stride * 4;
  const last = addressOf(call.position, axis, end);
  for (let at = addressOf(call.position, axis, begin); at < last; at += 16 * width) {
    const inverse = inverseMassOf(v128.load(mass));
    let pull0 = gravity0;
    let pull1 = gravity1;
    let pull2 = gravity2;
    // Few items are immovable, and these masks would be a fifth of the arithmetic.
    if (maskBits(less(splat<v128>(0), inverse)) != 15) {
      pull0 = gravityOn(spread(inverse, width, 0), gravity0);
      pull1 = gravityOn(spread(inverse, width, 1), gravity1);
      pull2 = gravityOn(spread(inverse, width, 2), gravity2);
    }
    const dragRate = hasDrag ? v128.load(drag) * rate : rate;
    advancePart(
      width,
      0,
      isPlain,
      at,
      previous,
      remainder,
      force,
      inverse,
      pull0,
      hasDrag,
      dragRate,
      ratio,
      reach,
    );
    advancePart(
      width,
      1,
      isPlain,
      at,
      previous,
      remainder,
      force,
      inverse,
      pull1,
      hasDrag,
      dragRate,
      ratio,
      reach,
    );
    advancePart(
      width,
      2,
      isPlain,
      at,
      previous,
      remainder,
      force,
      inverse,
      pull2,
      hasDrag,
      dragRate,
      ratio,
      reach,
    );
    previous += 16 * width;
    force += forceStep;
    mass += massStep;
    if (hasRemainder) remainder += 16 * width;
    if (hasDrag) drag += dragStep;
  }
}

@inline function fallPart(
  width: i32,
  part: i32,
  position: usize,
  previous: usize,
  remainder: usize,
  accelerated: v128,
  ratio: v128,
  reach: v128,
): void {
  if (part >= width) return;
  const now = loadPart(position, part);
  const coasting = lastTravel(now, previous, remainder, part) * ratio;
  movePart(position, previous, remainder, part, now, travelOf(coasting, accelerated, reach));
}

/** With one mass and nothing but gravity, as in most position-based engines, all fall alike. */
@inline function fallFours(
  call: VerletCall,
  axis: i32,
  width: i32,
  hasRemainder: bool,
  begin: i32,
  end: i32,
): void {
  const ratio = ratioOf(call);
  const reach = reachOf(call);
  const noForce = splat<v128>(0);
  const inverse = inverseMassOf(v128.load(call.mass.x));
  const accelerated0 = acceleration(
    noForce,
    inverse,
    gravityOn(inverse, gravityLanes(call, axis, width, 0)),
  );
  const accelerated1 = acceleration(
    noForce,
    inverse,
    gravityOn(inverse, gravityLanes(call, axis, width, 1)),
  );
  const accelerated2 = acceleration(
    noForce,
    inverse,
    gravityOn(inverse, gravityLanes(call, axis, width, 2)),
  );
  let previous = addressOf(call.previous, axis, begin);
  let remainder: usize = hasRemainder ? addressOf(call.remainder, axis, begin) : 0;
  const last = addressOf(call.position, axis, end);
  for (let at = addressOf(call.position, axis, begin); at < last; at += 16 * width) {
    fallPart(width, 0, at, previous, remainder, accelerated0, ratio, reach);
    fallPart(width, 1, at, previous, remainder, accelerated1, ratio, reach);
    fallPart(width, 2, at, previous, remainder, accelerated2, ratio, reach);
    previous += 16 * width;
    if (hasRemainder) remainder += 16 * width;
  }
}

function advanceWide(context: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  if (IS_WIDE) {
    const call = changetype<VerletCall>(context);
    const hasDrag = hasDragIn(call);
    const hasRemainder = isArray(call.remainder);
    const isUsual = !hasDrag && !hasRemainder && call.dt == call.previousDt;
    if (!hasDrag && !isArray(call.force) && !isArray(call.mass))
      fallFours(call, axis, width, hasRemainder, begin, end);
    else if (width == 3 && isUsual) advanceFours(call, axis, 3, true, false, begin, end);
    else if (width == 2 && isUsual) advanceFours(call, axis, 2, true, false, begin, end);
    else advanceFours(call, axis, width, false, hasRemainder, begin, end);
  }
}

@inline function advanceItems(
  call: VerletCall,
  shape: VectorShape,
  begin: i32,
  end: i32,
): void {
  const position = call.position;
  const previous = call.previous;
  const force = call.force;
  const positions = position.x;
  const previouses = previous.x;
  const forces = force.x;
  const remainder = call.remainder;
  const hasRemainder = isArray(remainder);
  const forceStride = force.stride;
  const masses = call.mass.x;
  const massStride = call.mass.stride;
  const hasDrag = hasDragIn(call);
  const ratio = ratioOf(call);
  const reach = reachOf(call);
  // JS takes three instructions for each operation on f32, so the usual case spares what it can.
  const isPlain = !hasDrag && call.dt == call.previousDt;
  const rate: f32 = 1 / call.previousDt;
  const gravity = gravityOf(call);
  for (let item = <usize>begin; item < <usize>end; item++) {
    const atNow = itemAt(position, shape, positions, item);
    const atPrevious = itemAt(previous, shape, previouses, item);
    const now = readItem(position, shape, atNow);
    let travel = now - readItem(previous, shape, atPrevious);
    if (hasRemainder) travel += readAnyItem(remainder, <i32>item);
    // A force that was left out has a stride of 0.
    let total = readItem(
      force,
      shape,
      (shape == VectorShape.any ? 0 : forces) + item * forceStride,
    );
    let coasting = travel;
    if (!isPlain) {
      if (hasDrag) total -= times(travel, load<f32>(call.drag.x + item * call.drag.stride) * rate);
      coasting = travel * ratio;
    }
    const inverse = inverseMassOf(load<f32>(masses + item * massStride));
    const accelerated = accelerationOfItem(total, inverse, gravity);
    const nextTravel = travelOf(coasting, accelerated, reach);
    const next = now + nextTravel;
    if (hasRemainder) writeAnyItem(remainder, <i32>item, remainderOf(nextTravel, now, next));
    writeItem(position, shape, atNow, next);
    writeItem(previous, shape, atPrevious, now);
  }
}

function advanceSingly(context: usize, begin: i32, end: i32): void {
  const call = changetype<VerletCall>(context);
  const shape = IS_WIDE ? VectorShape.any : shapeOf(call);
  if (shape == VectorShape.interleaved2) advanceItems(call, VectorShape.interleaved2, begin, end);
  else if (shape == VectorShape.interleaved3)
    advanceItems(call, VectorShape.interleaved3, begin, end);
  else advanceItems(call, VectorShape.any, begin, end);
}

function advanceRange(call: usize, begin: i32, end: i32): void {
  forComponents(call, begin, end, advanceWide, advanceSingly);
}

export function verletStep(call: VerletCall, count: i32): void {
  parallelFor(advanceRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / call.dim);
}
