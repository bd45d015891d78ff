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
  // Fills the host with packs, keeps them all, and then disposes of them.
  crowd() {
    const packs = [];
    try {
      while (packs.length < 300) packs.push(carom.createPack({ maxBytes: 1024 }));
    } catch ({ message }) {
      const { backend } = carom.createPack();
      for (const pack of packs) pack.dispose();
      return Promise.resolve({
        message,
        backend,
        afterwards: carom.createPack({ maxBytes: 1024 }).backend,
        kept: packs.length > 0,
      });
    }
    return Promise.resolve({});
  },
  async worklet() {
    const context = new OfflineAudioContext(1, 128, 44100);
    await context.audioWorklet.addModule('./worklet.js');
    const { port } = new AudioWorkletNode(context, 'carom');
    return new Promise((resolve) => (port.onmessage = ({ data }) => resolve(data)));
  },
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
