import { clothMesh, createPack, SpringNetwork } from 'carom';

export const G = 9.81;
export const DOWN = [0, -G, 0];
export const SOLVERS = ['verlet', 'xpbd'];

const pack = createPack();
export const build = (options) => new SpringNetwork(pack, options);

/** `each` is called before every step, with the time at which that step ends. */
export function run(network, seconds, each, dt = 1 / 60) {
  for (let step = 1; step <= Math.round(seconds / dt); step++) {
    each?.(step * dt);
    network.step(dt);
  }
  return network;
}

export const pointOf = (values, particle, dim = 3) => [
  ...values.subarray(dim * particle, dim * (particle + 1)),
];
export const distance = (position, a, b) =>
  Math.hypot(...pointOf(position, a).map((value, axis) => value - position[3 * b + axis]));
export const largest = (values) =>
  values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
export const totalEnergy = (network) => network.energy().kinetic + network.energy().potential;

/** `links` springs in a row, from the origin along `link`. */
export function chain(links, link) {
  return {
    dim: link.length,
    position: Array.from({ length: links + 1 }, (_, particle) =>
      link.map((value) => value * particle),
    ).flat(),
    springs: Array.from({ length: 2 * links }, (_, entry) => (entry + 1) >> 1),
  };
}

/** A square of 1 g particles in the plane y = 0, centred on the origin. */
export function sheet(side, pitch, options) {
  const size = (side - 1) * pitch;
  const { dim, position, springs, stiffness } = clothMesh({
    shape: [side, side],
    origin: [-size / 2, 0, -size / 2],
    across: [size, 0, 0],
    down: [0, 0, size],
    ...options,
  });
  return { dim, position, springs, stiffness, mass: 0.001 };
}

export const list = (length, value) => Array.from({ length }, (_, index) => value(index));
export const FLOOR = { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] };

/** The largest share by which any of `springs` is longer than `length`. */
export function worstStretch({ position }, dim, springs, length) {
  const lengths = list(springs.length / 2, (spring) => {
    const [a, b] = [0, 1].map((end) => pointOf(position, springs[2 * spring + end], dim));
    return Math.hypot(...a.map((value, axis) => value - b[axis]));
  });
  return lengths.reduce((most, each) => Math.max(most, each / length - 1), 0);
}

/** Several sets of `clothMesh` options as one surface. */
export function surfaceOf(...sheets) {
  const all = { dim: 3, position: [], springs: [], stiffness: [], triangles: [] };
  for (const mesh of sheets.map(clothMesh)) {
    const first = all.position.length / 3;
    for (const name of ['springs', 'triangles'])
      for (const particle of mesh[name]) all[name].push(first + particle);
    for (const name of ['position', 'stiffness'])
      for (const value of mesh[name]) all[name].push(value);
  }
  return all;
}

const minus = (a, b) => a.map((value, axis) => value - b[axis]);
function volume(a, b, c, d) {
  const [u, v, w] = [b, c, d].map((point) => minus(point, a));
  return (
    u[0] * (v[1] * w[2] - v[2] * w[1]) +
    u[1] * (v[2] * w[0] - v[0] * w[2]) +
    u[2] * (v[0] * w[1] - v[1] * w[0])
  );
}

/** Whether the segment from p to q passes through a triangle. */
export function pierces(p, q, [a, b, c]) {
  if (volume(a, b, c, p) * volume(a, b, c, q) >= 0) return false;
  const turns = [volume(p, q, a, b), volume(p, q, b, c), volume(p, q, c, a)];
  return turns.every((turn) => turn > 0) || turns.every((turn) => turn < 0);
}

/** How often a side of one triangle passes through another, by trying every pair. */
export function crossingsOf({ position }, triangles) {
  const faces = list(triangles.length / 3, (triangle) => {
    const corners = list(3, (corner) => triangles[3 * triangle + corner]);
    const points = corners.map((particle) => pointOf(position, particle));
    const bound = (pick) => list(3, (axis) => pick(...points.map((point) => point[axis])));
    return { corners, points, low: bound(Math.min), high: bound(Math.max) };
  });
  let count = 0;
  faces.sort((p, q) => p.low[0] - q.low[0]);
  const widest = faces.reduce((most, { low, high }) => Math.max(most, high[0] - low[0]), 0);
  let first = 0;
  for (const face of faces) {
    while (faces[first].low[0] < face.low[0] - widest) first++;
    for (let at = first; at < faces.length && faces[at].low[0] <= face.high[0]; at++) {
      const { corners, points, low, high } = faces[at];
      if (low.some((value, axis) => value > face.high[axis] || high[axis] < face.low[axis]))
        continue;
      for (const [from, to] of [
        [0, 1],
        [1, 2],
        [2, 0],
      ]) {
        const isShared = face.corners.includes(corners[from]) || face.corners.includes(corners[to]);
        if (!isShared && pierces(points[from], points[to], face.points)) count++;
      }
    }
  }
  return count;
}
