// A sheet with the mesh of a garment: 10,000 particles in irregular triangles, numbered in no
// order, with every edge inextensible. It is pinned at two corners, and falls on a sphere.
import Delaunator from 'delaunator';
import { seeded } from '../../../test/support/random.js';
import { edgesOf, fallMeter, lumpedMasses } from './sheets.js';

/** Particles along a side. */
const SIDE = 100;
const WIDTH = 2;
/** kg/m². */
const DENSITY = 0.2;

/** @type {(random: (low: number, high: number) => number) => [number, number][]} */
function jitteredGrid(random) {
  /** @type {(place: number) => number} */
  function coordinateOf(place) {
    const isOnBorder = place === 0 || place === SIDE - 1;
    return (WIDTH * (place + (isOnBorder ? 0 : 0.35) * random(-1, 1))) / (SIDE - 1);
  }
  return Array.from({ length: SIDE * SIDE }, (_, index) => [
    coordinateOf(index % SIDE) - WIDTH / 2,
    coordinateOf(Math.floor(index / SIDE)),
  ]);
}

/** @returns {import('../types.js').ClothScene} */
export function build() {
  const random = seeded(10);
  const points = jitteredGrid(random);
  const corners = [points[0], points[SIDE - 1]];
  for (let last = points.length - 1; last > 0; last--) {
    const other = Math.floor(random(0, last + 1));
    [points[last], points[other]] = [points[other], points[last]];
  }
  const indices = Delaunator.from(points).triangles;
  const triangles = Array.from({ length: indices.length / 3 }, (_, index) => [
    ...indices.subarray(3 * index, 3 * index + 3),
  ]);
  const pointsInSpace = points.map(([x, z]) => [x, 0, z]);
  const positions = Float32Array.from(pointsInSpace.flat());
  const edges = edgesOf(triangles);
  const sphere = { center: [0, -0.8, 0.6], radius: 0.5 };
  return {
    kind: 'cloth',
    stride: 3,
    count: points.length,
    dt: 1 / 60,
    steps: 120,
    gravity: -9.81,
    positions,
    edges,
    compliance: edges.map(() => 0),
    triangles,
    pinned: corners.map((corner) => points.indexOf(corner)),
    masses: lumpedMasses(pointsInSpace, triangles, DENSITY),
    mass: (DENSITY * WIDTH ** 2) / points.length,
    thickness: 0.01,
    sphere,
    ...fallMeter(positions, edges, sphere),
  };
}
