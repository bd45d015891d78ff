// For the JS back end, where a row is four floats: to write a row to memory becomes a call, which
// is much shorter. A JS engine inlines those that are hot.
import { parse, partsOf, print } from './wasm-text.js';

/** @typedef {import('./wasm-text.js').Tree} Tree */

const MOVES = [
  '(func $copyRow (param $to i32) (param $from i32) (v128.store (local.get $to) (v128.load (local.get $from))))',
  '(func $clearRow (param $to i32) (v128.store (local.get $to) (v128.const i32x4 0 0 0 0)))',
  `(func $storeRow (param $to i32) (param $x f32) (param $y f32) (param $z f32) (param $w f32)
    (f32.store (local.get $to) (local.get $x))
    (f32.store offset=4 (local.get $to) (local.get $y))
    (f32.store offset=8 (local.get $to) (local.get $z))
    (f32.store offset=12 (local.get $to) (local.get $w)))`,
];

/** @type {(access: Tree) => Tree} */
export function addressOf(access) {
  const [offset, base] = partsOf(access).at(0);
  return ['i32.add', base, ['i32.const', offset.replace('offset=', '')]];
}

/** @type {(row: Tree) => boolean} */
const isZero = (row) =>
  row[0] === 'v128.const' && row.slice(2).every((/** @type {string} */ bits) => Number(bits) === 0);

/** @type {(tree: Tree) => Tree} */
function rewrite(tree) {
  if (!Array.isArray(tree)) return tree;
  const rewritten = tree.map(rewrite);
  if (tree[0] !== 'v128.store') return rewritten;
  const { row } = partsOf(rewritten);
  if (row[0] === 'v128.load') return ['call', '$copyRow', addressOf(rewritten), addressOf(row)];
  return isZero(row) ? ['call', '$clearRow', addressOf(rewritten)] : rewritten;
}

/** @type {(moduleText: string) => string} */
export const callRowMoves = (moduleText) => print([...rewrite(parse(moduleText)), ...MOVES]);
