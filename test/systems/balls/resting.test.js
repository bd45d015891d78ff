import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { randomFloats, seeded } from '../../support/random.js';
import {
  DT,
  gas,
  lattice,
  makeBalls,
  momentumOf,
  run,
  speedsOf,
  topSpeed,
  worstOverlap,
} from './support.js';

const down = (dim) => [0, -9.81, 0].slice(0, dim);

function pour({ dim, across, radius = 0.05, origin = 0, ...options }) {
  const pitch = 2.5 * radius;
  const side = origin + across * pitch;
  return makeBalls({
    dim,
    radius,
    restitution: 0.8,
    friction: 0.3,
    // A loose ball that rolled would never stop, and these heaps are to show the solver's own calm.
    spin: false,
    sleep: false,
    gravity: down(dim),
    position: lattice({ dim, count: 500, across, pitch, jitter: 0.2 * radius, origin }),
    bounds: { min: Array(dim).fill(origin), max: [side, Infinity, side].slice(0, dim) },
    ...options,
  });
}

describe('500 balls poured into a box', () => {
  test.each(
    [
      { dim: 2, across: 25 },
      { dim: 2, across: 10 },
      { dim: 3, across: 5 },
      { dim: 2, across: 25, origin: 100 },
      { dim: 2, across: 25, restitution: 0.95 },
      { dim: 2, across: 25, mass: Array.from({ length: 500 }, (_, index) => 1 + (index % 10)) },
    ].map((options) => [JSON.stringify(options).slice(0, 50), options]),
  )('lie still after 10 s: %s', (_, options) => {
    const balls = run(pour(options), 10);
    expect(topSpeed(balls)).toBeLessThan(1e-3);
    expect(worstOverlap(balls)).toBeLessThan(0.02);
    expect(balls.impacts.count).toBe(0);
  });

  test('lie still with steps of 1/240 s', () => {
    const balls = run(pour({ dim: 2, across: 25 }), 10, undefined, 1 / 240);
    expect(topSpeed(balls)).toBeLessThan(1e-3);
    expect(worstOverlap(balls)).toBeLessThan(0.02);
  });

  test('lie still when they are millimetres wide', () => {
    const balls = run(pour({ dim: 2, across: 25, radius: 0.002 }), 2);
    expect(topSpeed(balls)).toBeLessThan(1e-3);
    expect(worstOverlap(balls)).toBeLessThan(0.02);
  });

  test('settle again when those at the bottom are removed', () => {
    const balls = run(pour({ dim: 2, across: 25 }), 4);
    const before = balls.energy().potential;
    for (let index = 49; index >= 0; index--) balls.remove(index);
    run(balls, 6);
    expect(balls.energy().potential).toBeLessThan(0.9 * before);
    expect(topSpeed(balls)).toBeLessThan(1e-3);
  });
});

describe('a ball on a slope', () => {
  const angle = 0.4;
  const normal = [Math.sin(angle), Math.cos(angle)];
  const slide = (friction) =>
    run(
      makeBalls({
        radius: 0.1,
        position: normal.map((share) => 0.1 * share),
        restitution: 0.5,
        friction,
        spin: false,
        gravity: down(2),
        obstacles: [{ type: 'plane', point: [0, 0], normal }],
      }),
      2,
    );

  test.each([0, 0.2])('slides by Coulomb with friction %s', (friction) => {
    expectClose(
      topSpeed(slide(friction)),
      2 * 9.81 * (Math.sin(angle) - friction * Math.cos(angle)),
      0,
      2e-3,
    );
  });

  test('stays where friction can hold it', () => {
    const balls = slide(0.5);
    expect(topSpeed(balls)).toBeLessThan(1e-5);
    expectClose(
      balls.position,
      normal.map((share) => 0.1 * share),
      1e-4,
    );
  });
});

test('a bouncing ball loses e² of its height each time, and comes to rest', () => {
  const balls = makeBalls({
    radius: 0.1,
    position: [0, 1.1],
    restitution: 0.5,
    gravity: down(2),
    bounds: { min: [-1, 0], max: [1, 9] },
  });
  const speeds = [];
  run(balls, 3, () => speeds.push(...balls.impacts.speed.subarray(0, balls.impacts.count)));
  expectClose(
    speeds.slice(0, 6),
    [0, 1, 2, 3, 4, 5].map((bounce) => Math.sqrt(2 * 9.81) / 2 ** bounce),
    0,
    2e-3,
  );
  expect(speeds.length).toBeLessThan(12);
  expectClose([...balls.position, ...balls.velocity], [0, 0.1, 0, 0], 1e-4);
});

test.each([0, 1])('a column that starts at rest stays so, with restitution %s', (restitution) => {
  const position = lattice({ dim: 2, count: 10, across: 1, pitch: 1 });
  const balls = run(
    makeBalls({ position, restitution, gravity: down(2), bounds: { min: [-9, 0], max: [9, 99] } }),
    3,
  );
  expect(topSpeed(balls)).toBeLessThan(1e-3);
  expectClose(balls.position, position, 0.02);
});

