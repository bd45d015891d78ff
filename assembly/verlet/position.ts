import { splat } from '../lanes/lanes';
import { spread } from '../lanes/layout';
import { forComponents } from '../pack/components';
import { BLOCK } from '../pack/memory';
import { addressOf, isArray, Operand } from '../pack/operand';
import { parallelFor } from '../threads/team';
import { gravityRow, LEAST_SHARED, StepCall } from './call';
import { acceleration, inverseMassOf, nextPosition } from './law';

@unmanaged export class VerletCall extends StepCall {
  previous: Operand;
  drag: Operand;
  previousDt: f32;
}

@inline function advance<T>(
  position: usize,
  previous: usize,
  force: usize,
  inverseMass: T,
  gravity: T,
  hasDrag: bool,
  dragRate: T,
  ratio: T,
  reach: T,
): void {
  const now = load<T>(position);
  const travel = now - load<T>(previous);
  const total = hasDrag ? load<T>(force) - dragRate * travel : load<T>(force);
  store<T>(
    position,
    nextPosition<T>(now, travel, acceleration<T>(total, inverseMass, gravity), ratio, reach),
  );
  store<T>(previous, now);
}

@inline function advanceRun<T>(
  call: VerletCall,
  axis: i32,
  rows: i32,
  hasDrag: bool,
  begin: i32,
  end: i32,
): void {
  const lanes = sizeof<T>() >> 2;
  const dt = call.dt;
  const previousDt = call.previousDt;
  const ratio = splat<T>(dt / previousDt);
  const reach = splat<T>(dt * (dt + previousDt) * 0.5);
  const rate = splat<T>(1 / previousDt);
  const gravity0 = gravityRow<T>(call, axis, rows, 0);
  const gravity1 = gravityRow<T>(call, axis, rows, 1);
  const gravity2 = gravityRow<T>(call, axis, rows, 2);
  let position = addressOf(call.position, axis, begin);
  let previous = addressOf(call.previous, axis, begin);
  let force = addressOf(call.force, axis, begin);
  let mass = addressOf(call.mass, 0, begin);
  let drag = addressOf(call.drag, 0, begin);
  const positionStep = lanes * call.position.stride;
  const previousStep = isVector<T>() ? positionStep : call.previous.stride;
  const forceStep = lanes * call.force.stride;
  const massStep = lanes * call.mass.stride;
  const dragStep = lanes * call.drag.stride;
  for (
    const last = addressOf(call.position, axis, end);
    position < last;
    position += positionStep
  ) {
    const inverseMass = inverseMassOf<T>(load<T>(mass));
    const dragRate = hasDrag ? load<T>(drag) * rate : rate;
    advance<T>(
      position,
      previous,
      force,
      spread<T>(inverseMass, rows, 0),
      gravity0,
      hasDrag,
      spread<T>(dragRate, rows, 0),
      ratio,
      reach,
    );
    if (isVector<T>() && rows > 1) {
      advance<T>(
        position + 16,
        previous + 16,
        force + 16,
        spread<T>(inverseMass, rows, 1),
        gravity1,
        hasDrag,
        spread<T>(dragRate, rows, 1),
        ratio,
        reach,
      );
    }
    if (isVector<T>() && rows > 2) {
      advance<T>(
        position + 32,
        previous + 32,
        force + 32,
        spread<T>(inverseMass, rows, 2),
        gravity2,
        hasDrag,
        spread<T>(dragRate, rows, 2),
        ratio,
        reach,
      );
    }
    previous += previousStep;
    force += forceStep;
    mass += massStep;
    if (hasDrag) drag += dragStep;
  }
}

function advanceAll<T>(context: usize, axis: i32, rows: i32, begin: i32, end: i32): void {
  const call = changetype<VerletCall>(context);
  const hasDrag = isArray(call.drag) || load<f32>(call.drag.x) != 0;
  if (isVector<T>() && rows == 3 && !hasDrag) advanceRun<T>(call, axis, 3, false, begin, end);
  else if (isVector<T>() && rows == 2 && !hasDrag) advanceRun<T>(call, axis, 2, false, begin, end);
  else advanceRun<T>(call, axis, rows, hasDrag, begin, end);
}

function advanceRange(call: usize, begin: i32, end: i32): void {
  forComponents(
    call,
    begin,
    end,
    (context, axis, rows, from, to) => advanceAll<Wide>(context, axis, rows, from, to),
    (context, axis, rows, from, to) => advanceAll<f32>(context, axis, rows, from, to),
  );
}

export function verletStep(call: VerletCall, count: i32): void {
  parallelFor(advanceRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / call.dim);
}
