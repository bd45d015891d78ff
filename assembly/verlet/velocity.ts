import { splat } from '../lanes/lanes';
import { spread } from '../lanes/layout';
import { forComponents } from '../pack/components';
import { BLOCK } from '../pack/memory';
import { addressOf, Operand } from '../pack/operand';
import { parallelFor } from '../threads/team';
import { gravityRow, LEAST_SHARED, StepCall } from './call';
import { acceleration, drift, inverseMassOf, kick } from './law';

@unmanaged export class VelocityVerletCall extends StepCall {
  velocity: Operand;
  /**
   * 1 for the half of a step that comes before the new forces: it also drifts, and clears the
   * force.
   */
  isFirstHalf: i32;
}

function kickAll<T>(context: usize, axis: i32, rows: i32, begin: i32, end: i32): void {
  const call = changetype<VelocityVerletCall>(context);
  const lanes = sizeof<T>() >> 2;
  const isFirstHalf = call.isFirstHalf;
  const dt = splat<T>(call.dt);
  const halfDt = splat<T>(call.dt * 0.5);
  const gravity0 = gravityRow<T>(call, axis, rows, 0);
  const gravity1 = gravityRow<T>(call, axis, rows, 1);
  const gravity2 = gravityRow<T>(call, axis, rows, 2);
  let position = addressOf(call.position, axis, begin);
  let velocity = addressOf(call.velocity, axis, begin);
  let force = addressOf(call.force, axis, begin);
  let mass = addressOf(call.mass, 0, begin);
  const positionStep = isVector<T>() ? 16 : call.position.stride;
  const velocityStep = isVector<T>() ? 16 : call.velocity.stride;
  const forceStep = isVector<T>() ? 16 : call.force.stride;
  const massStep = lanes * call.mass.stride;
  for (; begin < end; begin += <i32>lanes, mass += massStep) {
    const inverseMass = inverseMassOf<T>(load<T>(mass));
    for (
      let row = 0;
      row < rows;
      row++, position += positionStep, velocity += velocityStep, force += forceStep
    ) {
      const gravity = row == 0 ? gravity0 : row == 1 ? gravity1 : gravity2;
      const kicked = kick<T>(
        load<T>(velocity),
        acceleration<T>(load<T>(force), spread<T>(inverseMass, rows, row), gravity),
        halfDt,
      );
      store<T>(velocity, kicked);
      if (!isFirstHalf) continue;
      store<T>(position, drift<T>(load<T>(position), kicked, dt));
      store<T>(force, splat<T>(0));
    }
  }
}

function kickRange(call: usize, begin: i32, end: i32): void {
  forComponents(
    call,
    begin,
    end,
    (context, axis, rows, from, to) => kickAll<Wide>(context, axis, rows, from, to),
    (context, axis, rows, from, to) => kickAll<f32>(context, axis, rows, from, to),
  );
}

export function velocityVerletHalfStep(call: VelocityVerletCall, count: i32): void {
  parallelFor(kickRange, changetype<usize>(call), count, BLOCK, LEAST_SHARED / call.dim);
}
