const GROW = /^ function __wasm_memory_grow\(pagesToAdd\) \{\n[^]*?\n \}\n/m;
const ROUNDED_LITERAL = /Math_fround\((-?(?:[\d.]+(?:e[-+]?\d+)?|Infinity))\)/g;

/**
 * Turns the output of wasm2js into a module. A pack's memory never grows, so the views of it can be constants,
 * and a literal that is already an f32 needs no rounding.
 * @param {string} source
 * @returns {string}
 */
export function fallbackModule(source) {
  if (!GROW.test(source)) throw new Error('wasm2js has changed the form of its output');
  return `export ${source}`
    .replace(GROW, '')
    .replace(' memory.grow = __wasm_memory_grow;\n', '')
    .replace(/^ var (HEAP\w+|Math_\w+|FUNCTION_TABLE) =/gm, ' const $1 =')
    .replace(ROUNDED_LITERAL, (call, literal) => (Math.fround(Number(literal)) === Number(literal) ? `(${literal})` : call));
}
