// The shell: picks a scene from the address, gives it a pack, and runs it.
import { createPack, type PackOptions } from 'carom';
import GUI from 'lil-gui';
import { controlsLetGo } from './shell/controls';
import { run } from './shell/loop';
import { find, keepPlace, show } from './shell/page';
import type { SceneModule } from './shell/scene';
import './style.css';

const SCENES: Record<string, () => Promise<SceneModule>> = {
  pool: () => import('./scenes/pool'),
  drum: () => import('./scenes/drum'),
  gas: () => import('./scenes/gas'),
  cradle: () => import('./scenes/cradle'),
  spring: () => import('./scenes/spring'),
  cloth: () => import('./scenes/cloth'),
  block: () => import('./scenes/block'),
  jelly: () => import('./scenes/jelly'),
  world: () => import('./scenes/world'),
  water: () => import('./scenes/water'),
  dice: () => import('./scenes/dice'),
  tray: () => import('./scenes/tray'),
  bench: () => import('./scenes/bench'),
};

const engine = { backend: 'auto', threads: 1 } satisfies PackOptions;
let isPaused = false;
let current = new AbortController();

function setPaused(value: boolean): void {
  isPaused = value;
  find('#pause').textContent = isPaused ? 'Play' : 'Pause';
}

async function start(): Promise<void> {
  await controlsLetGo();
  current.abort();
  const { signal } = (current = new AbortController());
  const name = Object.hasOwn(SCENES, location.hash.slice(1)) ? location.hash.slice(1) : 'pool';
  const module = await SCENES[name]();
  if (signal.aborted) return;

  const returnToPlace = keepPlace();
  for (const link of document.querySelectorAll('nav a')) {
    link.ariaCurrent = link.textContent === name ? 'page' : null;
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
  const context = {
    pack,
    stage,
    plots,
    controls,
    signal,
    restart: start,
    isPaused: () => isPaused,
  };
  run(module.create(context), context);
  returnToPlace();
}

/** Shows a failure, such as a browser without WebGL, in place of a dead page. */
function report(cause: unknown): void {
  show('#status', `This scene stopped: ${cause instanceof Error ? cause.message : cause}`);
}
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
