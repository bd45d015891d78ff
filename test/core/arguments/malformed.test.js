// Whatever one argument is replaced with, a call works or is refused cleanly.
import * as carom from 'carom';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleObstacles } from '../../collision/obstacles/samples.js';
import { hashOf } from '../../support/hash.js';
import { SYSTEMS } from '../system/samples.js';

const ODD_NUMBERS = [
  NaN,
  Infinity,
  -Infinity,
  -1,
  -0,
  0.5,
  3,
  1e-30,
  1e-45,
  1e30,
  1e39,
  2 ** 31,
  2 ** 32,
];
const oddValue = fc.oneof(
  fc.constantFrom(...ODD_NUMBERS),
  fc.constantFrom(
    undefined,
    null,
    true,
    '',
    '1',
    1n,
    Symbol('odd'),
    () => 1,
    {},
    [],
    [[]],
    [null],
    { length: 1e9 },
    new DataView(new ArrayBuffer(8)),
    new BigInt64Array(2),
  ),
  fc.array(fc.constantFrom(0, 1, 2, ...ODD_NUMBERS), { maxLength: 8 }),
  fc.float32Array({ maxLength: 8 }),
  fc.anything({ maxDepth: 1 }),
);

/** Every place in a tree of arguments, as its holder and key. */
function placesIn(holder) {
  const keys = Object.keys(holder).slice(
    0,
    Array.isArray(holder) || ArrayBuffer.isView(holder) ? 5 : undefined,
  );
  return keys.flatMap((key) => [
    [holder, key],
    ...(typeof holder[key] === 'object' && holder[key] ? placesIn(holder[key]) : []),
  ]);
}

const square = () => ({
  position: [0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 1, 0],
  triangles: [0, 1, 2, 0, 2, 3],
});
const onPack = (name, make) => [name, make, (pack, args) => carom[name](pack, args)];
const packless = (name, make) => [name, make, (_, args) => carom[name](args)];

function useOnce(object, use) {
  try {
    use(object);
  } finally {
    object.dispose();
  }
}

