// The system's geometry and invariants in float64, written apart from the solver.
import { createPack, DiceBoxes } from 'carom';

export const GRAVITY = [0, -9.81];
const pack = createPack();

/** One world: a 0.5 m die of 1 kg in the middle of an immovable 2 m box, but for what is given. */
export const worldOf = (die = {}, box = {}) => ({
  die: { mass: 1, halfExtents: [0.25, 0.25], position: [0, 0], ...die },
  box: { mass: Infinity, halfExtents: [1, 1], position: [0, 0], ...box },
});

export const build = (worlds, options) =>
  new DiceBoxes(pack, { worlds, restitution: 1, ...options });

export function run(system, steps, dt = 1 / 60, afterStep = () => {}) {
  for (let step = 0; step < steps; step++) {
    system.step(dt);
    afterStep(step);
  }
  return system;
}

const bodyOf = ({ position, angle, velocity, angularVelocity }, i) => ({
  position: [position[2 * i], position[2 * i + 1]],
  angle: angle[i],
  velocity: [velocity[2 * i], velocity[2 * i + 1]],
  angularVelocity: angularVelocity[i],
});
export const stateOf = (system, index = 0) => ({
  die: bodyOf(system.dice, index),
  box: bodyOf(system.boxes, index),
});
export const coordinatesOf = ({ die, box }) => [
  ...die.position,
  die.angle,
  ...box.position,
  box.angle,
];
export const ratesOf = ({ die, box }) => [
  ...die.velocity,
  die.angularVelocity,
  ...box.velocity,
  box.angularVelocity,
];

export const turned = ([x, y], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
];

/** The die's centre and angle in the box's frame. */
export function relativePose(system, index = 0) {
  const q = coordinatesOf(stateOf(system, index));
  return [...turned([q[0] - q[3], q[1] - q[4]], -q[5]), q[2] - q[5]];
}

/** φ(q) for one corner and one wall. */
export function gapOf({ die, box }, q, corner, wall) {
  const arm = turned(
    [[1, -1, -1, 1][corner] * die.halfExtents[0], [1, 1, -1, -1][corner] * die.halfExtents[1]],
    q[2],
  );
  const point = turned([q[0] + arm[0] - q[3], q[1] + arm[1] - q[4]], -q[5]);
  return box.halfExtents[wall & 1] - (wall < 2 ? 1 : -1) * point[wall & 1];
}

export function leastGap(world, system, index = 0) {
  const q = coordinatesOf(stateOf(system, index));
  let least = Infinity;
  for (let pair = 0; pair < 16; pair++)
    least = Math.min(least, gapOf(world, q, pair & 3, pair >> 2));
  return least;
}

/** The diagonal of M. */
export function massesOf({ die, box }) {
  const [a, b] = die.halfExtents;
  const [c, d] = box.halfExtents;
  return [
    die.mass,
    die.mass,
    die.inertia ?? (die.mass * (a * a + b * b)) / 3,
    box.mass,
    box.mass,
    box.inertia ?? (box.mass * (c + d) ** 2) / 3,
  ];
}

export function invariantsOf(world, state, gravity = [0, 0]) {
  const q = coordinatesOf(state);
  const v = ratesOf(state);
  const m = massesOf(world).map((mass) => (mass === Infinity ? 0 : mass));
  const sum = (term) => term(0) + term(3);
  return {
    energy: sum(
      (i) =>
        (m[i] * (v[i] ** 2 + v[i + 1] ** 2) + m[i + 2] * v[i + 2] ** 2) / 2 -
        m[i] * (gravity[0] * q[i] + gravity[1] * q[i + 1]),
    ),
    momentum: [sum((i) => m[i] * v[i]), sum((i) => m[i] * v[i + 1])],
    angularMomentum: sum((i) => m[i] * (q[i] * v[i + 1] - q[i + 1] * v[i]) + m[i + 2] * v[i + 2]),
  };
}
