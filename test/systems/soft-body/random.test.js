// Seeded scenes with every option: pieces that are thrown about in a closed room.
import { createPack, SoftBody } from 'carom';
import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { hashOf } from '../../support/hash.js';
import { seeded } from '../../support/random.js';
import {
  advance,
  block,
  DT,
  fieldOn,
  G,
  joined,
  massOf,
  meanOf,
  range,
  totalEnergy,
  vector,
} from './support.js';

/** The later ones have contacts found in a line search, faces that turn far, and an early stall. */
const SEEDS = [...range(16), 25, 46, 55];

/** The same scene for any `scale`, which is the length of a metre in the scene's own unit. */
function sceneOf(seed, scale = 1) {
  const random = seeded(seed);
  const pick = (...choices) => choices[Math.floor(random(0, choices.length))];
  const dim = pick(2, 3);
  const scaled = (...components) => vector(dim, ...components).map((value) => value * scale);
  const pieces = range(pick(1, 2, 3)).map((level) => {
    const corner = [random(-0.4, 0.1), 0.4 * level - 0.3, random(-0.3, 0)];
    const far = corner.map((value) => value + random(0.2, 0.35));
    const piece = block(
      range(dim).map(() => pick(3, 4)),
      scaled(...far),
      scaled(...corner),
    );
    const [vx, vy, vz, spin] = range(4).map(() => random(-3, 3));
    piece.position = piece.position.map((value) => value + scale * random(-0.012, 0.012));
    piece.velocity = fieldOn(piece, ([x, y]) => [
      scale * vx - spin * y,
      scale * vy + spin * x,
      scale * vz,
    ]);
    return piece;
  });
  const center = scaled(random(-0.3, 0.3), -0.55, 0);
  const bump = pick(
    { type: 'sphere', center, radius: 0.15 * scale },
    {
      type: 'box',
      center,
      halfExtents: scaled(0.1, 0.12, 0.2),
      rotation: dim === 2 ? 0.5 : [1, 2, 3, 9],
    },
    { type: 'capsule', start: center, end: scaled(0.5, -0.6, 0.2), radius: 0.08 * scale },
  );
  const room = {
    type: 'box',
    center: scaled(0, 0.2, 0),
    halfExtents: scaled(0.6, 0.9, 0.6),
    inside: true,
  };
  const options = {
    ...joined(...pieces),
    velocity: pieces.flatMap(({ velocity }) => velocity),
    gravity: scaled(0, -G, 0),
    youngsModulus: pick(1e5, 1e6, 1e7) * scale ** 2,
    poissonRatio: pick(0.2, 0.35, 0.45),
    damping: pick(0, 0.002, 0.02),
    friction: pick(0, 0.3, 1),
    order: pick(1, 2),
    substeps: pick(1, 1, 3),
    selfCollision: pick(true, true, false),
    surfaceContact: pick(true, false),
    obstacles: [room, bump],
  };
  if (options.order === 2 && seed % 3 === 0) options.solver = 'implicit';
  return { options, dt: pick(1 / 120, DT, DT, 1 / 30) };
}

const packs = ['wasm', 'js'].map((backend) => createPack({ backend }));

test.each(SEEDS)('scene %i converges, stays in its room, and gains no energy', (seed) => {
  const { options, dt } = sceneOf(seed);
  const body = new SoftBody(packs[0], options);
  // A piece that starts in the bump is lifted out of it.
  if (body.step(0).contact.maxDepth > 0) advance(body, 4, dt);
  let least = totalEnergy(body);
  for (let step = 0; step < 70; step++) {
    advance(body, 1, dt);
    const outside = fieldOn({ ...options, position: body.position }, ([x, y, z = 0]) => [
      Math.max(Math.abs(x) - 0.6, Math.abs(y - 0.2) - 0.9, Math.abs(z) - 0.6),
    ]);
    expect(Math.max(...outside)).toBeLessThan(0.03);
    // As a height to which it would lift the body, in m.
    const energy = totalEnergy(body);
    expect((energy - least) / (massOf(body) * G)).toBeLessThan(0.01);
    least = Math.min(least, energy);
  }
  body.dispose();
});

test.each(SEEDS.slice(0, 8))('scene %i goes on to the same bits from a snapshot, on JS', (seed) => {
  const { options, dt } = sceneOf(seed);
  const [body, twin] = packs.map((pack) => new SoftBody(pack, options));
  for (let round = 0; round < 4; round++) {
    advance(body, 8, dt);
    body[round % 2 ? 'unpin' : 'pin'](1);
    twin.restore(body.snapshot());
    for (let step = 0; step < 2; step++) expect(twin.step(dt)).toEqual(body.step(dt));
    expect(hashOf(twin.snapshot())).toBe(hashOf(body.snapshot()));
  }
  [body, twin].forEach((each) => each.dispose());
});

test.each(SEEDS.slice(0, 8))('scene %i is the same in pixels', (seed) => {
  const [inMetres, inPixels] = [1, 128].map((scale) => {
    const { options, dt } = sceneOf(seed, scale);
    const body = new SoftBody(packs[0], options);
    advance(body, Math.round(0.4 / dt), dt);
    const center = meanOf(body, 'position').map((value) => value / scale);
    body.dispose();
    return center;
  });
  expectClose(inPixels, inMetres, 2e-3);
});
