import { splat } from '../../core/lanes/lanes';
import { spread } from '../../core/lanes/layout';
import { times } from '../../core/lanes/rows';
import { forComponents } from '../../core/pack/components';
import { itemAt, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { BLOCK } from '../../core/pack/memory';
import { addressOf, isArray, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { gravityLanes, gravityOf, LEAST_SHARED, StepCall } from './call';
import { acceleration, accelerationOfItem, inverseMassOf, nextPosition } from './law';

@unmanaged export class VerletCall extends StepCall {
  previous: Operand;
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

/** One of the vectors that four items fill. `inverseMass` and `dragRate` have a lane an item. */
@inline function advancePart(
  width: i32,
  part: i32,
  position: usize,
  previous: usize,
  force: usize,
  inverseMass: v128,
  gravity: v128,
  hasDrag: bool,
  dragRate: v128,
  ratio: v128,
  reach: v128,
): void {
  if (part >= width) return;
  const now = v128.load(position + 16 * part);
  const travel = now - v128.load(previous + 16 * part);
  let total = v128.load(force + 16 * part);
  if (hasDrag) total -= spread(dragRate, width, part) * travel;
  const inverse = spread(inverseMass, width, part);
  const accelerated = acceleration(total, inverse, gravity);
  v128.store(position + 16 * part, nextPosition(now, travel * ratio, accelerated, reach));
  v128.store(previous + 16 * part, now);
}

@inline function advanceFours(
  call: VerletCall,
  axis: i32,
  width: i32,
  hasDrag: bool,
  begin: i32,
  end: i32,
): void {
  const ratio = ratioOf(call);
  const reach = reachOf(call);
  const rate = splat<v128>(1 / call.previousDt);
  const gravity0 = gravityLanes(call, axis, width, 0);
  const gravity1 = gravityLanes(call, axis, width, 1);
  const gravity2 = gravityLanes(call, axis, width, 2);
  let previous = addressOf(call.previous, axis, begin);
  let force = addressOf(call.force, axis, begin);
  let mass = addressOf(call.mass, 0, begin);
  let drag = addressOf(call.drag, 0, begin);
  const forceStep = call.force.stride * 4;
  const massStep = call.mass.stride * 4;
  const dragStep = call.drag.stride * 4;
  const last = addressOf(call.position, axis, end);
  for (let at = addressOf(call.position, axis, begin); at < last; at += 16 * width) {
    const inverse = inverseMassOf(v128.load(mass));
    const dragRate = hasDrag ? v128.load(drag) * rate : rate;
    advancePart(width, 0, at, previous, force, inverse, gravity0, hasDrag, dragRate, ratio, reach);
    advancePart(width, 1, at, previous, force, inverse, gravity1, hasDrag, dragRate, ratio, reach);
    advancePart(width, 2, at, previous, force, inverse, gravity2, hasDrag, dragRate, ratio, reach);
    previous += 16 * width;
    force += forceStep;
    mass += massStep;
    if (hasDrag) drag += dragStep;
  }
}

@inline function fallPart(
  width: i32,
  part: i32,
  position: usize,
  previous: usize,
  accelerated: v128,
  ratio: v128,
  reach: v128,
): void {
  if (part >= width) return;
  const now = v128.load(position + 16 * part);
  const travel = now - v128.load(previous + 16 * part);
  v128.store(position + 16 * part, nextPosition(now, travel * ratio, accelerated, reach));
  v128.store(previous + 16 * part, now);
}

/** With one mass and nothing but gravity, as in most position-based engines, all fall alike. */
@inline function fallFours(
  call: VerletCall,
  axis: i32,
  width: i32,
  begin: i32,
  end: i32,
): void {
  const ratio = ratioOf(call);
  const reach = reachOf(call);
  const noForce = splat<v128>(0);
  const inverse = inverseMassOf(v128.load(call.mass.x));
  const accelerated0 = acceleration(noForce, inverse, gravityLanes(call, axis, width, 0));
  const accelerated1 = acceleration(noForce, inverse, gravityLanes(call, axis, width, 1));
  const accelerated2 = acceleration(noForce, inverse, gravityLanes(call, axis, width, 2));
  let previous = addressOf(call.previous, axis, begin);
  const last = addressOf(call.position, axis, end);
  for (let at = addressOf(call.position, axis, begin); at < last; at += 16 * width) {
    fallPart(width, 0, at, previous, accelerated0, ratio, reach);
    fallPart(width, 1, at, previous, accelerated1, ratio, reach);
    fallPart(width, 2, at, previous, accelerated2, ratio, reach);
    previous += 16 * width;
  }
}

function advanceWide(context: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  if (IS_WIDE) {
    const call = changetype<VerletCall>(context);
    const hasDrag = hasDragIn(call);
    if (!hasDrag && !isArray(call.force) && !isArray(call.mass))
      fallFours(call, axis, width, begin, end);
    else if (width == 3 && !hasDrag) advanceFours(call, axis, 3, false, begin, end);
    else if (width == 2 && !hasDrag) advanceFours(call, axis, 2, false, begin, end);
    else advanceFours(call, axis, width, hasDrag, begin, end);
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
    const travel = now - readItem(previous, shape, atPrevious);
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
    writeItem(position, shape, atNow, nextPosition(now, coasting, accelerated, reach));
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
