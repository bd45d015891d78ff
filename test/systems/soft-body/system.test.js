import * as carom from 'carom';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { seeded } from '../../support/random.js';
import { describeSystem } from '../../core/system/contract.js';
import { scenes, soak } from './scenes.js';
import { advance, block, clampedLeft, DT, floorAt, range } from './support.js';

const { createPack, SoftBody } = carom;
const lively = {
  ...block([5, 4, 4]),
  pinned: [79],
  obstacles: [floorAt(3, -0.02), { type: 'sphere', center: [0.3, -0.3, 0.4], radius: 0.3 }],
};

describeSystem('SoftBody', {
  build: (pack) => new SoftBody(pack, lively),
  buildOther: (pack) => new SoftBody(pack, { ...lively, poissonRatio: 0.3 }),
  state: (body) => [body.position, body.velocity, body.force, body.mass, body.pinTargets],
  dt: DT,
  steps: 12,
  fixture: new URL('snapshot-v1.bin', import.meta.url),
  fixtureHash: 'c2a2e684',
});

test.each([
  ['every step of a run', lively, 30],
  ['a mesh with a coarse grid', clampedLeft(block([14, 14, 14])), 2],
])('a snapshot continues exactly, for %s', (_, options, steps) => {
  const pack = createPack();
  const body = new SoftBody(pack, options);
  const twin = new SoftBody(pack, options);
  for (let step = 0; step < steps; step++) {
    twin.step(0.1);
    twin.restore(body.snapshot());
    body.energy();
    expect(twin.step(DT)).toEqual(body.step(DT));
    expect(hashOf(twin.snapshot())).toBe(hashOf(body.snapshot()));
  }
});

test.each([{ backend: 'wasm' }, { backend: 'js' }, { threads: 2 }, { threads: 4 }])(
  'the scenes have their pinned bits with %o',
  async (settings) => {
    const pack = createPack(settings);
    await pack.ready;
    const hashes = Object.values(scenes).map((scene) => hashOf(...scene.run(carom, pack)));
    pack.dispose();
    expect(hashes).toEqual(Object.values(scenes).map(({ hash }) => hash));
  },
);

test('a settled block stays still', () => {
  const body = soak.build(carom, createPack());
  advance(body, 500, soak.dt);
  const settled = body.position.slice();
  advance(body, 5000, soak.dt);
  expectClose(body.position, settled, 1e-6);
});

test('memory is near linear in the mesh', () => {
  const [small, large] = [6, 13].map((cells) => {
    const pack = createPack();
    const options = block([4 * cells + 1, cells + 1, cells + 1], [4, 1, 1]);
    advance(new SoftBody(pack, options), 1);
    return pack.bytesInUse / options.elements.length;
  });
  expect(large).toBeLessThan(small);
});

test('random free bodies keep their momentum, gain no energy, and have the same bits on both back ends', () => {
  const packs = ['wasm', 'js'].map((backend) => createPack({ backend }));
  const scene = fc.record({
    shape: fc.array(fc.integer({ min: 2, max: 4 }), { minLength: 2, maxLength: 3 }),
    youngsModulus: fc.constantFrom(1e4, 1e5, 1e7),
    dt: fc.constantFrom(1e-3, DT, 0.05),
    seed: fc.nat(),
  });
  fc.assert(
    fc.property(scene, ({ shape, youngsModulus, dt, seed }) => {
      const random = seeded(seed);
      const mesh = block(shape);
      const { dim } = mesh;
      const shaken = (size) => mesh.position.map(() => random(-size, size));
      const options = {
        ...mesh,
        youngsModulus,
        gravity: undefined,
        position: shaken(0.05).map((shift, entry) => shift + mesh.position[entry]),
        velocity: shaken(1),
      };
      const [body, twin] = packs.map((pack) => new SoftBody(pack, options));
      const start = body.energy().kinetic;
      const momentum = () =>
        range(dim).map((axis) =>
          body.mass.reduce(
            (sum, mass, vertex) => sum + mass * body.velocity[dim * vertex + axis],
            0,
          ),
        );
      const before = momentum();
      [body, twin].forEach((each) => advance(each, 6, dt));
      expectClose(momentum(), before, 0.1);
      expect(body.energy().kinetic + body.energy().potential).toBeLessThan(start);
      expect(hashOf(twin.snapshot())).toBe(hashOf(body.snapshot()));
      [body, twin].forEach((each) => each.dispose());
    }),
    { seed: 4, numRuns: 25 },
  );
});
