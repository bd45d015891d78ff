// Compiles one module: to WASM with four lanes, to JS with one, and to WASM with its assertions.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import asc from 'assemblyscript/asc';
import binaryen from 'assemblyscript/binaryen';
import { fallbackSource } from './fallback.js';
import { PAGE_BYTES, TABLE_SLOTS } from './modules.js';
import { run } from './run.js';
import { splitRows } from './split-rows.js';
import Bindings from './transforms/bindings.js';
import KeepNames from './transforms/keep-names.js';
import Operators from './transforms/operators.js';
import Outline from './transforms/outline.js';
import PropagateConstants from './transforms/propagate-constants.js';
import RotateLoops from './transforms/rotate-loops.js';
import SortFunctions from './transforms/sort-functions.js';

/**
 * @typedef {object} Compiled
 * @property {string} binary The WASM, in base64.
 * @property {string} fallback The source of a JS function that does the same.
 * @property {string[]} functions The signatures of its exports.
 * @property {string[]} declarations Its enums and record layouts.
 */

/**
 * The compiler's own `noAssert` would still evaluate each condition. It compiles nothing of what
 * follows `false &&`.
 * @param {string} file
 * @returns {string | null}
 */
function readWithoutAssertions(file) {
  if (!existsSync(file)) return null;
  return readFileSync(file, 'utf8').replace(/\bassert\(/g, 'false && $&');
}

/**
 * @param {import('./modules.js').Module} module
 * @param {string} target
 * @param {any[]} transforms
 * @returns {Promise<Uint8Array>}
 */
async function compileTarget({ name, entries, page, tableBase }, target, transforms) {
  let binary = new Uint8Array();
  // `initialMemory` makes the compiler refuse static data that overflows its page.
  const place = [
    '--memoryBase',
    page * PAGE_BYTES,
    '--initialMemory',
    page + 1,
    '--tableBase',
    tableBase,
  ];
  const { error, stderr } = await asc.main(
    [...entries, '--target', target, '--outFile', 'module.wasm', ...place.map(String)],
    {
      transforms: [Operators, PropagateConstants, SortFunctions, ...transforms],
      ...(target !== 'checked' && { readFile: readWithoutAssertions }),
      writeFile: (_, contents) => void (binary = /** @type {Uint8Array<ArrayBuffer>} */ (contents)),
    },
  );
  process.stderr.write(stderr.toString());
  if (error) throw new Error(`${name} did not compile for the ${target} target: ${error.message}`);
  return binary;
}

/**
 * @param {import('./modules.js').Module} module
 * @param {Uint8Array} binary
 */
function checkTable({ name, tableBase }, binary) {
  const parsed = binaryen.readBinary(binary);
  const slots =
    parsed.getNumTables() > 0
      ? binaryen.getTableInfo(parsed.getTableByIndex(0)).initial - tableBase
      : 0;
  parsed.dispose();
  if (slots > TABLE_SLOTS)
    throw new Error(`${name} needs ${slots} slots of the function table, and has ${TABLE_SLOTS}`);
}

/**
 * @param {import('./modules.js').Module} module
 * @returns {Promise<Compiled>}
 */
export async function compile(module) {
  const scalarFile = `build/generated/${module.name}.scalar.wasm`;
  writeFileSync(scalarFile, splitRows(await compileTarget(module, 'scalar', [Bindings, Outline])));
  const bindings = new Bindings();
  // Profilers need function names, which users should not have to download.
  const names = process.env.CAROM_NAMES ? [KeepNames] : [];
  const [translated, binary] = await Promise.all([
    run(
      'binaryen',
      'bin/wasm2js',
      scalarFile,
      '-O',
      '--one-caller-inline-max-function-size=40',
      '--emscripten',
      '--enable-bulk-memory',
      '--enable-sign-ext',
    ),
    compileTarget(module, 'simd', [bindings, RotateLoops, ...names]),
  ]);
  checkTable(module, binary);
  return {
    binary: Buffer.from(binary).toString('base64'),
    fallback: fallbackSource(translated),
    functions: bindings.functions,
    declarations: bindings.declarations,
  };
}

/**
 * @param {import('./modules.js').Module} module
 * @returns {Promise<Pick<Compiled, 'binary'>>}
 */
export async function compileChecked(module) {
  const binary = await compileTarget(module, 'checked', [new Bindings(), RotateLoops, KeepNames]);
  return { binary: Buffer.from(binary).toString('base64') };
}
