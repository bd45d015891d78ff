// Ways in which a ball could get through a solid, or be given the wrong answer by one.
import { readFileSync } from 'node:fs';
import { boxMesh, CollisionMesh, createPack, meshSurface } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  angularMomentumOf,
  down,
  DT,
  floorOf,
  G,
  groundMesh,
  lattice,
  list,
  makeBalls,
  point,
  run,
  worstOverlap,
} from './support.js';

const heap = (count, across, options) =>
  makeBalls({
    position: lattice({ dim: 2, count, across, pitch: 0.104, jitter: 0.002 }),
    radius: 0.05,
    restitution: 0.2,
    friction: 0.4,
    gravity: down(2),
    ...options,
  });

test.each([1, 4, 15, 25, 36, 60])(
  'a ball that slides on to a ramp of %i° stays on it',
  (degrees) => {
    const angle = (degrees * Math.PI) / 180;
    const normal = [-Math.sin(angle), Math.cos(angle)];
    const ramp = { type: 'plane', point: [0, 0], normal };
    const ball = makeBalls({
      position: [-1.5, 0.5],
      velocity: [0.7, 0],
      gravity: down(2),
      obstacles: [floorOf(2), ramp],
    });
    const heights = [];
    run(ball, 4, () => heights.push(ball.position[0] * normal[0] + ball.position[1] * normal[1]));
    expect(Math.min(...heights)).toBeCloseTo(0.5, 2);
  },
);

test('balls stay in a mesh drum that turns', () => {
  const pack = createPack();
  const cube = boxMesh({ shape: [2, 2, 2], min: [-1, -1, -1], max: [1, 1, 1] });
  const mesh = new CollisionMesh(pack, {
    dim: 3,
    position: cube.position,
    triangles: meshSurface(cube),
  });
  const drum = { type: 'mesh', mesh, inside: true };
  const balls = makeBalls(
    {
      dim: 3,
      position: list(5, (ball) => [0.3 * ball - 0.6, -0.9, 0.6]).flat(),
      velocity: list(5, (ball) => [0, 0, 0.1 + 0.2 * ball]).flat(),
      radius: 0.1,
      restitution: 0.4,
      friction: 0.5,
      gravity: down(3),
      obstacles: [drum],
    },
    pack,
  );
  let angle = 0;
  run(balls, 5, () => {
    for (let ball = 0; ball < 5; ball++) {
      const [x, y, z] = balls.position.subarray(3 * ball);
      const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
      const local = [x * cos + y * sin, y * cos - x * sin, z];
      expect(Math.max(...local.map(Math.abs))).toBeLessThan(0.905);
    }
    angle += 0.7 * DT;
    drum.rotation = [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];
  });
});

test('a capsule that swings on its hinge strikes along its normal, at (1 + e) ω r', () => {
  const flipper = { type: 'capsule', start: [0, 0], end: [1, 0], radius: 0.1 };
  const ball = makeBalls({
    position: [0.6, 0.3],
    radius: 0.2,
    restitution: 0.5,
    obstacles: [flipper],
  });
  flipper.end = [Math.cos(30 * DT), Math.sin(30 * DT)];
  ball.step(DT);
  expectClose(ball.velocity, [0, 1.5 * 30 * 0.6], 0.5);
});

test('a sphere that turns drags a ball with it', () => {
  const roller = { type: 'sphere', center: [0, -100], radius: 100, rotation: 0 };
  const ball = makeBalls({
    position: [0, 0.5],
    friction: 1,
    gravity: down(2),
    obstacles: [roller],
  });
  run(ball, 0.25, () => (roller.rotation -= 0.003 * DT));
  // A disc on a belt rolls at a third of the belt's speed.
  expectClose(ball.velocity[0], 0.3 / 3, 0.005);
});

test('a ball that rides a lift has no impacts', () => {
  const lift = { type: 'box', center: [0, -0.5], halfExtents: [2, 0.5] };
  const ball = makeBalls({
    position: [0, 0.03],
    radius: 0.03,
    restitution: 0.7,
    friction: 0.5,
    gravity: down(2),
    obstacles: [lift],
  });
  run(ball, 4, (step) => {
    expect(ball.impacts.count).toBe(0);
    lift.center[1] = -0.1 - 0.4 * Math.cos(2.5 * step * DT);
  });
  expectClose(ball.position[1], lift.center[1] + 0.53, 0.02);
});

