const GROW = /^ function __wasm_memory_grow\(pagesToAdd\) \{\n[^]*?\n \}\n/m;

/**
 * Turns the output of wasm2js into a module. A pack's memory never grows, so the views of it can be constants,
 * which lets engines drop a load and a check at every access.
 */
export function fallbackModule(source) {
  if (!GROW.test(source)) throw new Error('wasm2js has changed the form of its output');
  return `export ${source.replace(GROW, '').replace(' memory.grow = __wasm_memory_grow;\n', '').replace(/^ var (HEAP\w+|Math_\w+|FUNCTION_TABLE) =/gm, ' const $1 =')}`;
}
