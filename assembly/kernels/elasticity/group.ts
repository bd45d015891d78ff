// Elements are worked on in groups of four, so each field of these records holds four floats, and
// an accessor reads a `Wide` of them: all four in WASM, and in JS the lane that the record was
// moved on to. A triangle is a tetrahedron in plane strain: its third edge never changes, so one
// law serves 2D and 3D.
import { dot } from '../../core/lanes/lanes';

export const FIELD_BYTES: usize = 16;
export const TRIPLE_BYTES: usize = 3 * FIELD_BYTES;
const MATRIX_BYTES: usize = 3 * TRIPLE_BYTES;

/** The same record, with its fields starting at `lane`. */
@inline export function atLane<R>(record: R, lane: i32): R {
  return changetype<R>(changetype<usize>(record) + 4 * <usize>lane);
}

/** One 3D vector for each element. */
@unmanaged export class Triple {
  @inline get x(): Wide {
    return load<Wide>(changetype<usize>(this));
  }
  @inline get y(): Wide {
    return load<Wide>(changetype<usize>(this), FIELD_BYTES);
  }
  @inline get z(): Wide {
    return load<Wide>(changetype<usize>(this), 2 * FIELD_BYTES);
  }
  @inline at(axis: i32): Wide {
    return load<Wide>(changetype<usize>(this) + <usize>axis * FIELD_BYTES);
  }
  @inline setAt(axis: i32, value: Wide): void {
    store<Wide>(changetype<usize>(this) + <usize>axis * FIELD_BYTES, value);
  }
  @inline set(x: Wide, y: Wide, z: Wide): void {
    store<Wide>(changetype<usize>(this), x);
    store<Wide>(changetype<usize>(this), y, FIELD_BYTES);
    store<Wide>(changetype<usize>(this), z, 2 * FIELD_BYTES);
  }
  @inline dot(x: Wide, y: Wide, z: Wide): Wide {
    return dot<Wide>(this.x, this.y, this.z, x, y, z);
  }
  /** One component of one element's vector, in either back end. */
  @inline ofLane(lane: i32, axis: i32): f32 {
    return load<f32>(changetype<usize>(this) + <usize>axis * FIELD_BYTES + 4 * <usize>lane);
  }
  @inline setOfLane(lane: i32, axis: i32, value: f32): void {
    store<f32>(changetype<usize>(this) + <usize>axis * FIELD_BYTES + 4 * <usize>lane, value);
  }
}

/** Three columns, and a row for each axis, edge or corner. `matrix.x.y` is row x, column y. */
@unmanaged export class Matrix {
  @inline row(index: i32): Triple {
    return changetype<Triple>(changetype<usize>(this) + <usize>index * TRIPLE_BYTES);
  }
  @inline get x(): Triple {
    return this.row(0);
  }
  @inline get y(): Triple {
    return this.row(1);
  }
  @inline get z(): Triple {
    return this.row(2);
  }
}

const MU: usize = MATRIX_BYTES;
const LAMBDA: usize = MU + FIELD_BYTES;
export const REST_BYTES: usize = LAMBDA + FIELD_BYTES;

/** What a group keeps of its rest shape. V is an element's volume. */
@unmanaged export class RestShape {
  /** Dm⁻¹. Row a is the gradient of the shape function of corner a + 1. */
  @inline get inverse(): Matrix {
    return changetype<Matrix>(this);
  }
  /** V·μ. */
  @inline get mu(): Wide {
    return load<Wide>(changetype<usize>(this), MU);
  }
  /** V·λ. */
  @inline get lambda(): Wide {
    return load<Wide>(changetype<usize>(this), LAMBDA);
  }
  /** Zeroes the lane that the record has been moved on to. */
  @inline clearLane(): void {
    for (let field: usize = 0; field < REST_BYTES; field += FIELD_BYTES)
      store<f32>(changetype<usize>(this) + field, 0);
  }
  /** Copies that lane from another. */
  @inline copyLane(from: RestShape): void {
    for (let field: usize = 0; field < REST_BYTES; field += FIELD_BYTES)
      store<f32>(changetype<usize>(this) + field, load<f32>(changetype<usize>(from) + field));
  }
  @inline setModuliOfLane(lane: i32, mu: f32, lambda: f32): void {
    store<f32>(changetype<usize>(atLane(this, lane)), mu, MU);
    store<f32>(changetype<usize>(atLane(this, lane)), lambda, LAMBDA);
  }
}

