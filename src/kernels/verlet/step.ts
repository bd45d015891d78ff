import { StepCall } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { checkNumber, FINITE, type Rule } from '../../core/arguments/values.js';
import type { Call } from '../../core/pack/call.js';

/** Checks and writes what the two forms share. Returns dt as f32. */
export function setStep(call: Call, dt: unknown, gravity: unknown, dtRule: Rule): number {
  const point =
    gravity === undefined ? undefined : checkPoint(call.name, 'gravity', gravity, call.dim, FINITE);
  for (let axis = 0; axis < call.dim; axis++)
    call.setFloat(StepCall.gravityX + 4 * axis, point ? point[axis] : 0);
  const step = Math.fround(checkNumber(call.name, 'dt', dt, dtRule));
  call.setFloat(StepCall.dt, step);
  return step;
}
