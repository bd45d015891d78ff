import { runInNewContext } from 'node:vm';
import { crc32 } from 'node:zlib';
import { createPack } from 'carom';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../support/expect.js';
import { running, SYSTEMS } from './samples.js';

/** A copy with some words changed and a checksum that matches again. */
function forged(bytes, changes) {
  const copy = bytes.slice();
  const words = new Uint32Array(copy.buffer);
  for (const [place, value] of changes) words[place % (words.length - 1)] = value;
  words[words.length - 1] = crc32(copy.subarray(0, -4));
  return copy;
}

describe.each(Object.keys(SYSTEMS))('snapshots of %s', (name) => {
  const pack = createPack();
  const good = running(name, pack).snapshot();
  const next = running(name, pack, 11).snapshot();
  function expectUntouched(bytes, Type, message) {
    const system = running(name, pack, 2);
    const before = system.snapshot();
    expectRefusal(() => system.restore(bytes), Type, message);
    expect(system.snapshot()).toEqual(before);
    system.dispose();
  }

  test('have the documented header and checksum', () => {
    const words = new Uint32Array(good.buffer);
    expect([Buffer.from(good.subarray(0, 4)).toString(), words[1], words[2], words.at(-1)]).toEqual(
      ['CARM', 2, words.length, crc32(good.subarray(0, -4))],
    );
  });

  function inside(offset) {
    const larger = new Uint8Array(good.length + 8);
    larger.set(good, offset);
    return larger.buffer;
  }

  test.each([
    ['a Buffer at an odd offset', () => Buffer.from(inside(1), 1, good.length)],
    ['a DataView at an odd offset', () => new DataView(inside(3), 3, good.length)],
    ['a Float32Array', () => new Float32Array(inside(4), 4, good.length / 4)],
    ['an ArrayBuffer', () => good.slice().buffer],
    ['an ArrayBuffer of another realm', () => runInNewContext('Uint8Array').from(good).buffer],
  ])('open from %s', (_, form) => {
    const system = running(name, pack, 0);
    system.restore(form());
    expect(system.snapshot()).toEqual(good);
    system.dispose();
  });

  test('are refused when they are no bytes, of another system, or newer', () => {
    for (const bad of [undefined, 'CARM', [...good], { byteLength: 8 }])
      expectUntouched(bad, TypeError, /bytes must be a Uint8Array/);
    for (const other of Object.keys(SYSTEMS).filter((each) => each !== name))
      expectUntouched(running(other, pack).snapshot(), RangeError, `of ${other}, not of ${name}`);
    expectUntouched(forged(good, [[1, 3]]), RangeError, /version 3, which is newer/);
  });

  test('are refused when cut, padded or altered anywhere', () => {
    const cut = fc.nat(good.length - 1).map((length) => good.subarray(0, length));
    const padded = fc.uint8Array({ minLength: 1 }).map((tail) => Uint8Array.of(...good, ...tail));
    const altered = fc
      .tuple(fc.nat(good.length - 1), fc.integer({ min: 1, max: 255 }))
      .map(([at, flip]) => good.map((byte, index) => (index === at ? byte ^ flip : byte)));
    fc.assert(
      fc.property(fc.oneof(cut, padded, altered, fc.uint8Array()), (bytes) =>
        expectUntouched(bytes, RangeError, /restore: bytes /),
      ),
      { seed: 2, numRuns: 300 },
    );
  });

  test('with a forged checksum are refused whole, or else step without a trap, spare the rest of the pack and are cured by a good one', () => {
    const word = fc.oneof(
      fc.nat(40),
      fc.constantFrom(0xffffffff, 0x7fc00000, 0x7f800000, 0x7f7fffff, 0x80000000, 0xbf800000),
      fc.nat().map((value) => (2 * value) >>> 0),
    );
    fc.assert(
      fc.property(fc.array(fc.tuple(fc.nat(), word), { minLength: 1, maxLength: 3 }), (changes) => {
        const system = running(name, pack, 2);
        const neighbour = pack.u32(4096);
        const before = system.snapshot();
        let isRestored = false;
        try {
          system.restore(forged(good, changes));
          isRestored = true;
          for (let step = 0; step < 3; step++) system.step(1 / 60);
        } catch (error) {
          expect(error).toBeInstanceOf(RangeError);
          expect(error.message).toMatch(new RegExp(`^${name}\\.`));
          if (!isRestored) expect(system.snapshot()).toEqual(before);
        }
        expect(neighbour.some(Boolean)).toBe(false);
        system.restore(good);
        system.step(1 / 60);
        expect(system.snapshot()).toEqual(next);
        pack.free(neighbour);
        system.dispose();
      }),
      { seed: 3, numRuns: 500 },
    );
  });
});
