import { Balls, createPack } from 'carom';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';

const DT = 1 / 60;
const makeBalls = (options) =>
  new Balls(createPack(), { dim: 2, radius: 0.1, mass: 1, restitution: 0, ...options });

function drawn(balls, alpha) {
  const out = {
    position: new Float32Array(balls.position.length),
    rotation: new Float64Array(balls.rotation.length),
  };
  balls.interpolate(alpha, out);
  return out;
}

test('it gives the ends exactly, and a steady motion in between', () => {
  const balls = makeBalls({ position: [0, 0], velocity: [6, 0], angularVelocity: 300 });
  expect([...drawn(balls, 0.5).position]).toEqual([0, 0]);
  balls.step(DT);
  const before = balls.position.slice();
  balls.step(DT);
  balls.step(0);
  expect([drawn(balls, 0).position, drawn(balls, 1).position]).toEqual([
    before,
    balls.position.slice(),
  ]);
  expectClose(drawn(balls, 0.25).position, [0.125, 0], 1e-6);
  expectClose(drawn(balls, 0.25).rotation, [6.25], 1e-5);
});

test('a quaternion turns the shorter way, and keeps its length', () => {
  const balls = makeBalls({
    dim: 3,
    position: [0, 0, 0],
    angularVelocity: [0, 0, 60 * (2 * Math.PI - 1)],
  });
  balls.step(DT);
  const [x, y, z, w] = drawn(balls, 0.5).rotation;
  expectClose([x, y, z * Math.sign(w), Math.abs(w)], [0, 0, Math.sin(-0.25), Math.cos(0.25)], 1e-5);
});

test('it follows add, remove and restore, and a ball that was put elsewhere leaves no streak', () => {
  const options = { position: [0, 0, 0, 1, 0, 2], velocity: [60, 0, 120, 0, 180, 0], capacity: 4 };
  const [balls, twin] = [makeBalls(options), makeBalls(options)];
  balls.step(DT);
  balls.position[2] = 100;
  balls.step(DT);
  balls.remove(0);
  balls.add({ position: [9, 9] });
  twin.restore(balls.snapshot());
  for (const each of [balls, twin])
    expectClose(drawn(each, 0.5).position, [4.5, 2, 101, 1, 9, 9, 0, 0], 1e-4);
});

test('a step that is refused leaves the last one to be drawn', () => {
  const balls = makeBalls({ position: [0, 0], velocity: [60, 0] });
  balls.step(DT);
  balls.mass[0] = NaN;
  expect(() => balls.step(DT)).toThrow(/mass/);
  expectClose(drawn(balls, 0.5).position, [0.5, 0], 1e-6);
});

test('bad arguments are refused, and nothing is written', () => {
  const balls = makeBalls({ position: [1, 2, 3, 4] });
  const position = new Float32Array(4);
  const refuses = (alpha, out, type, pattern) =>
    expectRefusal(() => balls.interpolate(alpha, out), type, pattern);
  refuses(1.5, { position }, RangeError, /Balls.interpolate: alpha must be a number from 0 to 1/);
  refuses(0, {}, TypeError, /position must be a Float32Array/);
  refuses(
    0,
    { position, rotation: new Float32Array(1) },
    RangeError,
    /rotation must have length 2 or more, got 1/,
  );
  refuses(0, { position: balls.position }, RangeError, /position is a live array/);
  refuses(0, { position, angle: position }, TypeError, /angle is an unknown key/);
  expect([...position]).toEqual([0, 0, 0, 0]);
});
