import type { WorkerHost } from './team.js';

interface Policy {
  createScriptURL(url: string): string;
}
declare const trustedTypes: { createPolicy(name: string, rules: Policy): Policy } | undefined;

/**
 * Made once, since a page may forbid a second policy of the same name. It sees only carom's own
 * blob URLs.
 */
let policy: Policy | undefined;

function startWorker(url: string): Worker {
  // Deno has only module workers. The script also runs as a classic one, in browsers that ignore
  // the type.
  const options = { type: 'module' } as const;
  try {
    return new Worker(policy?.createScriptURL(url) ?? url, options);
  } catch (error) {
    if (policy || typeof trustedTypes === 'undefined' || !(error instanceof TypeError)) throw error;
    policy = trustedTypes.createPolicy('carom', { createScriptURL: (trusted) => trusted });
    return startWorker(url);
  }
}

/** Web Workers, made from a blob so that there is no file for a bundler to find. */
export const webWorkers: WorkerHost = {
  cores: () => globalThis.navigator?.hardwareConcurrency ?? 1,

  start(main, onUp, onDown) {
    const source = `const receive = (${main})(() => postMessage(0)); self.onmessage = ({ data }) => receive(data);`;
    const url = URL.createObjectURL(new Blob([source], { type: 'text/javascript' }));
    const worker = startWorker(url);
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
