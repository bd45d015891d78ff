import { meshSurface, tetrahedralize } from 'carom';
import {
  BoxGeometry,
  ConeGeometry,
  CylinderGeometry,
  IcosahedronGeometry,
  PlaneGeometry,
  SphereGeometry,
  TorusGeometry,
  TorusKnotGeometry,
  Vector3,
} from 'three';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import {
  dihedralRange,
  eulerCharacteristic,
  groupsOf,
  holdersOf,
  joined,
  pointAt,
  surfaceOf,
  tetrahedraOf,
  volumeOf,
  withTriangles,
} from './support.js';

const BALL_VOLUME = (4 / 3) * Math.PI;
const ball = (radius = 1, x = 0) =>
  surfaceOf(new SphereGeometry(radius, 32, 24).translate(x, 0, 0));
const flipped = ([a, b, c]) => [a, c, b];

/**
 * It is well shaped, uses every vertex, encloses the triangles and is neither pinched nor
 * overlapping.
 */
function expectGoodCage({ position, triangles }, cage) {
  const tetrahedra = tetrahedraOf(cage);
  expect(tetrahedra.every(({ volume }) => volume > 0)).toBe(true);
  const [least, greatest] = dihedralRange(tetrahedra);
  expect(least).toBeGreaterThan(22);
  expect(greatest).toBeLessThan(137);
  expect(new Set(cage.elements).size).toBe(cage.position.length / 3);

  const random = seeded(1);
  const faces = groupsOf(
    triangles ?? Array.from({ length: position.length / 3 }, (_, vertex) => vertex),
    3,
  );
  for (let sample = 0; sample < 600; sample++) {
    const [a, b, c] = faces[Math.floor(random(0, faces.length))].map((vertex) =>
      pointAt(Float32Array.from(position.slice(3 * vertex, 3 * vertex + 3)), 0),
    );
    // Corners, edges and faces by turns.
    const point = a.lerp(b, sample % 3 > 0 ? random() : 0).lerp(c, sample % 3 > 1 ? random() : 0);
    expect(holdersOf(tetrahedra, point).length).toBeGreaterThan(0);
  }
  const boundary = groupsOf(meshSurface(cage), 3);
  const edges = boundary.flatMap(([a, b, c]) => [`${a} ${b}`, `${b} ${c}`, `${c} ${a}`]);
  expect(new Set(edges).size).toBe(edges.length);
  for (const face of boundary) {
    const [a, b, c] = face.map((vertex) => pointAt(cage.position, vertex));
    for (const point of [
      a,
      a.clone().lerp(b, 0.5),
      a
        .clone()
        .lerp(b, 0.5)
        .lerp(c, 1 / 3),
    ])
      expect(holdersOf(tetrahedra, point, 1e-4)).toEqual([]);
  }
}

test.each([
  ['a box', surfaceOf(new BoxGeometry(1, 2, 0.75)), 1.5, 1.03, 2],
  ['a ball', ball(), BALL_VOLUME, 1.06, 2],
  ['a torus', surfaceOf(new TorusGeometry(1, 0.4, 24, 48)), 2 * Math.PI ** 2 * 0.16, 1.15, 0],
  ['two balls apart', joined(ball(), ball(1, 3)), 2 * BALL_VOLUME, 1.06, 4],
  // Less a lens of 5π/12.
  [
    'two balls that overlap',
    joined(ball(), ball(1, 1)),
    2 * BALL_VOLUME - (5 * Math.PI) / 12,
    1.06,
    2,
  ],
  [
    'a hollow ball',
    joined(ball(1.3), withTriangles(ball(0.8), flipped)),
    (1.3 ** 3 - 0.8 ** 3) * BALL_VOLUME,
    1.1,
    4,
  ],
])(
  'the cage of %s has its volume and its topology',
  (_, surface, volume, slack, characteristic) => {
    const cage = tetrahedralize({ ...surface, cellSize: 0.25 });
    expectGoodCage(surface, cage);
    expect(volumeOf(cage)).toBeGreaterThan(0.98 * volume);
    expect(volumeOf(cage)).toBeLessThan(slack * volume);
    expect(eulerCharacteristic(cage)).toBe(characteristic);
  },
);

