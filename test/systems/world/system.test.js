// What a world promises as a system: its members, its sleep and its snapshots.
import * as carom from 'carom';
import { createPack, DiceBoxes, World } from 'carom';
import { describe, expect, test } from 'vitest';
import { describeSystem } from '../../core/system/contract.js';
import { expectForgeriesHarmless } from '../../core/system/forgery.js';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { meeting, stateOf } from './scenes.js';
import { ballIn, down, DT, floorOf, G, jellyIn, plateIn, run, worldOf } from './support.js';

/** It disposes of its systems too, as the contract expects. */
function owning(pack, radius) {
  const world = meeting(carom, pack, radius);
  const { systems } = world;
  const dispose = () => [
    World.prototype.dispose.call(world),
    systems.forEach((each) => each.dispose()),
  ];
  return Object.assign(world, { dispose });
}

describeSystem('World', {
  build: (pack) => owning(pack),
  buildOther: (pack) => owning(pack, 0.06),
  state: stateOf,
  dt: DT,
  steps: 15,
});

test('damage to a snapshot does no harm', () => {
  const pack = createPack();
  const good = run(owning(pack), 0.25).snapshot();
  expectForgeriesHarmless({ pack, build: () => owning(pack), good, dt: DT, runs: 40 });
});

test('a system that meets no other has the bits that it has alone', () => {
  const pack = createPack();
  const [alone, guest] = [0, 1].map(() =>
    jellyIn(pack, 3, [0, 0.1, 0], { gravity: down(3), obstacles: [floorOf(3)] }),
  );
  run(worldOf(pack, guest, ballIn(pack, 3, { position: [50, 0, 0] })), 0.5);
  expect(guest.snapshot()).toEqual(run(alone, 0.5).snapshot());
});

test('a system that leaves is stepped by itself again, and no longer bears the others', () => {
  const pack = createPack();
  const plate = plateIn(pack, 2, 0);
  const ball = ballIn(pack, 2, { position: [0, 0.1], gravity: down(2) });
  const world = run(worldOf(pack, plate, ball), 0.5);
  expectRefusal(() => plate.step(DT), TypeError, /SpringNetwork\.step: this system is in a World/);
  expectRefusal(() => ball.step(DT), TypeError, /Balls\.step: this system is in a World/);
  world.remove(plate);
  expect(plate.step(DT).converged).toBe(true);
  expect(world.systems).toEqual([ball]);
  const settling = ball.velocity[1];
  expectClose(settling, 0, 0.02);
  run(world, 0.5);
  expectClose(ball.velocity[1], -0.5 * G, 0.01);
  expectClose(ball.velocity[1] - settling, -0.5 * G, 1e-4);
  expectRefusal(() => world.remove(plate), RangeError, /not in this world/);
});

test('what cannot join is refused by name, and the others stay free', () => {
  const pack = createPack();
  const ball = ballIn(pack, 2, { position: [0, 0] });
  const [taken, disposed] = [0, 1].map(() => ballIn(pack, 2, { position: [0, 0] }));
  worldOf(pack, taken);
  disposed.dispose();
  const dice = Object.create(DiceBoxes.prototype);
  const used = pack.bytesInUse;
  for (const [system, Type, message] of [
    [ballIn(createPack(), 2, { position: [0, 0] }), RangeError, /systems\[1\] is of another pack/],
    [taken, RangeError, /systems\[1\] is in a world already/],
    [ball, RangeError, /systems\[1\] is in a world already/],
    [disposed, TypeError, /this Balls has been disposed/],
    [dice, TypeError, /dice/],
    [{}, TypeError, /systems\[1\] must be a Balls/],
  ]) {
    expectRefusal(() => worldOf(pack, ball, system), Type, message);
    expect(pack.bytesInUse).toBe(used);
  }
  expectRefusal(
    () => worldOf(pack, ball, ballIn(pack, 3, { position: [0, 0, 0] })),
    RangeError,
    /dim/,
  );
  expect(ball.step(DT).converged).toBe(true);
});

test('a value out of range in one system is refused before any moves', () => {
  const world = run(meeting(carom, createPack()), 0.2);
  const [net, , jelly] = world.systems;
  const before = net.position.slice();
  jelly.velocity[4] = NaN;
  expectRefusal(() => world.step(DT), RangeError, /World\.step: velocity\[4\]/);
  expect(net.position).toEqual(before);
});

describe('asleep', () => {
  function resting() {
    const pack = createPack();
    const floor = floorOf(2);
    const obstacles = [floor];
    const jelly = jellyIn(pack, 2, [-0.15, 0], { gravity: down(2), obstacles });
    const ball = ballIn(pack, 2, {
      position: [0, 0.41],
      rollingFriction: 0.2,
      gravity: down(2),
      capacity: 2,
    });
    const world = run(worldOf(pack, jelly, ball), 6);
    expect([jelly.isResting(0), ball.isResting(0)]).toEqual([true, true]);
    return { pack, floor, obstacles, jelly, ball, world };
  }

  test('systems lie quite still, and their loads are still reported', () => {
    const { world, jelly, floor } = resting();
    const before = world.snapshot();
    expect(run(world, 0.5).snapshot()).toEqual(before);
    expectClose(jelly.reactionOn(floor).force[1] / G, -10, 0.05);
  });

  test.each(
    Object.entries({
      'the floor goes': ({ obstacles }) => obstacles.pop(),
      'the floor moves': ({ floor }) => (floor.point[1] = -1),
      'a velocity is written': ({ ball }) => (ball.velocity[1] = 3),
      'gravity turns': ({ ball }) => (ball.gravity = [0, 9]),
      'the jelly leaves': ({ world, jelly }) => world.remove(jelly),
      'another system strikes them': ({ world, pack }) =>
        world.add(ballIn(pack, 2, { position: [-1, 0.42], velocity: [9, 0] })),
    }),
  )('they wake when %s', (_, disturb) => {
    const scene = resting();
    const [x, y] = scene.ball.position;
    disturb(scene);
    run(scene.world, 0.25);
    expect(Math.hypot(scene.ball.position[0] - x, scene.ball.position[1] - y)).toBeGreaterThan(0.2);
  });

  test('a snapshot keeps them asleep, and keeps a write that is to wake them', () => {
    const [first, second] = [resting(), resting()];
    first.ball.velocity[0] = 1;
    run(second.world, 0.1).restore(first.world.snapshot());
    expect(run(second.world, 0.2).snapshot()).toEqual(run(first.world, 0.2).snapshot());
    expect(second.ball.position[0]).toBeGreaterThan(0.05);
  });
});
