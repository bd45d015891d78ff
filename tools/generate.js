// Writes build/generated/: what src/ imports of the compiled modules.
import { writeFileSync } from 'node:fs';
import { encode } from './encode.js';
import { TABLE_SLOTS } from './modules.js';
import { run } from './run.js';

/** @typedef {import('./modules.js').Module & import('./compile.js').Compiled} Built */

const FOLDER = 'build/generated';

/** @type {(name: string) => string} */
const camelCase = (name) => name.replace(/-(.)/g, (_, letter) => letter.toUpperCase());

/** @type {(name: string) => string} */
const exportsType = (name) => `${camelCase(`-${name}`)}Exports`;

/** @type {(module: Built) => Buffer} */
const bytesOf = ({ binary }) => Buffer.from(binary, 'base64');

/**
 * A subject may export only layouts.
 * @type {(module: Built) => boolean}
 */
const hasCode = ({ functions }) => functions.length > 0;

/**
 * Finds the imported memory's flag byte, which is all that differs between the shared and unshared
 * binaries.
 * @param {Buffer} bytes
 * @returns {number}
 */
function memoryFlagAt(bytes) {
  const name = Buffer.from('\x03env\x06memory\x02');
  const flagAt = bytes.indexOf(name) + name.length;
  if (flagAt < name.length || bytes[flagAt] !== 1)
    throw new Error('a binary must import env.memory, unshared and with a maximum');
  return flagAt;
}

/** @type {(module: Built) => string} */
function binarySource(module) {
  const bytes = bytesOf(module);
  return JSON.stringify({ memoryFlagAt: memoryFlagAt(bytes), ...encode(bytes) });
}

/**
 * One back end of every module, as exports such as `ballsBinary`.
 * @param {Built[]} modules
 * @param {'binary' | 'fallback'} field
 * @param {(module: Built, exported: string) => string} sourceOf
 * @returns {string}
 */
function backEndSource(modules, field, sourceOf) {
  const lines = modules.map((module) => {
    const exported = camelCase(`${module.name}-${field}`);
    return `export const ${exported} = ${sourceOf(module, exported)};\n`;
  });
  return lines.join('');
}

/**
 * Stand-ins that load the JS back end when one is called. Only CommonJS can do that at once, and a
 * plain `require` is the form that every bundler follows.
 * @param {Built[]} modules
 */
function writeLazyFallbacks(modules) {
  writeFileSync(
    `${FOLDER}/require-fallbacks.cjs`,
    "exports.load = () => require('./fallbacks.cjs');\n",
  );
  writeFileSync(
    `${FOLDER}/fallbacks.lazy.js`,
    "import { load } from './require-fallbacks.cjs';\n" +
      backEndSource(
        modules,
        'fallback',
        (_, exported) => `(imports) => load().${exported}(imports)`,
      ),
  );
}

/**
 * Each module as a `Code` of src/core/pack/code.ts.
 * @param {Built[]} modules
 * @param {{ binary?: string, fallback?: string }} files Where each back end comes from.
 * @returns {string}
 */
function codeSource(modules, files) {
  const imports = Object.entries(files).map(([field, file]) => {
    const names = modules.map(({ name }) => camelCase(`${name}-${field}`));
    return `import { ${names.join(', ')} } from './${file}';\n`;
  });
  const sources = modules.map(({ name }) => {
    const fields = Object.keys(files).map((field) => `${field}: ${camelCase(`${name}-${field}`)}`);
    return `export const ${camelCase(name)}Code = /* @__PURE__ */ list({ name: '${name}', bundled, ${fields.join(', ')} });\n`;
  });
  // A bundler drops a pure call whose result is unused, so the list holds just the modules that
  // stay.
  return [
    ...imports,
    'const bundled = [];\nconst list = (code) => (bundled.push(code), code);\n',
    ...sources,
  ].join('');
}

/**
 * TypeScript would merge two enums of one name without a word, and mix up their offsets.
 * @param {Built[]} modules
 * @returns {string[]}
 */
