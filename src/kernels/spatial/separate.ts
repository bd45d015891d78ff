import { SeparateCall } from '../../../build/generated/bindings.js';
import { spatialCode } from '../../../build/generated/code.js';
import type { OutputVectors, Scalars } from '../../core/arguments/types.js';
import { checkNumber, FRACTION, MASS, orDefault, type Rule } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import { checkRange } from '../../core/pack/range.js';
import type { Pack } from '../../core/pack/types.js';
import { Scratch } from '../../core/pack/whole.js';
import { checkSearch, INDICES_OPERAND, RADIUS_OPERAND, runSearch } from './search.js';
import type { SearchArguments } from './types.js';

/** Arguments of {@link separate}. @public */
export interface SeparateArguments extends SearchArguments {
  /** The centres, in m. Changed in place. */
  position: OutputVectors;
  /** kg; 1 by default. `Infinity` is immovable. */
  mass?: Scalars | undefined;
  /** The share of each overlap to take out, from 0 to 1, the default. */
  strength?: number | undefined;
}

const KERNEL = new Kernel({
  name: 'separate',
  code: spatialCode,
  entry: 'separate',
  recordBytes: SeparateCall.byteLength,
  otherKeys: ['strength', 'period'],
  operands: {
    position: { field: SeparateCall.position, kind: 'vectors', indexed: true, output: 'update' },
    radius: RADIUS_OPERAND,
    mass: { field: SeparateCall.mass, kind: 'scalars', indexed: true, rule: MASS },
    indices: INDICES_OPERAND,
  },
});

/**
 * One pass that moves overlapping items apart along their line of centres, each by its share of
 * the inverse mass.
 * @returns How many pairs overlapped before the pass.
 * @public
 */
export function separate(pack: Pack, args: SeparateArguments): number {
  return separateBy(pack, args, FRACTION);
}

/** The same with another rule for `strength`, since d3 allows any. */
export function separateBy(pack: Pack, args: SeparateArguments, strengthRule: Rule): number {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.radius.bindScalars(args.radius);
  operands.mass.bindScalars(orDefault(args.mass, 1));
  operands.indices.bind(args.indices);
  const strength = checkNumber(call.name, 'strength', orDefault(args.strength, 1), strengthRule);
  call.setFloat(SeparateCall.strength, strength);
  checkSearch(call, args);
  checkRange(call, operands.mass, args.indices);
  const scratch = new Scratch(call);
  try {
    return runSearch(call, scratch, args.indices);
  } finally {
    scratch.release();
  }
}
