// Writes build/generated/: what src/ imports of the compiled modules.
import { writeFileSync } from 'node:fs';
import { transformSync } from 'esbuild';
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

/**
 * A module's binary as base64, in a function so that it is decoded only when used. The decoder is
 * esbuild's: audio worklets have no `atob`.
 * @param {Built} module
 * @returns {string}
 */
function binarySource(module) {
  const bytes = bytesOf(module);
  const { code } = transformSync(bytes, { loader: 'binary', target: 'es2020' });
  return `binary: { memoryFlagAt: ${memoryFlagAt(bytes)}, decode() {\n${code.replace('module.exports =', 'return')}} }`;
}

/**
 * Each module as a `Code` of src/core/pack/code.ts.
 * @param {Built[]} modules
 * @param {('wasm' | 'js')[]} backends
 * @returns {string}
 */
function codeSource(modules, backends) {
  const sources = modules.map((module) => {
    const fields = backends.map((backend) =>
      backend === 'js' ? `fallback: ${module.fallback}` : binarySource(module),
    );
    return `export const ${camelCase(module.name)}Code = /* @__PURE__ */ list({ name: '${module.name}', bundled,\n${fields.join(',\n')} });\n`;
  });
  // A bundler drops a pure call whose result is unused, so the list holds just the modules that
  // stay.
  return [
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
  writeFileSync(`${FOLDER}/code.js`, codeSource(modules, ['wasm', 'js']));
  writeFileSync(`${FOLDER}/code.wasm.js`, codeSource(modules, ['wasm']));
  writeFileSync(`${FOLDER}/code.js.js`, codeSource(modules, ['js']));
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
  writeFileSync(`${FOLDER}/code.checked.js`, codeSource(all.filter(hasCode), ['wasm', 'js']));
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
