import { rounded } from '../../support/format.js';

/**
 * A whole simulation, and one number by which to tell that two of them agree.
 * @typedef {{ frame: () => unknown, outcome: () => number }} Engine
 */

/** Frames in a turn. A turn is long enough to have the cache to itself. */
const TURN = 10;
/** Turns that are not timed, while the JS engine compiles. */
const WARM_UP = 2;

/**
 * A row of a table. The two take turns, so that a slow spell hits both.
 * @param {Engine} peer
 * @param {Engine} ours
 * @param {number} frames
 * @param {number} tolerance The share by which their outcomes may differ.
 * @returns {Record<string, number>}
 */
export function race(peer, ours, frames, tolerance) {
  const times = [0, 0];
  for (let turn = 0; turn < frames / TURN; turn++) {
    [peer, ours].forEach(({ frame }, side) => {
      const start = performance.now();
      for (let step = 0; step < TURN; step++) frame();
      if (turn >= WARM_UP) times[side] += (performance.now() - start) / (frames - WARM_UP * TURN);
    });
  }
  const [expected, outcome] = [peer.outcome(), ours.outcome()];
  if (!(Math.abs(outcome / expected - 1) <= tolerance))
    throw new Error(`The outcome is ${outcome}, and the peer's is ${expected}`);
  return {
    'peer ms': rounded(times[0]),
    'carom ms': rounded(times[1]),
    'times faster': rounded(times[0] / times[1]),
    "peer's outcome": rounded(expected),
    "carom's": rounded(outcome),
  };
}
