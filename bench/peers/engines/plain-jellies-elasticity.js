// XPBD's Neo-Hookean material (Macklin and Müller 2021): a deviatoric constraint ‖F‖ = 0 and a
// hydrostatic one det F = 1 + μ/λ, solved together in each tetrahedron.
import { scaled } from '../../../test/support/vectors.js';
import { normalOf } from '../scenes/sheets.js';
import { pointsOf, volumeOf } from '../scenes/tetrahedra.js';
import { offsetsOf } from './support.js';

/** @import { JelliesScene } from '../types.js' */
/** @import { Vertices } from './plain-jellies.js' */

/** The length of what `restStateOf` gives. */
const REST_FLOATS = 10;

/**
 * The inverse of a tetrahedron's edge matrix, row by row, then its deviatoric compliance over dt².
 * @type {(positions: Float32Array, tetrahedron: number[], mu: number, dt: number) => number[]}
 */
function restStateOf(positions, tetrahedron, mu, dt) {
  const [o, a, b, c] = pointsOf(positions, tetrahedron);
  const volume = volumeOf(positions, tetrahedron);
  const adjugate = [...normalOf(o, b, c), ...normalOf(o, c, a), ...normalOf(o, a, b)];
  return [...scaled(adjugate, 1 / (6 * volume)), 1 / (mu * volume * dt * dt)];
}

/**
 * Returns a function that makes one pass over the tetrahedra. It is written out in scalars, since
 * most of a step is spent there.
 * @type {(scene: JelliesScene, vertices: Vertices, dt: number) => () => void}
 */
