/** @import { Case } from '../../support/cases.js' */

/**
 * @type {(x: Float32Array, springs: Uint32Array, restLength: Float32Array, stiffness: number,
 * force: Float32Array) => number}
 */
function plainSprings(x, springs, restLength, stiffness, force) {
  let energy = 0;
  for (let spring = 0; spring < restLength.length; spring++) {
    const a = 3 * springs[2 * spring];
    const b = 3 * springs[2 * spring + 1];
    const dx = x[b] - x[a];
    const dy = x[b + 1] - x[a + 1];
    const dz = x[b + 2] - x[a + 2];
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    const stretch = length - restLength[spring];
    const share = (stiffness * stretch) / length;
    energy += stretch * stretch;
    force[a] += share * dx;
    force[a + 1] += share * dy;
    force[a + 2] += share * dz;
    force[b] -= share * dx;
    force[b + 1] -= share * dy;
    force[b + 2] -= share * dz;
  }
  return (stiffness * energy) / 2;
}

/** @type {Record<string, Case>} */
export const cases = {
  springForces({ springForces }, pack, make, isPlain) {
    const position = make.floats(3, -1, 1);
    const springs = make.neighbours();
    const restLength = make.floats(1, 0.5, 1);
    const force = make.floats(3, 0, 0);
    return {
      result: force,
      run: isPlain
        ? () => plainSprings(position, springs, restLength, 5, force)
        : () => springForces(pack, { dim: 3, position, springs, restLength, stiffness: 5, force }),
    };
  },
};
