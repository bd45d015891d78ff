// The Neo-Hookean energy and gradient as one would write them by hand, with the rest shapes kept.

/**
 * @typedef {object} RestShapes
 * @property {Float32Array} inverse Dm⁻¹, row by row, one an element.
 * @property {Float32Array} volume
 */

/** @type {(dim: number, rest: Float32Array, elements: Uint32Array) => RestShapes} */
export function plainRestShapes(dim, rest, elements) {
  const count = elements.length / (dim + 1);
  const inverse = new Float32Array(dim * dim * count);
  const volume = new Float32Array(count);
  for (let element = 0; element < count; element++) {
    const [origin, ...others] = elements.subarray((dim + 1) * element, (dim + 1) * (element + 1));
    const edges = [
      [0, 0, 0],
      [0, 0, 0],
      [0, 0, 1],
    ];
    others.forEach((vertex, edge) => {
      for (let axis = 0; axis < dim; axis++)
        edges[edge][axis] = rest[dim * vertex + axis] - rest[dim * origin + axis];
    });
    const rows = edges.map((_, row) => {
      const a = edges[(row + 1) % 3];
      const b = edges[(row + 2) % 3];
      return [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]];
    });
    const determinant = rows[0].reduce((sum, value, axis) => sum + value * edges[0][axis], 0);
    const used = rows.slice(0, dim).flatMap((row) => row.slice(0, dim));
    inverse.set(
      used.map((value) => value / determinant),
      dim * dim * element,
    );
    volume[element] = Math.abs(determinant) / (dim === 3 ? 6 : 2);
  }
  return { inverse, volume };
}

/**
 * @typedef {(x: Float32Array, elements: Uint32Array, shapes: RestShapes, mu: number, lambda:
 * number, gradient: Float32Array) => number} PlainLaw
 */

/** @type {PlainLaw} */
export function plainTetrahedra(x, elements, { inverse, volume }, mu, lambda, gradient) {
  let energy = 0;
  for (let element = 0; element < volume.length; element++) {
    const o = 3 * elements[4 * element];
    const a = 3 * elements[4 * element + 1];
    const b = 3 * elements[4 * element + 2];
    const c = 3 * elements[4 * element + 3];
    const ax = x[a] - x[o];
    const ay = x[a + 1] - x[o + 1];
    const az = x[a + 2] - x[o + 2];
    const bx = x[b] - x[o];
    const by = x[b + 1] - x[o + 1];
    const bz = x[b + 2] - x[o + 2];
    const cx = x[c] - x[o];
    const cy = x[c + 1] - x[o + 1];
    const cz = x[c + 2] - x[o + 2];
    const at = 9 * element;
    const m00 = inverse[at];
    const m01 = inverse[at + 1];
    const m02 = inverse[at + 2];
    const m10 = inverse[at + 3];
    const m11 = inverse[at + 4];
    const m12 = inverse[at + 5];
    const m20 = inverse[at + 6];
    const m21 = inverse[at + 7];
    const m22 = inverse[at + 8];

    const f00 = ax * m00 + bx * m10 + cx * m20;
    const f01 = ax * m01 + bx * m11 + cx * m21;
    const f02 = ax * m02 + bx * m12 + cx * m22;
    const f10 = ay * m00 + by * m10 + cy * m20;
    const f11 = ay * m01 + by * m11 + cy * m21;
    const f12 = ay * m02 + by * m12 + cy * m22;
    const f20 = az * m00 + bz * m10 + cz * m20;
    const f21 = az * m01 + bz * m11 + cz * m21;
    const f22 = az * m02 + bz * m12 + cz * m22;
    const c00 = f11 * f22 - f12 * f21;
    const c01 = f12 * f20 - f10 * f22;
    const c02 = f10 * f21 - f11 * f20;
    const swelling = f00 * c00 + f01 * c01 + f02 * c02 - 1;
    const squared =
      f00 * f00 +
      f01 * f01 +
      f02 * f02 +
      (f10 * f10 + f11 * f11 + f12 * f12) +
      (f20 * f20 + f21 * f21 + f22 * f22);
    energy +=
      volume[element] * (0.5 * mu * (squared - 3) + (0.5 * lambda * swelling - mu) * swelling);

    const shear = volume[element] * mu;
    const pressure = volume[element] * (lambda * swelling - mu);
    const p00 = shear * f00 + pressure * c00;
    const p01 = shear * f01 + pressure * c01;
    const p02 = shear * f02 + pressure * c02;
    const p10 = shear * f10 + pressure * (f21 * f02 - f22 * f01);
    const p11 = shear * f11 + pressure * (f22 * f00 - f20 * f02);
    const p12 = shear * f12 + pressure * (f20 * f01 - f21 * f00);
    const p20 = shear * f20 + pressure * (f01 * f12 - f02 * f11);
    const p21 = shear * f21 + pressure * (f02 * f10 - f00 * f12);
    const p22 = shear * f22 + pressure * (f00 * f11 - f01 * f10);

    const onAx = p00 * m00 + p01 * m01 + p02 * m02;
    const onAy = p10 * m00 + p11 * m01 + p12 * m02;
    const onAz = p20 * m00 + p21 * m01 + p22 * m02;
    const onBx = p00 * m10 + p01 * m11 + p02 * m12;
    const onBy = p10 * m10 + p11 * m11 + p12 * m12;
    const onBz = p20 * m10 + p21 * m11 + p22 * m12;
    const onCx = p00 * m20 + p01 * m21 + p02 * m22;
    const onCy = p10 * m20 + p11 * m21 + p12 * m22;
    const onCz = p20 * m20 + p21 * m21 + p22 * m22;
    gradient[a] += onAx;
    gradient[a + 1] += onAy;
    gradient[a + 2] += onAz;
    gradient[b] += onBx;
    gradient[b + 1] += onBy;
    gradient[b + 2] += onBz;
    gradient[c] += onCx;
    gradient[c + 1] += onCy;
    gradient[c + 2] += onCz;
    gradient[o] -= onAx + onBx + onCx;
    gradient[o + 1] -= onAy + onBy + onCy;
    gradient[o + 2] -= onAz + onBz + onCz;
  }
  return energy;
}

