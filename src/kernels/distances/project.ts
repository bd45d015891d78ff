import { DistancesCall } from '../../../build/generated/bindings.js';
import { distancesCode } from '../../../build/generated/code.js';
import { checkDistinctEnds } from '../../core/arguments/arrays.js';
import type { Numbers, OutputVectors, Scalars } from '../../core/arguments/types.js';
import {
  checkChoice,
  FRACTION,
  MASS,
  NOT_NEGATIVE,
  orDefault,
} from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import { checkRange } from '../../core/pack/range.js';
import type { Pack } from '../../core/pack/types.js';
import { inverseDtSquared, type ComplianceArguments } from '../constraints/compliance.js';
import { setPeriod } from '../spatial/period.js';
import type { PeriodicArguments } from '../spatial/types.js';
import { runRepeated } from './repeated.js';

/** Arguments of {@link projectDistances}. @public */
export interface ProjectDistancesArguments extends ComplianceArguments, PeriodicArguments {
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
  /** With `'min'`, `restLength` is a least and pairs only push. With `'max'` they only pull. */
  limit?: 'min' | 'max' | undefined;
}

const LIMITS = ['min', 'max'];

const KERNEL = new Kernel({
  name: 'projectDistances',
  code: distancesCode,
  entry: 'projectDistances',
  recordBytes: DistancesCall.byteLength,
  otherKeys: ['dt', 'limit', 'period'],
  operands: {
    pairs: { field: DistancesCall.list, kind: 'indices', width: () => 2 },
    position: { field: DistancesCall.position, kind: 'vectors', indexed: true, output: 'update' },
    mass: { field: DistancesCall.mass, kind: 'scalars', indexed: true, rule: MASS },
    restLength: { field: DistancesCall.restLength, kind: 'scalars', rule: NOT_NEGATIVE },
    strength: { field: DistancesCall.strength, kind: 'scalars', rule: FRACTION },
    compliance: {
      field: DistancesCall.compliance,
      kind: 'scalars',
      rule: NOT_NEGATIVE,
      optional: true,
    },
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
  operands.compliance.bindScalars(args.compliance);
  call.setFloat(DistancesCall.inverseDtSquared, inverseDtSquared(call.name, args));
  const { limit } = args;
  if (limit !== undefined) checkChoice(call.name, 'limit', limit, LIMITS);
  call.setWord(DistancesCall.isLimit, limit ? 1 : 0);
  call.setFloat(DistancesCall.leastExcess, limit === 'max' ? 0 : -Infinity);
  call.setFloat(DistancesCall.mostExcess, limit === 'min' ? 0 : Infinity);
  setPeriod(call, args.period);
  call.check();
  checkRange(call, operands.mass, args.pairs);
  if (call.core.checks) checkDistinctEnds(call.name, 'pairs', args.pairs);
  if (!runRepeated(call, args.pairs)) call.run();
}
