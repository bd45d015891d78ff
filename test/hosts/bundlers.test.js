import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import * as esbuild from 'esbuild';
import * as vite from 'vite';
import { afterAll, beforeAll, expect, inject, test } from 'vitest';
import webpack from 'webpack';
import { run } from '../support/process.js';
import { launch, outcomeOf } from './browser.js';
import { worked } from './expected.js';
import { ISOLATED, whileServing } from './serve.js';

const project = inject('project');
const entry = join(project, 'main.js');
let browser;
beforeAll(async () => void (browser = await launch('Chromium')));
afterAll(() => browser?.close());

// Each is told only where its files are.
const BUNDLERS = {
  Vite: (outDir) =>
    vite.build({ root: project, configFile: false, logLevel: 'error', build: { outDir } }),
  async esbuild(outdir) {
    expect(
      (
        await esbuild.build({
          entryPoints: [entry],
          outdir,
          bundle: true,
          minify: true,
          target: 'es2020',
        })
      ).warnings,
    ).toEqual([]);
    cpSync(join(project, 'index.html'), join(outdir, 'index.html'));
  },
  async webpack(path) {
    expect(
      (await promisify(webpack)({ mode: 'production', context: project, entry, output: { path } }))
        .compilation.errors,
    ).toEqual([]);
    cpSync(join(project, 'index.html'), join(path, 'index.html'));
  },
};

test.each(Object.keys(BUNDLERS))('a build by %s runs on WASM with two threads', async (name) => {
  const folder = join(project, `out-${name}`);
  await BUNDLERS[name](folder);
  expect(await whileServing(folder, ISOLATED, (url) => outcomeOf(browser, url))).toEqual(
    worked('wasm', 2),
  );
});

test("Vite's dev server does too", async () => {
  const server = await vite.createServer({
    root: project,
    configFile: false,
    logLevel: 'error',
    server: { host: '127.0.0.1', port: 0, headers: ISOLATED },
  });
  try {
    await server.listen();
    expect(await outcomeOf(browser, server.resolvedUrls.local[0])).toEqual(worked('wasm', 2));
  } finally {
    await server.close();
  }
});

test('a server bundled into one CommonJS file does too', async () => {
  const outfile = join(project, 'server.cjs');
  const contents =
    "import * as carom from 'carom'; import { example } from './example.js'; example(carom, { threads: 2 }).then((outcome) => console.log(JSON.stringify(outcome)));";
  await esbuild.build({
    stdin: { contents, resolveDir: project },
    outfile,
    bundle: true,
    minify: true,
    platform: 'node',
  });
  expect(JSON.parse(await run(process.execPath, [outfile]))).toEqual(worked('wasm', 2));
});

test('a page that requires carom builds under the browser condition, and runs', async () => {
  const outdir = join(project, 'out-required');
  const contents = readFileSync(entry, 'utf8').replace(
    "import { createPack, impact } from 'carom';",
    "const { createPack, impact } = require('carom');",
  );
  expect(contents).toContain('require(');
  await esbuild.build({
    stdin: { contents, resolveDir: project },
    outfile: join(outdir, 'main.js'),
    bundle: true,
    platform: 'browser',
    conditions: ['browser'],
  });
  cpSync(join(project, 'index.html'), join(outdir, 'index.html'));
  expect(await whileServing(outdir, ISOLATED, (url) => outcomeOf(browser, url))).toEqual(
    worked('wasm', 2),
  );
});
