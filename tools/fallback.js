// Turns the output of wasm2js into a module, and trims it: it is a third of the download.

const GROW = /^ function __wasm_memory_grow\(pagesToAdd\) \{\n[^]*?\n \}\n/m;
const DATA_LOADER = /^ {2}var base64ReverseLookup[^]*?^function initActiveSegments\(imports\) \{\n[^]*?^\}\n/m;
const SEGMENT = /\(bufferView, (\d+), "(.*)"\)/g;
/** `while (1) { if (test) { body; continue; } break; }`, told by its indentation. */
const SPELLED_OUT_LOOP = /^( +)while \(1\) \{\n\1 if \((.*)\) \{\n((?:\1 {2}.*\n)*?)\1 {2}continue;\n\1 \}\n\1 break;\n\1\};?$/gm;
/** A local that is compared is coerced first, as asm.js asks, though it only ever holds an integer. */
const COERCED_LOCAL = /(?<![\w\]])\((\$\w+) \| 0\)/g;
/** So is a partial sum, though the whole sum is coerced too. */
const COERCED_TERM = /(\+ [$\w]+) \| 0\) \+ /g;
const FUNCTION = /^ function \$\d+\([^]*?^ \}\n/gm;
const ROUNDED_LITERAL = /Math_fround\((-?(?:[\d.]+(?:e[-+]?\d+)?|Infinity))\)/g;

/**
 * Static data as one list: each nonzero byte, after its distance from the one before.
 * @param {string} loader
 * @returns {string}
 */
function compactData(loader) {
  const list = [];
  let last = 0;
  for (const [, address, base64] of loader.matchAll(SEGMENT)) {
    for (const [offset, byte] of Buffer.from(base64, 'base64').entries()) {
      if (byte === 0) continue;
      list.push(Number(address) + offset - last, byte);
      last = Number(address) + offset;
    }
  }
  return `function initActiveSegments() {
  for (let list = [${list}], entry = 0, address = 0; entry < list.length; entry += 2) bufferView[address += list[entry]] = list[entry + 1];
}\n`;
}

/**
 * @param {string} source
 * @returns {string}
 */
function plainLoops(source) {
  return source.replace(SPELLED_OUT_LOOP, (_, indent, test, body) => `${indent}while (${test}) {\n${plainLoops(body)}${indent}}`);
}

/**
 * gzip looks back only 32 KB, so like functions go together: by whether they read a fixed address, and by their share of floats.
 * @param {string} source
 * @returns {string}
 */
function sortFunctions(source) {
  /** @type {(text: string) => number} */
  const rank = (text) => Number(/HEAP\w+\[\d+\]/.test(text)) + text.split('fround').length / text.length;
  const sorted = [...source.matchAll(FUNCTION)].map(([text]) => text).sort((a, b) => rank(b) - rank(a));
  return source.replace(FUNCTION, () => sorted.pop() ?? '');
}

/**
 * The fewest digits that round to the same f32. One that is exact needs no rounding.
 * @param {string} literal
 * @returns {string}
 */
function shortLiteral(literal) {
  const value = Math.fround(Number(literal));
  for (let digits = 1; ; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Object.is(Number(literal), -0) || short === value) return `(${literal})`;
    if (Math.fround(short) === value) return `Math_fround(${short})`;
  }
}

/**
 * A pack's memory never grows, so the views of it can be constants.
 * @param {string} source
 * @returns {string}
 */
export function fallbackModule(source) {
  if (!GROW.test(source) || !DATA_LOADER.test(source)) throw new Error('wasm2js has changed the form of its output');
  return `export ${sortFunctions(plainLoops(source))}`
    .replace(DATA_LOADER, compactData)
    .replace(GROW, '')
    .replace(' memory.grow = __wasm_memory_grow;\n', '')
    .replace(/^ var (HEAP\w+|Math_\w+|FUNCTION_TABLE) =/gm, ' const $1 =')
    .replace(COERCED_LOCAL, '$1')
    .replace(COERCED_TERM, '$1) + ')
    .replace(ROUNDED_LITERAL, (_, literal) => shortLiteral(literal));
}
