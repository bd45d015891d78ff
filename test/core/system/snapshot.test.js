import { runInNewContext } from 'node:vm';
import { crc32 } from 'node:zlib';
import { createPack } from 'carom';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { expectRefusal } from '../../support/expect.js';
import { expectForgeriesHarmless, forged } from './forgery.js';
import { running, SYSTEMS } from './samples.js';

describe.each(Object.keys(SYSTEMS))('snapshots of %s', (name) => {
  const pack = createPack();
  const good = running(name, pack).snapshot();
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

  test('do no harm when they are damaged under a checksum that matches', () => {
    const build = () => running(name, pack, 2);
    expectForgeriesHarmless({ pack, build, good, dt: 1 / 60, runs: 500 });
  });
});
