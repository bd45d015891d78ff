// 1,000 square dice, each inside its own free square box. Density is 1 kg/m^2 throughout.
import { seeded } from '../../../test/support/random.js';

/** @import { Compound, DiceScene, Velocity } from '../types.js' */

const DIE = { mass: 1, inertia: 1 / 6, boxes: [{ center: [0, 0], half: [0.5, 0.5] }] };
const BOX = {
  mass: 7,
  inertia: 175 / 6,
  boxes: [-1.75, 1.75].flatMap((s) => [
    { center: [0, s], half: [2, 0.25] },
    { center: [s, 0], half: [0.25, 1.5] },
  ]),
};

/** @returns {DiceScene} */
export function build() {
  const random = seeded(5);
  const u = /** @type {() => number} */ () => random(-1, 1);
  /** @type {Compound[]} */
  const bodies = [];
  for (let i = 0; i < 1000; i++) {
    const position = [((i % 40) - 19.5) * 8, (Math.floor(i / 40) - 12) * 8];
    const angle = Math.PI * u();
    const velocity = [3 * u(), 3 * u()];
    const spin = 5 * u();
    // Zero total momentum keeps each pair in place, clear of its neighbours.
    bodies.push(
      { ...DIE, position, angle, velocity, spin },
      { ...BOX, position, angle: 0, velocity: velocity.map((x) => -x / 7), spin: 0 },
    );
  }
  /** @type {(velocity: Required<Velocity>, i: number) => number} */
  const energy = ({ velocity, spin }, i) =>
    (bodies[i].mass * (velocity[0] ** 2 + velocity[1] ** 2) + bodies[i].inertia * spin * spin) / 2;
  /** @type {(state: Required<Velocity>[]) => number[]} */
  const perPair = (state) =>
    Array.from(
      { length: 1000 },
      (_, k) => energy(state[2 * k], 2 * k) + energy(state[2 * k + 1], 2 * k + 1),
    );
  /** @type {(list: number[]) => number} */
  const total = (list) => list.reduce((a, b) => a + b);
  const lost = new Set();
  return {
    kind: 'rigid',
    dim: 2,
    stride: 3,
    count: bodies.length,
    dt: 1 / 100,
    steps: 1000,
    gravity: 0,
    restitution: 1,
    walls: [],
    bodies,
    sample(x) {
      for (let i = 0; i < x.length; i += 6) {
        const dx = x[i] - x[i + 3];
        const dy = x[i + 1] - x[i + 4];
        const c = Math.cos(x[i + 5]);
        const s = Math.sin(x[i + 5]);
        if (!(Math.max(Math.abs(c * dx + s * dy), Math.abs(c * dy - s * dx)) <= 1.5)) lost.add(i);
      }
    },
    score(x, sim) {
      const before = perPair(bodies);
      const after = perPair(/** @type {Required<Velocity>[]} */ (sim.velocities()));
      const drift = after.map((e, k) => 100 * Math.abs(e / before[k] - 1)).sort((a, b) => a - b);
      return {
        'energy %': 100 * (total(after) / total(before) - 1),
        'median pair %': drift[500],
        'worst pair %': drift[999],
        escaped: lost.size,
      };
    },
  };
}
