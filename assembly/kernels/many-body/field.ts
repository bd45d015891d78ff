// The force that far cells cause round a centre, as a Taylor series of second order.
import { laneOf } from '../../core/lanes/across';
import { Row, times } from '../../core/lanes/rows';

/** The force at the centre, and its first and second derivatives. */
@unmanaged export class Field {
  value: Row;
  x: Row;
  y: Row;
  z: Row;
  xx: Row;
  yy: Row;
  zz: Row;
  xy: Row;
  yz: Row;
  zx: Row;
  /** The sum of the squares of the errors that are expected of its terms. */
  error: f32;
}

export const FIELD_BYTES: usize = 176;

/** a·x + b·y + c·z of an offset. */
@inline function along(dim: i32, offset: Row, a: Row, b: Row, c: Row): Row {
  const flat = a * laneOf(offset, 0) + b * laneOf(offset, 1);
  return dim == 2 ? flat : flat + c * laneOf(offset, 2);
}

/** The force at an offset from the centre: the slopes half way there are the mean ones. */
@inline export function valueAt(field: Field, dim: i32, offset: Row): Row {
  const half = times(offset, 0.5);
  const x = field.x + along(dim, half, field.xx, field.xy, field.zx);
  const y = field.y + along(dim, half, field.xy, field.yy, field.yz);
  const z = field.z + along(dim, half, field.zx, field.yz, field.zz);
  return field.value + along(dim, offset, x, y, z);
}

/** The same series, round a centre that is `offset` away. */
export function shiftField(to: Field, from: Field, offset: Row): void {
  to.value = valueAt(from, 3, offset);
  to.x = from.x + along(3, offset, from.xx, from.xy, from.zx);
  to.y = from.y + along(3, offset, from.xy, from.yy, from.yz);
  to.z = from.z + along(3, offset, from.zx, from.yz, from.zz);
  to.xx = from.xx;
  to.yy = from.yy;
  to.zz = from.zz;
  to.xy = from.xy;
  to.yz = from.yz;
  to.zx = from.zx;
  to.error = from.error;
}
