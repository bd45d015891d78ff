// What every way of taking distance constraints shares. They follow extended position-based
// dynamics (XPBD), with one pass a step.
import { clamp, splat } from '../../core/lanes/lanes';
import { Operand } from '../../core/pack/operand';
import { ConstraintsCall } from '../constraints/schedule';

@unmanaged export class DistancesCall extends ConstraintsCall {
  restLength: Operand;
  strength: Operand;
  /** Whether a constraint only pulls or only pushes. One of the bounds on its excess is then 0. */
  isLimit: i32;
  leastExcess: f32;
  mostExcess: f32;
}

/** What the two inverse masses are shares of. Compliance takes a share too, and moves nothing. */
@inline export function totalWeight<T>(
  call: DistancesCall,
  inverseA: T,
  inverseB: T,
  compliance: T,
): T {
  return inverseA + inverseB + compliance * splat<T>(call.inverseDtSquared);
}

@inline export function limited<T>(call: DistancesCall, excess: T): T {
  if (!call.isLimit) return excess;
  return clamp<T>(excess, splat<T>(call.leastExcess), splat<T>(call.mostExcess));
}
