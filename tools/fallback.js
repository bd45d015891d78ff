import { transformSync } from 'esbuild';

const GROW = /^ function __wasm_memory_grow\(pagesToAdd\) \{\n[^]*?\n \}\n/m;
const CONSTANT = /Math_fround\((-?(?:[\d.]+(?:e[+-]?\d+)?|Infinity))\)/g;

/**
 * An f32 constant in its fewest digits, and bare if it needs no rounding.
 * @param {string} digits
 * @returns {string}
 */
function constantSource(digits) {
  const value = Math.fround(Number(digits));
  if (value === 0) return `(${digits})`;
  for (let precision = 1; ; precision++) {
    const short = Number(value.toPrecision(precision));
    if (short === value) return `(${short})`;
    if (Math.fround(short) === value) return `Math_fround(${short})`;
  }
}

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
    .replace(/^ var (HEAP\w+|Math_\w+|FUNCTION_TABLE) =/gm, ' const $1 =')
    .replace(CONSTANT, (_, digits) => constantSource(digits));
  return transformSync(source, { minify: true, target: 'es2020' }).code.trim();
}
