// What every system promises. Each system's tests call this with a small, lively scene.
import { readFileSync } from 'node:fs';
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { expectForgeriesHarmless } from './forgery.js';

/**
 * `build(pack)` makes the system, and `buildOther(pack)` one with other options. `state(system)`
 * lists its live arrays. After `steps` steps of `dt` it must be in mid-contact. `fixture` is the
 * URL of a stored snapshot of `build`'s system, and `fixtureHash` the hash of the state that it
 * holds.
 */
export function describeSystem(
  name,
  { build, buildOther, state, dt, steps, fixture, fixtureHash },
) {
  const hash = (system) => hashOf(...state(system));
  function advance(system, count = steps) {
    for (let step = 0; step < count; step++) system.step(dt);
    return system;
  }

  describe(`${name}, as a system`, () => {
    test('a step of 0 changes nothing, now or later', () => {
      const [system, twin] = [0, 1].map(() => advance(build(createPack())));
      system.step(0);
      expect(system.snapshot()).toEqual(twin.snapshot());
      expect(hash(advance(system))).toBe(hash(advance(twin)));
    });

    test.each([
      [-1, RangeError],
      [NaN, RangeError],
      [Infinity, RangeError],
      [undefined, TypeError],
      ['0.1', TypeError],
    ])('refuses a dt of %s', (bad, Type) => {
      const system = advance(build(createPack()), 2);
      const before = hash(system);
      expectRefusal(() => system.step(bad), Type, /dt/);
      expect(hash(system)).toBe(before);
    });

    test('its arrays keep their identity through steps and restores', () => {
      const system = build(createPack());
      const arrays = state(system);
      const start = system.snapshot();
      advance(system).restore(start);
      state(system).forEach((array, index) => expect(array).toBe(arrays[index]));
    });

    test.each([
      ['wasm', 'js'],
      ['js', 'wasm'],
    ])('a snapshot from %s continues on %s to the bits of the unbroken run', (from, to) => {
      const unbroken = advance(build(createPack({ backend: from })));
      const restored = advance(build(createPack({ backend: to })), 3);
      restored.restore(unbroken.snapshot());
      expect(hash(restored)).toBe(hash(unbroken));
      expect(hash(advance(restored))).toBe(hash(advance(unbroken)));
    });

    test('taking a snapshot does not change the run, and rolling back replays it', () => {
      const [system, twin] = [0, 1].map(() => advance(build(createPack())));
      const bytes = system.snapshot();
      const expected = hash(advance(twin));
      expect(hash(advance(system))).toBe(expected);
      system.restore(bytes);
      expect(hash(advance(system))).toBe(expected);
    });

    test('refuses a snapshot of a system with other options, and keeps its state', () => {
      const pack = createPack();
      const system = advance(build(pack), 2);
      const before = system.snapshot();
      expectRefusal(() => system.restore(buildOther(pack).snapshot()), RangeError, /other options/);
      expect(system.snapshot()).toEqual(before);
    });

    test.runIf(fixture)('opens the stored snapshot of format version 1', () => {
      const system = build(createPack());
      system.restore(readFileSync(fixture));
      expect(hash(system)).toBe(fixtureHash);
      expect(state(advance(system, 2)).every((array) => array.every(Number.isFinite))).toBe(true);
    });

    test.runIf(fixture)('a damaged snapshot of format version 1 does no harm', () => {
      const pack = createPack();
      const good = readFileSync(fixture);
      expectForgeriesHarmless({ pack, build: () => build(pack), good, dt, runs: 100 });
    });

    test('another system in the same pack makes no difference', () => {
      const pack = createPack();
      const system = build(pack);
      const other = buildOther(pack);
      for (let step = 0; step < steps; step++) [system, other].forEach((each) => each.step(dt));
      expect(hash(system)).toBe(hash(advance(build(createPack()))));
    });

    test('dispose gives back every byte, and later calls are refused', () => {
      const pack = createPack();
      const system = advance(build(pack), 2);
      const bytes = system.snapshot();
      expectRefusal(() => pack.free(state(system)[0]), TypeError, /pack\.free/);
      system.dispose();
      system.dispose();
      expect(pack.bytesInUse).toBe(0);
      for (const call of [
        () => system.step(dt),
        () => system.energy(),
        () => system.snapshot(),
        () => system.restore(bytes),
      ]) {
        expectRefusal(call, TypeError, /disposed/);
      }
    });

    test('a pack that is too small is named, and left empty', () => {
      const pack = createPack({ maxBytes: 256 });
      expectRefusal(() => build(pack), RangeError, /maxBytes/);
      expect(pack.bytesInUse).toBe(0);
    });
  });
}
