import { PairsCall } from '../../../build/generated/bindings.js';
import { impactCode } from '../../../build/generated/code.js';
import { checkDistinctEnds } from '../../core/arguments/arrays.js';
import type { Numbers, OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { FRACTION, MASS } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import { checkRange } from '../../core/pack/range.js';
import type { Pack } from '../../core/pack/types.js';
import { setPeriod } from '../spatial/period.js';
import type { PeriodicArguments } from '../spatial/types.js';

/** Arguments of {@link impactPairs}. @public */
export interface ImpactPairsArguments extends PeriodicArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** Indices of bodies: a0, b0, a1, b1, … */
  pairs: Numbers;
  /** m, one a body. */
  position: Vectors;
  /** m/s, one a body. Changed in place. */
  velocity: OutputVectors;
  /** kg, one a body. `Infinity` is immovable. */
  mass: Scalars;
  /** From 0 to 1, one a pair. */
  restitution: Scalars;
}

const KERNEL = new Kernel({
  name: 'impactPairs',
  code: impactCode,
  entry: 'impactPairs',
  recordBytes: PairsCall.byteLength,
  totalsField: PairsCall.totals,
  otherKeys: ['period'],
  operands: {
    pairs: { field: PairsCall.pairs, kind: 'indices', width: () => 2 },
    position: { field: PairsCall.position, kind: 'vectors', indexed: true },
    velocity: { field: PairsCall.velocity, kind: 'vectors', indexed: true, output: 'update' },
    mass: { field: PairsCall.mass, kind: 'scalars', indexed: true, rule: MASS },
    restitution: { field: PairsCall.restitution, kind: 'scalars', rule: FRACTION },
  },
});

/**
 * The law of {@link impact} along the line of centres, for pairs of one set of bodies, in list
 * order. Pairs that are separating, or have no line of centres, are left alone.
 * @returns How many pairs were changed.
 * @public
 */
export function impactPairs(pack: Pack, args: ImpactPairsArguments): number {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.pairs.bind(args.pairs);
  operands.position.bind(args.position);
  operands.velocity.bind(args.velocity);
  operands.mass.bindScalars(args.mass);
  operands.restitution.bindScalars(args.restitution);
  setPeriod(call, args.period);
  call.check();
  checkRange(call, operands.mass, args.pairs);
  if (call.core.checks) checkDistinctEnds(call.name, 'pairs', args.pairs);
  call.run();
  return call.totalCount;
}