export function elasticitySolver(scene, { x, w }, dt) {
  const { positions, tetrahedra, youngsModulus, poissonRatio } = scene;
  const mu = youngsModulus / (2 + 2 * poissonRatio);
  // This is Lamé's λ + μ, with which the energy matches linear elasticity at small strains.
  const lambda = mu / (1 - 2 * poissonRatio);
  const muOverLambda = mu / lambda;
  const targetDeterminant = 1 + muOverLambda;
  const corners = offsetsOf(tetrahedra);
  const rest = Float64Array.from(
    tetrahedra.flatMap((tetrahedron) => restStateOf(positions, tetrahedron, mu, dt)),
  );
  return () => {
    for (let entry = 0, at = 0; entry < corners.length; entry += 4, at += REST_FLOATS) {
      const o = corners[entry];
      const a = corners[entry + 1];
      const b = corners[entry + 2];
      const c = corners[entry + 3];

      // The edges from corner o: as they are, and the rows of their inverse at rest.
      const ax = x[a] - x[o];
      const ay = x[a + 1] - x[o + 1];
      const az = x[a + 2] - x[o + 2];
      const bx = x[b] - x[o];
      const by = x[b + 1] - x[o + 1];
      const bz = x[b + 2] - x[o + 2];
      const cx = x[c] - x[o];
      const cy = x[c + 1] - x[o + 1];
      const cz = x[c + 2] - x[o + 2];
      const a0 = rest[at];
      const a1 = rest[at + 1];
      const a2 = rest[at + 2];
      const b0 = rest[at + 3];
      const b1 = rest[at + 4];
      const b2 = rest[at + 5];
      const c0 = rest[at + 6];
      const c1 = rest[at + 7];
      const c2 = rest[at + 8];

      // The deformation gradient F, and ‖F‖².
      const fx0 = ax * a0 + bx * b0 + cx * c0;
      const fx1 = ax * a1 + bx * b1 + cx * c1;
      const fx2 = ax * a2 + bx * b2 + cx * c2;
      const fy0 = ay * a0 + by * b0 + cy * c0;
      const fy1 = ay * a1 + by * b1 + cy * c1;
      const fy2 = ay * a2 + by * b2 + cy * c2;
      const fz0 = az * a0 + bz * b0 + cz * c0;
      const fz1 = az * a1 + bz * b1 + cz * c1;
      const fz2 = az * a2 + bz * b2 + cz * c2;
      const squaredNorm =
        fx0 * fx0 +
        fx1 * fx1 +
        fx2 * fx2 +
        fy0 * fy0 +
        fy1 * fy1 +
        fy2 * fy2 +
        fz0 * fz0 +
        fz1 * fz1 +
        fz2 * fz2;

      // d, at each corner: the gradient of ‖F‖, times ‖F‖ to save a square root.
      const dax = fx0 * a0 + fx1 * a1 + fx2 * a2;
      const day = fy0 * a0 + fy1 * a1 + fy2 * a2;
      const daz = fz0 * a0 + fz1 * a1 + fz2 * a2;
      const dbx = fx0 * b0 + fx1 * b1 + fx2 * b2;
      const dby = fy0 * b0 + fy1 * b1 + fy2 * b2;
      const dbz = fz0 * b0 + fz1 * b1 + fz2 * b2;
      const dcx = fx0 * c0 + fx1 * c1 + fx2 * c2;
      const dcy = fy0 * c0 + fy1 * c1 + fy2 * c2;
      const dcz = fz0 * c0 + fz1 * c1 + fz2 * c2;
      const dox = -dax - dbx - dcx;
      const doy = -day - dby - dcy;
      const doz = -daz - dbz - dcz;

      // g, at each corner: the gradient of det F.
      const compliance = rest[at + 9];
      const restScale = (compliance * mu * dt * dt) / 6; // 1 / (6 × rest volume)
      const gax = restScale * (by * cz - bz * cy);
      const gay = restScale * (bz * cx - bx * cz);
      const gaz = restScale * (bx * cy - by * cx);
      const gbx = restScale * (cy * az - cz * ay);
      const gby = restScale * (cz * ax - cx * az);
      const gbz = restScale * (cx * ay - cy * ax);
      const gcx = restScale * (ay * bz - az * by);
      const gcy = restScale * (az * bx - ax * bz);
      const gcz = restScale * (ax * by - ay * bx);
      const gox = -gax - gbx - gcx;
      const goy = -gay - gby - gcy;
      const goz = -gaz - gbz - gcz;

      // The 2 × 2 system for the two multipliers, solved by Cramer's rule.
      const wo = w[o];
      const wa = w[a];
      const wb = w[b];
      const wc = w[c];
      const dd =
        compliance * squaredNorm +
        wo * (dox * dox + doy * doy + doz * doz) +
        wa * (dax * dax + day * day + daz * daz) +
        wb * (dbx * dbx + dby * dby + dbz * dbz) +
        wc * (dcx * dcx + dcy * dcy + dcz * dcz);
      const gg =
        compliance * muOverLambda +
        wo * (gox * gox + goy * goy + goz * goz) +
        wa * (gax * gax + gay * gay + gaz * gaz) +
        wb * (gbx * gbx + gby * gby + gbz * gbz) +
        wc * (gcx * gcx + gcy * gcy + gcz * gcz);
      const dg =
        wo * (dox * gox + doy * goy + doz * goz) +
        wa * (dax * gax + day * gay + daz * gaz) +
        wb * (dbx * gbx + dby * gby + dbz * gbz) +
        wc * (dcx * gcx + dcy * gcy + dcz * gcz);
      const volumeError = ax * gax + ay * gay + az * gaz - targetDeterminant;
      const inverse = 1 / (dd * gg - dg * dg);
      const deviatoric = (dg * volumeError - gg * squaredNorm) * inverse;
      const hydrostatic = (dg * squaredNorm - dd * volumeError) * inverse;

      x[o] += wo * (deviatoric * dox + hydrostatic * gox);
      x[o + 1] += wo * (deviatoric * doy + hydrostatic * goy);
      x[o + 2] += wo * (deviatoric * doz + hydrostatic * goz);
      x[a] += wa * (deviatoric * dax + hydrostatic * gax);
      x[a + 1] += wa * (deviatoric * day + hydrostatic * gay);
      x[a + 2] += wa * (deviatoric * daz + hydrostatic * gaz);
      x[b] += wb * (deviatoric * dbx + hydrostatic * gbx);
      x[b + 1] += wb * (deviatoric * dby + hydrostatic * gby);
      x[b + 2] += wb * (deviatoric * dbz + hydrostatic * gbz);
      x[c] += wc * (deviatoric * dcx + hydrostatic * gcx);
      x[c + 1] += wc * (deviatoric * dcy + hydrostatic * gcy);
      x[c + 2] += wc * (deviatoric * dcz + hydrostatic * gcz);
    }
  };
}
