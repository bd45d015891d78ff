// Snapshots that are damaged, yet have a checksum that matches.
import { crc32 } from 'node:zlib';
import fc from 'fast-check';
import { expect } from 'vitest';

/** A copy with some words changed and a checksum that matches again. */
export function forged(bytes, changes) {
  const copy = Uint8Array.from(bytes);
  const words = new Uint32Array(copy.buffer);
  for (const [place, value] of changes) words[place % (words.length - 1)] = value;
  words[words.length - 1] = crc32(copy.subarray(0, -4));
  return copy;
}

const word = fc.oneof(
  fc.nat(40),
  fc.constantFrom(0xffffffff, 0x7fc00000, 0x7f800000, 0x7f7fffff, 0x80000000, 0xbf800000),
  fc.nat().map((value) => (2 * value) >>> 0),
);
const damage = fc.array(fc.tuple(fc.nat(), word), { minLength: 1, maxLength: 3 });

/**
 * A forgery of `good` is refused whole, or else steps without a trap. It spares the rest of the
 * pack, and restoring `good` cures it.
 */
export function expectForgeriesHarmless({ pack, build, good, dt, runs }) {
  function stepFromGood(system) {
    system.restore(good);
    system.step(dt);
    return system.snapshot();
  }
  const healthy = build();
  const next = stepFromGood(healthy);
  healthy.dispose();

  function tryForgery(changes) {
    const system = build();
    const neighbour = pack.u32(4096);
    const before = system.snapshot();
    let isRestored = false;
    try {
      system.restore(forged(good, changes));
      isRestored = true;
      for (let step = 0; step < 3; step++) system.step(dt);
    } catch (error) {
      expect(error).toBeInstanceOf(RangeError);
      expect(error.message).toMatch(/^[A-Z]\w+\.(restore|step): /);
      if (!isRestored) expect(system.snapshot()).toEqual(before);
    }
    expect(neighbour.some(Boolean)).toBe(false);
    expect(stepFromGood(system)).toEqual(next);
    pack.free(neighbour);
    system.dispose();
  }
  fc.assert(fc.property(damage, tryForgery), { seed: 3, numRuns: runs });
}
