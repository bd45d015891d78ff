import { FindPairsCall } from '../../../build/generated/bindings.js';
import { spatialCode } from '../../../build/generated/code.js';
import type { Vectors } from '../../core/arguments/types.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { Scratch } from '../../core/pack/whole.js';
import { checkIndexOutput } from './outputs.js';
import { checkSearch, INDICES_OPERAND, RADIUS_OPERAND, runSearch } from './search.js';
import type { SearchArguments } from './types.js';

/** Arguments of {@link findPairs}. @public */
export interface FindPairsArguments extends SearchArguments {
  /** The centres, in m. */
  position: Vectors;
  /** Gets as many pairs as it has room for: a0, b0, a1, b1, …, each with the lower index first. */
  out: Uint32Array | Int32Array | Uint16Array;
}

const KERNEL = new Kernel({
  name: 'findPairs',
  code: spatialCode,
  entry: 'findPairs',
  recordBytes: FindPairsCall.byteLength,
  otherKeys: ['out', 'period'],
  operands: {
    position: { field: FindPairsCall.position, kind: 'vectors', indexed: true },
    radius: RADIUS_OPERAND,
    indices: INDICES_OPERAND,
  },
});

/**
 * Lists every pair of items that are closer than the sum of their radii, once, in an order that
 * depends only on the input.
 * @returns How many pairs there are, even if `out` had no room for them all.
 * @public
 */
export function findPairs(pack: Pack, args: FindPairsArguments): number {
  const call = KERNEL.open(pack, args);
  const { core, operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.radius.bindScalars(args.radius);
  operands.indices.bind(args.indices);
  checkSearch(call, args);
  const { out } = args;
  const inPlace = checkIndexOutput(call, 'out', out, call.indexedCount <= 2 ** 16);
  const room = Math.floor(out.length / 2);
  const scratch = new Scratch(call);
  try {
    const address = inPlace || scratch.take(8 * room);
    call.setWord(FindPairsCall.out, address);
    call.setWord(FindPairsCall.outEnd, address + 8 * room);
    const pairCount = runSearch(call, scratch, args.indices);
    const first = address >> 2;
    if (!inPlace) out.set(core.words.subarray(first, first + 2 * Math.min(pairCount, room)));
    return pairCount;
  } finally {
    scratch.release();
  }
}
