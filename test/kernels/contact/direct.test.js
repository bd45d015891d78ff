// The SIMD build has loops of its own for the commonest calls. The JS back end, which the formulas
// check, has only the general ones.
import { contact, createPack } from 'carom';
import { expect, test } from 'vitest';
import { BACKENDS } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';

const packs = BACKENDS.map((backend) => createPack({ backend }));
const BALL = { type: 'sphere', center: [0, 0, 0], radius: 0.9 };
const FLOOR = { type: 'plane', point: [0, -0.3, 0], normal: [0, 1, 0] };
const CRATE = { type: 'box', center: [0.5, 0, 0], halfExtents: [0.4, 0.6, 0.6] };

function outcome(pack, count, obstacles, output) {
  const random = seeded(count);
  const position = pack.f32(randomFloats(random, 3 * count, -1, 1));
  const mass = pack.f32(randomFloats(random, count, 1, 2));
  const stiffness = pack.f32(randomFloats(random, count, 1, 2));
  const written = pack.f32(3 * count).fill(-0);
  position.fill(0, 0, 3);
  position.set([0, -0.5, 0], 3 * count - 3);
  mass[count >> 1] = Infinity;
  const totals = contact(pack, {
    dim: 3,
    position,
    mass,
    stiffness,
    obstacles,
    ...(output && { [output]: written }),
  });
  return { ...totals, bits: Buffer.from(written.slice().buffer).toString('base64') };
}

test.each([2, 7, 16, 19, 1041, 70_001])(
  '%i interleaved vertices give the same bits either way, signs of zeros included',
  (count) => {
    for (const obstacles of [[BALL], [FLOOR], [BALL, CRATE, FLOOR, BALL]]) {
      for (const output of ['gradient', 'force', undefined]) {
        const [simd, general] = packs.map((pack) => outcome(pack, count, obstacles, output));
        expect(general.count).toBeGreaterThan(0);
        expect(simd).toEqual(general);
      }
    }
  },
);
