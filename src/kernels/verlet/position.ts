import { VerletCall } from '../../../build/generated/bindings.js';
import { verletCode } from '../../../build/generated/code.js';
import type { OutputVectors, Scalars, VectorLike, Vectors } from '../../core/arguments/types.js';
import {
  checkNumber,
  MASS,
  NOT_NEGATIVE,
  orDefault,
  POSITIVE,
} from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { setStep } from './step.js';

/** Arguments of {@link verletStep}. An item is one particle. @public */
export interface VerletStepArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m. Becomes the next position. */
  position: OutputVectors;
  /** m, one step ago. Becomes the current position. */
  previous: OutputVectors;
  /**
   * m, one vector an item, and zeros at first. It keeps what rounding takes from each step, without
   * which gravity is several percent off at 100 m from the origin and 500 steps a second.
   */
  remainder?: OutputVectors | undefined;
  /** s. 0 changes nothing. */
  dt: number;
  /** N. */
  force?: Vectors | undefined;
  /** kg; 1 by default. An item of mass `Infinity` keeps its velocity. */
  mass?: Scalars | undefined;
  /** One vector, in m/s². */
  gravity?: VectorLike | undefined;
  /** N·s/m. Adds the force −drag·(position − previous) / previousDt. */
  drag?: Scalars | undefined;
  /** The length of the last step, in s. Defaults to `dt`. */
  previousDt?: number | undefined;
}

const KERNEL = new Kernel({
  name: 'verletStep',
  code: verletCode,
  entry: 'verletStep',
  recordBytes: VerletCall.byteLength,
  otherKeys: ['dt', 'gravity', 'previousDt'],
  operands: {
    position: { field: VerletCall.position, kind: 'vectors', output: 'update' },
    previous: { field: VerletCall.previous, kind: 'vectors', output: 'update' },
    remainder: { field: VerletCall.remainder, kind: 'vectors', output: 'update', optional: true },
    force: { field: VerletCall.force, kind: 'vectors', optional: true },
    mass: { field: VerletCall.mass, kind: 'scalars', rule: MASS },
    drag: { field: VerletCall.drag, kind: 'scalars', rule: NOT_NEGATIVE, optional: true },
  },
});

/** One step of position Verlet, for an engine that corrects positions between steps. @public */
export function verletStep(pack: Pack, args: VerletStepArguments): void {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.previous.bind(args.previous);
  operands.remainder.bind(args.remainder);
  operands.force.bind(args.force);
  operands.mass.bindScalars(orDefault(args.mass, 1));
  operands.drag.bindScalars(args.drag);
  const dt = setStep(call, args.dt, args.gravity, NOT_NEGATIVE);
  call.setFloat(
    VerletCall.previousDt,
    args.previousDt === undefined
      ? dt
      : checkNumber(call.name, 'previousDt', args.previousDt, dt > 0 ? POSITIVE : NOT_NEGATIVE),
  );
  call.check();
  if (dt > 0) call.run();
}
