import { expect } from 'vitest';

/** What user/example.js must report. */
export const worked = (backend, threads, reason) => ({
  result: [-1, -0.25, 1, 0.75, true],
  backend,
  threads,
  reason: reason && expect.stringMatching(reason),
});
