// Seeded meshes as bad as real files, and worse.
import { Balls, castRays, CollisionMesh, contact, createPack, SpringNetwork } from 'carom';
import { expect, test } from 'vitest';
import { BACKENDS, expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { itemOf, unit } from '../../support/vectors.js';
import { distanceToElements, elementsOf, firstHit, signedDistance } from './reference.js';
import { blob } from './samples.js';

const SEEDS = Array.from({ length: 24 }, (_, seed) => seed);
const PROBES = 40;
const packs = BACKENDS.map((backend) => createPack({ backend }));

/** Loose triangles or segments of mixed sizes, which cross, repeat and share corners. */
function soup(random, dim, scale) {
  const count = Math.floor(10 ** random(0, 2.3));
  const position = [];
  const indices = [];
  for (let element = 0; element < count; element++) {
    const middle = randomFloats(random, dim, -1, 1);
    const size = 10 ** random(-2.5, 0);
    for (let corner = 0; corner < dim; corner++) {
      position.push(...middle.map((value) => scale * (value + random(-size, size))));
      const newest = position.length / dim - 1;
      indices.push(random() < 0.15 ? Math.floor(random(0, newest + 1)) : newest);
    }
    if (random() < 0.1) indices.push(...indices.slice(-dim).reverse());
  }
  return { dim, position, [dim === 3 ? 'triangles' : 'segments']: indices };
}

function ask(pack, options, origin, direction) {
  const { dim } = options;
  const mesh = new CollisionMesh(pack, options);
  const obstacles = [{ type: 'mesh', mesh }];
  const [nearest, along] = [0, 1].map(() => new Float32Array(origin.length / dim));
  contact(pack, { dim, position: origin, mass: 1, stiffness: 1, obstacles, distance: nearest });
  castRays(pack, { dim, origin, direction, obstacles, distance: along });
  mesh.dispose();
  return { nearest, along };
}

test.each(SEEDS)('soup %d gives the distances that trying every triangle does', (seed) => {
  const random = seeded(seed);
  const dim = 2 + (seed % 2);
  const scale = [1, 1e-3, 1e4][seed % 3];
  const options = soup(random, dim, scale);
  const origin = randomFloats(random, dim * PROBES, -scale, scale);
  const direction = randomFloats(random, dim * PROBES, -1, 1);
  const [answers, onJs] = packs.map((pack) => ask(pack, options, origin, direction));
  expect(onJs).toEqual(answers);
  const elements = elementsOf(options).filter(
    (corners) => new Set(corners.map(String)).size === dim,
  );
  for (let probe = 0; probe < PROBES; probe++) {
    const point = itemOf(origin, probe, dim);
    const hit = firstHit(elements, point, unit(itemOf(direction, probe, dim)));
    expectClose(
      Math.abs(answers.nearest[probe]),
      distanceToElements(elements, point),
      1e-5 * scale,
    );
    expectClose(answers.along[probe], hit, hit < Infinity ? 1e-4 * scale : 0);
  }
});

test.each(SEEDS.slice(0, 8))(
  'a closed surface that is cut up as in file %d is still solid',
  (seed) => {
    const random = seeded(seed);
    const whole = elementsOf(blob(5, ([x, y]) => 0.7 + 0.2 * Math.sin(3 * x + seed) * y));
    const between = (a, b, share) => a.map((value, axis) => value + share * (b[axis] - value));
    // Each cut leaves a T-junction, and often a sliver.
    const pieces = whole.flatMap(([a, b, c]) => {
      const cut = between(b, c, 10 ** random(-7, 0));
      return random() < 0.5
        ? [[a, b, c]]
        : [
            [a, b, cut],
            [a, cut, c],
            [b, c, cut],
          ];
    });
    const keys = pieces.map(() => random());
    const order = [...keys.keys()].sort((a, b) => keys[a] - keys[b]);
    const position = order.flatMap((piece) => pieces[piece].flat());
    const points = randomFloats(random, 3 * 200, -1, 1);
    const { nearest } = ask(packs[0], { dim: 3, position }, points, points);
    const expected = [...nearest.keys()].map((probe) =>
      signedDistance(whole, itemOf(points, probe, 3)),
    );
    expectClose(nearest, expected, 1e-4);
  },
);

test.each(SEEDS.slice(0, 12))('things that fall into soup %d stay finite and slow', (seed) => {
  const [pack] = packs;
  const random = seeded(seed);
  const dim = 2 + (seed % 2);
  const mesh = new CollisionMesh(pack, soup(random, dim, 1));
  const shared = {
    dim,
    position: randomFloats(random, 12 * dim, -1, 1),
    radius: 0.03,
    mass: 1,
    friction: 0.3,
    gravity: [0, -9.81, 0].slice(0, dim),
    obstacles: [{ type: 'mesh', mesh }],
  };
  const balls = new Balls(pack, { ...shared, restitution: 0.5 });
  const particles = new SpringNetwork(pack, { ...shared, springs: [], stiffness: 1 });
  for (const system of [balls, particles]) {
    for (let step = 0; step < 60; step++) system.step(1 / 60);
    // No faster than a fall of 1 s.
    expect(Math.max(...system.velocity.map(Math.abs))).toBeLessThan(9.9);
  }
});
