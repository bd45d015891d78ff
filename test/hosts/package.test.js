import { cpSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, inject, test } from 'vitest';
import { expectedOf, SETUPS } from '../determinism/suite.js';
import { ROOT, run } from '../support/process.js';
import { worked } from './expected.js';
import { emptyProject } from './install.js';

const project = inject('project');
const tarball = inject('tarball');
const tool = (name) => join(ROOT, 'test/hosts/node_modules/.bin', name);
const command = async (program, job, options, cwd = project) =>
  JSON.parse(await run(program, ['command.js', job, JSON.stringify(options)], { cwd }));

describe.each([
  ['Node', process.execPath],
  ['Bun', process.env.CAROM_BUN ?? tool('bun')],
])('%s, on the tarball', (_, program) => {
  test('runs the example on two threads, and ends by itself', async () => {
    expect(await command(program, 'example', { threads: 2 })).toEqual(worked('wasm', 2));
  });

  test.each(SETUPS)('gives the pinned hashes on $backend with $threads threads', async (setup) => {
    expect(await command(program, 'suite', setup)).toEqual(expectedOf(setup));
  });
});

test('node --jitless falls back', async () => {
  expect(
    JSON.parse(
      await run(process.execPath, ['--jitless', 'command.js', 'example', '{}'], { cwd: project }),
    ),
  ).toEqual(worked('js', 1, /no WebAssembly/));
});

test.each([
  ['nodenext', 'nodenext'],
  ['esnext', 'bundler'],
])('the types resolve under %s and %s, with no DOM or Node types', async (module, resolution) => {
  const flags = [
    '--strict',
    '--noEmit',
    '--target',
    'es2020',
    '--lib',
    'es2020',
    '--module',
    module,
    '--moduleResolution',
    resolution,
  ];
  expect(
    await run(
      process.execPath,
      [join(ROOT, 'node_modules/typescript/bin/tsc'), ...flags, 'typed.ts'],
      { cwd: project },
    ),
  ).toBe('');
});

test('publint and attw find nothing', async () => {
  expect(await run(tool('publint'), ['run', tarball, '--strict'])).toMatch(/All good/);
  // The package is ESM only, which attw would otherwise report for `require`.
  expect(
    await run(tool('attw'), [
      tarball,
      '--ignore-rules',
      'cjs-resolves-to-esm',
      '--no-definitely-typed',
      '--format',
      'ascii',
    ]),
  ).toMatch(/No problems found/);
});

test('it brings no other package, and only its Node entry names a Node module', () => {
  expect(
    readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.')),
  ).toEqual(['carom']);
  const folder = join(project, 'node_modules/carom/build/dist');
  expect(
    readdirSync(folder).filter((name) =>
      /["'`]node:|\brequire\(|\beval\(|new Function/.test(
        readFileSync(join(folder, name), 'latin1'),
      ),
    ),
  ).toEqual(['node.js']);
});

test(
  'an install from a git URL builds itself and runs the example',
  { timeout: 600_000 },
  async () => {
    const folder = emptyProject();
    try {
      await run('npm', ['install', '--no-audit', '--no-fund', `git+${pathToFileURL(ROOT)}`], {
        cwd: folder,
        timeout: 550_000,
      });
      cpSync(join(ROOT, 'test/hosts/user'), folder, { recursive: true });
      expect(await command(process.execPath, 'example', {}, folder)).toEqual(worked('wasm', 1));
    } finally {
      rmSync(folder, { recursive: true, force: true });
    }
  },
);
