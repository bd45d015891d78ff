// JS has no vectors, so in the JS back end each `Row` (assembly/core/lanes/rows.ts) is split into
// four floats. A row is then a plain value in both back ends, with the same bits.
//
// It works on Binaryen's flat form, in which every operand is a local or a constant and every
// result goes to a local of its own.
import binaryen from 'assemblyscript/binaryen';
import { argumentOf, laneIn, moduleWithChannels, resultOf } from './row-channels.js';
import { addressOf, callRowMoves } from './row-moves.js';
import { parse, partsOf, print } from './wasm-text.js';

/** @typedef {import('./wasm-text.js').Tree} Tree */

const LANES = [0, 1, 2, 3];
const SAME_IN_EACH_LANE = /^f32x4\.(add|sub|mul|div|neg|abs|sqrt|floor)$/;

/** @type {(tree: Tree) => boolean} */
const isRowDeclaration = (tree) => Array.isArray(tree) && tree.at(-1) === 'v128';

/** @type {(bits: string) => Tree} */
function floatOf(bits) {
  const [value] = new Float32Array(Uint32Array.of(Number(bits)).buffer);
  return [
    'f32.const',
    Object.is(value, -0) ? '-0' : String(value).replace('Infinity', 'inf').replace('NaN', 'nan'),
  ];
}

/**
 * One lane of a local or a constant.
 * @param {Tree} row
 * @param {number} lane
 * @returns {Tree}
 */
function laneOf(row, lane) {
  if (row[0] === 'local.get') return ['local.get', `${row[1]}.${lane}`];
  if (row[0] === 'v128.const') return floatOf(row[2 + lane]);
  if (row[0] === 'unreachable') return row;
  throw new Error(`${row[0]} has no form in the JS back end; use it only where IS_WIDE holds`);
}

/**
 * One lane of an operation that gives a row.
 * @param {Tree} operation
 * @param {number} lane
 * @returns {Tree}
 */
function resultLane(operation, lane) {
  const [name, ...operands] = operation;
  const own = (/** @type {number} */ place) => laneOf(operands[place], lane);
  const load = (/** @type {number} */ bytes) => ['f32.load', ...partsOf(operation).at(bytes)];
  if (SAME_IN_EACH_LANE.test(name))
    return [
      name.replace('x4', ''),
      ...operands.map((/** @type {Tree} */ row) => laneOf(row, lane)),
    ];
  switch (name) {
    case 'f32x4.splat':
      return operands[0];
    case 'f32x4.replace_lane':
      return Number(operands[0]) === lane ? operands[2] : own(1);
    case 'f32x4.pmin':
      return ['select', own(1), own(0), ['f32.lt', own(1), own(0)]];
    case 'f32x4.pmax':
      return ['select', own(1), own(0), ['f32.lt', own(0), own(1)]];
    case 'select':
      return ['select', own(operands.length - 3), own(operands.length - 2), operands.at(-1)];
    case 'i8x16.shuffle':
      return laneOf(operands[16 + (operands[4 * lane] >> 4)], (operands[4 * lane] >> 2) & 3);
    case 'v128.load':
      return load(4 * lane);
    case 'v128.load32_splat':
      return load(0);
    case 'v128.load32_zero':
      return lane < 1 ? load(0) : ['f32.const', 0];
    case 'v128.load64_zero':
      return lane < 2 ? load(4 * lane) : ['f32.const', 0];
    case 'v128.load32_lane':
      return partsOf(operation).lane === lane ? load(0) : laneOf(partsOf(operation).row, lane);
    default:
      return laneOf(operation, lane);
  }
}

/** @type {Record<string, number>} */
const FLOATS_STORED = { 'v128.store': 4, 'v128.store64_lane': 2, 'v128.store32_lane': 1 };

/**
 * @param {Tree} store
 * @returns {Tree}
 */
function splitStore(store) {
  const { at, row, lane } = partsOf(store);
  const floats = FLOATS_STORED[store[0]];
  if (floats === 4)
    return ['call', '$storeRow', addressOf(store), ...LANES.map((step) => laneOf(row, step))];
  return [
    'block',
    ...LANES.slice(0, floats).map((step) => [
      'f32.store',
      ...at(4 * step),
      laneOf(row, lane * floats + step),
    ]),
  ];
}

