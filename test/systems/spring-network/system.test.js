import * as carom from 'carom';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { seeded } from '../../support/random.js';
import { describeSystem } from '../../core/system/contract.js';
import { buildDrape } from './drape.js';
import { scenes, soak } from './scenes.js';
import { largest, list, surfaceOf, totalEnergy } from './support.js';

describeSystem('SpringNetwork', {
  build: (pack) => buildDrape(pack, 0.3),
  buildOther: (pack) => buildDrape(pack, 0.4),
  state: (network) => [network.position, network.velocity, network.force],
  dt: 1 / 60,
  steps: 20,
  fixture: new URL('snapshot-v1.bin', import.meta.url),
  fixtureHash: 'ee49bc67',
});

test.each([{ backend: 'wasm' }, { backend: 'js' }, { threads: 2 }, { threads: 4 }])(
  'the scenes have their hashes with %j',
  async (options) => {
    const pack = carom.createPack(options);
    await pack.ready;
    for (const { hash, run } of Object.values(scenes))
      expect(hashOf(...run(carom, pack))).toBe(hash);
    pack.dispose();
  },
);

test('a snapshot brings back pins, forces and the motion of pins and obstacles', () => {
  const [original, copy] = BACKENDS.map((backend) => {
    const floor = { type: 'plane', point: [0, -0.02, 0], normal: [0, 1, 0] };
    const network = buildDrape(carom.createPack({ backend }), 0.3, [floor]);
    const advance = (step) => {
      floor.point = [0.01 * step, -0.02, 0];
      network.position[3 * 20 + 1] = 0.01 * step;
      network.step(1 / 60);
    };
    return { network, advance };
  });
  original.network.unpin(0);
  original.network.pin(20);
  original.network.force.fill(0.001);
  for (let step = 0; step < 10; step++) original.advance(step);
  copy.network.restore(original.network.snapshot());
  for (const { advance } of [original, copy]) advance(10);
  expect(copy.network.snapshot()).toEqual(original.network.snapshot());
});

test('the soak scene keeps its energy, and a step takes no memory', () => {
  const pack = carom.createPack();
  const network = soak.build(carom, pack);
  const start = totalEnergy(network);
  const bytes = pack.bytesInUse;
  for (let step = 0; step < 100_000; step++) network.step(soak.dt);
  expectClose(totalEnergy(network), start, 0, 0.01);
  expect(pack.bytesInUse).toBe(bytes);
});

test('random networks stay finite, keep their momentum, and agree between back ends', () => {
  const packs = BACKENDS.map((backend) => carom.createPack({ backend }));
  const shape = fc.record({
    seed: fc.nat(),
    dim: fc.integer({ min: 1, max: 3 }),
    count: fc.integer({ min: 2, max: 40 }),
    hasRods: fc.boolean(),
    isDamped: fc.boolean(),
    isSlack: fc.boolean(),
    isWalled: fc.boolean(),
    substeps: fc.constantFrom(undefined, 1, 3),
  });
  fc.assert(
    fc.property(shape, ({ seed, dim, count, hasRods, isDamped, isSlack, isWalled, substeps }) => {
      const random = seeded(seed);
      const springCount = 2 * count;
      const options = {
        dim,
        substeps,
        position: list(dim * count, () => random(-1, 1)),
        velocity: list(dim * count, () => random(-1, 1)),
        mass: list(count, () => random(0.1, 2)),
        springs: list(springCount, (spring) => [
          spring % count,
          (spring + 1 + (spring < count ? 0 : Math.floor(random(0, count - 1)))) % count,
        ]).flat(),
        stiffness: list(springCount, () =>
          hasRods && random() < 0.5 ? Infinity : random(0, 5000),
        ),
        damping: isDamped ? 3 : 0,
        tensionOnly: list(springCount, () => isSlack && random() < 0.5),
        friction: 0.5,
        obstacles: isWalled
          ? [
              {
                type: 'box',
                center: Array(dim).fill(0),
                halfExtents: Array(dim).fill(1),
                inside: true,
              },
            ]
          : [],
      };
      const momentum = (velocity) =>
        list(dim, (axis) =>
          options.mass.reduce(
            (sum, mass, particle) => sum + mass * velocity[dim * particle + axis],
            0,
          ),
        );
      const [wasm, js] = packs.map((pack) => {
        const network = new carom.SpringNetwork(pack, options);
        for (let step = 0; step < 20; step++) network.step(1 / 60);
        expect(largest(network.velocity)).toBeLessThan(10);
        if (isWalled) expect(largest(network.position)).toBeLessThan(1 + 1e-5);
        else expectClose(momentum(network.velocity), momentum(options.velocity), 1e-3);
        const bytes = network.snapshot();
        network.dispose();
        return hashOf(bytes);
      });
      expect(js).toBe(wasm);
    }),
    { seed: 5, numRuns: 100 },
  );
});

test('random surfaces with every option stay in their box, gain no energy, and go on alike anywhere', () => {
  const packs = BACKENDS.map((backend) => carom.createPack({ backend }));
  const shape = fc.record({
    seed: fc.nat(),
    scale: fc.constantFrom(1, 64),
    thickness: fc.constantFrom(0, 0.1, 0.5),
    stretch: fc.constantFrom(Infinity, 50),
    selfCollision: fc.boolean(),
    airDensity: fc.constantFrom(0, 1.2),
    breakStrain: fc.constantFrom(undefined, 0.02),
    substeps: fc.constantFrom(undefined, 6),
  });
  fc.assert(
    fc.property(shape, ({ seed, scale, thickness, stretch, airDensity, ...others }) => {
      const random = seeded(seed);
      const point = (size) => list(3, () => scale * random(-size, size));
      const sheets = list(2, () => ({
        shape: [4, 5],
        origin: point(0.05),
        across: point(0.2),
        down: point(0.2),
        stretch,
        shear: 1,
      }));
      const surface = surfaceOf(...sheets);
      const options = {
        ...surface,
        ...others,
        mass: list(40, () => random(0.005, 0.02)),
        radius: 0.04 * scale * thickness,
        friction: random(),
        airDensity: airDensity / scale ** 3,
        gravity: [0, -9.81 * scale, 0],
        obstacles: [
          {
            type: 'box',
            center: [0, 0, 0],
            halfExtents: [0.5 * scale, 0.5 * scale, 0.5 * scale],
            inside: true,
          },
        ],
      };
      const [wasm, js] = packs.map((pack) => new carom.SpringNetwork(pack, options));
      const start = totalEnergy(wasm);
      for (let step = 0; step < 24; step++) {
        if (step % 8 === 0) wasm.cut(Math.floor(random(0, surface.stiffness.length)));
        if (step === 20) js.restore(wasm.snapshot());
        for (const network of step < 20 ? [wasm] : [wasm, js]) network.step(1 / 60);
        expect(totalEnergy(wasm) - start).toBeLessThan(0.5 * 9.81 * scale * (0.005 * scale));
        expect(largest(wasm.position)).toBeLessThan(0.51 * scale);
      }
      expect(hashOf(js.snapshot())).toBe(hashOf(wasm.snapshot()));
      for (const network of [wasm, js]) network.dispose();
    }),
    { seed: 6, numRuns: 40 },
  );
});