const ENERGY: usize = 0;
const MAGNITUDE: usize = ENERGY + FIELD_BYTES;
const EDGES: usize = MAGNITUDE + FIELD_BYTES;
const DEFORMATION: usize = EDGES + MATRIX_BYTES;
const COFACTOR: usize = DEFORMATION + MATRIX_BYTES;
const STRESS: usize = COFACTOR + MATRIX_BYTES;
const PRESSURE: usize = STRESS + MATRIX_BYTES;
const GRADIENT: usize = PRESSURE + FIELD_BYTES;
const SLOPES: usize = GRADIENT + 4 * TRIPLE_BYTES;
const NORMALS: usize = SLOPES + 4 * TRIPLE_BYTES;
const BLOCK: usize = NORMALS + 4 * TRIPLE_BYTES;
export const WORK_BYTES: usize = BLOCK + MATRIX_BYTES;

/** A group's working space. The caller calls `clear`, and then fills in each group's `edges`. */
@unmanaged export class Work {
  /** Zeroes the sums, and the third edge, which a triangle lacks. */
  @inline clear(): void {
    memory.fill(changetype<usize>(this), 0, DEFORMATION);
  }

  /** Each element's energy is added to its lane. */
  @inline get energy(): Wide {
    return load<Wide>(changetype<usize>(this), ENERGY);
  }
  @inline set energy(value: Wide) {
    store<Wide>(changetype<usize>(this), value, ENERGY);
  }
  /** The same for the size of the terms that cancel in the energy, which bounds its rounding. */
  @inline get magnitude(): Wide {
    return load<Wide>(changetype<usize>(this), MAGNITUDE);
  }
  @inline set magnitude(value: Wide) {
    store<Wide>(changetype<usize>(this), value, MAGNITUDE);
  }
  @inline clearEnergy(): void {
    v128.store(changetype<usize>(this), f32x4.splat(0), ENERGY);
  }
  @inline energyOfLane(lane: i32): f32 {
    return load<f32>(changetype<usize>(atLane(this, lane)), ENERGY);
  }
  /** The sums over the four lanes. */
  @inline get totalEnergy(): f32 {
    return sumOfLanes(changetype<usize>(this) + ENERGY);
  }
  @inline get totalMagnitude(): f32 {
    return sumOfLanes(changetype<usize>(this) + MAGNITUDE);
  }

  /** Row a is the displacement of corner a + 1, less that of corner 0. */
  @inline get edges(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + EDGES);
  }
  /** F. */
  @inline get deformation(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + DEFORMATION);
  }
  /** C − I, where C = ∂J/∂F. `prepareHessian` makes it C. */
  @inline get cofactor(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + COFACTOR);
  }
  /** V·P. */
  @inline get stress(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + STRESS);
  }
  /** V·s, where s = λ(J − 1) − μ. */
  @inline get pressure(): Wide {
    return load<Wide>(changetype<usize>(this), PRESSURE);
  }
  @inline set pressure(value: Wide) {
    store<Wide>(changetype<usize>(this), value, PRESSURE);
  }

  /** A row for each corner: the energy's gradient. */
  @inline get gradient(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + GRADIENT);
  }
  /** A row for each corner: the gradient of its shape function. */
  @inline get slopes(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + SLOPES);
  }
  /** A row for each corner: ∂J/∂x. */
  @inline get normals(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + NORMALS);
  }
  /** The Hessian's block for one pair of corners. */
  @inline get block(): Matrix {
    return changetype<Matrix>(changetype<usize>(this) + BLOCK);
  }
}

@inline function sumOfLanes(field: usize): f32 {
  return load<f32>(field) + load<f32>(field, 4) + (load<f32>(field, 8) + load<f32>(field, 12));
}