/** A name, what makes good arguments from a source of pack arrays, and the call. */
const CALLS = [
  onPack('impact', (floats) => ({
    dim: 2,
    massA: 1,
    velocityA: floats(8),
    massB: floats(4),
    velocityB: floats(8),
    restitution: 1,
    normal: floats(8),
    outA: floats(8),
  })),
  onPack('impactPairs', (floats) => ({
    dim: 2,
    pairs: [0, 1, 3, 2],
    position: floats(8),
    velocity: [floats(4), floats(4)],
    mass: 1,
    restitution: 1,
  })),
  onPack('findPairs', (floats) => ({
    dim: 2,
    position: floats(8),
    radius: floats(4),
    out: new Uint32Array(12),
    indices: [0, 3, 2],
    period: [5, 7],
  })),
  onPack('separate', (floats) => ({
    dim: 2,
    position: [floats(4), floats(4)],
    radius: 1,
    mass: floats(4),
    strength: 0.5,
    indices: [0, 3, 2],
    period: 5,
  })),
  onPack('projectDistances', (floats) => ({
    dim: 2,
    position: floats(8),
    pairs: [0, 1, 3, 2],
    restLength: floats(2),
    mass: floats(4),
    strength: 0.5,
  })),
  onPack('momentumTransfer', (floats) => ({
    massA: 1,
    velocityA: floats(4),
    afterA: floats(4),
    massB: 2,
    velocityB: floats(4),
    out: floats(4),
  })),
  onPack('contact', (floats) => ({
    dim: 2,
    position: floats(8),
    mass: 1,
    stiffness: 1,
    obstacles: sampleObstacles(2),
    force: floats(8),
    hessian: floats(16),
    distance: floats(4),
  })),
  onPack('verletStep', (floats) => ({
    dim: 2,
    position: floats(8),
    previous: floats(8),
    force: floats(8),
    mass: 1,
    gravity: [0, 1],
    drag: 1,
    dt: 0.1,
    previousDt: 0.2,
  })),
  onPack('velocityVerletStep', (floats) => ({
    dim: 2,
    position: floats(8),
    velocity: floats(8),
    force: floats(8),
    dt: 0.1,
    computeForce() {},
  })),
  onPack('springForces', (floats) => ({
    dim: 2,
    position: floats(8),
    springs: [0, 1, 3, 2],
    restLength: 1,
    stiffness: [1, 2],
    force: floats(8),
    velocity: floats(8),
    damping: 1,
  })),
  onPack(
    'neoHookean',
    (floats, { dim, position, elements } = carom.gridMesh({ shape: [2, 2] })) => ({
      dim,
      elements,
      restPosition: position,
      position: floats(8),
      youngsModulus: 10,
      poissonRatio: 0.3,
      gradient: floats(8),
      hessian: floats(72),
      definite: true,
    }),
  ),
  onPack('lumpedMass', () => ({ ...carom.gridMesh({ shape: [2, 2] }), density: 1 })),
  packless('gridMesh', () => ({ shape: [2, 3], min: [0, 0], max: [1, 1] })),
  packless('discMesh', () => ({ radius: 1, segments: 5, center: [0, 0] })),
  packless('boxMesh', () => ({ shape: [2, 2, 2], min: [0, 0, 0], max: [1, 1, 1] })),
  packless('clothMesh', () => ({
    shape: [3, 3],
    origin: [0, 0, 0],
    across: [1, 0, 0],
    down: [0, 0, 1],
    stretch: 9,
    shear: 3,
    bend: 1,
  })),
  packless('meshSurface', () => carom.boxMesh({ shape: [2, 2, 2] })),
  packless('meshSprings', () => ({ triangles: square().triangles, stretch: 1, bend: 1 })),
  packless('tetrahedralize', () => ({ ...square(), cellSize: 1 })),
  [
    'BoundSurface',
    (floats) => ({
      options: {
        cage: carom.boxMesh({ shape: [2, 2, 2] }),
        position: floats(6),
        normal: floats(6),
      },
      update: { cagePosition: floats(24), position: floats(6), normal: floats(6) },
    }),
    (pack, { options, update }) =>
      useOnce(new carom.BoundSurface(pack, options), (surface) => surface.update(update)),
  ],
  [
    'ElasticMesh',
    (floats) => ({
      options: {
        dim: 2,
        elements: [0, 1, 2],
        restPosition: [0, 0, 1, 0, 0, 1],
        youngsModulus: 1,
        poissonRatio: 0.3,
        material: 'calibrated',
      },
      args: { position: floats(6), gradient: floats(6), hessian: floats(36), definite: true },
    }),
    (pack, { options, args }) =>
      useOnce(new carom.ElasticMesh(pack, options), (mesh) => mesh.evaluate(args)),
  ],
  packless('weldMesh', () => ({ ...square(), tolerance: 0.01 })),
  packless('unweld', (floats) => ({ remap: [1, 0], values: floats(6), out: floats(6) })),
  packless('vertexNormals', (floats) => ({ ...square(), out: floats(12) })),
  packless('writeInstanceMatrices', (floats) => ({
    dim: 2,
    position: floats(4),
    scale: 1,
    angle: floats(2),
    count: 2,
    out: floats(32),
  })),
  ...Object.entries(SYSTEMS).map(([name, { Type, options }]) => [
    name,
    options,
    (pack, args) => {
      const system = new Type(pack, args);
      try {
        for (let step = 0; step < 3; step++) system.step(1 / 60);
      } finally {
        system.dispose();
      }
    },
  ]),
];

test.each(CALLS)('%s', (name, make, call) => {
  const pack = carom.createPack({ maxBytes: 1 << 24 });
  let refusals = 0;
  fc.assert(
    fc.property(fc.nat(), oddValue, (place, value) => {
      const arrays = [];
      const floats = (length) =>
        arrays[
          arrays.push(
            pack.f32(Array.from({ length }, (_, index) => 1 / (2 + index + arrays.length))),
          ) - 1
        ];
      const args = make(floats);
      const places = placesIn(args);
      const [holder, key] = places[place % places.length];
      if (!ArrayBuffer.isView(holder) || typeof value === 'number') holder[key] = value;
      const before = hashOf(...arrays);
      const bytes = pack.bytesInUse;
      try {
        call(pack, args);
      } catch (error) {
        refusals++;
        expect([TypeError, RangeError]).toContain(error.constructor);
        expect(error.message).toMatch(new RegExp(`^${name}[:.]`));
        expect(hashOf(...arrays)).toBe(before);
      }
      expect(pack.bytesInUse).toBe(bytes);
      for (const array of arrays) pack.free(array);
    }),
    { seed: 4, numRuns: 600 },
  );
  expect(refusals).toBeGreaterThan(60);
});
