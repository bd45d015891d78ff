import type { WorkerHost } from './team.js';

/** Web Workers, made from a blob so that there is no file for a bundler to find. */
export const webWorkers: WorkerHost = {
  cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,

  start(main, message, onUp, onDown) {
    const url = URL.createObjectURL(new Blob([`onmessage = ({ data }) => (${main})(data, () => postMessage(0));`], { type: 'text/javascript' }));
    const worker = new Worker(url);
    worker.onmessage = onUp;
    worker.onerror = (event) => onDown(event.message || 'if the page has a content security policy, add blob: to worker-src');
    worker.postMessage(message);
    return () => {
      worker.terminate();
      URL.revokeObjectURL(url);
    };
  },
};
