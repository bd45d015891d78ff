// Random scenes with every option.
import { createPack } from 'carom';
import { expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import { down, DT, groundMesh, lattice, list, makeBalls, point, totalEnergy } from './support.js';

/** Balls in a box of side 8 `unit`s, among one obstacle of each kind. The seed chooses the rest. */
function randomScene(pack, seed, { unit = 1, isDriven, count = 40 }) {
  const random = seeded(seed);
  const pick = (...choices) => choices[Math.floor(random(0, choices.length))];
  const dim = pick(2, 3);
  const spin = pick(true, true, false);
  const at = (...place) => point(dim, ...place).map((part) => part * unit);
  const material = () => ({
    friction: pick(undefined, 0, 0.8),
    restitution: pick(undefined, 0, 1),
    mask: pick(undefined, 1),
  });
  const paddle = {
    type: 'capsule',
    start: at(1, 1.5, 0),
    end: at(3, 1, 8),
    radius: 0.2 * unit,
    kinematic: true,
    ...material(),
  };
  const bumps = (x, z) => unit * (0.3 + 0.2 * Math.sin((2 * x + z) / unit));
  const obstacles = [
    paddle,
    {
      type: 'mesh',
      mesh: groundMesh(pack, dim, 5 * unit, 16, bumps),
      center: at(4, 0, 4),
      ...material(),
    },
    {
      type: 'sphere',
      center: at(6, 1, 4),
      radius: 0.8 * unit,
      ...material(),
      ...(isDriven && { mass: 5, kinematic: true }),
    },
    {
      type: 'box',
      center: at(4, 0.5, 4),
      halfExtents: at(0.5, 1, 3),
      ...material(),
      ...(isDriven && { surfaceVelocity: at(2, 0) }),
    },
    { type: 'sphere', center: at(4, 3, 4), radius: unit, sensor: true },
  ];
  const across = Math.ceil(count ** (1 / dim) * 1.4);
  const pitch = (8 * unit) / across;
  const turns = dim === 2 ? count : 3 * count;
  const options = {
    dim,
    position: lattice({ dim, count, across, pitch, jitter: 0.05 * pitch, seed }).map(
      (place, entry) => place + (entry % dim === 1 ? 2 * unit : 0),
    ),
    velocity: randomFloats(random, dim * count, -4 * unit, 4 * unit),
    radius: randomFloats(random, count, pick(0.1, 0.35) * pitch, 0.45 * pitch),
    mass: randomFloats(random, count, 1, pick(1, 30)),
    restitution: randomFloats(random, count, pick(0, 0.9, 1), 1),
    group: list(count, () => pick(1, 1, 2, 3)),
    mask: list(count, () => pick(3, 3, 3, 1)),
    friction: pick(0, 0.3, 1.5),
    spin,
    ...(spin && {
      angularVelocity: randomFloats(random, turns, -9, 9),
      rollingFriction: pick(0, 0.1),
      spinFriction: dim === 3 ? pick(0, 0.01 * unit) : 0,
    }),
    gravity: down(dim, 10 * unit),
    bounds: { min: at(0, 0, 0), max: at(8, 12, 8) },
    obstacles,
  };
  const balls = makeBalls(options, pack);
  const dt = pick(DT / 4, DT, DT, 0.05);
  function step(number) {
    if (isDriven) paddle.end[1] = unit * (1.5 - 0.5 * Math.cos(6 * number * dt));
    balls.step(dt);
  }
  return { balls, step, bounds: options.bounds };
}

const SEEDS = list(24, (seed) => seed + 1);

test.each(SEEDS)('scene %s stays in its box, and gains no energy', (seed) => {
  const { balls, step, bounds } = randomScene(createPack(), seed, { isDriven: false });
  const first = totalEnergy(balls);
  let least = first;
  for (let number = 0; number < 200; number++) {
    step(number);
    expect(totalEnergy(balls)).toBeLessThan(least + 0.002 * first);
    least = Math.min(least, totalEnergy(balls));
  }
  const isInside = (place, entry) => place >= 0 && place <= bounds.max[entry % balls.dim];
  expect(balls.position.every(isInside)).toBe(true);
});

/** The second system joins from a snapshot of the first, half way. */
function expectSameBits(packs, seed, count, steps) {
  const [first, second] = packs.map((pack) => randomScene(pack, seed, { isDriven: true, count }));
  for (let number = 0; number < steps; number++) {
    if (number === steps / 2) second.balls.restore(first.balls.snapshot());
    first.step(number);
    if (number >= steps / 2) second.step(number);
  }
  expect(Buffer.compare(second.balls.snapshot(), first.balls.snapshot())).toBe(0);
}

test.each(SEEDS.slice(0, 12))('scene %s has the same bits on JS, from a snapshot', (seed) => {
  expectSameBits([createPack(), createPack({ backend: 'js' })], seed, 40, 80);
});

test.each(SEEDS.slice(0, 4))(
  'a large scene %s has the same bits on three threads',
  async (seed) => {
    const shared = createPack({ threads: 3 });
    await shared.ready;
    expectSameBits([createPack(), shared], seed, 2200, 40);
    shared.dispose();
  },
);

// A power of two changes no rounding, so any difference comes from a constant with a unit.
test.each(SEEDS.slice(0, 12))('scene %s is the same in metres and in pixels', (seed) => {
  const [metres, pixels] = [1, 64].map((unit) => {
    const { balls, step } = randomScene(createPack(), seed, { unit, isDriven: true });
    for (let number = 0; number < 80; number++) step(number);
    return balls.position.map((place) => place / unit);
  });
  expectClose(pixels, metres, 1e-4);
});
