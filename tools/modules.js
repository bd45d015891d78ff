// The WASM modules: a core, and one for each subject. They share a memory and a function table, so
// each gets a part of both.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/**
 * @typedef {object} Module
 * @property {string} name Its subject's folder, or 'core'.
 * @property {string[]} entries The files that list its exports.
 * @property {number} page The page of memory that holds its static data.
 * @property {number} tableBase Its first slot in the function table.
 */

export const PAGE_BYTES = 65536;
export const TABLE_SLOTS = 128;
/** The subjects of this layer make one module together. */
const CORE = 'assembly/core';

/** @type {(folder: string) => string[]} */
const foldersIn = (folder) =>
  readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => `${folder}/${name}`)
    .sort();

/**
 * The files that list the exports of a layer's subjects.
 * @type {(layer: string) => string[]}
 */
const entriesOf = (layer) =>
  foldersIn(layer)
    .map((subject) => `${subject}/index.ts`)
    .filter(existsSync);

/** @returns {Module[]} The core comes first. */
export function listModules() {
  const subjects = foldersIn('assembly')
    .filter((layer) => layer !== CORE)
    .flatMap(entriesOf);
  const modules = [
    { name: 'core', entries: entriesOf(CORE) },
    ...subjects.map((entry) => ({ name: posix.basename(posix.dirname(entry)), entries: [entry] })),
  ];
  const mostModules = Number(
    /mostModules = (\d+)/.exec(readFileSync('assembly/core/pack/memory.ts', 'utf8'))?.[1],
  );
  if (!(modules.length <= mostModules))
    throw new Error('assembly/core/pack/memory.ts has no room for so many modules');
  return modules.map((module, index) => ({
    ...module,
    page: 1 + index,
    tableBase: 1 + index * TABLE_SLOTS,
  }));
}

/**
 * Every file that goes into a module.
 * @param {Module} module
 * @returns {string[]}
 */
export function sourcesOf({ entries }) {
  const files = new Set(entries);
  for (const file of files) {
    for (const [, path] of readFileSync(file, 'utf8').matchAll(/\bfrom '(\.[^']*)';/g)) {
      files.add(`${posix.join(posix.dirname(file), path)}.ts`);
    }
  }
  return [...files];
}
