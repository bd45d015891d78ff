import { FixedClock, type Pack } from 'carom';
import { show } from './page';
import { DT, type Context, type Scene } from './scene';

const MS_BETWEEN_TIMES = 400;
const NO_TIME = '–';

function statusOf({ backend, threads, fallbackReason = '' }: Pack): string {
  const engine = backend === 'wasm' ? 'WASM SIMD' : 'JavaScript';
  return `${engine}, ${threads} thread${threads > 1 ? 's' : ''}. ${fallbackReason}`;
}

/** Steps and draws until the scene ends. */
export function run(scene: Scene, { pack, signal, isPaused }: Context): void {
  const clock = new FixedClock({ dt: scene.dt ?? DT, maxSteps: 2 });
  let last = performance.now();
  let shownAt = -Infinity;
  let spent = 0;
  let steps = 0;
  let stepMs = 0;

  function frame(): void {
    if (signal.aborted) return;
    const now = performance.now();
    const due = isPaused() ? 0 : clock.advance((now - last) / 1000);
    last = now;
    // Catching up would only lower the frame rate of a scene that is too heavy for real time.
    const taken = stepMs > 500 * clock.dt ? Math.min(due, 1) : due;
    for (let step = 0; step < taken && !scene.isFinished?.(); step++) {
      const began = performance.now();
      scene.step();
      spent += performance.now() - began;
      steps++;
    }
    scene.draw(clock.alpha);
    show('#status', statusOf(pack));
    if (scene.isFinished?.()) {
      show('#time', NO_TIME);
    } else if (steps > 0 && now - shownAt > MS_BETWEEN_TIMES) {
      stepMs = spent / steps;
      show('#time', stepMs.toFixed(stepMs < 1 ? 3 : 1));
      [shownAt, spent, steps] = [now, 0, 0];
    }
    requestAnimationFrame(frame);
  }

  show('#time', NO_TIME);
  requestAnimationFrame(frame);
}
