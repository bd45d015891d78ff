import { DistancesCall } from '../../../build/generated/bindings.js';
import { distancesCode } from '../../../build/generated/code.js';
import { checkDistinctEnds } from '../../core/arguments/arrays.js';
import type { Numbers, OutputVectors, Scalars } from '../../core/arguments/types.js';
import { FRACTION, MASS, NOT_NEGATIVE, orDefault } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';

/** Arguments of {@link projectDistances}. @public */
export interface ProjectDistancesArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m, one a particle. Changed in place. */
  position: OutputVectors;
  /** Indices of particles: a0, b0, a1, b1, … */
  pairs: Numbers;
  /** m, one a pair. */
  restLength: Scalars;
  /** kg, one a particle; 1 by default. `Infinity` is immovable. */
  mass?: Scalars | undefined;
  /** The share of its error that a pair loses, from 0 to 1, the default. One a pair. */
  strength?: Scalars | undefined;
}

const KERNEL = new Kernel({
  name: 'projectDistances',
  code: distancesCode,
  entry: 'projectDistances',
  recordBytes: DistancesCall.byteLength,
  operands: {
    pairs: { field: DistancesCall.pairs, kind: 'indices', width: () => 2 },
    position: { field: DistancesCall.position, kind: 'vectors', indexed: true, output: 'update' },
    mass: { field: DistancesCall.mass, kind: 'scalars', indexed: true, rule: MASS },
    restLength: { field: DistancesCall.restLength, kind: 'scalars', rule: NOT_NEGATIVE },
    strength: { field: DistancesCall.strength, kind: 'scalars', rule: FRACTION },
  },
});

/**
 * One pass of position-based distance constraints, in list order. Each pair moves along its line of
 * centres towards its rest length, each end by its share of the inverse mass.
 * @public
 */
export function projectDistances(pack: Pack, args: ProjectDistancesArguments): void {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.pairs.bind(args.pairs);
  operands.position.bind(args.position);
  operands.mass.bindScalars(orDefault(args.mass, 1));
  operands.restLength.bindScalars(args.restLength);
  operands.strength.bindScalars(orDefault(args.strength, 1));
  call.check();
  if (call.core.checks) checkDistinctEnds(call.name, 'pairs', args.pairs);
  call.run();
}
