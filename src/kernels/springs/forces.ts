import { SpringsCall } from '../../../build/generated/bindings.js';
import { springsCode } from '../../../build/generated/code.js';
import { checkDistinctEnds } from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers, OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { NOT_NEGATIVE } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { setPeriod } from '../spatial/period.js';
import type { PeriodicArguments } from '../spatial/types.js';

/** Arguments of {@link springForces}. @public */
export interface SpringForcesArguments extends PeriodicArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m, one a particle. */
  position: Vectors;
  /** Indices of particles: a0, b0, a1, b1, … */
  springs: Numbers;
  /** m, one a spring. */
  restLength: Scalars;
  /** N/m, one a spring. */
  stiffness: Scalars;
  /** N, one a particle. Added to. */
  force: OutputVectors;
  /** m/s, one a particle. Needed for `damping`. */
  velocity?: Vectors | undefined;
  /** N·s/m along each spring, one a spring. */
  damping?: Scalars | undefined;
}

const KERNEL = new Kernel({
  name: 'springForces',
  code: springsCode,
  entry: 'springForces',
  recordBytes: SpringsCall.byteLength,
  totalsField: SpringsCall.totals,
  otherKeys: ['period'],
  operands: {
    springs: { field: SpringsCall.springs, kind: 'indices', width: () => 2 },
    position: { field: SpringsCall.position, kind: 'vectors', indexed: true },
    force: { field: SpringsCall.force, kind: 'vectors', indexed: true, output: 'update' },
    velocity: { field: SpringsCall.velocity, kind: 'vectors', indexed: true, optional: true },
    restLength: { field: SpringsCall.restLength, kind: 'scalars', rule: NOT_NEGATIVE },
    stiffness: { field: SpringsCall.stiffness, kind: 'scalars', rule: NOT_NEGATIVE },
    damping: { field: SpringsCall.damping, kind: 'scalars', rule: NOT_NEGATIVE, optional: true },
  },
});

/**
 * Adds the forces of Hooke springs, each with a damper along it. Ends that coincide are pushed
 * apart along x.
 * @returns The elastic energy, in J.
 * @public
 */
export function springForces(pack: Pack, args: SpringForcesArguments): number {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.springs.bind(args.springs);
  operands.position.bind(args.position);
  operands.force.bind(args.force);
  operands.velocity.bind(args.velocity);
  operands.restLength.bindScalars(args.restLength);
  operands.stiffness.bindScalars(args.stiffness);
  operands.damping.bindScalars(args.damping);
  if (args.damping && args.velocity === undefined)
    throw wrongType(call.name, 'velocity', 'given when damping is', undefined);
  setPeriod(call, args.period);
  call.check();
  if (call.core.checks) checkDistinctEnds(call.name, 'springs', args.springs);
  call.run();
  return call.totalSum;
}
