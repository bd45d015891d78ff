// Twelve soft boxes and balls, of 3,276 tetrahedra in all, that fall into a bin and pile up.
import { Quaternion, Vector3 } from 'three';
import { seeded } from '../../../test/support/random.js';
import { itemOf, scaled } from '../../../test/support/vectors.js';
import { sumSquares } from './balls.js';
import { mean } from './grains.js';
import { deepestOverlap } from './jellies-overlap.js';
import { along, edgesOf } from './sheets.js';
import { surfaceOf, volumeOf, WALKS } from './tetrahedra.js';

/** @import { JelliesScene, Jelly } from '../types.js' */
/** @typedef {(low: number, high: number) => number} Random */
/**
 * `mould` takes a point of the cube [-1, 1]³ to its place in the shape.
 * @typedef {{ cubesASide: number, mould: (point: number[]) => number[] }} Shape
 */

const JELLIES = 12;
/** Of the bin. */
const HALF = [0.45, 2, 0.45];
const DENSITY = 1000;
const BOX_HALF = 0.14;
const BALL_RADIUS = 0.175;
/** In cubes. */
const JITTER = 0.1;
const STEPS_A_SECOND = 60;

/** @type {Shape} */
const BOX = { cubesASide: 3, mould: (point) => scaled(point, BOX_HALF) };

/** @type {Shape} */
const BALL = {
  cubesASide: 4,
  mould(point) {
    const radius = BALL_RADIUS * Math.max(...point.map(Math.abs));
    return scaled(point, radius / Math.hypot(...point));
  },
};

/**
 * A cube's six tetrahedra. Each is walked from the cube's innermost corner, so that a ball has no
 * slivers.
 * @type {(lowCorner: number, cell: number[], strides: number[], cubesASide: number) => number[][]}
 */
function splitCube(lowCorner, cell, strides, cubesASide) {
  const outwards = strides.map((stride, axis) =>
    2 * cell[axis] + 1 < cubesASide ? -stride : stride,
  );
  const innermost = outwards.reduce((corner, stride) => corner - Math.min(stride, 0), lowCorner);
  return WALKS.map(([first, second, third]) => [
    innermost,
    innermost + outwards[first],
    innermost + outwards[first] + outwards[second],
    innermost + outwards[first] + outwards[second] + outwards[third],
  ]);
}

/**
 * A shape's mesh, about the origin.
 * @type {(shape: Shape, random: Random) => { points: number[][], tetrahedra: number[][] }}
 */
function meshOf({ cubesASide, mould }, random) {
  const side = cubesASide + 1;
  const strides = [1, side, side * side];
  /** @type {(place: number) => number} */
  function coordinateOf(place) {
    const isOnBorder = place === 0 || place === cubesASide;
    return (2 * (place + (isOnBorder ? 0 : JITTER) * random(-1, 1))) / cubesASide - 1;
  }
  const points = [];
  const tetrahedra = [];
  for (let vertex = 0; vertex < side ** 3; vertex++) {
    const cell = strides.map((stride) => Math.floor(vertex / stride) % side);
    points.push(mould(cell.map(coordinateOf)));
    if (!cell.includes(cubesASide))
      tetrahedra.push(...splitCube(vertex, cell, strides, cubesASide));
  }
  const positions = points.flat();
  /** @type {(tetrahedron: number[]) => number[]} */
  const rightSideOut = ([a, b, c, d]) =>
    volumeOf(positions, [a, b, c, d]) > 0 ? [a, b, c, d] : [b, a, c, d];
  return { points, tetrahedra: tetrahedra.map(rightSideOut) };
}

/**
 * Boxes and balls by turns, each turned at random, on a helix that rises from the floor.
 * @returns {{ positions: Float32Array, jellies: Jelly[] }}
 */