test.each([10, 100])('a ball rests on one of a %sth of its mass', (mass) => {
  const balls = makeBalls({
    position: [0, 0.5, 0, 3],
    mass: [1, mass],
    restitution: 0.3,
    gravity: down(2),
    bounds: { min: [-9, 0], max: [9, 99] },
  });
  expectClose(run(balls, 4).position, [0, 0.5, 0, 1.5], 0.02);
  expect(topSpeed(balls)).toBeLessThan(1e-3);
});

test('inelastic collapse ends, and keeps momentum', () => {
  const position = lattice({ dim: 2, count: 50, across: 50, pitch: 1.001 });
  const velocity = position.map((_, entry) => (entry % 2 ? 0 : 3 - entry / 25));
  const balls = makeBalls({ position, velocity, restitution: 0 });
  const momentum = momentumOf(balls);
  run(balls, 3);
  expectClose(momentumOf(balls), momentum, 0.01);
  expect(worstOverlap(balls)).toBeLessThan(0.02);
  expect(balls.energy().kinetic).toBeLessThan((1.02 * momentum[0] ** 2) / 100);
});

test('a gas with restitution 0.3 cools, and its balls stay apart', () => {
  const balls = makeBalls({ ...gas({ across: 30, pitch: 1.2, speed: 10 }), restitution: 0.3 });
  let energy = balls.energy().kinetic;
  run(balls, 3, (step) => {
    if (step % 10 > 0) return;
    expect(balls.energy().kinetic).toBeLessThan(energy);
    expect(worstOverlap(balls)).toBeLessThan(0.1);
    energy = balls.energy().kinetic;
  });
});

describe('balls that start in each other', () => {
  test.each([
    [2, 2, 0.3],
    [2, 2, 0],
    [3, 2, 0],
    [2, 30, 0],
    [3, 200, 0],
  ])('part with no speed: %sD, %s balls, %s m apart', (dim, count, pitch) => {
    const [balls, twin] = [0, 1].map(() =>
      run(makeBalls({ dim, position: lattice({ dim, count, across: count, pitch }) }), 5),
    );
    expect(worstOverlap(balls)).toBeLessThan(0.01);
    expect(topSpeed(balls)).toBe(0);
    expect(balls.position).toEqual(twin.position);
  });

  test('spread out, even 3,000 at one point', () => {
    const balls = run(makeBalls({ dim: 3, position: new Float32Array(9000) }), 1);
    expect(topSpeed(balls)).toBe(0);
    expect(Math.max(...balls.position)).toBeGreaterThan(3);
  });

  test.each([
    [2, 30, 4, 0.5, []],
    [2, 30, 4, 0, []],
    [2, 500, 20, 0.5, []],
    [2, 500, 20, 0.5, [{ type: 'sphere', center: [30, 0], radius: 1, mass: 5 }]],
    [2, 500, 20, 0.5, [{ type: 'sphere', center: [10, 10], radius: 2, mass: 1e5 }]],
    [3, 150, 4, 0.5, []],
  ])(
    'stay calm if they do not fit: %sD, %s in a box of %s, friction %s',
    (dim, count, side, friction, obstacles) => {
      const balls = makeBalls({
        dim,
        position: randomFloats(seeded(count), dim * count, 0.5, side - 0.5),
        restitution: 0.5,
        friction,
        gravity: down(dim),
        bounds: { min: Array(dim).fill(0), max: Array(dim).fill(side) },
        obstacles,
      });
      for (let step = 0; step < 300; step++) {
        expect(balls.step(DT).converged).toBe(true);
        // No more than a fall of one radius gives.
        expect(balls.energy().kinetic).toBeLessThan(count * 9.81 * 0.5);
      }
    },
  );

  test('a ball outside the bounds is put back', () => {
    const balls = run(
      makeBalls({ position: [30, 0], bounds: { min: [-2, -2], max: [2, 2] } }),
      2 * DT,
    );
    expectClose([...balls.position, ...balls.velocity], [1.5, 0, 0, 0], 1e-3);
  });
});

test.each([
  [0.9, 0],
  [0.95, 0],
  [0.95, 0.3],
])(
  'a deep pile with restitution %s and friction %s settles, and its balls stay apart',
  (restitution, friction) => {
    const balls = pour({ dim: 2, across: 10, restitution, friction });
    let deepest = 0;
    run(balls, 15, (step) => step % 20 || (deepest = Math.max(deepest, worstOverlap(balls))));
    expect(deepest).toBeLessThan(0.5);
    expect(worstOverlap(balls)).toBeLessThan(0.03);
    expect(topSpeed(balls)).toBeLessThan(1e-3);
  },
);

