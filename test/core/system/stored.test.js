import { readFileSync } from 'node:fs';
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { hashOf } from '../../support/hash.js';
import { expectForgeriesHarmless } from './forgery.js';
import { STORED } from './stored.js';

describe.each(Object.entries(STORED))(
  'format version 2 of %s',
  (subject, { build, state, hash }) => {
    const good = Uint8Array.from(
      readFileSync(new URL(`../../systems/${subject}/snapshot-v2.bin`, import.meta.url)),
    );

    test('the stored snapshot opens whole', () => {
      const system = build(createPack());
      system.restore(good);
      expect(hashOf(...state(system))).toBe(hash);
      expect(system.snapshot()).toEqual(good);
    });

    test('damage to it does no harm', () => {
      const pack = createPack();
      expectForgeriesHarmless({ pack, build: () => build(pack), good, dt: 1 / 60, runs: 300 });
    });
  },
);
