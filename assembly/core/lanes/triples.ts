// Four vectors side by side, an axis to a field, for geometry that takes four items at a time.
import { dot } from './lanes';
import { Quad, quadOf } from './quads';
import { readAcross, Row } from './rows';
import { transposed } from './transpose';

export const TRIPLE_BYTES = 48;

@unmanaged export class Triple {
  x: Quad;
  y: Quad;
  z: Quad;

  @inline set(x: Quad, y: Quad, z: Quad): void {
    this.x = x;
    this.y = y;
    this.z = z;
  }

  @inline setRows(a: Row, b: Row, c: Row, d: Row): void {
    this.set(transposed(a, b, c, d, 0), transposed(a, b, c, d, 1), transposed(a, b, c, d, 2));
  }

  @inline setDifference(p: Triple, q: Triple): void {
    this.set(p.x - q.x, p.y - q.y, p.z - q.z);
  }

  /** p + q·scale. */
  @inline setSum(p: Triple, q: Triple, scale: Quad): void {
    this.set(p.x + q.x * scale, p.y + q.y * scale, p.z + q.z * scale);
  }

  @inline setScaled(p: Triple, scale: Quad): void {
    this.set(p.x * scale, p.y * scale, p.z * scale);
  }

  @inline setCross(p: Triple, q: Triple): void {
    this.set(p.y * q.z - p.z * q.y, p.z * q.x - p.x * q.z, p.x * q.y - p.y * q.x);
  }

  @inline dotAxes(x: Quad, y: Quad, z: Quad): Quad {
    return dot<Quad>(this.x, this.y, this.z, x, y, z);
  }

  @inline dot(other: Triple): Quad {
    return this.dotAxes(other.x, other.y, other.z);
  }

  @inline along(row: Row): Quad {
    return this.dotAxes(quadOf(row.x), quadOf(row.y), quadOf(row.z));
  }

  @inline rowIn(lane: i32): Row {
    return readAcross(changetype<usize>(this) + 4 * lane, sizeof<Quad>());
  }
}
