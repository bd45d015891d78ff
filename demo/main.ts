// The shell: picks a scene from the address, gives it a pack, and runs it.
import { createPack, FixedClock, type PackOptions } from 'carom';
import GUI from 'lil-gui';
import { DT, type Context, type Scene, type SceneModule } from './shell/scene';
import './style.css';

const SCENES: Record<string, () => Promise<SceneModule>> = {
  pool: () => import('./scenes/pool'),
  gas: () => import('./scenes/gas'),
  spring: () => import('./scenes/spring'),
  cloth: () => import('./scenes/cloth'),
  block: () => import('./scenes/block'),
  jelly: () => import('./scenes/jelly'),
  dice: () => import('./scenes/dice'),
  bench: () => import('./scenes/bench'),
};

const find = (selector: string): HTMLElement => document.querySelector(selector) as HTMLElement;
const engine = { backend: 'auto', threads: 1 } satisfies PackOptions;
let isPaused = false;
let current = new AbortController();

function setPaused(value: boolean): void {
  isPaused = value;
  find('#pause').textContent = isPaused ? 'Play' : 'Pause';
}

/** Steps and draws until the scene ends. */
function run(scene: Scene, { pack, signal }: Context): void {
  const clock = new FixedClock({ dt: scene.dt ?? DT, maxSteps: 2 });
  let last = performance.now();
  let shownAt = -Infinity;
  let spent = 0;
  let steps = 0;
  let stepMs = 0;
  function frame(): void {
    if (signal.aborted) return;
    const now = performance.now();
    const due = isPaused ? 0 : clock.advance((now - last) / 1000);
    last = now;
    // Catching up would only lower the frame rate of a scene that is too heavy for real time.
    const taken = stepMs > 500 * clock.dt ? Math.min(due, 1) : due;
    for (let step = 0; step < taken; step++) scene.step();
    spent += taken > 0 ? performance.now() - now : 0;
    steps += taken;
    scene.draw();
    if (steps > 0 && now - shownAt > 400) {
      stepMs = spent / steps;
      find('#time').textContent = stepMs.toFixed(stepMs < 1 ? 3 : 1);
      find('#status').textContent =
        `${pack.backend === 'wasm' ? 'WASM SIMD' : 'JavaScript'}, ${pack.threads} thread${pack.threads > 1 ? 's' : ''}. ${pack.fallbackReason ?? ''}`;
      [shownAt, spent, steps] = [now, 0, 0];
    }
    requestAnimationFrame(frame);
  }
  requestAnimationFrame(frame);
}

async function start(): Promise<void> {
  current.abort();
  const { signal } = (current = new AbortController());
  const name = Object.hasOwn(SCENES, location.hash.slice(1)) ? location.hash.slice(1) : 'pool';
  const module = await SCENES[name]();
  if (signal.aborted) return;

  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.textContent === name ? 'page' : null;
    if (link.ariaCurrent) link.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }
  document.title = `${module.title} · carom`;
  find('h1').textContent = module.title;
  find('#about').textContent = module.about;
  const stage = find('#stage');
  const plots = find('#plots');
  for (const element of [stage, plots, find('#controls')]) element.replaceChildren();

  const pack = createPack(engine);
  const controls = new GUI({ container: find('#controls') });
  controls
    .add(engine, 'backend', { 'WASM SIMD': 'auto', JavaScript: 'js' })
    .name('back end')
    .onChange(start);
  controls.add(engine, 'threads', [1, 2, 4, 8]).onChange(start);
  signal.addEventListener('abort', () => pack.dispose());
  const context = { pack, stage, plots, controls, signal, restart: start };
  run(module.create(context), context);
}

/** Shows a failure, such as a browser without WebGL, in place of a dead page. */
const report = (cause: unknown): void =>
  void (find('#status').textContent =
    `This scene stopped: ${cause instanceof Error ? cause.message : cause}`);
addEventListener('error', ({ error, message }) => report(error ?? message));
addEventListener('unhandledrejection', ({ reason }) => report(reason));

find('nav').append(
  ...Object.keys(SCENES).map((name) =>
    Object.assign(document.createElement('a'), { href: `#${name}`, textContent: name }),
  ),
);
find('#pause').onclick = () => setPaused(!isPaused);
find('#reset').onclick = start;
addEventListener('hashchange', () => {
  setPaused(false);
  void start();
});
void start();
