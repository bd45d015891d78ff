import type { WorkerHost } from './team.js';

/** Web Workers, made from a blob so that there is no file for a bundler to find. */
export const webWorkers: WorkerHost = {
  cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,

  start(main, onUp, onDown) {
    const source = `const receive = (${main})(() => postMessage(0)); onmessage = ({ data }) => receive(data);`;
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const worker = new Worker(url);
    worker.onmessage = onUp;
    worker.onerror = (event) =>
      onDown(event.message || 'if the page has a content security policy, add blob: to worker-src');
    return {
      post: (message) => worker.postMessage(message),
      end() {
        worker.terminate();
        URL.revokeObjectURL(url);
      },
    };
  },
};
