// Builds build/ from assembly/ and src/. A module or a stage is made again only when its inputs
// have changed. `--no-types` leaves out the declarations, which no test or benchmark needs.
// `--checked` adds build/checked, whose WASM asserts its invariants, for the tests.
import { createHash } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { writeCheckedSource, writeSources, writeWholeBinary } from './generate.js';
import { listModules, sourcesOf } from './modules.js';
import { run } from './run.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));

const CACHE = 'node_modules/.cache/carom';
const COMPILER = [
  'asconfig.json',
  'tools/compile.js',
  'tools/fallback.js',
  'tools/row-channels.js',
  'tools/row-moves.js',
  'tools/shorten.js',
  'tools/split-rows.js',
  'tools/transforms',
  'tools/wasm-text.js',
];

const BUNDLED = [
  'src',
  ...['bindings.ts', 'binaries.js', 'fallbacks.js'].map((file) => `build/generated/${file}`),
];

/** @type {(path: string) => string[]} */
const filesUnder = (path) =>
  statSync(path).isDirectory()
    ? readdirSync(path)
        .sort()
        .flatMap((name) => filesUnder(join(path, name)))
    : [path];

/**
 * @param {string[]} paths
 * @param {unknown} [settings]
 * @returns {string}
 */
function digestOf(paths, settings = null) {
  const hash = createHash('sha256').update(JSON.stringify(settings));
  for (const file of paths.flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  return hash.digest('hex');
}

/**
 * @param {string} name
 * @param {string[]} inputs
 * @param {() => Promise<unknown>} action
 */
async function stage(name, inputs, action) {
  const stamp = `build/stamps/${name}`;
  const digest = digestOf([...inputs, 'tools', 'package.json']);
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  await action();
  writeFileSync(stamp, digest);
}

/**
 * @param {import('./modules.js').Module} module
 * @param {'compile' | 'compileChecked'} job
 * @returns {Promise<import('./generate.js').Built>}
 */
async function compiled(module, job) {
  const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
  const settings = [
    module.page,
    job,
    process.env.CAROM_NAMES,
    devDependencies.assemblyscript,
    devDependencies.binaryen,
    devDependencies.esbuild,
  ];
  const file = `${CACHE}/${module.name}-${digestOf([...sourcesOf(module), ...COMPILER], settings)}.json`;
  if (!existsSync(file)) {
    // The compiler takes a second to load, so a build with nothing to compile does without it.
    const compiler = await import('./compile.js');
    writeFileSync(file, JSON.stringify(await compiler[job](module)));
  }
  return { ...module, ...JSON.parse(readFileSync(file, 'utf8')) };
}

/** @param {import('./generate.js').Built[]} modules */
async function writeDist(modules) {
  rmSync('build/dist', { recursive: true, force: true });
  mkdirSync('build/dist');
  await Promise.all([
    writeWholeBinary(modules, 'build/dist/carom.wasm'),
    import('./bundle.js').then(({ bundle }) => bundle()),
  ]);
}

/** @param {import('./generate.js').Built[]} modules */
async function writeChecked(modules) {
  /** @type {import('./generate.js').Built[]} */
  const checked = [];
  for (const module of modules) checked.push(await compiled(module, 'compileChecked'));
  writeCheckedSource(checked);
  await stage('checked', [...BUNDLED, 'build/generated/binaries.checked.js'], () =>
    import('./bundle.js').then(({ bundleChecked }) => bundleChecked()),
  );
}

async function declareTypes() {
  rmSync('build/types', { recursive: true, force: true });
  await run('typescript', 'bin/tsc', '--emitDeclarationOnly');
  const { pruneDeclarations } = await import('./declarations.js');
  pruneDeclarations('build/types');
  // One tree serves `import` and `require`: it counts as CommonJS, and each entry has an ES module
  // that passes it on.
  writeFileSync('build/types/package.json', '{ "type": "commonjs" }\n');
  for (const entry of ['index', 'js', 'd3'])
    writeFileSync(`build/types/${entry}.d.mts`, `export * from './src/${entry}.js';\n`);
}

try {
  for (const folder of [CACHE, 'build/generated', 'build/stamps'])
    mkdirSync(folder, { recursive: true });
  /** @type {import('./generate.js').Built[]} */
  const modules = [];
  for (const module of listModules()) modules.push(await compiled(module, 'compile'));
  writeSources(modules);
  await Promise.all([
    stage('dist', BUNDLED, () => writeDist(modules)),
    process.argv.includes('--checked') && writeChecked(modules),
    process.argv.includes('--no-types') ||
      stage('types', ['src', 'build/generated/bindings.ts', 'tsconfig.json'], declareTypes),
  ]);
} catch (error) {
  console.error(error.stdout || error.stderr || error.message);
  process.exit(1);
}