const chance = seeded(5);
test.each([
  ['inside out', withTriangles(ball(), flipped)],
  ['wound both ways', withTriangles(ball(), (face) => (chance() < 0.5 ? face : flipped(face)))],
  ['two-sided', withTriangles(ball(), (face) => [...face, ...flipped(face)])],
  ['given twice', withTriangles(ball(), (face) => [...face, ...face])],
  ['missing a tenth of its faces', withTriangles(ball(), (face) => (chance() < 0.1 ? [] : face))],
  ['open by three cells', surfaceOf(new SphereGeometry(1, 32, 24, 0, 2 * Math.PI, 0.4))],
  ['unindexed', surfaceOf(new SphereGeometry(1, 32, 24).toNonIndexed())],
  ['beside an unused vertex', { ...ball(), position: [...ball().position, 1e6, 0, 0] }],
  ['divided by a wall', joined(ball(), surfaceOf(new PlaneGeometry(1.4, 1.4)))],
])('a ball that is %s is still solid', (_, surface) => {
  const cage = tetrahedralize({ ...surface, cellSize: 0.25 });
  expectGoodCage(surface, cage);
  expectClose(volumeOf(cage), 1.02 * BALL_VOLUME, 0, 0.05);
  expect(eulerCharacteristic(cage)).toBe(2);
});

test('a box that lacks a triangle is still solid', () => {
  const surface = withTriangles(surfaceOf(new BoxGeometry()), (face, index) => (index ? face : []));
  const tetrahedra = tetrahedraOf(tetrahedralize({ ...surface, cellSize: 0.125 }));
  for (const point of groupsOf(randomFloats(seeded(2), 900, -0.35, 0.35), 3))
    expect(holdersOf(tetrahedra, new Vector3(...point)).length).toBeGreaterThan(0);
});

test('the cage is the same in any unit of length', () => {
  const { position, triangles } = surfaceOf(new TorusKnotGeometry());
  const [small, large] = [2 ** -12, 2 ** 12].map((scale) =>
    tetrahedralize({
      position: position.map((value) => value * scale),
      triangles,
      cellSize: 0.6 * scale,
    }),
  );
  expect(large.elements).toEqual(small.elements);
  expect(large.position).toEqual(small.position.map((value) => value * 2 ** 24));
});

const SHAPES = [
  () => new TorusKnotGeometry(0.6, 0.12, 64, 8),
  () => new BoxGeometry(2, 2, 2),
  () => new BoxGeometry(2, 0.02, 2),
  () => new CylinderGeometry(0.01, 0.01, 2),
  () => new ConeGeometry(1, 2, 5),
  () => new IcosahedronGeometry(1, 1),
  () => new PlaneGeometry(2, 2),
];

test.each(Array.from({ length: 21 }, (_, seed) => seed))(
  'random shape %i gets a good cage',
  (seed) => {
    const random = seeded(seed);
    const size = 10 ** random(-4, 4);
    const geometry = SHAPES[seed % SHAPES.length]().scale(
      ...randomFloats(random, 3, 0.4 * size, size),
    );
    if (random() < 0.7) geometry.rotateX(random(0, 3)).rotateY(random(0, 3));
    if (random() < 0.5) geometry.translate(...randomFloats(random, 3, -300 * size, 300 * size));
    const surface = surfaceOf(geometry);
    expectGoodCage(surface, tetrahedralize({ ...surface, cellSize: size * 2 ** random(-2.5, 2) }));
  },
);

test.each(Array.from({ length: 20 }, (_, seed) => seed))(
  'soup %i of crossing, repeated and flat triangles gets a good cage',
  (seed) => {
    const random = seeded(seed);
    // Whole numbers make many corners coincide, line up, or lie on the lattice.
    const position = randomFloats(random, 24, -2, 2).map((value) =>
      seed % 2 ? Math.round(value) : value,
    );
    const triangles = [0, 1, 2, ...randomFloats(random, 3 * (seed % 10), 0, 8).map(Math.floor)];
    const surface = { position, triangles };
    expectGoodCage(
      surface,
      tetrahedralize({ ...surface, cellSize: seed % 4 < 2 ? 1 : random(0.4, 3) }),
    );
  },
);

test.each([
  [{ cellSize: undefined }, TypeError, /tetrahedralize: cellSize must be a finite number above 0/],
  [
    { cellSize: 1e-4 },
    RangeError,
    /cellSize must be large enough .*\(about 0.014 for .*got 0.0001/,
  ],
  [{ cellSize: 0.02 }, RangeError, /at most 1048576 tetrahedra/],
  [{ position: ball().position.map((value) => value + 1e6) }, RangeError, /so far from the origin/],
  [{ position: ball().position.fill(NaN, 7, 8) }, RangeError, /position\[7\]/],
  [{ triangles: [] }, RangeError, /triangles must make a surface, got none/],
  [{ triangles: [3, 3, 3] }, RangeError, /corners all coincide/],
  [{ triangles: [0, 1, 9999] }, RangeError, /triangles\[2\]/],
  [{ position: [0, 0, 0], triangles: null }, RangeError, /multiple of 9/],
  [{ dim: 3 }, TypeError, /dim is an unknown key/],
])('tetrahedralize refuses bad option %#', (changes, Type, message) => {
  expectRefusal(() => tetrahedralize({ ...ball(), cellSize: 0.5, ...changes }), Type, message);
});
