import { ContactCall } from '../../../build/generated/bindings.js';
import { contactCode } from '../../../build/generated/code.js';
import type { Floats, OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { MASS, NOT_NEGATIVE } from '../../core/arguments/values.js';
import { runAmong } from '../../collision/obstacles/load.js';
import type { Obstacle } from '../../collision/obstacles/types.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';

/** Arguments of {@link contact}. An item is one vertex. @public */
export interface ContactArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m. */
  position: Vectors;
  /** kg. A vertex of mass `Infinity` is counted, but has no energy and feels no force. */
  mass: Scalars;
  /** k, in 1/s²: force for each kilogram and each metre of depth. */
  stiffness: Scalars;
  /** At most 4,096. */
  obstacles: readonly Obstacle[];
  /** The energy's gradient, in N. Added to. */
  gradient?: OutputVectors | undefined;
  /** The gradient's negative, in N. Added to. */
  force?: OutputVectors | undefined;
  /** k·m·nnᵀ in N/m, `dim`² floats a vertex. Added to. */
  hessian?: Floats | undefined;
  /** The least signed distance to an obstacle, in m. Overwritten. */
  distance?: Floats | undefined;
  /** Each vertex's share of the energy, in J. Overwritten. */
  vertexEnergy?: Floats | undefined;
}

/** The contact of a set of vertices, summed up. @public */
export interface Contact {
  /** J. */
  energy: number;
  /** Vertices that are inside an obstacle. */
  count: number;
  /** How far inside the deepest one is, in m. */
  maxDepth: number;
}

const KERNEL = new Kernel({
  name: 'contact',
  code: contactCode,
  entry: 'contact',
  recordBytes: ContactCall.byteLength,
  totalsField: ContactCall.totals,
  otherKeys: ['obstacles'],
  operands: {
    position: { field: ContactCall.position, kind: 'vectors' },
    mass: { field: ContactCall.mass, kind: 'scalars', rule: MASS },
    stiffness: { field: ContactCall.stiffness, kind: 'scalars', rule: NOT_NEGATIVE },
    gradient: { field: ContactCall.gradient, kind: 'vectors', output: 'update', optional: true },
    force: { field: ContactCall.force, kind: 'vectors', output: 'update', optional: true },
    hessian: {
      field: ContactCall.hessian,
      kind: 'rows',
      width: (dim) => dim * dim,
      output: 'update',
      optional: true,
    },
    distance: { field: ContactCall.distance, kind: 'rows', output: 'overwrite', optional: true },
    vertexEnergy: {
      field: ContactCall.vertexEnergy,
      kind: 'rows',
      output: 'overwrite',
      optional: true,
    },
  },
});

/**
 * Penalty contact of vertices with obstacles: the energy k/2 · Σ m·min(φ, 0)², and its derivatives.
 * @public
 */
export function contact(pack: Pack, args: ContactArguments): Contact {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.mass.bindScalars(args.mass);
  operands.stiffness.bindScalars(args.stiffness);
  operands.gradient.bind(args.gradient);
  operands.force.bind(args.force);
  operands.hessian.bind(args.hessian);
  operands.distance.bind(args.distance);
  operands.vertexEnergy.bind(args.vertexEnergy);
  call.check();
  runAmong(call, args.obstacles);
  return { energy: call.totalSum, count: call.totalCount, maxDepth: call.largest };
}
