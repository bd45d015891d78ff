// Reads and writes the text form of WASM, as nested lists.

/** @typedef {any} Tree A word of WASM text, or a list of trees. */

/**
 * @param {string} text
 * @returns {Tree}
 */
export function parse(text) {
  /** @type {Tree[]} */
  const open = [[]];
  for (const [token] of text.matchAll(/\$?"(?:\\.|[^"\\])*"|;;.*|[()]|[^\s()]+/g)) {
    if (token === '(') open.push([]);
    else if (token === ')') open.at(-2).push(open.pop());
    else if (!token.startsWith(';;')) open.at(-1).push(token);
  }
  return open[0][0];
}

/** @type {(tree: Tree) => string} */
export const print = (tree) =>
  Array.isArray(tree) ? `(${tree.map(print).join(' ')})` : String(tree);

/**
 * The parts of a load or a store. `at(bytes)` gives the operands that address a float so far in.
 * @param {Tree} access
 * @returns {{ at: (bytes: number) => Tree[], row: Tree, lane: number }}
 */
export function partsOf([, ...parts]) {
  const words = parts.filter((/** @type {Tree} */ part) => !Array.isArray(part));
  const [address, row] = parts.filter(Array.isArray);
  const offset = Number(/offset=(\d+)/.exec(words.join(' '))?.[1] ?? 0);
  return { at: (bytes) => [`offset=${offset + bytes}`, address], row, lane: Number(words.at(-1)) };
}
