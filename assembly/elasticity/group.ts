// Elements are worked on in groups of four. A field holds one float for each, and a matrix is nine
// fields, row by row. A triangle is a tetrahedron in plane strain: its third edge never changes, so
// one law serves 2D and 3D.

export const FIELD: usize = 16;
export const ROW: usize = 3 * FIELD;
const MATRIX: usize = 3 * ROW;

// What a group keeps of its rest shape.
/** Dm⁻¹. Row a is the gradient of the shape function of corner a + 1. */
export const REST_INVERSE: usize = 0;
/** V·μ. */
export const REST_MU: usize = MATRIX;
/** V·λ. */
export const REST_LAMBDA: usize = REST_MU + FIELD;
export const REST_BYTES: usize = REST_LAMBDA + FIELD;

// A group's working space. The caller fills in the edges.
/** Row a is the displacement of corner a + 1, less that of corner 0. */
export const EDGES: usize = 0;
/** G = F − I. Unlike F, it keeps small strains in f32. Once the stress is known, it becomes F. */
export const STRAIN: usize = EDGES + MATRIX;
/** C − I, where C = ∂J/∂F. */
export const COFACTOR: usize = STRAIN + MATRIX;
/** V·P. */
export const STRESS: usize = COFACTOR + MATRIX;
/** V·s, where s = λ(J − 1) − μ. */
export const PRESSURE: usize = STRESS + MATRIX;
/** Each lane's energy is added to this. */
export const ENERGY: usize = PRESSURE + FIELD;
/**
 * The size of the terms that cancel in the energy, which bounds its rounding error, is added to
 * this.
 */
export const MAGNITUDE: usize = ENERGY + FIELD;
/** One row for each corner: the energy's gradient. */
export const GRADIENT: usize = MAGNITUDE + FIELD;
/** One row for each corner: the gradient of its shape function. */
export const SLOPES: usize = GRADIENT + 4 * ROW;
/** One row for each corner: ∂J/∂x. */
export const NORMALS: usize = SLOPES + 4 * ROW;
/** The Hessian's block for one pair of corners. */
export const PAIR: usize = NORMALS + 4 * ROW;
export const WORK_BYTES: usize = PAIR + MATRIX;
