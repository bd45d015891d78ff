import { readFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { hashOf } from '../../support/hash.js';
import { expectForgeriesHarmless } from './forgery.js';
import { STORED } from './stored.js';

/** The sections of a snapshot, by their tags. */
function sectionsOf(bytes) {
  const words = new Uint32Array(bytes.buffer);
  const sections = new Map();
  for (let at = 6 + 2 * words[4]; at < words.length - 1; at += 2 + words[at + 1])
    sections.set(words[at], words.subarray(at + 2, at + 2 + words[at + 1]));
  return sections;
}

describe.each(Object.entries(STORED))(
  'format version 2 of %s',
  (subject, { build, state, hash, retired }) => {
    const good = Uint8Array.from(
      readFileSync(new URL(`../../systems/${subject}/snapshot-v2.bin`, import.meta.url)),
    );

    test('the stored snapshot opens whole', () => {
      const system = build(createPack());
      system.restore(good);
      expect(hashOf(...state(system))).toBe(hash);
      if (!retired) return expect(system.snapshot()).toEqual(good);
      const [stored, again] = [good, system.snapshot()].map(sectionsOf);
      expect(stored.delete(crc32(retired))).toBe(true);
      for (const [tag, words] of stored) expect(again.get(tag)).toEqual(words);
    });

    test('damage to it does no harm', () => {
      const pack = createPack();
      expectForgeriesHarmless({ pack, build: () => build(pack), good, dt: 1 / 60, runs: 300 });
    });
  },
);
