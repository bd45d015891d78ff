/** @import { Case } from '../../support/cases.js' */

/**
 * @param {Float32Array} x
 * @param {Float32Array} mass
 * @param {Float32Array} gradient
 * @param {number} centerX
 * @param {number} centerY
 * @param {number} centerZ
 * @param {number} radius
 * @param {number} stiffness
 * @returns {number}
 */
function plainContact(x, mass, gradient, centerX, centerY, centerZ, radius, stiffness) {
  let energy = 0;
  for (let i = 0, o = 0; i < mass.length; i++, o += 3) {
    const dx = x[o] - centerX;
    const dy = x[o + 1] - centerY;
    const dz = x[o + 2] - centerZ;
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared >= radius * radius) continue;
    const distance = Math.sqrt(squared);
    const slope = stiffness * mass[i] * (distance - radius);
    const share = slope / distance;
    energy += slope * (distance - radius);
    gradient[o] += share * dx;
    gradient[o + 1] += share * dy;
    gradient[o + 2] += share * dz;
  }
  return energy / 2;
}

/** @type {Record<string, Case>} */
export const cases = {
  // About 11% of the vertices are inside, scattered through the array. Memory moves in 64-byte
  // lines, of which that touches 85% of the masses' and 52% of the gradient's; the latter are read
  // and written.
  contact({ contact }, pack, make, isPlain) {
    const position = make.floats(3, -1, 1);
    const mass = make.floats(1, 1, 3);
    const gradient = make.floats(3, 0, 0);
    /** @type {import('carom').Obstacle[]} */
    const obstacles = [{ type: 'sphere', center: [0, 0, 0], radius: 0.6 }];
    return {
      bytes: 12 + 0.85 * 4 + 0.52 * 24,
      result: gradient,
      run: isPlain
        ? () => plainContact(position, mass, gradient, 0, 0, 0, 0.6, 5)
        : () => contact(pack, { dim: 3, position, mass, stiffness: 5, obstacles, gradient }),
    };
  },
};
