// Geometry and invariants in float64, from the drawn meshes and apart from the solver.
import { createPack, DiceTrays, dieGeometry } from 'carom';
import { FELT, HALF } from './scenes.js';

export const G = 9.81;
export const SIDE = 0.016;
export const FLOOR = -HALF[1];
const pack = createPack();

export const cube = (options) => ({
  shape: 'd6',
  size: SIDE,
  mass: 0.004,
  position: [0, 0, 0],
  ...options,
});
export const lying = (options) => cube({ position: [0, FLOOR + SIDE / 2, 0], ...options });

/** A box with these sides. */
export const brick = (sides) => ({
  points: [0, 1, 2, 3, 4, 5, 6, 7].flatMap((corner) =>
    sides.map((side, axis) => ((corner >> axis) & 1) * side),
  ),
});

export const build = (dice, { halfExtents = HALF, ...options } = {}) =>
  new DiceTrays(pack, { trays: [{ halfExtents, dice }], ...FELT, ...options });

export const buildMany = (count, dice, { halfExtents = HALF, ...options } = {}) =>
  new DiceTrays(pack, { trays: Array(count).fill({ halfExtents, dice }), ...FELT, ...options });

export function run(system, steps, dt = 1 / 60, afterStep = () => {}) {
  for (let step = 0; step < steps; step++) {
    system.step(dt);
    afterStep(step);
  }
  return system;
}

export const everyDie = (system) => Array.from({ length: system.count }, (_, die) => die);
export const at = (array, index, width = 3) => [
  ...array.subarray(width * index, width * (index + 1)),
];
export const dot = (a, b) => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
export const plus = (a, b, factor = 1) => a.map((value, axis) => value + factor * b[axis]);
export const turn = (axis, angle) => [
  ...axis.map((part) => (part / Math.hypot(...axis)) * Math.sin(angle / 2)),
  Math.cos(angle / 2),
];

export function rotate(quaternion, vector) {
  const unit = quaternion.map((part) => part / Math.hypot(...quaternion));
  const swing = cross(unit, vector);
  return plus(plus(vector, swing, 2 * unit[3]), cross(unit, swing), 2);
}

export const unrotate = ([x, y, z, w], vector) => rotate([-x, -y, -z, w], vector);

const distinct = (array) => [
  ...new Map(
    Array.from({ length: array.length / 3 }, (_, i) => [String(at(array, i)), at(array, i)]),
  ).values(),
];

/** A die's corners, normals and edges, on its own axes. */
export function solidOf({ shape, size }) {
  const { position, normal } = dieGeometry({ shape, size });
  const [corners, normals] = [distinct(position), distinct(normal)];
  const facesAt = (corner) =>
    normals.filter((each) =>
      corners.every((other) => dot(each, plus(other, corner, -1)) < 1e-4 * Math.hypot(...corner)),
    );
  const faces = corners.map(facesAt);
  const edges = corners.flatMap((a, i) =>
    corners.flatMap((b, j) =>
      j < i && faces[i].filter((face) => faces[j].includes(face)).length > 1
        ? [plus(a, b, -1)]
        : [],
    ),
  );
  return {
    corners,
    normals,
    edges,
    radius: Math.max(...corners.map((corner) => Math.hypot(...corner))),
  };
}

/** The deepest that a die of a tray is in a wall or in another die, in its radii. */
export function depthOf(system, solids, halfExtents, tray = 0) {
  const trayRotation = at(system.trayRotation, tray, 4);
  const placed = solids.map(({ corners, normals, edges, radius }, place) => {
    const die = tray * solids.length + place;
    const turned = (vector) => unrotate(trayRotation, rotate(at(system.rotation, die, 4), vector));
    const centre = unrotate(
      trayRotation,
      plus(at(system.position, die), at(system.trayPosition, tray), -1),
    );
    return {
      centre,
      radius,
      turned,
      normals,
      edges,
      corners: corners.map((corner) => plus(centre, turned(corner))),
    };
  });
  let depth = -Infinity;
  placed.forEach((a, place) => {
    for (const corner of a.corners)
      depth = Math.max(
        depth,
        ...corner.map((value, axis) => (Math.abs(value) - halfExtents[axis]) / a.radius),
      );
    for (const b of placed.slice(0, place)) {
      if (Math.hypot(...plus(a.centre, b.centre, -1)) > a.radius + b.radius) continue;
      const others = b.edges.map(b.turned);
      const axes = [
        ...a.normals.map(a.turned),
        ...b.normals.map(b.turned),
        ...a.edges.map(a.turned).flatMap((edge) => others.map((other) => cross(edge, other))),
      ];
      let least = Infinity;
      for (const axis of axes) {
        const [first, second] = [a, b].map(({ corners }) =>
          corners.map((corner) => dot(corner, axis)),
        );
        const overlap = Math.min(
          Math.max(...first) - Math.min(...second),
          Math.max(...second) - Math.min(...first),
        );
        if (dot(axis, axis) > 0) least = Math.min(least, overlap / Math.hypot(...axis));
        if (least < 0) break;
      }
      depth = Math.max(depth, least / Math.min(a.radius, b.radius));
    }
  });
  return depth;
}

export function totalEnergy(system) {
  const { kinetic, potential } = system.energy();
  return kinetic + potential;
}
