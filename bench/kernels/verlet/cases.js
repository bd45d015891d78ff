/** @import { Case } from '../../support/cases.js' */

const DT = 1e-3;
const GRAVITY = [0, -9.81, 0];

/**
 * @param {Float32Array} x
 * @param {Float32Array} previous
 * @param {Float32Array} force
 * @param {Float32Array} mass
 * @param {number} gravityX
 * @param {number} gravityY
 * @param {number} gravityZ
 * @param {number} dtSquared
 * @returns {void}
 */
function plainVerlet(x, previous, force, mass, gravityX, gravityY, gravityZ, dtSquared) {
  for (let i = 0, o = 0; i < mass.length; i++, o += 3) {
    const inverse = 1 / mass[i];
    const a = x[o];
    const b = x[o + 1];
    const c = x[o + 2];
    x[o] = 2 * a - previous[o] + (force[o] * inverse + gravityX) * dtSquared;
    x[o + 1] = 2 * b - previous[o + 1] + (force[o + 1] * inverse + gravityY) * dtSquared;
    x[o + 2] = 2 * c - previous[o + 2] + (force[o + 2] * inverse + gravityZ) * dtSquared;
    previous[o] = a;
    previous[o + 1] = b;
    previous[o + 2] = c;
  }
}

/**
 * @param {Float32Array} x
 * @param {Float32Array} v
 * @param {Float32Array} force
 * @param {Float32Array} mass
 * @param {number} gravityX
 * @param {number} gravityY
 * @param {number} gravityZ
 * @param {number} dt
 * @param {() => void} computeForce
 * @returns {void}
 */
function plainVelocityVerlet(x, v, force, mass, gravityX, gravityY, gravityZ, dt, computeForce) {
  for (let i = 0, o = 0; i < mass.length; i++, o += 3) {
    const inverse = 1 / mass[i];
    x[o] += (v[o] += (force[o] * inverse + gravityX) * 0.5 * dt) * dt;
    x[o + 1] += (v[o + 1] += (force[o + 1] * inverse + gravityY) * 0.5 * dt) * dt;
    x[o + 2] += (v[o + 2] += (force[o + 2] * inverse + gravityZ) * 0.5 * dt) * dt;
  }
  force.fill(0);
  computeForce();
  for (let i = 0, o = 0; i < mass.length; i++, o += 3) {
    const inverse = 1 / mass[i];
    v[o] += (force[o] * inverse + gravityX) * 0.5 * dt;
    v[o + 1] += (force[o + 1] * inverse + gravityY) * 0.5 * dt;
    v[o + 2] += (force[o + 2] * inverse + gravityZ) * 0.5 * dt;
  }
}

/** @type {Record<string, Case>} */
export const cases = {
  verletStep({ verletStep }, pack, make, isPlain) {
    const [position, previous, force] = [0, 1, 2].map(() => make.floats(3, -1, 1));
    const mass = make.floats(1, 1, 3);
    previous.set(position);
    return {
      bytes: 64,
      result: position,
      run: isPlain
        ? () =>
            plainVerlet(
              position,
              previous,
              force,
              mass,
              GRAVITY[0],
              GRAVITY[1],
              GRAVITY[2],
              DT * DT,
            )
        : () =>
            verletStep(pack, { dim: 3, position, previous, force, mass, gravity: GRAVITY, dt: DT }),
    };
  },

  velocityVerletStep({ velocityVerletStep }, pack, make, isPlain) {
    const [position, velocity, force] = [0, 1, 2].map(() => make.floats(3, -1, 1));
    const mass = make.floats(1, 1, 3);
    const computeForce = /** @type {() => void} */ () => {};
    return {
      result: velocity,
      run: isPlain
        ? () =>
            plainVelocityVerlet(
              position,
              velocity,
              force,
              mass,
              GRAVITY[0],
              GRAVITY[1],
              GRAVITY[2],
              DT,
              computeForce,
            )
        : () =>
            velocityVerletStep(pack, {
              dim: 3,
              position,
              velocity,
              force,
              mass,
              gravity: GRAVITY,
              dt: DT,
              computeForce,
            }),
    };
  },
};
