// The WASM modules: a core, and one for each subject. They share a memory and a function table, so
// each gets a part of both.
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';

/**
 * @typedef {object} Module
 * @property {string} name Its folder in assembly/, or 'core'.
 * @property {string[]} entries The files that list its exports.
 * @property {number} page The page of memory that holds its static data.
 * @property {number} tableBase Its first slot in the function table.
 */

export const PAGE_BYTES = 65536;
export const TABLE_SLOTS = 128;
const CORE_SUBJECTS = ['lanes', 'pack', 'threads'];

/** @type {(subject: string) => string} */
const entryOf = (subject) => `assembly/${subject}/index.ts`;

/** @returns {Module[]} The core comes first. */
export function listModules() {
  const subjects = readdirSync('assembly')
    .sort()
    .filter((subject) => !CORE_SUBJECTS.includes(subject) && existsSync(entryOf(subject)));
  const modules = [
    { name: 'core', entries: CORE_SUBJECTS.map(entryOf) },
    ...subjects.map((name) => ({ name, entries: [entryOf(name)] })),
  ];
  const mostModules = Number(
    /mostModules = (\d+)/.exec(readFileSync('assembly/pack/memory.ts', 'utf8'))?.[1],
  );
  if (!(modules.length <= mostModules))
    throw new Error('assembly/pack/memory.ts has no room for so many modules');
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
