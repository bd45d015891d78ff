// For workerd, which calls `test` as a handler. It prints the outcome of each way to make a pack.
import * as carom from 'carom';
import module from 'carom/carom.wasm';
import { example } from './example.js';
import { runSuite } from './test/determinism/suite.js';

const maxBytes = 32 << 20;
const topLevel = carom.createPack({ maxBytes });

export default {
  async test() {
    const outcomes = {
      topLevel: await example({ ...carom, createPack: () => topLevel }),
      module: await example(carom, { module, maxBytes }),
      suite: await runSuite(carom, { module }),
    };
    console.log(`outcome ${JSON.stringify(outcomes)}`);
  },
};
