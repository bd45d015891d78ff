import { ImpactCall } from '../../../build/generated/bindings.js';
import { impactCode } from '../../../build/generated/code.js';
import type { OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { FRACTION, MASS, orDefault } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';

/** Arguments of {@link impact}. An item is one collision. @public */
export interface ImpactArguments {
  /** kg. `Infinity` is immovable. */
  massA: Scalars;
  /** m/s. */
  velocityA: Vectors;
  /** kg. `Infinity` is immovable. */
  massB: Scalars;
  /** m/s. */
  velocityB: Vectors;
  /** From 0, which sticks, to 1, which keeps the energy. */
  restitution: Scalars;
  /** Floats in a vector: 1, the default, 2 or 3. */
  dim?: number | undefined;
  /**
   * One direction an item; it need not be unit length. Only the component along it changes; a zero
   * one changes nothing.
   */
  normal?: Vectors | undefined;
  /** A's velocity afterwards, in m/s. Defaults to `velocityA`. */
  outA?: OutputVectors | undefined;
  /** B's velocity afterwards, in m/s. Defaults to `velocityB`. */
  outB?: OutputVectors | undefined;
}

const KERNEL = new Kernel({
  name: 'impact',
  code: impactCode,
  entry: 'impact',
  recordBytes: ImpactCall.byteLength,
  operands: {
    velocityA: { field: ImpactCall.velocityA, kind: 'vectors' },
    velocityB: { field: ImpactCall.velocityB, kind: 'vectors' },
    massA: { field: ImpactCall.massA, kind: 'scalars', rule: MASS },
    massB: { field: ImpactCall.massB, kind: 'scalars', rule: MASS },
    restitution: { field: ImpactCall.restitution, kind: 'scalars', rule: FRACTION },
    normal: { field: ImpactCall.normal, kind: 'vectors', optional: true },
    outA: { field: ImpactCall.outA, kind: 'vectors', output: 'overwrite', inPlace: true },
    outB: { field: ImpactCall.outB, kind: 'vectors', output: 'overwrite', inPlace: true },
  },
});

/**
 * Newton's law of restitution for a batch of collisions. Without `normal`, each is head-on.
 * @public
 */
export function impact(pack: Pack, args: ImpactArguments): void {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(orDefault(args.dim, 1));
  operands.velocityA.bind(args.velocityA);
  operands.velocityB.bind(args.velocityB);
  operands.massA.bindScalars(args.massA);
  operands.massB.bindScalars(args.massB);
  operands.restitution.bindScalars(args.restitution);
  operands.normal.bind(args.normal);
  if (args.outA === undefined)
    operands.outA.bindDefault(args.velocityA, 'velocityA (with no outA)');
  else operands.outA.bind(args.outA);
  if (args.outB === undefined)
    operands.outB.bindDefault(args.velocityB, 'velocityB (with no outB)');
  else operands.outB.bind(args.outB);
  call.check();
  call.run();
}
