import { Balls, createPack, impact } from 'carom';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { runScript } from '../../support/process.js';

const oneBall = { dim: 2, position: [0, 0], radius: 1, mass: 1, restitution: 1 };

test('a pack whose buffer was transferred says so, in a kernel, a system and itself', () => {
  const pack = createPack({ backend: 'js', maxBytes: 1 << 20 });
  const balls = new Balls(pack, oneBall);
  const args = {
    massA: 1,
    velocityA: pack.f32(1),
    massB: 1,
    velocityB: pack.f32(1),
    restitution: 1,
  };
  impact(pack, args);
  structuredClone(balls.position.buffer, { transfer: [balls.position.buffer] });
  for (const call of [
    () => balls.step(0.1),
    () => balls.snapshot(),
    () => impact(pack, args),
    () => pack.f32(1),
  ]) {
    expectRefusal(call, TypeError, /detached.*transferred.*slice/);
  }
});

test('a pack that is full of dropped systems says to dispose of them', () => {
  const pack = createPack({ maxBytes: 1 << 20 });
  const fill = () => {
    for (let made = 0; made < 100_000; made++) new Balls(pack, oneBall);
  };
  expectRefusal(fill, RangeError, /dispose of systems/);
});

test.each(['wasm', 'js'])(
  'a disposed pack on %s lets go of its memory, though the pack is kept',
  async (backend) => {
    const isCollected = await runScript(
      `import { createPack, impact } from 'carom';
    const pack = createPack({ backend: '${backend}' });
    const memory = (() => {
      const velocityA = pack.f32(1);
      impact(pack, { massA: 1, velocityA, massB: 1, velocityB: pack.f32(1), restitution: 1 });
      return new WeakRef(velocityA.buffer);
    })();
    const collect = () => new Promise((resolve) => setTimeout(resolve, 20)).then(() => gc()).then(() => !memory.deref());
    const before = await collect();
    pack.dispose();
    console.log(JSON.stringify([before, await collect() || await collect(), pack.bytesInUse]));`,
      ['--expose-gc'],
    );
    expect(isCollected).toEqual([false, true, 0]);
  },
);

test('thousands of arrays freed in any order never overlap, and leave one whole gap', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(), { minLength: 3000, maxLength: 3000 }), (numbers) => {
      const pack = createPack({ maxBytes: 1 << 20 });
      const live = numbers.map((number) => pack.u32(1 + (number % 40)).fill(number));
      for (const number of numbers.slice(0, 2000)) {
        pack.free(live.splice(number % live.length, 1)[0]);
        if (number % 3 === 0) live.push(pack.u32(1 + (number % 50)).fill(number));
      }
      live.sort((a, b) => a.byteOffset - b.byteOffset);
      const ends = live.map((array) => array.byteOffset + array.byteLength);
      expect(live.slice(1).every((array, index) => array.byteOffset >= ends[index])).toBe(true);
      for (const array of live) pack.free(array);
      expect(pack.u32(1 << 18).some(Boolean)).toBe(false);
    }),
    { seed: 1, numRuns: 5 },
  );
});