/** @type {PlainLaw} */
export function plainTriangles(x, elements, { inverse, volume }, mu, lambda, gradient) {
  let energy = 0;
  for (let element = 0; element < volume.length; element++) {
    const o = 2 * elements[3 * element];
    const a = 2 * elements[3 * element + 1];
    const b = 2 * elements[3 * element + 2];
    const ax = x[a] - x[o];
    const ay = x[a + 1] - x[o + 1];
    const bx = x[b] - x[o];
    const by = x[b + 1] - x[o + 1];
    const m00 = inverse[4 * element];
    const m01 = inverse[4 * element + 1];
    const m10 = inverse[4 * element + 2];
    const m11 = inverse[4 * element + 3];

    const f00 = ax * m00 + bx * m10;
    const f01 = ax * m01 + bx * m11;
    const f10 = ay * m00 + by * m10;
    const f11 = ay * m01 + by * m11;
    const swelling = f00 * f11 - f01 * f10 - 1;
    const squared = f00 * f00 + f01 * f01 + f10 * f10 + f11 * f11;
    energy +=
      volume[element] * (0.5 * mu * (squared - 2) + (0.5 * lambda * swelling - mu) * swelling);

    const shear = volume[element] * mu;
    const pressure = volume[element] * (lambda * swelling - mu);
    const p00 = shear * f00 + pressure * f11;
    const p01 = shear * f01 - pressure * f10;
    const p10 = shear * f10 - pressure * f01;
    const p11 = shear * f11 + pressure * f00;

    const onAx = p00 * m00 + p01 * m01;
    const onAy = p10 * m00 + p11 * m01;
    const onBx = p00 * m10 + p01 * m11;
    const onBy = p10 * m10 + p11 * m11;
    gradient[a] += onAx;
    gradient[a + 1] += onAy;
    gradient[b] += onBx;
    gradient[b + 1] += onBy;
    gradient[o] -= onAx + onBx;
    gradient[o + 1] -= onAy + onBy;
  }
  return energy;
}
