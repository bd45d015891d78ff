import { boxMesh, createPack, gridMesh, SoftBody } from 'carom';
import { expect } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { ReferenceBody } from './reference.js';

export const DT = Math.fround(1 / 60);
export const range = (length) => Array.from({ length }, (_, index) => index);
/** The first `dim` components. */
export const vector = (dim, ...components) => components.slice(0, dim);
export const floorAt = (dim, height) => ({
  type: 'plane',
  point: vector(dim, 0, height, 0),
  normal: vector(dim, 0, 1, 0),
});

/** A block of soft rubber under gravity. `shape` gives the dimension. */
export function block(shape, max = [1, 1, 1], min = [0, 0, 0]) {
  const dim = shape.length;
  const mesh = (dim === 2 ? gridMesh : boxMesh)({
    shape,
    min: vector(dim, ...min),
    max: vector(dim, ...max),
  });
  return {
    ...mesh,
    youngsModulus: 1e5,
    poissonRatio: 0.4,
    density: 1000,
    gravity: vector(dim, 0, -9.81, 0),
  };
}

export const verticesWhere = ({ dim, position }, isChosen) =>
  range(position.length / dim).filter((vertex) =>
    isChosen(...position.slice(dim * vertex, dim * vertex + dim)),
  );
export const clampedLeft = (options) => ({
  ...options,
  pinned: verticesWhere(options, (x) => x === options.position[0]),
});

/** The options for each way to take a step. */
export const METHODS = {
  explicit: { solver: 'explicit' },
  implicit: { solver: 'implicit' },
  'backward Euler': { order: 1 },
};
/** Rows of a dimension, a method's name and its options. */
export const EVERY_METHOD = [2, 3].flatMap((dim) =>
  Object.entries(METHODS).map((method) => [dim, ...method]),
);

export const build = (options) => new SoftBody(createPack(), options);

/** Takes steps that must all converge, and returns the last one's report. */
export function advance(body, steps, dt = DT) {
  const reports = range(steps).map(() => body.step(dt));
  expect(reports.findIndex(({ converged }) => !converged)).toBe(-1);
  return reports.at(-1);
}

/**
 * Every frame of backward Euler lies within `tolerance` of the float64 solve. `before(body, step)`
 * acts on each of the two, and may return a dt.
 */
export function expectReference(
  options,
  steps,
  { tolerance = 2e-4, before, referenceOptions } = {},
) {
  const body = build({ ...options, material: 'simkit', order: 1, surfaceContact: false });
  const reference = new ReferenceBody({
    ...options,
    contactStiffness: body.contactStiffness,
    ...referenceOptions,
  });
  let contacts = 0;
  for (let step = 0; step < steps; step++) {
    reference.step(Math.fround(before?.(reference, step) ?? DT));
    contacts += advance(body, 1, before?.(body, step) ?? DT).contact.count;
    expectClose(body.position, reference.position, tolerance);
  }
  expect(contacts > 0).toBe(options.obstacles !== undefined);
  return body;
}

export const G = 9.81;

/** A cube or square with `side` vertices along each edge, from its lowest corner. */
export const jelly = (dim, corner = [0, 0, 0], size = 0.3, side = 4) =>
  block(
    Array(dim).fill(side),
    corner.map((value) => value + size),
    corner,
  );

/** The options of the first, with the meshes of all. */
export function joined(...pieces) {
  const position = [];
  const elements = [];
  for (const piece of pieces) {
    for (const vertex of piece.elements) elements.push(vertex + position.length / piece.dim);
    for (const value of piece.position) position.push(value);
  }
  return { ...pieces[0], position, elements };
}

/** One vector for each vertex of a mesh, as a function of its place and index. */
export const fieldOn = ({ dim, position }, vectorAt) =>
  range(position.length / dim).flatMap((vertex) =>
    vectorAt(position.slice(dim * vertex, dim * (vertex + 1)), vertex).slice(0, dim),
  );

export const massOf = (body) => body.mass.reduce((sum, mass) => sum + mass, 0);

/** The mean by mass of `position` or `velocity`, over one of so many equal runs of vertices. */
export function meanOf(body, name, part = 0, parts = 1) {
  const dim = body.position.length / body.mass.length;
  const count = body.mass.length / parts;
  const vertices = range(count).map((vertex) => vertex + part * count);
  const sumOf = (valueAt) =>
    vertices.reduce((sum, vertex) => sum + body.mass[vertex] * valueAt(vertex), 0);
  return range(dim).map(
    (axis) => sumOf((vertex) => body[name][dim * vertex + axis]) / sumOf(() => 1),
  );
}

/** The angular momentum about the z axis. */
export function spinOf({ position, velocity, mass }) {
  const dim = position.length / mass.length;
  return mass.reduce((sum, each, vertex) => {
    const [x, y] = position.subarray(dim * vertex);
    const [vx, vy] = velocity.subarray(dim * vertex);
    return sum + each * (x * vy - y * vx);
  }, 0);
}

export function totalEnergy(body) {
  const { kinetic, potential } = body.energy();
  return kinetic + potential;
}

export const lowestOf = ({ position, mass }) =>
  Math.min(...position.filter((_, entry) => entry % (position.length / mass.length) === 1));
