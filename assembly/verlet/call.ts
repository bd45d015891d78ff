import { KernelCall, Operand } from '../pack/operand';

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

/** Gravity, lined up with one row of `rows` interleaved axes that start at `axis`. */
export function gravityRow<T>(call: StepCall, axis: i32, rows: i32, row: i32): T {
  if (isVector<T>()) {
    const first = 4 * row;
    return <T>(
      f32x4(
        gravityAlong(call, axis + (first % rows)),
        gravityAlong(call, axis + ((first + 1) % rows)),
        gravityAlong(call, axis + ((first + 2) % rows)),
        gravityAlong(call, axis + ((first + 3) % rows)),
      )
    );
  } else {
    return <T>gravityAlong(call, axis);
  }
}
