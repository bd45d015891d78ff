// Obstacles that move mean the same in every system.
import { createPack } from 'carom';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { dot, minus, scaled } from '../../support/vectors.js';
import {
  boxShell,
  DT,
  FLOORS,
  G,
  HALF,
  list,
  Load,
  LOADS,
  MASS,
  mover,
  plus,
  turned,
  turnOf,
} from './loads.js';

const pack = createPack();
const TYPES = Object.keys(FLOORS);
const gravity = [0, -G, 0];

describe.each(LOADS)('$kind in $dim D', ({ kind, dim }) => {
  const cut = (...vector) => vector.slice(0, dim);
  const load = (options) => new Load(pack, { kind, dim, at: [0, HALF, 0], ...options });
  const floorOf = (type, options) => ({ ...FLOORS[type](pack, dim), ...options });

  describe.each([2, 20, 300])('at %d m/s', (speed) => {
    test.each(TYPES)('a thin %s strikes it', (type) => {
      const paddle = floorOf(type, { kinematic: true });
      const move = mover(paddle);
      const struck = load({ at: [0.03, 0.33, 0.02], obstacles: [paddle] });
      struck.run(12 * DT, {
        before: (time) => move([0, speed * time, 0]),
        after: (time) =>
          expect(struck.clearance(([, y]) => y - speed * time)).toBeGreaterThan(
            -struck.sinkingAt(speed),
          ),
      });
      // From no bounce to a perfect one.
      expectClose(struck.velocity[1] / speed, 1.5, 0.501);
    });

    test.each(TYPES)('it does not pass through a thin %s', (type) => {
      const thrown = load({
        at: [0.03, 0.33, 0.02],
        velocity: [0, -speed, 0],
        obstacles: [floorOf(type)],
      });
      thrown.run(12 * DT, {
        after: () =>
          expect(thrown.clearance(([, y]) => y)).toBeGreaterThan(-thrown.sinkingAt(speed)),
      });
    });

    test.each(['sphere', 'capsule'])('a %s does not jump over it', (type) => {
      const round = { type, radius: 0.4, kinematic: true };
      if (type === 'sphere') round.center = cut(0, -0.6, 0);
      else Object.assign(round, { start: cut(-1, -0.6, 0), end: cut(1, -0.6, 0) });
      const move = mover(round);
      const struck = load({ obstacles: [round] });
      struck.run(0.2 / speed + 2 * DT, { before: (time) => move([0, speed * time, 0]) });
      expectClose(struck.velocity[1] / speed, 1.4, 0.6);
    });
  });

  describe.each([3, 30])('at %d rad/s', (rate) => {
    const bats = {
      box: (angle) => ({ halfExtents: cut(3, 0.02, 1), rotation: turnOf(dim, angle) }),
      mesh: (angle) => ({ rotation: turnOf(dim, angle) }),
      plane: (angle) => ({ normal: turned(cut(0, 1, 0), angle) }),
      capsule: (angle) => ({ end: turned(cut(3, 0, 0), angle) }),
    };
    test.each(Object.keys(bats))('a turning %s passes on its local speed', (type) => {
      const pivot = { plane: 'point', capsule: 'start' }[type] ?? 'center';
      const bat = { type, [pivot]: cut(0, 0, 0), kinematic: true, ...bats[type](0) };
      if (type === 'mesh') bat.mesh = boxShell(pack, cut(3, 0.02, 1));
      if (type === 'capsule') bat.radius = 0.5;
      const at = [2, HALF + (bat.radius ?? 0.02) + 0.01, 0];
      const struck = load({ at, obstacles: [bat] });
      const angle = rate * DT * (rate < 10 ? 3 : 1);
      struck.run(angle / rate, { before: (time) => Object.assign(bat, bats[type](rate * time)) });
      const [along, over] = turned(struck.center, -angle);
      expect(over).toBeGreaterThan(bat.radius ?? 0.02);
      expectClose(turned(struck.velocity, -angle)[1] / (rate * along), 1.4, 0.6);
    });
  });

  test.each(TYPES)('a %s that slides drags it along', (type) => {
    const platform = floorOf(type, { kinematic: true });
    const move = mover(platform);
    const carried = load({ gravity, friction: 0.5, obstacles: [platform] });
    carried.run(1, { before: (time) => move([time, 0, 0]) });
    expectClose(carried.velocity, cut(1, 0, 0), 0.01);
    // It slips by v² / 2μg.
    expectClose(carried.center[0], 1 - 1 / G, 0.012);
  });

  test.each(TYPES)('a %s with kinematic: false jumps, and drags nothing', (type) => {
    const platform = floorOf(type, { kinematic: false });
    const move = mover(platform);
    const left = load({ gravity, friction: 0.5, obstacles: [platform] });
    left.run(0.5, { before: (time) => move([time, 0, 0]) });
    expectClose(left.center, cut(0, HALF, 0), 0.002);
  });

  test.each(TYPES)('a %s that rises faster and faster bears m (g + a)', (type) => {
    const lift = floorOf(type, { kinematic: true });
    const move = mover(lift);
    const lifted = load({ gravity, obstacles: [lift] });
    lifted.run(1, { before: (time) => move([0, 1.5 * time * time, 0]) });
    expectClose(lifted.center[1], 1.5 + HALF, 0.005);
    expectClose(lifted.system.reactionOn(lift).force, cut(0, -MASS * (G + 3), 0), 0.5);
  });

  test.runIf(dim === 3).each(['box', 'open mesh'])('a turntable of a %s takes it round', (type) => {
    const table = floorOf(type, { kinematic: true });
    const start = { at: [1, HALF, 0], velocity: [0, 0, -1] };
    const carried = load({ ...start, gravity, friction: 0.5, obstacles: [table] });
    carried.run(2, {
      before: (time) => (table.rotation = [0, Math.sin(time / 2), 0, Math.cos(time / 2)]),
    });
    expectClose(carried.center, [Math.cos(2), HALF, -Math.sin(2)], 0.02);
  });

  describe.each([
    [5, 0, -3],
    [-30, 12, 7],
    [3, -25, 0],
  ])('seen from a frame at %d, %d, %d m/s', (...frame) => {
    test.each(TYPES)('it lands on a %s and slides to a wall as it does at rest', (type) => {
      const [still, moving] = [[0, 0, 0], frame].map((velocity) => {
        const wall = { type: 'box', center: cut(1, 0.5, 0), halfExtents: cut(0.1, 0.5, 1) };
        const obstacles = [floorOf(type, { kinematic: true }), { ...wall, kinematic: true }];
        const move = mover(...obstacles);
        const thrown = load({
          at: [0, 0.15, 0],
          velocity: plus([2.5, 0, 0.5], velocity),
          gravity,
          friction: 0.3,
          obstacles,
        });
        const path = [];
        thrown.run(0.6, {
          before: (time) => move(scaled(velocity, time)),
          after: (time) => path.push(...minus(thrown.center, scaled(velocity, time))),
        });
        return path;
      });
      expectClose(moving, still, 0.01);
    });
  });

  describe('among obstacles that each have their own motion', () => {
    /** A platform that carries the load, a lid that comes down beside it, and distant pegs. */
    function scene() {
      const platform = floorOf('box', { kinematic: true, friction: 0.6 });
      const pusher = { type: 'capsule', start: cut(-0.5, 0, 0), radius: 0.3, kinematic: true };
      const pegs = list(3, (peg) => ({
        type: 'box',
        center: cut(peg, 3, 0),
        halfExtents: cut(0.1, 0.1, 0.1),
        kinematic: true,
      }));
      const pose = (time) => {
        platform.center = cut(-0.5 * time, 0.1 * time * time - 0.01, 0);
        platform.rotation = turnOf(dim, 0.1 * time);
        pusher.end = cut(time - 0.5, 0.4, 0);
      };
      pose(0);
      const obstacles = [platform, pusher, ...pegs];
      return { obstacles, pose, carried: load({ gravity, obstacles }) };
    }
    const alone = () => {
      const { carried, pose } = scene();
      return carried.run(0.5, { before: pose }).points.flat();
    };

    test('the order of the list does not matter', () => {
      const { obstacles, carried, pose } = scene();
      carried.run(0.5, { before: pose, after: () => obstacles.push(obstacles.shift()) });
      expectClose(carried.points.flat(), alone(), 1e-3);
    });

    test('others may come and go', () => {
      const { obstacles, carried, pose } = scene();
      const peg = { ...obstacles.at(-1) };
      const after = () => (obstacles.length === 5 ? obstacles.unshift(peg) : obstacles.shift());
      carried.run(0.5, { before: pose, after });
      expectClose(carried.points.flat(), alone(), 1e-5);
    });

    test('a fresh object carries on from the one whose slot it takes', () => {
      const { obstacles, carried, pose } = scene();
      const posed = [...obstacles];
      const before = (time) => {
        pose(time);
        posed.forEach((obstacle, slot) => (obstacles[slot] = { ...obstacle }));
      };
      expect(carried.run(0.5, { before }).points.flat()).toEqual(alone());
    });

    test('a snapshot replays to the bit, in the same system and in a late joiner', () => {
      const first = scene();
      const snapshot = first.carried.run(0.25, { before: first.pose }).system.snapshot();
      const { time } = first.carried;
      const reaction = first.carried.system.reactionOn(first.obstacles[0]);
      const ending = first.carried.run(0.25, { before: first.pose }).system.snapshot();
      for (const { carried, pose, obstacles } of [first, scene()]) {
        carried.system.restore(snapshot);
        carried.time = time;
        expect(carried.system.reactionOn(obstacles[0])).toEqual(reaction);
        expect(carried.run(0.25, { before: pose }).system.snapshot()).toEqual(ending);
      }
    });
  });

  test('a level that scrolls through a recycled list moves nothing', () => {
    const peg = (x) => ({ type: 'sphere', center: cut(x, 0, 0), radius: 0.1, kinematic: true });
    const obstacles = [peg(0), peg(0.5), peg(1)];
    const between = load({ at: [0.75, 0, 0], obstacles }).run(DT);
    obstacles.shift();
    obstacles.push(peg(1.5));
    const { velocity } = between.run(DT);
    expectClose(dot(velocity, velocity), 0, 1e-10);
  });
});
