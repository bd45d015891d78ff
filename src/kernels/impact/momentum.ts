import { TransferCall } from '../../../build/generated/bindings.js';
import { impactCode } from '../../../build/generated/code.js';
import type { OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { MASS, orDefault } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';

/** Arguments of {@link momentumTransfer}. An item is one collision. @public */
export interface MomentumTransferArguments {
  /** kg. */
  massA: Scalars;
  /** A's velocity before, in m/s. */
  velocityA: Vectors;
  /** A's velocity afterwards, in m/s. */
  afterA: Vectors;
  /** kg. */
  massB: Scalars;
  /** B's velocity before, in m/s. */
  velocityB: Vectors;
  /** Floats in a vector: 1, the default, 2 or 3. */
  dim?: number | undefined;
  /** B's velocity afterwards, in m/s. It may be one of the inputs. */
  out: OutputVectors;
}

const KERNEL = new Kernel({
  name: 'momentumTransfer',
  code: impactCode,
  entry: 'momentumTransfer',
  recordBytes: TransferCall.byteLength,
  operands: {
    velocityA: { field: TransferCall.velocityA, kind: 'vectors' },
    afterA: { field: TransferCall.afterA, kind: 'vectors' },
    velocityB: { field: TransferCall.velocityB, kind: 'vectors' },
    massA: { field: TransferCall.massA, kind: 'scalars', rule: MASS },
    massB: { field: TransferCall.massB, kind: 'scalars', rule: MASS },
    out: { field: TransferCall.out, kind: 'vectors', output: 'overwrite', inPlace: true },
  },
});

/**
 * B's velocity afterwards, from conservation of momentum alone. If either mass is infinite, B keeps
 * its velocity.
 * @public
 */
export function momentumTransfer(pack: Pack, args: MomentumTransferArguments): void {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(orDefault(args.dim, 1));
  operands.velocityA.bind(args.velocityA);
  operands.afterA.bind(args.afterA);
  operands.velocityB.bind(args.velocityB);
  operands.massA.bindScalars(args.massA);
  operands.massB.bindScalars(args.massB);
  operands.out.bind(args.out);
  call.check();
  call.run();
}
