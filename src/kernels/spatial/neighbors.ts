import { FindNeighborsCall } from '../../../build/generated/bindings.js';
import { spatialCode } from '../../../build/generated/code.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Vectors } from '../../core/arguments/types.js';
import { Kernel, type Call } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { Scratch } from '../../core/pack/whole.js';
import { checkApartFrom, checkIndexOutput } from './outputs.js';
import { checkSearch, INDICES_OPERAND, RADIUS_OPERAND, runSearch } from './search.js';
import type { SearchArguments } from './types.js';

/** Arguments of {@link findNeighbors}. @public */
export interface FindNeighborsArguments extends SearchArguments {
  /** The centres, in m. */
  position: Vectors;
  /**
   * One entry an item, and one more. The neighbours of item i are `out[first[i]]` up to, but not
   * including, `out[first[i + 1]]`.
   */
  first: Uint32Array | Int32Array;
  /** Gets as many of the entries as it has room for. */
  out: Uint32Array | Int32Array | Uint16Array;
}

/** `first` could not count more. */
const MOST_ENTRIES = 2 ** 31 - 1;

const KERNEL = new Kernel({
  name: 'findNeighbors',
  code: spatialCode,
  entry: 'findNeighbors',
  recordBytes: FindNeighborsCall.byteLength,
  otherKeys: ['first', 'out', 'period'],
  operands: {
    position: { field: FindNeighborsCall.position, kind: 'vectors', indexed: true },
    radius: RADIUS_OPERAND,
    indices: INDICES_OPERAND,
  },
});

/** Returns its address, or 0 if it has to be copied. */
function checkFirst(call: Call, { first, out }: FindNeighborsArguments): number {
  const address = checkIndexOutput(call, 'first', first);
  if (first.length !== call.indexedCount + 1) {
    throw new RangeError(
      `${call.name}: first must have length ${call.indexedCount + 1} (one an item, and one more), got ${first.length}`,
    );
  }
  const { buffer, byteOffset, byteLength } = out;
  checkApartFrom(call, 'first', first, 'out', {
    buffer,
    begin: byteOffset,
    end: byteOffset + byteLength,
  });
  return address;
}

/**
 * {@link findPairs} as a list for each item, so each pair is in two lists. Their order depends only
 * on the input.
 * @returns How many entries there are, even if `out` had no room for them all.
 * @public
 */
export function findNeighbors(pack: Pack, args: FindNeighborsArguments): number {
  const call = KERNEL.open(pack, args);
  const { core, operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.radius.bindScalars(args.radius);
  operands.indices.bind(args.indices);
  checkSearch(call, args);
  const { first, out } = args;
  const outInPlace = checkIndexOutput(call, 'out', out, call.indexedCount <= 2 ** 16);
  const firstInPlace = checkFirst(call, args);
  const scratch = new Scratch(call);
  try {
    const outAt = outInPlace || scratch.take(4 * out.length);
    const firstAt = firstInPlace || scratch.take(4 * first.length);
    call.setWord(FindNeighborsCall.first, firstAt);
    call.setWord(FindNeighborsCall.out, outAt);
    call.setWord(FindNeighborsCall.room, out.length);
    const entries = 2 * runSearch(call, scratch, args.indices);
    if (entries > MOST_ENTRIES)
      throw wrongValue(call.name, 'the number of entries', `${MOST_ENTRIES} at most`, entries);
    const wordsAt = (address: number, count: number): Uint32Array =>
      core.words.subarray(address >> 2, (address >> 2) + count);
    if (!firstInPlace) first.set(wordsAt(firstAt, first.length));
    if (!outInPlace) out.set(wordsAt(outAt, Math.min(entries, out.length)));
    return entries;
  } finally {
    scratch.release();
  }
}