/** @type {(row: Tree, channel: string) => Tree[]} */
const pass = (row, channel) =>
  LANES.map((lane) => ['global.set', laneIn(channel, lane), laneOf(row, lane)]);

/** @type {(local: string, channel: string) => Tree[]} */
const receive = (local, channel) =>
  LANES.map((lane) => ['local.set', `${local}.${lane}`, ['global.get', laneIn(channel, lane)]]);

/**
 * @param {Tree} definition
 * @returns {Tree}
 */
function splitFunction([, name, ...parts]) {
  const partsCalled = (/** @type {string[]} */ ...kinds) =>
    parts.filter((/** @type {Tree} */ part) => kinds.includes(part[0]));
  const rows = partsCalled('param', 'local')
    .filter(isRowDeclaration)
    .map((/** @type {Tree} */ [, local]) => local);
  const isRow = (/** @type {Tree} */ operand) =>
    operand?.[0] === 'v128.const' || (operand?.[0] === 'local.get' && rows.includes(operand[1]));

  /** @type {(call: Tree) => Tree[]} */
  const splitCall = (call) => [
    ...call
      .filter(isRow)
      .flatMap((/** @type {Tree} */ row, /** @type {number} */ place) =>
        pass(row, argumentOf(call[1], place)),
      ),
    call.filter((/** @type {Tree} */ part) => !isRow(part)),
  ];

  /** @type {(tree: Tree) => Tree} */
  function split(tree) {
    if (!Array.isArray(tree)) return tree;
    const [operation, first, second] = tree;
    if (operation in FLOATS_STORED) return splitStore(tree);
    if (operation === 'f32x4.extract_lane') return laneOf(second, Number(first));
    if (operation === 'drop' && isRow(first)) return ['nop'];
    if (operation === 'return' && isRow(first))
      return ['block', ...pass(first, resultOf(name)), ['return']];
    if (operation === 'call') return ['block', ...splitCall(tree)];
    if (operation !== 'local.set') return tree.map(split);
    if (second[0] === 'call') {
      const steps = splitCall(second);
      if (rows.includes(first)) return ['block', ...steps, ...receive(first, resultOf(second[1]))];
      return ['block', ...steps.slice(0, -1), ['local.set', first, steps.at(-1)]];
    }
    if (!rows.includes(first)) return tree.map(split);
    return [
      'block',
      ...LANES.map((lane) => ['local.set', `${first}.${lane}`, resultLane(second, lane)]),
    ];
  }

  const declarations = partsCalled('type', 'param', 'result', 'local');
  return [
    'func',
    name,
    ...partsCalled('param', 'result', 'local').filter(
      (/** @type {Tree} */ part) => !isRowDeclaration(part),
    ),
    ...rows.flatMap((/** @type {string} */ local) =>
      LANES.map((lane) => ['local', `${local}.${lane}`, 'f32']),
    ),
    ...partsCalled('param')
      .filter(isRowDeclaration)
      .flatMap((/** @type {Tree} */ [, local], /** @type {number} */ place) =>
        receive(local, argumentOf(name, place)),
      ),
    ...parts.filter((/** @type {Tree} */ part) => !declarations.includes(part)).map(split),
  ];
}

/**
 * @param {Uint8Array} binary
 * @returns {Uint8Array} The same module with no `v128` in it.
 */
export function splitRows(binary) {
  const original = binaryen.readBinary(binary);
  original.setFeatures(binaryen.Features.All);
  const originalText = original.emitText();
  original.dispose();
  if (!/v128|f32x4/.test(originalText)) return binary;

  const flat = binaryen.parseText(callRowMoves(originalText));
  flat.setFeatures(binaryen.Features.All);
  flat.runPasses(['flatten', 'dce']);
  const text = flat.emitText();
  flat.dispose();

  const parts = parse(text).filter(
    (/** @type {Tree} */ part) => part[0] !== 'type' || !print(part).includes('v128'),
  );
  const splitText = print(
    parts.map((/** @type {Tree} */ part) => (part[0] === 'func' ? splitFunction(part) : part)),
  );
  const [leftOver] = /\b(v128|[if]\d+x\d+)[.\w]*/.exec(splitText) ?? [];
  if (leftOver)
    throw new Error(`${leftOver} has no form in the JS back end; use it only where IS_WIDE holds`);
  const module = moduleWithChannels(splitText);
  const result = module.emitBinary();
  module.dispose();
  return result;
}
