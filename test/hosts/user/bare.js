// No bundler and no import map. The query names a job and its options.
import * as carom from './node_modules/carom/build/dist/index.js';
import { example } from './example.js';
import { show } from './show.js';

const query = new URLSearchParams(location.search);
const options = JSON.parse(query.get('options'));
const JOBS = {
  example: () => example(carom, options),
  suite: async () => (await import('./test/determinism/suite.js')).runSuite(carom, options),
  module: async () =>
    example(carom, {
      module: await WebAssembly.compileStreaming(
        fetch('./node_modules/carom/build/dist/carom.wasm'),
      ),
    }),
  worker: () =>
    new Promise((resolve, reject) => {
      const worker = Object.assign(new Worker('./worker.js', { type: 'module' }), {
        onmessage: ({ data }) => resolve(data),
        onerror: ({ message }) => reject(message),
      });
      worker.postMessage(options);
    }),
};

show(JOBS[query.get('job')]());
