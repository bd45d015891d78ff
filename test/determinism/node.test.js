import * as carom from 'carom';
import { expect, test } from 'vitest';
import { expectedOf, runSuite, SETUPS } from './suite.js';

test.each(SETUPS)('the pinned hashes come out on $backend with $threads threads', async (setup) => {
  expect(await runSuite(carom, setup)).toEqual(expectedOf(setup));
});
