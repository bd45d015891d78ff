import { cross, inner, makeRow, over, Row, times, zeroRow } from '../../../core/lanes/rows';

/** A symmetric 3×3 matrix. */
@unmanaged export class Block {
  x: Row;
  y: Row;
  z: Row;

  @inline get trace(): f32 {
    return this.x.x + this.y.y + this.z.z;
  }
  @inline clear(): void {
    this.x = zeroRow();
    this.y = zeroRow();
    this.z = zeroRow();
  }
  /** Adds scale·a·aᵀ. */
  @inline addOuter(scale: f32, a: Row): void {
    this.x += times(a, scale * a.x);
    this.y += times(a, scale * a.y);
    this.z += times(a, scale * a.z);
  }
  /** Adds the inertia of a mass at the end of `arm`. */
  @inline addInertia(mass: f32, arm: Row): void {
    const weighted = times(arm, mass);
    const squared = inner(weighted, arm);
    this.x += makeRow(squared, 0, 0) - times(weighted, arm.x);
    this.y += makeRow(0, squared, 0) - times(weighted, arm.y);
    this.z += makeRow(0, 0, squared) - times(weighted, arm.z);
  }
  /** The inverse times `a`, by Cramer's rule. */
  solve(a: Row): Row {
    const x = cross(this.y, this.z);
    const y = cross(this.z, this.x);
    const z = cross(this.x, this.y);
    return over(makeRow(inner(x, a), inner(y, a), inner(z, a)), inner(this.x, x));
  }
  @inline times(a: Row): Row {
    return times(this.x, a.x) + times(this.y, a.y) + times(this.z, a.z);
  }
}

const SWEEPS = 4;
/** An entry off the diagonal is left if it is below this share of the lesser of its two on it. */
const NEGLIGIBLE: f32 = 1e-4;

@inline function entryOf(matrix: Block, row: usize, column: usize): usize {
  return changetype<usize>(matrix) + 16 * row + 4 * column;
}

/** Turns axes `p` and `q` so that the entry between them becomes 0. */
function turnAxes(matrix: Block, axes: Block, p: usize, q: usize): void {
  const between = load<f32>(entryOf(matrix, p, q));
  const first = load<f32>(entryOf(matrix, p, p));
  const second = load<f32>(entryOf(matrix, q, q));
  if (!(abs(between) > NEGLIGIBLE * min(abs(first), abs(second)))) return;
  const ratio = (second - first) / (between + between);
  const tangent = (ratio < 0 ? <f32>-1 : <f32>1) / (abs(ratio) + sqrt(ratio * ratio + 1));
  const cosine = <f32>1 / sqrt(tangent * tangent + 1);
  const sine = tangent * cosine;

  const r = <usize>3 - p - q;
  const withFirst = load<f32>(entryOf(matrix, r, p));
  const withSecond = load<f32>(entryOf(matrix, r, q));
  setEntry(matrix, p, p, first - tangent * between);
  setEntry(matrix, q, q, second + tangent * between);
  setEntry(matrix, p, q, 0);
  setEntry(matrix, r, p, cosine * withFirst - sine * withSecond);
  setEntry(matrix, r, q, sine * withFirst + cosine * withSecond);

  const a = load<Row>(entryOf(axes, p, 0));
  const b = load<Row>(entryOf(axes, q, 0));
  store<Row>(entryOf(axes, p, 0), times(a, cosine) - times(b, sine));
  store<Row>(entryOf(axes, q, 0), times(a, sine) + times(b, cosine));
}

@inline function setEntry(matrix: Block, row: usize, column: usize, value: f32): void {
  store<f32>(entryOf(matrix, row, column), value);
  store<f32>(entryOf(matrix, column, row), value);
}

/** Jacobi's method. It leaves the eigenvalues on the diagonal, and their unit vectors in `axes`. */
export function diagonalise(matrix: Block, axes: Block): void {
  axes.x = makeRow(1, 0, 0);
  axes.y = makeRow(0, 1, 0);
  axes.z = makeRow(0, 0, 1);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    turnAxes(matrix, axes, 0, 1);
    turnAxes(matrix, axes, 0, 2);
    turnAxes(matrix, axes, 1, 2);
  }
}
