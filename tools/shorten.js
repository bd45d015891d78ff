// Rewrites the output of wasm2js so that it gzips smaller. No rewrite changes its results.

const SEGMENT = /^ *base64DecodeToExistingUint8Array\(bufferView, (\d+), "(.*)"\);\n/gm;
const BASE64_DECODER = /^ {2}var base64ReverseLookup[^]*?return uint8Array;\n {2}\}\n/m;
const LOOP =
  /^( +)((?:\w+ : )?)while \(1\) \{\n\1 if \((.*)\) \{\n((?:\1 {2}.*\n)*?)\1 {2}continue;\n\1 \}\n\1 break;\n\1\}/gm;
const CHOICE = /^( +)if \((.*)\) \{\n\1 (\$\w+) = (.*?);?\n\1\} else \{\n\1 \3 = (.*?);?\n\1\}/gm;
const LOCALS = /^( function \$\w+\((.*)\) \{\n(?: {2}\$\w+ = .*;\n)*? {2}var )(\$.*);/gm;
const FLOAT = /\$\w+|HEAPF32\[[^[\]]*\]/.source;
const CONSTANT = /Math_fround\((-?(?:[\d.]+(?:e[+-]?\d+)?|Infinity))\)/g;
const STATIC_WORD = /\b(HEAPF?32)\[(\d{5,})\]/g;
const PAGE_WORDS = 2 ** 14;
/** In bytes. */
const WIDEST_GAP = 64;
/** Most functions have no more parameters and integers than this. */
const FIRST_FLOAT_PLACE = 6;

/** @typedef {(source: string) => string} Rewrite */

/**
 * Static data comes as many short pieces of base64, with a decoder. Pieces that lie close together
 * make one list of bytes. The gaps between them are zeros, as the memory is when a module starts.
 * @type {Rewrite}
 */
function joinStaticData(source) {
  /** @type {{ first: number, bytes: number[] }[]} */
  const runs = [];
  for (const [, address, text] of source.matchAll(SEGMENT)) {
    let run = runs.at(-1);
    if (!run || Number(address) > run.first + run.bytes.length + WIDEST_GAP)
      runs.push((run = { first: Number(address), bytes: [] }));
    while (run.first + run.bytes.length < Number(address)) run.bytes.push(0);
    run.bytes.push(...Buffer.from(text, 'base64'));
  }
  const writes = runs.map(({ first, bytes }) => `bufferView.set([${bytes}], ${first});\n`);
  return source.replace(BASE64_DECODER, '').replace(SEGMENT, () => writes.shift() ?? '');
}

/** @type {Rewrite} */
function restoreWhileLoops(source) {
  const rewritten = source.replace(LOOP, '$1$2while ($3) {\n$4$1}');
  return rewritten === source ? source : restoreWhileLoops(rewritten);
}

/**
 * A minifier names a function's variables by their places. With floats in the same places in every
 * function, like code gets like names, and gzip finds it.
 * @type {Rewrite}
 */
const alignLocals = (source) =>
  source.replace(LOCALS, (_, head, parameters, list) => {
    /** @type {string[]} */
    const locals = list.split(', ');
    const floats = locals.filter((local) => !local.endsWith(' = 0'));
    const integers = locals.filter((local) => local.endsWith(' = 0'));
    const places = Math.max(FIRST_FLOAT_PLACE - (parameters.match(/\$/g)?.length ?? 0), 0);
    const leading = integers.splice(0, places);
    while (floats.length > 0 && leading.length < places) leading.push(`unused${leading.length}`);
    return `${head}${[...leading, ...floats, ...integers].join(', ')};`;
  });

/** @type {Rewrite} */
const restoreConditionals = (source) => source.replace(CHOICE, '$1$3 = ($2) ? ($4) : ($5);');

/**
 * An integer local holds 32 bits or a boolean, which only `switch` would tell from a number. A
 * shift wraps its operand by itself.
 * @type {Rewrite}
 */
const dropIntegerCasts = (source) =>
  source
    .replace(/(?<![\w\]]|(?:if|while|switch) )\((\$\w+) \| 0\)/g, '$1')
    .replace(/ \| 0\) \+ (\d+) >> 2/g, ') + $1 >> 2');

/**
 * A change of sign is exact.
 * @type {Rewrite}
 */
const dropExactRoundings = (source) =>
  source.replace(
    new RegExp(`Math_fround(\\((?:-(?:${FLOAT})|Math_abs\\((?:${FLOAT})\\))\\))`, 'g'),
    '$1',
  );

/**
 * A row that one call returns is often passed to the next, from the same address.
 * @type {Rewrite}
 */
const dropIdleCopies = (source) => source.replace(/^ +(HEAPF32\[\d+\]) = \1;\n/gm, '');

/**
 * Each f32 constant in its fewest digits, and bare if it needs no rounding.
 * @type {Rewrite}
 */
const shortenConstants = (source) =>
  source.replace(CONSTANT, (_, digits) => {
    const value = Math.fround(Number(digits));
    if (value === 0) return `(${digits})`;
    for (let precision = 1; ; precision++) {
      const short = Number(value.toPrecision(precision));
      if (short === value) return `(${short})`;
      if (Math.fround(short) === value) return `Math_fround(${short})`;
    }
  });

/**
 * Static variables have long addresses, on a few pages. Each such page gets a view of its own.
 * @type {Rewrite}
 */
function viewStaticPages(source) {
  const views = new Set();
  const rewritten = source.replace(STATIC_WORD, (_, heap, index) => {
    const first = index - (index % PAGE_WORDS);
    views.add(` const ${heap}_${first} = ${heap}.subarray(${first});\n`);
    return `${heap}_${first}[${index - first}]`;
  });
  return rewritten.replace(/^ const Math_imul/m, (next) => [...views, next].join(''));
}

const REWRITES = [
  joinStaticData,
  restoreWhileLoops,
  restoreConditionals,
  alignLocals,
  dropIntegerCasts,
  dropExactRoundings,
  dropIdleCopies,
  shortenConstants,
  viewStaticPages,
];

/** @type {Rewrite} */
export const shorten = (source) => REWRITES.reduce((text, rewrite) => rewrite(text), source);
