import { VelocityVerletCall } from '../../../build/generated/bindings.js';
import { verletCode } from '../../../build/generated/code.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { OutputVectors, Scalars, VectorLike } from '../../core/arguments/types.js';
import { FINITE, MASS, orDefault } from '../../core/arguments/values.js';
import { Kernel, type Call } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { setStep } from './step.js';
import { Undo } from './undo.js';

/** Arguments of {@link velocityVerletStep}. An item is one particle. @public */
export interface VelocityVerletStepArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m. Changed in place. */
  position: OutputVectors;
  /** m/s. Changed in place. */
  velocity: OutputVectors;
  /** N, at the current positions; afterwards, at the new ones. */
  force: OutputVectors;
  /** s. 0 changes nothing, and a negative one steps back in time. */
  dt: number;
  /** kg; 1 by default. An item of mass `Infinity` keeps its velocity. */
  mass?: Scalars | undefined;
  /** One vector, in m/s². */
  gravity?: VectorLike | undefined;
  /**
   * Adds the forces at the new positions to `force`, which has been zeroed. If it throws, the step
   * is taken back. It must be done when it returns, so it cannot be async.
   */
  computeForce: () => void;
}

const KERNEL = new Kernel({
  name: 'velocityVerletStep',
  code: verletCode,
  entry: 'velocityVerletHalfStep',
  recordBytes: VelocityVerletCall.byteLength,
  otherKeys: ['dt', 'gravity', 'computeForce'],
  operands: {
    position: { field: VelocityVerletCall.position, kind: 'vectors', output: 'update' },
    velocity: { field: VelocityVerletCall.velocity, kind: 'vectors', output: 'update' },
    force: { field: VelocityVerletCall.force, kind: 'vectors', output: 'update' },
    mass: { field: VelocityVerletCall.mass, kind: 'scalars', rule: MASS },
  },
});

/**
 * Spare undo buffers, for as long as their pack lives. `computeForce` may step something else, so
 * there can be several.
 */
const spareUndos = new WeakMap<Pack, Undo[]>();

function notAtOnce(call: string, given: string): TypeError {
  return new TypeError(
    `${call}: computeForce must add its forces before it returns, and so cannot be async, got ${given}`,
  );
}

/** An ordinary function may still hand its work to a promise. */
function checkFinished(call: string, result: unknown): void {
  if (typeof (result as PromiseLike<unknown> | undefined)?.then === 'function')
    throw notAtOnce(call, 'a function that returned a promise');
}

function prepare(
  pack: Pack,
  args: VelocityVerletStepArguments,
  isFirstHalf: boolean,
): Call | undefined {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.velocity.bind(args.velocity);
  operands.force.bind(args.force);
  operands.mass.bindScalars(orDefault(args.mass, 1));
  const dt = setStep(call, args.dt, args.gravity, FINITE);
  if (typeof args.computeForce !== 'function')
    throw wrongType(call.name, 'computeForce', 'a function', args.computeForce);
  const { [Symbol.toStringTag]: kind } = args.computeForce as { [Symbol.toStringTag]?: string };
  if (kind !== undefined) throw notAtOnce(call.name, `a function of the kind ${kind}`);
  call.setWord(VelocityVerletCall.isFirstHalf, isFirstHalf ? 1 : 0);
  call.check();
  return dt === 0 ? undefined : call;
}

/** One step of velocity Verlet, which averages the old and the new acceleration. @public */
export function velocityVerletStep(pack: Pack, args: VelocityVerletStepArguments): void {
  const call = prepare(pack, args, true);
  if (!call) return;
  let spares = spareUndos.get(pack);
  if (!spares) spareUndos.set(pack, (spares = []));
  const undo = spares.pop() ?? new Undo();
  undo.save(call);
  try {
    call.run();
    checkFinished(call.name, args.computeForce());
    // Checked afresh, since the callback may have used this kernel or freed an array.
    prepare(pack, args, false)?.run();
  } catch (error) {
    undo.restore((array) => !call.core.isFreed(array));
    throw error;
  } finally {
    spares.push(undo);
  }
}
