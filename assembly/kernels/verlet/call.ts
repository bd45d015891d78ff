import { makeRow, Row } from '../../core/lanes/rows';
import { KernelCall, Operand } from '../../core/pack/operand';

/** What the two forms share. */
@unmanaged export class StepCall extends KernelCall {
  position: Operand;
  force: Operand;
  mass: Operand;
  dt: f32;
  gravityX: f32;
  gravityY: f32;
  gravityZ: f32;
}

export const LEAST_SHARED = 131072;

@inline function gravityAlong(call: StepCall, axis: i32): f32 {
  return load<f32>(changetype<usize>(call) + ((<usize>axis) << 2), offsetof<StepCall>('gravityX'));
}

/** Gravity, lined up with one of the `width` vectors that four items fill from `axis` on. */
export function gravityLanes(call: StepCall, axis: i32, width: i32, part: i32): v128 {
  const first = 4 * part;
  return f32x4(
    gravityAlong(call, axis + (first % width)),
    gravityAlong(call, axis + ((first + 1) % width)),
    gravityAlong(call, axis + ((first + 2) % width)),
    gravityAlong(call, axis + ((first + 3) % width)),
  );
}

@inline export function gravityOf(call: StepCall): Row {
  return makeRow(call.gravityX, call.gravityY, call.gravityZ);
}
