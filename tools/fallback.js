import { transformSync } from 'esbuild';
import { shorten } from './shorten.js';

const GROW = /^ function __wasm_memory_grow\(pagesToAdd\) \{\n[^]*?\n \}\n/m;

/**
 * Turns the output of wasm2js into a minified function of a module's imports, as an expression.
 * A pack's memory never grows, so the views of it become constants, which engines fold into
 * optimised code.
 * @param {string} translated
 * @returns {string}
 */
export function fallbackSource(translated) {
  if (!translated.startsWith('function instantiate('))
    throw new Error('wasm2js has changed the form of its output');
  const source = translated
    .replace(GROW, '')
    .replace(' memory.grow = __wasm_memory_grow;\n', '')
    .replace(/^ var (HEAP\w+|Math_\w+|FUNCTION_TABLE) =/gm, ' const $1 =');
  return transformSync(shorten(source), { minify: true, target: 'es2020' }).code.trim();
}