test('4,000 frictionless discs pack almost as densely as discs can, and calm down', () => {
  const count = 4000;
  const width = 100;
  const position = lattice({ dim: 2, count, across: 80, pitch: 1.25, jitter: 0.1 });
  const balls = run(
    makeBalls({
      position,
      restitution: 0.2,
      gravity: down(2),
      bounds: { min: [0, 0], max: [width, Infinity] },
    }),
    12,
  );
  // In hexagonal packing a disc of diameter 1 takes up √3 / 2.
  const densestHeight = (count * Math.sqrt(3)) / 2 / width;
  const height = (2 * balls.energy().potential) / (9.81 * count);
  expectClose([height / densestHeight], [1], 0.03);
  expect(worstOverlap(balls)).toBeLessThan(0.12);
  expect(Math.sqrt((2 * balls.energy().kinetic) / count)).toBeLessThan(0.2);
});

test('a bouncy ball that is dropped on a stack comes back up', () => {
  const balls = makeBalls({
    radius: 0.05,
    restitution: 0.99,
    gravity: down(2),
    position: [0, 0.05, 0, 0.15, 0, 5.25],
    bounds: { min: [-1, 0], max: [1, 9] },
  });
  let apex = 0;
  run(run(balls, 1.1), 2, () => (apex = Math.max(apex, balls.position[5])));
  // The blow passes through four impacts between balls and one with the floor.
  expectClose((apex - 0.25) / 5, (((1 + 0.99) / 2) ** 4 * 0.99) ** 2, 0.01);
});

test.each([
  [2, 60],
  [5, 30],
  [10, 240],
])('an elastic ball on a stack of %s comes back to 2 m every time, at %s Hz', (count, rate) => {
  const top = 0.05 + 0.1 * count;
  const position = [...lattice({ dim: 2, count, across: 1, pitch: 0.1 }), 0.05, top + 2];
  const balls = makeBalls({
    radius: 0.05,
    gravity: down(2),
    position,
    bounds: { min: [-1, 0], max: [1, 9] },
  });
  run(
    balls,
    10,
    () =>
      expectClose(
        balls.position[2 * count + 1] - top + balls.velocity[2 * count + 1] ** 2 / (2 * 9.81),
        2,
        0.02,
      ),
    1 / rate,
  );
});

describe('a row that does not bounce', () => {
  test.each([
    [4, 0.01, 1],
    [4, 0, 1],
    [10, 0, 1],
    [10, 0, 10],
    [10, 0.01, 10],
  ])('of %s, %s m apart, moves as one when a mass of %s strikes it', (count, gap, mass) => {
    const position = lattice({ dim: 2, count, across: count, pitch: 0.1 + gap });
    const balls = run(
      makeBalls({
        position,
        velocity: position.map((_, entry) => (entry ? 0 : 2)),
        radius: 0.05,
        restitution: 0,
        mass: [mass, ...Array(count - 1).fill(1)],
      }),
      3,
    );
    expectClose(speedsOf(balls), Array(count).fill((2 * mass) / (mass + count - 1)), 0, 0.03);
  });

  test.each([0, 0.5, 0.8])(
    'stops at a wall without sinking into itself, with restitution %s',
    (restitution) => {
      const position = lattice({ dim: 2, count: 20, across: 20, pitch: 0.11 });
      const velocity = position.map((_, entry) => (entry % 2 ? 0 : -3));
      const balls = makeBalls({
        position,
        velocity,
        radius: 0.05,
        restitution,
        bounds: { min: [0, -1], max: [99, 1] },
      });
      run(balls, 1, () => expect(worstOverlap(balls)).toBeLessThan(0.1));
      expect(worstOverlap(balls)).toBeLessThan(0.01);
    },
  );
});

test.each([
  [500, 0],
  [500, 0.5],
  [3000, 0.5],
])('a heap bears a lid of %i times its mass, at a friction of %f', (ratio, friction) => {
  const [count, radius, width] = [60, 0.05, 1.1];
  const lid = { type: 'plane', point: [0, 0.66], normal: [0, -1], mass: ratio * count };
  const balls = makeBalls({
    position: lattice({ dim: 2, count, across: 10, pitch: 0.11, jitter: 0.004 }),
    radius,
    mass: 1,
    restitution: 0,
    friction,
    gravity: down(2),
    bounds: { min: [0, 0], max: [width, 2] },
    obstacles: [lid],
  });
  // The densest packing of discs, and the height that they started with.
  const [least, most] = [(count * 2 * Math.sqrt(3) * radius ** 2) / width, lid.point[1]];
  let speed = 0;
  for (let step = 0; step < 400; step++) {
    speed -= 9.81 * DT;
    lid.point[1] += speed * DT;
    balls.step(DT);
    speed += (balls.reactionOn(lid).force[1] * DT) / lid.mass;
    if (step < 200) continue;
    expect(lid.point[1]).toBeGreaterThan(least);
    expect(lid.point[1]).toBeLessThan(most);
  }
});
