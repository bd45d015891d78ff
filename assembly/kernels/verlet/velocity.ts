import { splat } from '../../core/lanes/lanes';
import { spread } from '../../core/lanes/layout';
import { Row, zeroRow } from '../../core/lanes/rows';
import { forComponents } from '../../core/pack/components';
import { itemAt, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { BLOCK } from '../../core/pack/memory';
import { addressOf, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { gravityLanes, gravityOf, LEAST_SHARED, StepCall } from './call';
import { acceleration, accelerationOfItem, drift, gravityOn, inverseMassOf, kick } from './law';

@unmanaged export class VelocityVerletCall extends StepCall {
  velocity: Operand;
  /**
   * 1 for the half of a step that comes before the new forces: it also drifts, and clears the
   * force.
   */
  isFirstHalf: i32;
}

/** One of the vectors that four items fill. `inverseMass` has a lane an item. */
@inline function kickPart(
  width: i32,
  part: i32,
  position: usize,
  velocity: usize,
  force: usize,
  inverseMass: v128,
  gravity: v128,
  isFirstHalf: i32,
  dt: v128,
  halfDt: v128,
): void {
  if (part >= width) return;
  const inverse = spread(inverseMass, width, part);
  const accelerated = acceleration(
    v128.load(force + 16 * part),
    inverse,
    gravityOn(inverse, gravity),
  );
  const kicked = kick(v128.load(velocity + 16 * part), accelerated, halfDt);
  v128.store(velocity + 16 * part, kicked);
  if (!isFirstHalf) return;
  v128.store(position + 16 * part, drift(v128.load(position + 16 * part), kicked, dt));
  v128.store(force + 16 * part, zeroRow());
}

@inline function kickFours(
  call: VelocityVerletCall,
  axis: i32,
  width: i32,
  begin: i32,
  end: i32,
): void {
  const isFirstHalf = call.isFirstHalf;
  const dt = splat<v128>(call.dt);
  const halfDt = splat<v128>(call.dt * 0.5);
  const gravity0 = gravityLanes(call, axis, width, 0);
  const gravity1 = gravityLanes(call, axis, width, 1);
  const gravity2 = gravityLanes(call, axis, width, 2);
  let velocity = addressOf(call.velocity, axis, begin);
  let force = addressOf(call.force, axis, begin);
  let mass = addressOf(call.mass, 0, begin);
  const massStep = call.mass.stride * 4;
  const last = addressOf(call.position, axis, end);
  for (let at = addressOf(call.position, axis, begin); at < last; at += 16 * width) {
    const inverse = inverseMassOf(v128.load(mass));
    kickPart(width, 0, at, velocity, force, inverse, gravity0, isFirstHalf, dt, halfDt);
    kickPart(width, 1, at, velocity, force, inverse, gravity1, isFirstHalf, dt, halfDt);
    kickPart(width, 2, at, velocity, force, inverse, gravity2, isFirstHalf, dt, halfDt);
    velocity += 16 * width;
    force += 16 * width;
    mass += massStep;
  }
}

function kickWide(context: usize, axis: i32, width: i32, begin: i32, end: i32): void {
  if (IS_WIDE) {
    const call = changetype<VelocityVerletCall>(context);
    if (width == 3) kickFours(call, axis, 3, begin, end);
    else if (width == 2) kickFours(call, axis, 2, begin, end);
    else kickFours(call, axis, 1, begin, end);
  }
}

@inline function kickItems(
  call: VelocityVerletCall,
  shape: VectorShape,
  begin: i32,
  end: i32,
): void {
  const position = call.position;
  const velocity = call.velocity;
  const force = call.force;
  const positions = position.x;
  const velocities = velocity.x;
  const forces = force.x;
  const masses = call.mass.x;
  const massStride = call.mass.stride;
  const isFirstHalf = call.isFirstHalf;
  const dt = splat<Row>(call.dt);
  const halfDt = splat<Row>(call.dt * 0.5);
  const gravity = gravityOf(call);
  for (let item = <usize>begin; item < <usize>end; item++) {
    const atVelocity = itemAt(velocity, shape, velocities, item);
    const atForce = itemAt(force, shape, forces, item);
    const inverse = inverseMassOf(load<f32>(masses + item * massStride));
    const total = readItem(force, shape, atForce);
    const accelerated = accelerationOfItem(total, inverse, gravity);
    const kicked = kick(readItem(velocity, shape, atVelocity), accelerated, halfDt);
    writeItem(velocity, shape, atVelocity, kicked);
    if (!isFirstHalf) continue;
    const at = itemAt(position, shape, positions, item);
    writeItem(position, shape, at, drift(readItem(position, shape, at), kicked, dt));
    writeItem(force, shape, atForce, zeroRow());
  }
}

function kickSingly(context: usize, begin: i32, end: i32): void {
  const call = changetype<VelocityVerletCall>(context);
  const shape = IS_WIDE ? VectorShape.any : shapeOf(call);
  if (shape == VectorShape.interleaved2) kickItems(call, VectorShape.interleaved2, begin, end);
  else if (shape == VectorShape.interleaved3) kickItems(call, VectorShape.interleaved3, begin, end);
  else kickItems(call, VectorShape.any, begin, end);
}

function kickRange(call: usize, begin: i32, end: i32): void {
  forComponents(call, begin, end, kickWide, kickSingly);
}

export function velocityVerletHalfStep(call: VelocityVerletCall, count: i32): void {
  parallelFor(kickRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / call.dim);
}
