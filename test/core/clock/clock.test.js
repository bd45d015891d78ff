import { FixedClock } from 'carom';
import { expect, test } from 'vitest';
import { expectClose, expectRefusal } from '../../support/expect.js';
import { seeded } from '../../support/random.js';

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

/** What a clock makes of 3,000 frames whose timestamps jitter, and are rounded, by so many ms. */
function framesAt(rate, jitter, grain) {
  const random = seeded(rate);
  const stamp = (frame) =>
    grain * Math.round((1234.5 + (1000 * frame) / rate + random(-jitter, jitter)) / grain);
  const clock = new FixedClock();
  const first = stamp(0);
  let [last, total] = [first, 0];
  return Array.from({ length: 3000 }, (_, frame) => {
    const now = stamp(frame + 1);
    const steps = clock.advance((now - last) / 1000);
    [last, total] = [now, total + steps];
    const drawn = total + clock.alpha;
    return { steps, drawn, behind: ((now - first) / 1000) * 60 - drawn };
  });
}

// Chrome rounds to 0.1 ms, and Firefox and Safari to 1 ms. A time that is read in the callback
// jitters.
const TIMERS = [
  [0, 0.1],
  [0, 1],
  [0.5, 1],
  [1, 0.1],
];

test.each([...TIMERS, [3, 0.1]])(
  'with a jitter of %d ms and a grain of %d, 60 Hz gets one step a frame, and 30 Hz two',
  (jitter, grain) => {
    const counts = (rate) => framesAt(rate, jitter, grain).map(({ steps }) => steps);
    expect(new Set(counts(60).slice(4))).toEqual(new Set([1]));
    expect(new Set(counts(30).slice(4))).toEqual(new Set([2]));
    // 3,000 frames at 59.94 Hz last 3,003 steps.
    expect(counts(59.94).filter((steps) => steps !== 1).length).toBeLessThanOrEqual(4);
  },
);

test.each(TIMERS)(
  'with a jitter of %d ms and a grain of %d, 120 Hz steps in every other frame',
  (jitter, grain) => {
    const frames = framesAt(120, jitter, grain).slice(8);
    const pairs = frames.slice(1).map(({ steps }, frame) => steps + frames[frame].steps);
    expect(new Set(pairs)).toEqual(new Set([1]));
  },
);

test.each([24, 50, 58, 59.94, 60.05, 75, 90, 120, 144, 165, 240])(
  'at %d Hz it keeps real time, and what is drawn with alpha moves evenly',
  (rate) => {
    const frames = framesAt(rate, 0, 0.1);
    expect(Math.max(...frames.map(({ behind }) => Math.abs(behind)))).toBeLessThan(0.41);
    const moves = frames.slice(21).map(({ drawn }, frame) => drawn - frames[frame + 20].drawn);
    expectClose(moves, Array(moves.length).fill(60 / rate), 0.01);
  },
);