function declarationsOf(modules) {
  const all = modules.flatMap(({ declarations }) => declarations);
  const names = all.map((declaration) => /enum (\w+)/.exec(declaration)?.[1]);
  const repeated = names.find((name, place) => names.indexOf(name) !== place);
  if (repeated) throw new Error(`Two modules export a record or an enum called ${repeated}`);
  return all;
}

/**
 * @param {Built[]} modules
 * @returns {string}
 */
function bindingsSource(modules) {
  const largest = Math.max(...modules.map((module) => bytesOf(module).length));
  return [
    `export const enum Modules { tableSlots = ${1 + modules.length * TABLE_SLOTS}, largestBytes = ${largest} }`,
    ...declarationsOf(modules),
    ...modules.map(
      ({ name, functions }) =>
        `export interface ${exportsType(name)} {\n${functions.join('\n')}\n}`,
    ),
    '',
  ].join('\n');
}

/** @param {Built[]} all */
export function writeSources(all) {
  writeFileSync(`${FOLDER}/bindings.ts`, bindingsSource(all));
  const modules = all.filter(hasCode);
  const [binary, fallback] = ['binaries.js', 'fallbacks.js'];
  writeFileSync(`${FOLDER}/${binary}`, backEndSource(modules, 'binary', binarySource));
  writeFileSync(
    `${FOLDER}/${fallback}`,
    backEndSource(modules, 'fallback', (module) => module.fallback),
  );
  writeLazyFallbacks(modules);
  writeFileSync(`${FOLDER}/code.js`, codeSource(modules, { binary, fallback }));
  writeFileSync(`${FOLDER}/code.wasm.js`, codeSource(modules, { binary }));
  writeFileSync(`${FOLDER}/code.js.js`, codeSource(modules, { fallback }));
  writeFileSync(
    `${FOLDER}/code.lazy.js`,
    codeSource(modules, { binary, fallback: 'fallbacks.lazy.js' }),
  );
  writeFileSync(
    `${FOLDER}/code.d.ts`,
    [
      "import type { Code } from '../../src/core/pack/code.js';",
      "import type * as bindings from './bindings.js';",
      ...modules.map(
        ({ name }) => `export const ${camelCase(name)}Code: Code<bindings.${exportsType(name)}>;`,
      ),
      '',
    ].join('\n'),
  );
}

/** @param {Built[]} all With the binaries of the checked build. */
export function writeCheckedSource(all) {
  const modules = all.filter(hasCode);
  const files = { binary: 'binaries.checked.js', fallback: 'fallbacks.js' };
  writeFileSync(`${FOLDER}/${files.binary}`, backEndSource(modules, 'binary', binarySource));
  writeFileSync(`${FOLDER}/code.checked.js`, codeSource(modules, files));
}

/**
 * Links every module into one file, for hosts that take WASM only as a file.
 * @param {Built[]} modules
 * @param {string} file
 */
export async function writeWholeBinary(modules, file) {
  // Each module imports the memory and the table. This one imports them once, for them all.
  const lastPage = Math.max(...modules.map(({ page }) => page));
  writeFileSync(
    `${FOLDER}/env.wat`,
    `(module
    (memory (export "memory") (import "host" "memory") ${lastPage + 1} 32768)
    (table (export "table") (import "host" "table") ${1 + modules.length * TABLE_SLOTS} funcref))`,
  );
  const inputs = modules.filter(hasCode).flatMap((module) => {
    writeFileSync(`${FOLDER}/${module.name}.wasm`, bytesOf(module));
    return [`${FOLDER}/${module.name}.wasm`, module.name];
  });
  const features = ['simd', 'threads', 'bulk-memory', 'sign-ext', 'nontrapping-float-to-int'].map(
    (feature) => `--enable-${feature}`,
  );
  await run(
    'binaryen',
    'bin/wasm-merge',
    `${FOLDER}/env.wat`,
    'env',
    ...inputs,
    ...features,
    // Several subjects export a shared function, such as prepareObstacles. Any copy will do.
    '--skip-export-conflicts',
    '-o',
    file,
  );
}
