// Seeded scenes in a closed box that travels and turns, with obstacles of every type and option.
import { CollisionMesh, createPack } from 'carom';
import { afterAll, describe, expect, test } from 'vitest';
import { blob, star } from '../collision-mesh/samples.js';
import { seeded } from '../../support/random.js';
import { minus, scaled } from '../../support/vectors.js';
import { boxShell, G, list, Load, LOADS, mover, sampled, turned, turnOf } from './loads.js';

const packs = [{}, { backend: 'js' }, { threads: 2 }].map((options) => createPack(options));
afterAll(() => packs.forEach((pack) => pack.dispose()));

function randomScene(pack, { kind, dim }, seed) {
  const random = seeded(seed);
  const vector = (size) => list(dim, () => random(-size, size));
  const sometimes = (value) => (random() < 0.4 ? value : undefined);
  const lump = dim === 2 ? star(5) : blob(4, ([x]) => 0.8 + 0.2 * x);
  const position = lump.position.map((value) => 0.3 * value);
  const shapes = [
    () => ({ type: 'sphere', radius: random(0.1, 0.3) }),
    () => ({ type: 'box', halfExtents: list(dim, () => random(0.02, 0.3)) }),
    () => ({ type: 'mesh', mesh: new CollisionMesh(pack, { ...lump, position }) }),
    () => ({ type: 'capsule', start: vector(0.2), end: vector(0.2), radius: random(0.03, 0.1) }),
    () => sampled(pack, dim, 6, 0.4, (x, y, z) => x * x + y * y + z * z - 0.06),
  ];
  // On a ring, with room for the load between them and the walls.
  const inner = shapes.map((shape, index) => {
    const obstacle = {
      ...shape(),
      kinematic: true,
      friction: sometimes(random(0, 1)),
      restitution: sometimes(random(0, 1)),
      surfaceVelocity: sometimes(vector(1)),
      mass: sometimes(10 ** random(-1, 2)),
    };
    if (!('start' in obstacle || 'origin' in obstacle)) obstacle.center = list(dim, () => 0);
    const home = turned([1.1, 0, 0].slice(0, dim), (2 * Math.PI * index) / shapes.length);
    return { obstacle, home, move: mover(obstacle), sway: vector(0.15), spin: random(-4, 4) };
  });
  const half = list(dim, (axis) => (axis < 2 ? 2 : 0.8));
  const walls =
    seed % 2 ? { type: 'box', halfExtents: half } : { type: 'mesh', mesh: boxShell(pack, half) };
  Object.assign(walls, { inside: true, kinematic: true });
  const [drift, rate] = [vector(3), random(-2, 2)];

  function pose(time) {
    walls.center = scaled(drift, time);
    walls.rotation = turnOf(dim, rate * time);
    for (const { obstacle, home, move, sway, spin } of inner) {
      move(home.map((value, axis) => value + drift[axis] * time + sway[axis] * Math.sin(5 * time)));
      if (['box', 'mesh'].includes(obstacle.type)) obstacle.rotation = turnOf(dim, spin * time);
    }
  }
  pose(0);
  const load = new Load(pack, {
    kind,
    dim,
    at: [0, 0, 0],
    velocity: vector(8),
    gravity: [0, -G, 0],
    friction: random(0, 0.6),
    obstacles: [walls, ...inner.map(({ obstacle }) => obstacle)],
  });
  const insideBy = (point) => {
    const local = turned(minus(point, walls.center), -rate * load.time);
    return Math.min(...local.map((value, axis) => half[axis] - Math.abs(value)));
  };
  return { load, pose, insideBy };
}

describe.each(LOADS)('$kind in $dim D', (subject) => {
  test.each(list(12, (seed) => seed))('scene %d keeps its load in, at a fair speed', (seed) => {
    const { load, pose, insideBy } = randomScene(packs[0], subject, seed);
    load.run(2, {
      before: pose,
      after() {
        expect(load.clearance(insideBy)).toBeGreaterThan(-0.02);
        expect(Math.hypot(...load.velocity)).toBeLessThan(30);
      },
    });
  });

  test.each([20, 21])('scene %d has the same bits everywhere, and across a snapshot', (seed) => {
    const [first, ...others] = packs.map((pack) => randomScene(pack, subject, seed));
    const halfway = first.load.run(0.5, { before: first.pose }).system.snapshot();
    const { time } = first.load;
    const ending = first.load.run(0.5, { before: first.pose }).system.snapshot();
    for (const { load, pose } of others)
      expect(load.run(1, { before: pose }).system.snapshot()).toEqual(ending);
    const joiner = randomScene(packs[0], subject, seed);
    joiner.load.system.restore(halfway);
    joiner.load.time = time;
    expect(joiner.load.run(0.5, { before: joiner.pose }).system.snapshot()).toEqual(ending);
  });
});
