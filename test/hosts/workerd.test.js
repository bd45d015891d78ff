import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { expect, inject, test } from 'vitest';
import { expectedOf } from '../determinism/suite.js';
import { ROOT, run } from '../support/process.js';
import { worked } from './expected.js';

const project = inject('project');

/** Bundles a script as Cloudflare's tools do, and runs its `test` handler. It opens no socket. */
async function outcomeOf(script) {
  const folder = join(project, `out-${script}`);
  await build({
    entryPoints: [join(project, script)],
    outfile: join(folder, 'main.js'),
    bundle: true,
    format: 'esm',
    conditions: ['workerd', 'worker', 'browser'],
    external: ['carom/carom.wasm'],
  });
  copyFileSync(
    join(project, 'node_modules/carom/build/dist/carom.wasm'),
    join(folder, 'carom.wasm'),
  );
  writeFileSync(
    join(folder, 'config.capnp'),
    `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (services = [(name = "main", worker = (
      compatibilityDate = "2026-01-01",
      modules = [(name = "main.js", esModule = embed "main.js"), (name = "carom/carom.wasm", wasm = embed "carom.wasm")],
    ))]);`,
  );
  const workerd = join(ROOT, 'test/hosts/node_modules/.bin/workerd');
  const printed = await run(workerd, ['test', 'config.capnp'], { cwd: folder });
  return JSON.parse(/^outcome (.*)$/m.exec(printed)[1]);
}

test('workerd runs WASM in a pack from the top level or with the module, and gives the pinned hashes', async () => {
  expect(await outcomeOf('cloudflare.js')).toEqual({
    topLevel: worked('wasm', 1),
    module: worked('wasm', 1),
    suite: expectedOf({ backend: 'wasm', threads: 1 }),
  });
});

test('workerd falls back inside a handler, with advice that applies there', async () => {
  expect(await outcomeOf('cloudflare-late.js')).toEqual(
    worked(
      'js',
      1,
      /^This host compiles WebAssembly only at start-up; call createPack at the top level/,
    ),
  );
});