function stackJellies() {
  const random = seeded(21);
  /** @type {number[]} */
  const coordinates = [];
  const jellies = Array.from({ length: JELLIES }, (_, jelly) => {
    const mesh = meshOf(jelly % 2 === 0 ? BOX : BALL, random);
    const rotation = new Quaternion(...Array.from({ length: 4 }, () => random(-1, 1))).normalize();
    const angle = 2.4 * jelly;
    const height = 0.3 + 0.22 * jelly;
    const center = new Vector3(0.2 * Math.sin(angle), height - HALF[1], 0.2 * Math.cos(angle));
    const first = coordinates.length / 3;
    for (const point of mesh.points)
      coordinates.push(...new Vector3(...point).applyQuaternion(rotation).add(center));

    const tetrahedra = mesh.tetrahedra.map((corners) => corners.map((corner) => first + corner));
    const surface = surfaceOf(tetrahedra);
    const surfaceVertices = [...new Set(surface.flat())];
    return { tetrahedra, surface, surfaceVertices, surfaceEdges: edgesOf(surface) };
  });
  return { positions: Float32Array.from(coordinates), jellies };
}

/**
 * Each vertex takes a quarter of each of its tetrahedra.
 * @type {(positions: Float32Array, tetrahedra: number[][]) => Float32Array}
 */
function massesOf(positions, tetrahedra) {
  const masses = new Float32Array(positions.length / 3);
  for (const tetrahedron of tetrahedra) {
    const mass = DENSITY * volumeOf(positions, tetrahedron);
    for (const vertex of tetrahedron) masses[vertex] += mass / 4;
  }
  return masses;
}

/** @returns {JelliesScene} */
export function build() {
  const { positions, jellies } = stackJellies();
  const tetrahedra = jellies.flatMap((jelly) => jelly.tetrahedra);
  const masses = massesOf(positions, tetrahedra);

  /** @type {(state: Float32Array, jelly: Jelly) => number} */
  const volumeOfJelly = (state, jelly) =>
    jelly.tetrahedra.reduce((sum, tetrahedron) => sum + volumeOf(state, tetrahedron), 0);
  /** @type {(state: Float32Array) => number[]} */
  const volumeRatios = (state) =>
    jellies.map((jelly) => volumeOfJelly(state, jelly) / volumeOfJelly(positions, jelly));
  /** @type {(valueAt: (vertex: number) => number) => number} */
  const meanByMass = (valueAt) =>
    mean(Array.from(masses, (mass, vertex) => mass * valueAt(vertex))) / mean(masses);

  let deepest = 0;
  let leastVolume = 1;
  return {
    kind: 'jellies',
    stride: 3,
    count: masses.length,
    dt: 1 / STEPS_A_SECOND,
    steps: 360,
    gravity: -9.81,
    friction: 0.4,
    half: HALF,
    jellies,
    positions,
    masses,
    tetrahedra,
    density: DENSITY,
    youngsModulus: 5e4,
    poissonRatio: 0.4,
    sample(state) {
      deepest = Math.max(deepest, deepestOverlap(state, jellies));
      leastVolume = Math.min(leastVolume, ...volumeRatios(state));
    },
    score(state, world, stepTimes) {
      const heights = along(state, 1);
      const velocity = world.velocity();
      const squaredSpeed = meanByMass((vertex) => sumSquares([itemOf(velocity, vertex, 3)]));
      return {
        'worst ms': Math.max(...stepTimes),
        'last second ms': mean(stepTimes.slice(-STEPS_A_SECOND)),
        'overlap mm': 1000 * deepest,
        'end overlap mm': 1000 * deepestOverlap(state, jellies),
        'least volume %': 100 * leastVolume,
        'end volume %': 100 * mean(volumeRatios(state)),
        // Over the floor. A pile is chaotic, so right answers differ by several per cent.
        'centre m': HALF[1] + meanByMass((vertex) => heights[vertex]),
        'top m': HALF[1] + Math.max(...heights),
        'rms mm/s': 1000 * Math.sqrt(squaredSpeed),
      };
    },
  };
}
