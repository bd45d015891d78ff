// bench/support/cases.js says what a case is.
import { scatter } from '../spatial/pairs.js';

/** @import { Case } from '../../support/cases.js' */

/**
 * @param {Float32Array} massA
 * @param {Float32Array} velocityA
 * @param {Float32Array} massB
 * @param {Float32Array} velocityB
 * @param {Float32Array} restitution
 * @param {Float32Array} outA
 * @param {Float32Array} outB
 * @returns {void}
 */
function plainImpact(massA, velocityA, massB, velocityB, restitution, outA, outB) {
  for (let i = 0; i < massA.length; i++) {
    const mA = massA[i];
    const mB = massB[i];
    const a = velocityA[i];
    const b = velocityB[i];
    const momentum = mA * a + mB * b;
    const bounce = restitution[i] * (b - a);
    const inverse = 1 / (mA + mB);
    outA[i] = (momentum + mB * bounce) * inverse;
    outB[i] = (momentum - mA * bounce) * inverse;
  }
}

/**
 * @param {Float32Array} massA
 * @param {Float32Array} velocityA
 * @param {Float32Array} afterA
 * @param {Float32Array} massB
 * @param {Float32Array} velocityB
 * @param {Float32Array} out
 * @returns {void}
 */
function plainTransfer(massA, velocityA, afterA, massB, velocityB, out) {
  for (let i = 0; i < massA.length; i++)
    out[i] = velocityB[i] + (massA[i] / massB[i]) * (velocityA[i] - afterA[i]);
}

/**
 * @type {(pairs: Uint32Array, x: Float32Array, v: Float32Array, mass: Float32Array, restitution:
 * number) => void}
 */
function plainPairs(pairs, x, v, mass, restitution) {
  for (let entry = 0; entry < pairs.length; entry += 2) {
    const a = 3 * pairs[entry];
    const b = 3 * pairs[entry + 1];
    const dx = x[b] - x[a];
    const dy = x[b + 1] - x[a + 1];
    const dz = x[b + 2] - x[a + 2];
    const closing = (v[a] - v[b]) * dx + (v[a + 1] - v[b + 1]) * dy + (v[a + 2] - v[b + 2]) * dz;
    if (closing <= 0) continue;
    const mA = mass[pairs[entry]];
    const mB = mass[pairs[entry + 1]];
    const share = ((1 + restitution) * closing) / ((dx * dx + dy * dy + dz * dz) * (mA + mB));
    v[a] -= mB * share * dx;
    v[a + 1] -= mB * share * dy;
    v[a + 2] -= mB * share * dz;
    v[b] += mA * share * dx;
    v[b + 1] += mA * share * dy;
    v[b + 2] += mA * share * dz;
  }
}

/** @type {(velocity: Float32Array, start: Float32Array) => Float32Array} */
function restart(velocity, start) {
  velocity.set(start);
  return velocity;
}

/** @type {Record<string, Case>} */
export const cases = {
  impact({ impact }, pack, make, isPlain) {
    const massA = make.floats(1, 1, 3);
    const massB = make.floats(1, 1, 3);
    const restitution = make.floats(1, 0, 1);
    const [velocityA, velocityB, outA, outB] = [0, 1, 2, 3].map(() => make.floats(1, -3, 3));
    return {
      bytes: 28,
      result: outA,
      run: isPlain
        ? () => plainImpact(massA, velocityA, massB, velocityB, restitution, outA, outB)
        : () => impact(pack, { massA, velocityA, massB, velocityB, restitution, outA, outB }),
    };
  },

  momentumTransfer({ momentumTransfer }, pack, make, isPlain) {
    const massA = make.floats(1, 1, 3);
    const massB = make.floats(1, 1, 3);
    const [velocityA, afterA, velocityB, out] = [0, 1, 2, 3].map(() => make.floats(1, -3, 3));
    return {
      bytes: 24,
      result: out,
      run: isPlain
        ? () => plainTransfer(massA, velocityA, afterA, massB, velocityB, out)
        : () => momentumTransfer(pack, { massA, velocityA, afterA, massB, velocityB, out }),
    };
  },

  // Both sides start each call from the same velocities, or every pair would soon be separating.
  impactPairs({ findPairs, impactPairs }, pack, make, isPlain) {
    const position = make.floats(3, -1, 1);
    const radius = make.floats(1, 0.5, 1.5);
    scatter(3, position, radius);
    // As many pairs as there are bodies, at most.
    const out = make.indices(2);
    const pairs = out.subarray(0, 2 * findPairs(pack, { dim: 3, position, radius, out }));
    const start = make.floats(3, -3, 3);
    const velocity = make.floats(3, 0, 0);
    const mass = make.floats(1, 1, 3);
    return {
      result: velocity,
      run: isPlain
        ? () => plainPairs(pairs, position, restart(velocity, start), mass, 0.8)
        : () =>
            impactPairs(pack, {
              dim: 3,
              pairs,
              position,
              velocity: restart(velocity, start),
              mass,
              restitution: 0.8,
            }),
    };
  },
};
