import { cpSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, inject, test } from 'vitest';
import { bundleOf } from '../../bench/core/pack/size.js';
import { expectedOf, SETUPS } from '../determinism/suite.js';
import { ROOT, run } from '../support/process.js';
import { worked } from './expected.js';
import { emptyProject } from './install.js';

const project = inject('project');
const tarball = inject('tarball');
const tool = (name) => join(ROOT, 'test/hosts/node_modules/.bin', name);
const DENO_RUN = ['run', '--allow-read', '--allow-sys', '--allow-env', '--no-lock'];
const environment = { ...process.env, DENO_NO_UPDATE_CHECK: '1' };
async function command([program, ...flags], job, options, cwd = project) {
  const args = [...flags, 'command.js', job, JSON.stringify(options)];
  return JSON.parse(await run(program, args, { cwd, env: environment, timeout: 850_000 }));
}

describe.each([
  ['Node', [process.execPath]],
  ['Bun', [process.env.CAROM_BUN ?? tool('bun')]],
  ['Deno', [tool('deno'), ...DENO_RUN]],
])('%s, on the tarball', (_, program) => {
  test('runs the example on two threads, and ends by itself', async () => {
    expect(await command(program, 'example', { threads: 2 })).toEqual(worked('wasm', 2));
  });

  test.each(SETUPS)('gives the pinned hashes on $backend with $threads threads', async (setup) => {
    expect(await command(program, 'suite', setup)).toEqual(expectedOf(setup));
  });
});

test('Deno has two threads from the browser entry too', async () => {
  const deno = [tool('deno'), ...DENO_RUN, '--conditions=browser'];
  expect(await command(deno, 'example', { threads: 2 })).toEqual(worked('wasm', 2));
});

// The command that starts an arm64 Deno, which on another processor begins with an emulator. There
// the JS back end would take too long.
test.runIf(process.env.CAROM_DENO_ARM64)(
  'WASM on arm64 gives the pinned hashes',
  { timeout: 900_000 },
  async () => {
    const setup = { backend: 'wasm', threads: 1 };
    const deno = [...process.env.CAROM_DENO_ARM64.split(' '), ...DENO_RUN];
    expect(await command(deno, 'suite', setup)).toEqual(expectedOf(setup));
  },
);

test.each([
  ['as an ES module', []],
  ['where Node cannot do that, as before 20.19', ['--no-experimental-require-module']],
])('require loads every entry %s', async (_, flags) => {
  const printed = await run(process.execPath, [...flags, 'required.cjs'], { cwd: project });
  expect(JSON.parse(printed)).toEqual(
    [
      ['wasm', 2],
      ['js', 1],
      ['wasm', 2],
    ].map((pack) => [...pack, -1, 1]),
  );
});

test.each([
  ['node', undefined, 'wasm'],
  ['jsdom', undefined, 'wasm'],
  // As in React Native's preset.
  ['node', ['require', 'react-native'], 'js'],
])(
  "require works in Jest's default mode, in its %s environment, under the conditions %j",
  async (name, customExportConditions, backend) => {
    const testEnvironment = join(ROOT, 'test/hosts/node_modules', `jest-environment-${name}`);
    const config = JSON.stringify({
      testEnvironment,
      testEnvironmentOptions: { customExportConditions },
      globals: { backend },
      testMatch: ['<rootDir>/jest.cjs'],
      rootDir: project,
    });
    const report = await run(
      tool('jest'),
      ['--config', config, '--json', '--no-cache', '--no-watchman'],
      { cwd: project },
    );
    expect(JSON.parse(report)).toMatchObject({ numPassedTests: 1, numFailedTests: 0 });
  },
);

test('it unpacks to under 8 MB', () => {
  const folder = join(project, 'node_modules/carom');
  const sizes = readdirSync(folder, { recursive: true }).map(
    (path) => statSync(join(folder, path)).size,
  );
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(8e6);
});

test("the installed README's links lead to files", () => {
  const folder = join(project, 'node_modules/carom');
  const links = [
    ...readFileSync(join(folder, 'README.md'), 'utf8').matchAll(/\]\((?!https?:|#)([^)#]+)/g),
  ];
  expect(links.length).toBeGreaterThan(0);
  expect(links.map(([, path]) => path).filter((path) => !existsSync(join(folder, path)))).toEqual(
    [],
  );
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

test('arrays go to WebGL and WebGPU without a cast, and systems work with `using`', async () => {
  const webGpu = join(ROOT, 'test/hosts/node_modules/@webgpu/types/dist/index.d.ts');
  const flags =
    '--strict --exactOptionalPropertyTypes --skipLibCheck --noEmit --target esnext --module nodenext';
  const args = [
    join(ROOT, 'node_modules/typescript/bin/tsc'),
    ...flags.split(' '),
    webGpu,
    'typed-dom.ts',
  ];
  expect(await run(process.execPath, args, { cwd: project })).toBe('');
});

test('publint and attw find nothing', async () => {
  expect(await run(tool('publint'), ['run', tarball, '--strict'])).toMatch(/All good/);
  // The .wasm file is for `import` alone.
  expect(
    await run(tool('attw'), [
      tarball,
      '--exclude-entrypoints',
      'carom.wasm',
      '--no-definitely-typed',
      '--format',
      'ascii',
    ]),
  ).toMatch(/No problems found/);
});

test('it brings no other package, and a bundle for browsers has no Node module and no eval', () => {
  expect(
    readdirSync(join(project, 'node_modules')).filter((name) => !name.startsWith('.')),
  ).toEqual(['carom']);
  expect(bundleOf('*')).not.toMatch(/["'`]node:|\brequire\(|\beval\(|new Function/);
});

// The newest npm needs a newer Node than carom does.
const newestNode = process.env.CAROM_NODE_NEWEST;
const newestNpm = [newestNode, join(ROOT, 'test/hosts/node_modules/npm/bin/npm-cli.js')];
const QUIET = ['--no-audit', '--no-fund'];
const gitUrl = `git+${pathToFileURL(ROOT)}`;

async function expectInstalls([program, ...args]) {
  const folder = emptyProject();
  try {
    await run(program, args, { cwd: folder, timeout: 850_000 });
    cpSync(join(ROOT, 'test/hosts/user'), folder, { recursive: true });
    expect(await command([process.execPath], 'example', {}, folder)).toEqual(worked('wasm', 1));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

describe("the README's install commands", { timeout: 900_000 }, () => {
  test('pnpm takes the tarball', () => expectInstalls([tool('pnpm'), 'add', tarball]));

  test.runIf(newestNode)('the newest npm takes the tarball', () =>
    expectInstalls([...newestNpm, 'install', ...QUIET, tarball]),
  );

  test('a git URL builds itself, with --allow-git=root', () =>
    expectInstalls([
      ...(newestNode ? newestNpm : ['npm']),
      'install',
      ...QUIET,
      '--allow-git=root',
      gitUrl,
    ]));
});