test('a fast wall does not push balls through each other', () => {
  const wall = { type: 'box', center: [-1, 2], halfExtents: [1, 3] };
  const pile = run(heap(200, 25, { obstacles: [floorOf(2), wall] }), 0.3);
  run(pile, 0.4, () => {
    expect(worstOverlap(pile)).toBeLessThan(0.5);
    wall.center[0] += 10 * DT;
  });
});

test('a heap outlasts a step of seconds, and one of an hour says that it dropped time', () => {
  const bounds = { min: [0, 0], max: [1.1, 9] };
  const pile = run(heap(100, 10, { bounds, sleep: false }), 2);
  const before = pile.energy().potential;
  expect(pile.step(4).converged).toBe(true);
  expect(pile.step(3600).converged).toBe(false);
  expectClose(pile.energy().potential / before, 1, 0.02);
});

test.each([0.01, 1, 100])(
  "another engine's crate of %f kg rests on small balls, with a steady force",
  (mass) => {
    const crate = { type: 'box', center: [1, 0.35], halfExtents: [0.4, 0.2], mass };
    const bed = heap(20, 20, { obstacles: [floorOf(2), crate] });
    let speed = 0;
    for (let step = 0; step < 240; step++) {
      speed -= G * DT;
      crate.center[1] += speed * DT;
      bed.step(DT);
      const [, force] = bed.reactionOn(crate).force;
      speed += (force * DT) / mass;
      if (step > 200) expectClose(force / (mass * G), 1, 0.01);
    }
    expectClose(crate.center[1], 0.3, 0.003);
  },
);

test('a crate that scores of tiny balls bear at once does not sink among them', () => {
  const crate = { type: 'box', center: [0.4, 0.13], halfExtents: [0.35, 0.1], mass: 2 };
  const position = list(100, (ball) => [0.008 * ball, 0.004]).flat();
  const bed = heap(100, 100, {
    position,
    radius: 0.004,
    mass: 0.1,
    obstacles: [floorOf(2), crate],
  });
  let speed = 0;
  for (let step = 0; step < 120; step++) {
    speed -= G * DT;
    crate.center[1] += speed * DT;
    bed.step(DT);
    speed += (bed.reactionOn(crate).force[1] * DT) / crate.mass;
  }
  expectClose(crate.center[1], 0.108, 0.001);
});

describe.each([2, 3])('in %iD', (dim) => {
  test('the torque that resists rolling is part of the reaction', () => {
    const floor = floorOf(dim);
    const ball = makeBalls({
      dim,
      position: point(dim, 0, 0.5),
      velocity: point(dim, 3, 0),
      friction: 0.5,
      rollingFriction: 0.1,
      gravity: down(dim),
      obstacles: [floor],
    });
    run(ball, 1);
    const [before, start] = [angularMomentumOf(ball), ball.position[0]];
    ball.step(DT);
    // Gravity's torque about the origin, and the floor's.
    const torque = (-G * (start + ball.position[0])) / 2 - ball.reactionOn(floor).torque.at(-1);
    const change = (angularMomentumOf(ball) - before) / DT;
    expect(change).toBeGreaterThan(0.5);
    expectClose(torque, change, 0.03);
  });

  test.each([undefined, true])(
    'an open mesh with oneWay %s stops a ball from behind, or not',
    (oneWay) => {
      const pack = createPack();
      const ground = { type: 'mesh', mesh: groundMesh(pack, dim, 4, 4), oneWay };
      const ball = makeBalls(
        {
          dim,
          position: point(dim, 0.1, -1.5, 0.2),
          velocity: point(dim, 0, 4),
          obstacles: [ground],
        },
        pack,
      );
      expectClose(run(ball, 1).velocity[1], oneWay ? 4 : -4, 1e-3);
    },
  );
});

test('a snapshot from when `spin` was off by default opens in balls that are built by the same call', () => {
  const stored = readFileSync(new URL('snapshot-v2-defaults.bin', import.meta.url));
  const options = {
    position: [0, 0.5, 3, 0.5],
    velocity: [2, 0, 0, 0],
    friction: 0.1,
    gravity: [0, -10],
    obstacles: [floorOf(2)],
  };
  const balls = makeBalls(options);
  // It was stored after half a second of sliding.
  balls.restore(stored);
  expectClose(balls.position, [0.875, 0.5, 3, 0.5], 0.01);
  expectClose(balls.velocity, [1.5, 0, 0, 0], 0.01);
  expect([...balls.angularVelocity]).toEqual([0, 0]);
  expectClose(run(balls, 0.25).velocity[0], 1.25, 0.01);
});
