import { expect, test } from 'vitest';
import { Race } from '../../demo/scenes/bench/race.ts';

/** Other programs take 8 ms after every 4 of ours. The clock ticks every `tick` ms. */
function busyMachine(tick) {
  let used = 0;
  return {
    work: (ms) => (used += ms),
    now: () => tick * Math.floor(((used += 1e-4) + 8 * Math.floor(used / 4)) / tick),
  };
}

test.each([
  [100, 0.1],
  [16_000, 0.1],
  [16_000, 1],
  [131_072, 0.1],
])(
  'a tenfold lead on %d items shows as that on a busy machine, with ticks of %d ms',
  (count, tick) => {
    const { work, now } = busyMachine(tick);
    const jobs = [0.7, 7].map((ns) => () => work((ns * count) / 1e6));
    const race = new Race(jobs, count, now);
    for (let round = 0; round < 60; round++) race.run();
    expect(race.best[1] / race.best[0]).toBeGreaterThan(9);
    expect(race.best[1] / race.best[0]).toBeLessThan(11);
  },
);
