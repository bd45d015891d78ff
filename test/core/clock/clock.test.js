import { FixedClock } from 'carom';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';

test.each([30, 60, 75, 144])('a second of frames at %i Hz makes 60 steps', (rate) => {
  const clock = new FixedClock();
  expect(
    Array.from({ length: rate }, () => clock.advance(1 / rate)).reduce((sum, steps) => sum + steps),
  ).toBe(60);
  expectClose([clock.alpha, clock.dropped], [0, 0], 1e-9);
});

test('after a sleep of 30 s it takes its most steps, and reports the rest as dropped', () => {
  const clock = new FixedClock({ dt: 0.01, maxSteps: 5 });
  expect(clock.advance(30.004)).toBe(5);
  expectClose([clock.dropped, clock.alpha], [29.95, 0.4], 1e-9);
  expect(clock.advance(0.007)).toBe(1);
  expectClose([clock.dropped, clock.alpha], [0, 0.1], 1e-9);
});

test('refuses bad settings and times', () => {
  expectRefusal(() => new FixedClock({ dt: 0 }), RangeError, /dt/);
  expectRefusal(() => new FixedClock({ maxSteps: 1.5 }), RangeError, /maxSteps/);
  expectRefusal(() => new FixedClock().advance(NaN), RangeError, /elapsed/);
});
