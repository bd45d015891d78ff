// bench/support/cases.js says what a case is.
import { plainGrid, scatter } from './pairs.js';

/** @import { Case } from '../../support/cases.js' */

/**
 * @type {(x: Float32Array, pairs: Uint32Array, restLength: Float32Array, mass: Float32Array) =>
 * void}
 */
function plainDistances(x, pairs, restLength, mass) {
  for (let pair = 0; pair < restLength.length; pair++) {
    const massA = mass[pairs[2 * pair]];
    const massB = mass[pairs[2 * pair + 1]];
    const a = 3 * pairs[2 * pair];
    const b = 3 * pairs[2 * pair + 1];
    const dx = x[b] - x[a];
    const dy = x[b + 1] - x[a + 1];
    const dz = x[b + 2] - x[a + 2];
    const share = (1 - restLength[pair] / Math.sqrt(dx * dx + dy * dy + dz * dz)) / (massA + massB);
    x[a] += massB * share * dx;
    x[a + 1] += massB * share * dy;
    x[a + 2] += massB * share * dz;
    x[b] -= massA * share * dx;
    x[b + 1] -= massA * share * dy;
    x[b + 2] -= massA * share * dz;
  }
}

/** @type {Record<string, Case>} */
export const cases = {
  findPairs({ findPairs }, pack, make, isPlain) {
    const position = make.floats(3, -1, 1);
    const radius = make.floats(1, 0.5, 1.5);
    scatter(3, position, radius);
    const out = make.indices(4);
    const search = isPlain
      ? plainGrid(3, position, radius, out)
      : () => findPairs(pack, { dim: 3, position, radius, out });
    const result = new Float32Array(1);
    return { result, run: () => (result[0] = search()) };
  },

  projectDistances({ projectDistances }, pack, make, isPlain) {
    const position = make.floats(3, -1, 1);
    const pairs = make.neighbours();
    const restLength = make.floats(1, 1, 1.5);
    const mass = make.floats(1, 1, 3);
    return {
      result: position,
      run: isPlain
        ? () => plainDistances(position, pairs, restLength, mass)
        : () => projectDistances(pack, { dim: 3, position, pairs, restLength, mass }),
    };
  },
};
