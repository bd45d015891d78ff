// Builds build/ from assembly/ and src/. A stage runs only when its inputs have changed.
import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { copyFileSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { build } from 'esbuild';
import { embeddedBinary } from './embed.js';
import { fallbackModule } from './fallback.js';

process.chdir(fileURLToPath(new URL('..', import.meta.url)));
const require = createRequire(import.meta.url);

/**
 * Runs a script that belongs to an installed package, and returns what it printed.
 * @param {string} packageName
 * @param {string} script
 * @param {...string} args
 * @returns {Promise<string>}
 */
async function run(packageName, script, ...args) {
  const folder = require.resolve.paths(packageName)?.map((path) => join(path, packageName)).find(existsSync);
  if (!folder) throw new Error(`${packageName} is not installed; run npm ci`);
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [join(folder, script), ...args], { maxBuffer: 1 << 26 });
  process.stderr.write(stderr);
  return stdout;
}

/** @type {(path: string) => string[]} */
const filesUnder = (path) => (statSync(path).isDirectory() ? readdirSync(path).sort().flatMap((name) => filesUnder(join(path, name))) : [path]);

/**
 * @param {string} name
 * @param {string[]} inputs
 * @param {() => Promise<unknown>} action
 */
async function stage(name, inputs, action) {
  const stamp = `build/stamps/${name}`;
  const hash = createHash('sha256').update(process.env.CAROM_NAMES ?? '');
  for (const file of inputs.flatMap(filesUnder)) hash.update(file).update(readFileSync(file));
  const digest = hash.digest('hex');
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return;
  rmSync(stamp, { force: true });
  await action();
  mkdirSync(dirname(stamp), { recursive: true });
  writeFileSync(stamp, digest);
}

const UNPACKER = 'assembly/pack/unpack.ts';

/** Each subject's index.ts lists what it exports to src/. */
const entries = () => readdirSync('assembly').sort().map((subject) => `assembly/${subject}/index.ts`).filter(existsSync);

/** @type {(target: string, transforms: string[]) => Promise<string>} */
const compile = (target, transforms) =>
  run('assemblyscript', 'bin/asc.js', ...entries(), '--target', target, ...transforms.flatMap((name) => ['--transform', `./tools/${name}.js`]));

async function compileSimd() {
  await Promise.all([
    // Profilers need function names, which users should not have to download.
    compile('simd', ['bindings', 'rotate-loops', ...(process.env.CAROM_NAMES ? ['keep-names'] : [])]),
    stage('unpack', [UNPACKER, 'asconfig.json'], () => run('assemblyscript', 'bin/asc.js', UNPACKER, '--target', 'unpack')),
  ]);
  writeFileSync('build/generated/binary.ts', embeddedBinary(readFileSync('build/generated/simd.wasm'), readFileSync('build/generated/unpack.wasm')));
}

async function compileFallback() {
  await compile('scalar', ['share-bodies']);
  const source = await run('binaryen', 'bin/wasm2js', 'build/generated/scalar.wasm', '-O', '--emscripten', '--enable-bulk-memory', '--enable-sign-ext');
  writeFileSync('build/generated/fallback.js', fallbackModule(source));
  writeFileSync('build/generated/fallback.d.ts', 'export function instantiate(imports: object): unknown;\n');
}

async function bundle() {
  rmSync('build/dist', { recursive: true, force: true });
  await build({
    entryPoints: ['src/index.ts', 'src/node.ts', 'src/js.ts'],
    outdir: 'build/dist',
    bundle: true,
    splitting: true,
    format: 'esm',
    target: 'es2020',
    external: ['node:*'],
    minifySyntax: true,
    logLevel: 'error',
  });
  copyFileSync('build/generated/simd.wasm', 'build/dist/carom.wasm');
}

async function declareTypes() {
  rmSync('build/types', { recursive: true, force: true });
  await run('typescript', 'bin/tsc', '--emitDeclarationOnly');
}

try {
  mkdirSync('build/generated', { recursive: true });
  const tooling = ['tools', 'package.json'];
  await stage('assembly', ['assembly', 'asconfig.json', ...tooling], () => Promise.all([compileSimd(), compileFallback()]));
  await Promise.all([
    stage('bundle', ['src', 'build/generated', ...tooling], bundle),
    stage('types', ['src', 'build/generated/bindings.ts', 'tsconfig.json', ...tooling], declareTypes),
  ]);
} catch (error) {
  console.error(error.stdout || error.stderr || error.message);
  process.exit(1);
}
