// One small load in each system, so that a test of obstacles can be written once for them all.
import { Balls, boxMesh, CollisionMesh, gridMesh, SoftBody, SpringNetwork } from 'carom';
import { polygon, terrain } from '../collision-mesh/samples.js';
import { itemOf } from '../../support/vectors.js';

export const DT = 1 / 60;
export const G = 9.81;
/** From a load's middle to its sides, in m. */
export const HALF = 0.1;
export const MASS = 2;

export const list = (count, item) => Array.from({ length: count }, (_, index) => item(index));
export const plus = (a, b) => a.map((value, axis) => value + b[axis]);
/** A turn about z. */
export const turnOf = (dim, angle) =>
  dim === 2 ? angle : [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
export const turned = ([x, y, ...z], angle) => [
  x * Math.cos(angle) - y * Math.sin(angle),
  x * Math.sin(angle) + y * Math.cos(angle),
  ...z,
];
export const cross = ([ax, ay, az = 0], [bx, by, bz = 0]) => [
  ay * bz - az * by,
  az * bx - ax * bz,
  ax * by - ay * bx,
];

function network(pack, { dim, unit, place, move, shared }, springOptions) {
  const radius = 0.2 * HALF * unit;
  const corners = list(2 ** dim, (corner) =>
    list(dim, (axis) => ((corner >> axis) & 1 ? 1 : -1) * (HALF * unit - radius)),
  );
  const mass = MASS / corners.length;
  const system = new SpringNetwork(pack, {
    ...shared,
    position: corners.flatMap(place),
    velocity: corners.flatMap(move),
    springs: corners.flatMap((_, a) => list(a, (b) => [a, b]).flat()),
    mass,
    radius,
    ...springOptions,
  });
  return { system, radius, masses: corners.map(() => mass) };
}

const BUILDERS = {
  Balls(pack, { dim, unit, place, move, shared }) {
    const middle = list(dim, () => 0);
    const radius = HALF * unit;
    const state = { position: place(middle), velocity: move(middle) };
    // It is to slide, as the other loads do.
    const system = new Balls(pack, {
      restitution: 0,
      spin: false,
      ...shared,
      ...state,
      radius,
      mass: MASS,
    });
    return { system, radius, masses: [MASS] };
  },
  'SpringNetwork of one particle'(pack, { dim, unit, place, move, shared }) {
    const middle = list(dim, () => 0);
    const radius = HALF * unit;
    const state = { position: place(middle), velocity: move(middle), springs: [], stiffness: 1 };
    const system = new SpringNetwork(pack, { ...shared, ...state, radius, mass: MASS });
    return { system, radius, masses: [MASS] };
  },
  'SpringNetwork of rods': (pack, scene) => network(pack, scene, { stiffness: Infinity }),
  'SpringNetwork of springs': (pack, scene) =>
    network(pack, scene, { stiffness: 1e5, damping: 50, solver: 'verlet' }),
  SoftBody(pack, { dim, unit, place, move, shared }) {
    const { position, elements } = (dim === 2 ? gridMesh : boxMesh)({
      shape: list(dim, () => 3),
      min: list(dim, () => -HALF * unit),
      max: list(dim, () => HALF * unit),
    });
    const points = list(position.length / dim, (vertex) => itemOf(position, vertex, dim));
    const density = MASS / (2 * HALF * unit) ** dim;
    const speedOfSound = 60 * unit;
    const system = new SoftBody(pack, {
      ...shared,
      position: points.flatMap(place),
      velocity: points.flatMap(move),
      elements,
      density,
      youngsModulus: density * speedOfSound ** 2,
      poissonRatio: 0.3,
      damping: 0.002,
    });
    return { system, radius: 0, masses: [...system.mass] };
  },
};

/** Every kind of load, in 2D and in 3D. */
export const LOADS = Object.keys(BUILDERS).flatMap((kind) => [2, 3].map((dim) => ({ kind, dim })));

/**
 * A ball, or a square or a cube of the same width, that does not bounce. Vectors may be given in
 * 3D, and are cut to `dim`. `unit` is how many of the scene's lengths make a metre; it sizes the
 * load only. Other options go to the system.
 */
export class Load {
  constructor(pack, { kind, dim, at, velocity = [0, 0, 0], tilt = 0, unit = 1, ...options }) {
    const gravity = (options.gravity ?? [0, 0, 0]).slice(0, dim);
    const scene = {
      dim,
      unit,
      place: (offset) => plus(turned(offset, tilt), at),
      move: () => velocity.slice(0, dim),
      shared: { ...options, dim, gravity },
    };
    Object.assign(this, { kind, dim, time: 0 }, BUILDERS[kind](pack, scene));
  }

  /** `before` gets the time at which the coming step ends. */
  run(seconds, { before, after, dt = DT } = {}) {
    for (let step = 0; step < Math.round(seconds / dt); step++) {
      this.time += dt;
      before?.(this.time);
      this.system.step(dt);
      after?.(this.time);
    }
    return this;
  }

  get points() {
    return this.masses.map((_, item) => itemOf(this.system.position, item, this.dim));
  }

  /** The sum, weighted by mass, of a vector that comes from each position and velocity. */
  sum(vectorOf) {
    const terms = this.points.map((point, item) =>
      vectorOf(point, itemOf(this.system.velocity, item, this.dim)).map(
        (value) => value * this.masses[item],
      ),
    );
    return terms.reduce(plus);
  }

  get center() {
    return this.sum((point) => point).map((value) => value / MASS);
  }

  get velocity() {
    return this.sum((_, velocity) => velocity).map((value) => value / MASS);
  }

  get energy() {
    const { kinetic, potential } = this.system.energy();
    return kinetic + potential;
  }

  /** How far it may go into what it strikes. A jelly's contact is a spring, which a blow loads. */
  sinkingAt(speed) {
    return 0.2 * HALF + (this.kind === 'SoftBody' ? 0.03 * speed * DT : 0);
  }

  /** The least of a signed distance over the load. */
  clearance(distanceAt) {
    return Math.min(...this.points.map(distanceAt)) - this.radius;
  }
}

/** A closed mesh of a box. */
export function boxShell(pack, half) {
  if (half.length === 2) {
    const [x, y] = half;
    return new CollisionMesh(pack, polygon([-x, -y, x, -y, x, y, -x, y]));
  }
  const position = list(8, (corner) => half.map((size, k) => ((corner >> k) & 1 ? size : -size)));
  const faces = ['0462', '1375', '0154', '2673', '0231', '4576'].map((face) => [...face]);
  const triangles = faces.flatMap(([a, b, c, d]) => [a, b, c, a, c, d].map(Number));
  return new CollisionMesh(pack, { dim: 3, position: position.flat(), triangles });
}

/** An open mesh of the ground y = height(x, z), over [−half, half]. */
export function groundMesh(pack, dim, cells, half, height = () => 0) {
  if (dim === 3) return new CollisionMesh(pack, terrain(cells, half, height));
  const places = list(cells + 1, (vertex) => half * (1 - (2 * vertex) / cells));
  return new CollisionMesh(pack, {
    dim,
    position: places.flatMap((x) => [x, height(x, 0)]),
    segments: list(cells, (segment) => [segment, segment + 1]).flat(),
  });
}

/** A grid obstacle of `valueAt(x, y, z)`, over [−half, half]. */
export function sampled(pack, dim, cells, half, valueAt) {
  const side = cells + 1;
  const spacing = (2 * half) / cells;
  const placeOf = (sample, axis) =>
    axis < dim ? (Math.floor(sample / side ** axis) % side) * spacing - half : 0;
  const values = list(side ** dim, (sample) => valueAt(...list(3, (k) => placeOf(sample, k))));
  const [origin, shape] = [-half, side].map((value) => list(dim, () => value));
  return { type: 'grid', origin, spacing, shape, values: pack.f32(values) };
}

/**
 * A level floor at y = 0 of each type, which reaches 4 m each way. The solid ones are 2 cm thick.
 */
export const FLOORS = {
  plane: (_, dim) => ({
    type: 'plane',
    point: [0, 0, 0].slice(0, dim),
    normal: [0, 1, 0].slice(0, dim),
  }),
  box: (_, dim) => ({
    type: 'box',
    center: [0, -0.01, 0].slice(0, dim),
    halfExtents: [4, 0.01, 4].slice(0, dim),
  }),
  container: (_, dim) => ({
    type: 'box',
    center: [0, 50, 0].slice(0, dim),
    halfExtents: [4, 50, 4].slice(0, dim),
    inside: true,
  }),
  grid: (pack, dim) => sampled(pack, dim, 8, 4, (_, y) => y),
  'closed mesh': (pack, dim) => ({
    type: 'mesh',
    mesh: boxShell(pack, [4, 0.01, 4].slice(0, dim)),
    center: [0, -0.01, 0].slice(0, dim),
  }),
  'open mesh': (pack, dim) => ({
    type: 'mesh',
    mesh: groundMesh(pack, dim, 23, 4),
    center: [0, 0, 0].slice(0, dim),
  }),
};

/** Returns a function that puts obstacles at an offset from where they are now. */
export function mover(...obstacles) {
  const starts = obstacles.map((obstacle) =>
    ['center', 'point', 'origin', 'start', 'end']
      .filter((key) => key in obstacle)
      .map((key) => [key, [...obstacle[key]]]),
  );
  return (offset) =>
    obstacles.forEach((obstacle, index) => {
      for (const [key, start] of starts[index]) obstacle[key] = plus(start, offset);
    });
}
