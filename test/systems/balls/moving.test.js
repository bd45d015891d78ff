// Obstacles that move, push back, and come from meshes.
import { CollisionMesh, createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import {
  angularMomentumOf,
  down,
  DT,
  floorOf,
  G,
  groundMesh,
  inertiaShare,
  lattice,
  list,
  makeBalls,
  momentumOf,
  point,
  run,
  spinZ,
  topSpeed,
  totalEnergy,
  vectorOf,
  worstOverlap,
} from './support.js';

/** Like `run`, with `place(time)` called before each step for the time at its end. */
function drive(balls, seconds, place, watch) {
  for (let step = 1; step <= Math.round(seconds / DT); step++) {
    place(step * DT);
    balls.step(DT);
    watch?.(step * DT);
  }
  return balls;
}

const turnOf = (dim, angle) =>
  dim === 2 ? angle : [0, 0, Math.sin(angle / 2), Math.cos(angle / 2)];

describe.each([2, 3])('in %sD', (dim) => {
  const heap = (count, across, options) => ({
    dim,
    position: lattice({ dim, count, across, pitch: 0.11, jitter: 0.004, origin: -0.055 * across }),
    radius: 0.05,
    restitution: 0.3,
    friction: 0.4,
    spin: true,
    gravity: down(dim),
    ...options,
  });

  test.each([2, 40, 2000])('a paddle at %s m/s sends a ball off at (1 + e) times that', (speed) => {
    const paddle = {
      type: 'box',
      center: point(dim, -0.3, 0),
      halfExtents: point(dim, 0.01, 0.5, 0.5),
      kinematic: true,
    };
    const ball = makeBalls({
      dim,
      position: point(dim, 0, 0),
      radius: 0.05,
      restitution: 0.8,
      obstacles: [paddle],
    });
    drive(ball, 0.5, (time) => (paddle.center[0] = -0.3 + speed * time));
    expectClose(ball.velocity, point(dim, 1.8 * speed, 0), 1e-4 * speed);
  });

  test('a flipper strikes with the speed that it has where it touches', () => {
    const flipper = {
      type: 'capsule',
      start: point(dim, 0, 0),
      end: point(dim, 1, 0),
      radius: 0.02,
      kinematic: true,
    };
    const ball = makeBalls({
      dim,
      position: point(dim, 0.6, 0.0501),
      radius: 0.03,
      restitution: 0.5,
      obstacles: [flipper],
    });
    drive(ball, DT, (time) => (flipper.end = point(dim, Math.cos(3 * time), Math.sin(3 * time))));
    expectClose(ball.velocity[1], 1.5 * 3 * 0.6, 0.01);
  });

  test.each([0.1, 0.5, 1])(
    'a bat that turns %s rad in a step sweeps a dead ball along',
    (angle) => {
      const bat = {
        type: 'capsule',
        start: point(dim, 0, 0),
        end: point(dim, 9, 0),
        radius: 0.5,
        kinematic: true,
      };
      const ball = makeBalls({
        dim,
        position: point(dim, 2, 0.61),
        radius: 0.1,
        restitution: 0,
        obstacles: [bat],
      });
      bat.end = point(dim, 9 * Math.cos(angle), 9 * Math.sin(angle));
      ball.step(DT);
      const [x, y] = ball.position;
      expectClose(y * Math.cos(angle) - x * Math.sin(angle), 0.65, 0.055);
    },
  );

  test.each([1, 20])(
    'balls that a press at %s m/s crushes stay this side of a thin wall',
    (speed) => {
      const halfExtents = point(dim, 0.005, 9, 9);
      const press = { type: 'box', center: point(dim, -0.5, 0), halfExtents, kinematic: true };
      const obstacles = [press, { type: 'box', center: point(dim, 0.005, 0), halfExtents }];
      const position = list(3, (index) => point(dim, -0.1 - 0.12 * index, 0)).flat();
      const balls = makeBalls({ dim, position, radius: 0.05, restitution: 0.3, obstacles });
      drive(balls, 1, (time) => (press.center[0] = Math.min(-0.12, speed * time - 0.5)));
      for (let index = 0; index < 3; index++) expect(balls.position[dim * index]).toBeLessThan(0);
    },
  );

  test('a bumper gives back more than it gets', () => {
    const bumper = { type: 'sphere', center: point(dim, 2, 0), radius: 0.5, restitution: 1.5 };
    const ball = makeBalls({
      dim,
      position: point(dim, 0, 0),
      velocity: point(dim, 2, 0),
      restitution: 0,
      obstacles: [bumper],
    });
    expectClose(run(ball, 1).velocity, point(dim, -3, 0), 1e-5);
  });

  test.each([false, true])('a conveyor drags a ball, with spin %s', (spin) => {
    const belt = floorOf(dim, { surfaceVelocity: point(dim, 2, 0), friction: 0.5 });
    const ball = makeBalls({
      dim,
      position: point(dim, 0, 0.5),
      spin,
      gravity: down(dim),
      obstacles: [belt],
    });
    const share = inertiaShare(dim);
    expectClose(run(ball, 1).velocity[0], spin ? (2 * share) / (1 + share) : 2, 0.003);
  });

  test.each([0, 3, -3])('a heap rides at rest in a box that moves at %s m/s', (speed) => {
    const box = {
      type: 'box',
      center: point(dim, 0, 0.7),
      halfExtents: point(dim, 0.23, 1, 0.23),
      inside: true,
      kinematic: true,
    };
    const drift = point(dim, speed, speed);
    const balls = makeBalls(
      heap(40, 4, {
        velocity: list(40, () => drift).flat(),
        rollingFriction: 0.1,
        obstacles: [box],
      }),
    );
    drive(balls, 4, (time) => (box.center = point(dim, speed * time, 0.7 + speed * time)));
    expectClose(balls.velocity, list(40, () => drift).flat(), 0.02);
    expect(worstOverlap(balls)).toBeLessThan(0.02);
    expectClose(balls.reactionOn(box).force, down(dim, 40 * G), 4);
  });

  test('a turning drum keeps its balls apart, and its reaction is their change of momenta', () => {
    const drum = {
      type: 'box',
      center: point(dim, 0, 0),
      halfExtents: point(dim, 0.8, 0.8, 0.3),
      rotation: turnOf(dim, 0),
      inside: true,
      kinematic: true,
    };
    const balls = makeBalls(heap(dim === 2 ? 45 : 150, 5, { obstacles: [drum] }));
    const { count } = balls;
    const leverage = () =>
      list(count, (index) => balls.position[dim * index]).reduce((a, b) => a + b);
    let before = [momentumOf(balls), angularMomentumOf(balls), leverage()];
    const errors = [];
    drive(
      balls,
      5,
      (time) => (drum.rotation = turnOf(dim, time)),
      () => {
        const after = [momentumOf(balls), angularMomentumOf(balls), leverage()];
        const { force, torque } = balls.reactionOn(drum);
        const weight = down(dim, count * G);
        expectClose(
          force,
          weight.map((part, axis) => part - (after[0][axis] - before[0][axis]) / DT),
          G / 2,
        );
        const turning = (-G * (before[2] + after[2])) / 2 - (after[1] - before[1]) / DT;
        expectClose(torque.at(-1), turning, 0.03 * count * G);
        errors.push(torque.at(-1) - turning);
        expect(worstOverlap(balls)).toBeLessThan(0.2);
        before = after;
      },
    );
    expect(Math.hypot(...errors) / Math.sqrt(errors.length)).toBeLessThan(0.003 * count * G);
  });

  test.each([0.01, 1, 100])('an obstacle of mass %s takes a blow as that mass would', (mass) => {
    const other = {
      type: 'sphere',
      center: point(dim, 1.01, 0),
      radius: 0.5,
      mass,
      kinematic: true,
    };
    const ball = run(
      makeBalls({
        dim,
        position: point(dim, 0, 0),
        velocity: point(dim, 2, 0),
        obstacles: [other],
      }),
      DT,
    );
    expectClose(ball.velocity[0], (2 * (1 - mass)) / (1 + mass), 1e-4);
    expectClose(ball.reactionOn(other).force[0] * DT, 2 - ball.velocity[0], 1e-4);
  });

  test('flush boxes are one floor', () => {
    const obstacles = list(50, (index) => ({
      type: 'box',
      center: point(dim, index / 2, -0.25),
      halfExtents: point(dim, 0.25, 0.25, 1),
    }));
    const ball = makeBalls({
      dim,
      position: point(dim, 0, 0.05),
      velocity: point(dim, 10, 0),
      radius: 0.05,
      restitution: 0.9,
      gravity: down(dim),
      obstacles,
    });
    run(ball, 2, () => expect(ball.impacts.count).toBe(0));
    expectClose(ball.velocity, point(dim, 10, 0), 1e-3);
  });

  test.each([0.03, 0.3, 1])('a ball of radius %s feels no seam of a sloping mesh', (radius) => {
    const pack = createPack();
    const mesh = groundMesh(pack, dim, 10, 80);
    const obstacles = [{ type: 'mesh', mesh, rotation: turnOf(dim, -0.3) }];
    const position = point(dim, radius * Math.sin(0.3), radius * Math.cos(0.3));
    const ball = makeBalls(
      {
        dim,
        position,
        radius,
        restitution: 0.9,
        friction: 0.5,
        spin: true,
        gravity: down(dim),
        obstacles,
      },
      pack,
    );
    run(ball, 2, () => expect(ball.impacts.count).toBe(0));
    const speed = (2 * G * Math.sin(0.3)) / (1 + inertiaShare(dim));
    expectClose(ball.velocity, point(dim, speed * Math.cos(0.3), -speed * Math.sin(0.3)), 0.01);
    expectClose(spinZ(ball) * radius, -speed, 0.01);
  });

  test('balls on a bumpy mesh stay on top of it, and gain no energy', () => {
    const pack = createPack();
    const heightAt = (x, z) => 0.15 * (x * x + z * z) + 0.03 * Math.sin(5 * x) * Math.cos(4 * z);
    const obstacles = [{ type: 'mesh', mesh: groundMesh(pack, dim, 4, 70, heightAt) }];
    const options = heap(100, dim === 2 ? 20 : 10, { obstacles });
    options.position = options.position.map((value, entry) =>
      entry % dim === 1 ? value + 3 : 2 * value + 0.5,
    );
    const balls = makeBalls(options, pack);
    let last = totalEnergy(balls);
    run(balls, 4, () => {
      expect(totalEnergy(balls)).toBeLessThan(last + 0.2);
      last = totalEnergy(balls);
      for (let index = 0; index < balls.count; index++) {
        const [x, y, z = 0] = vectorOf(balls.position, index, dim);
        expect(y - heightAt(x, z)).toBeGreaterThan(0.04);
      }
    });
  });

  test('a ball that slides over the facets of hills gains no energy', () => {
    const pack = createPack();
    const heightAt = (x, z) => 0.15 * (x * x + z * z) + 0.2 * Math.sin(2.1 * x + z);
    const obstacles = [{ type: 'mesh', mesh: groundMesh(pack, dim, 4, 32, heightAt) }];
    const ball = makeBalls(
      {
        dim,
        position: point(dim, 2, 1.5, 1),
        radius: 0.1,
        restitution: 0,
        gravity: down(dim),
        obstacles,
      },
      pack,
    );
    let least = totalEnergy(ball);
    run(ball, 4, () => {
      // It may be eased out of an overlap of a few hundredths of its radius.
      expect(totalEnergy(ball) - least).toBeLessThan(0.005 * G);
      least = Math.min(least, totalEnergy(ball));
    });
  });

  test('a rolling ball bounces off a step in the mesh that it rolls on', () => {
    const pack = createPack();
    const profile = [
      [2, 1],
      [1, 1],
      [1, 0],
      [-1, 0],
    ];
    const mesh = new CollisionMesh(
      pack,
      dim === 2
        ? { dim, position: profile.flat(), segments: [0, 1, 1, 2, 2, 3] }
        : {
            dim,
            position: profile.flatMap((place) => [...place, -1, ...place, 1]),
            triangles: [0, 2, 4].flatMap((at) => [at, at + 2, at + 1, at + 1, at + 2, at + 3]),
          },
    );
    const ball = makeBalls(
      {
        dim,
        position: point(dim, 0, 0.1),
        velocity: point(dim, 0.7, 0),
        radius: 0.1,
        restitution: 0.8,
        gravity: down(dim),
        obstacles: [{ type: 'mesh', mesh }],
      },
      pack,
    );
    expectClose(run(ball, 2).position[0], 0.9 - 0.56 * (2 - 0.9 / 0.7), 1e-3);
  });

  test('rollback with a moving obstacle gives the same bits, in a list that is reordered', () => {
    const stirrer = { type: 'sphere', center: point(dim, 0, -0.2), radius: 0.15, kinematic: true };
    const obstacles = [stirrer, floorOf(dim, { point: point(dim, 0, -0.25) })];
    const balls = makeBalls(heap(40, 4, { obstacles }));
    const stir = (start) =>
      drive(balls, 0.5, (time) => (stirrer.center[0] = Math.sin(3 * (start + time))));
    stirrer.center[0] = 0;
    const saved = stir(0).snapshot();
    const first = stir(0.5).snapshot();
    balls.restore(saved);
    expect(stir(0.5).snapshot()).toEqual(first);
    obstacles.reverse();
    expect(topSpeed(stir(1))).toBeLessThan(6);
  });
});

test('every ball gets through a plinko board with rough pegs', () => {
  const obstacles = list(210, (index) => {
    const row = Math.floor(index / 15);
    return {
      type: 'sphere',
      center: [0.08 * (index % 15) + 0.04 * (row % 2), -0.07 * row],
      radius: 0.01,
    };
  });
  const board = makeBalls({
    position: [],
    capacity: 100,
    radius: 0.012,
    restitution: 0.5,
    friction: 0.4,
    spin: true,
    gravity: down(2),
    obstacles,
  });
  run(board, 16, (step) => {
    if (board.count < 100 && step % 4 === 0)
      board.add({ position: [0.56 + 0.3 * Math.sin(board.count ** 2), 0.1] });
  });
  expect(Math.max(...list(100, (index) => board.position[2 * index + 1]))).toBeLessThan(-1);
});
