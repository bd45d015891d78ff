import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { WorkerHost } from './team.js';

export const nodeWorkers: WorkerHost = {
  cores: availableParallelism,

  start(main, onUp, onDown) {
    const source = `import('node:worker_threads').then(({ parentPort }) => parentPort.on('message', (${main})(() => parentPort.postMessage(0))));`;
    const worker = new Worker(source, { eval: true, execArgv: [] });
    // It holds the process until it is up, or `await pack.ready` would end a program that has
    // nothing else to do.
    worker.once('message', () => {
      worker.unref();
      onUp();
    });
    worker.on('error', (error) => onDown(error.message));
    worker.on('exit', (code) => onDown(`it exited with code ${code}`));
    return { post: (message) => worker.postMessage(message), end: () => void worker.terminate() };
  },
};
