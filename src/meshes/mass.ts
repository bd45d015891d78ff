import { MassCall } from '../../build/generated/bindings.js';
import { meshesCode } from '../../build/generated/code.js';
import type { Numbers, Scalars, Vectors } from '../arguments/types.js';
import { Keys, POSITIVE } from '../arguments/values.js';
import { Kernel } from '../pack/call.js';
import type { Pack } from '../pack/types.js';

/** Arguments of {@link lumpedMass}. @public */
export interface LumpedMassArguments {
  /** 1 for segments, 2 for triangles, 3 for tetrahedra. */
  dim: number;
  /** m, one a vertex. */
  position: Vectors;
  /** `dim` + 1 vertex indices an element, in either orientation. */
  elements: Numbers;
  /** kg for each m, m² or m³, one an element. */
  density: Scalars;
}

const KEYS = new Keys(['dim', 'position', 'elements', 'density']);
const KERNEL = new Kernel({
  name: 'lumpedMass',
  code: meshesCode,
  entry: 'lumpedMass',
  recordBytes: MassCall.byteLength,
  operands: {
    elements: { field: MassCall.elements, kind: 'indices', width: (dim) => dim + 1 },
    position: { field: MassCall.position, kind: 'vectors', indexed: true },
    density: { field: MassCall.density, kind: 'scalars', rule: POSITIVE },
    mass: { field: MassCall.mass, kind: 'rows', indexed: true, output: 'update' },
  },
});

/**
 * Each vertex's mass in kg: an equal share of every element that it is a corner of, and so 0 if
 * there is none.
 * @returns A new array outside the pack. Copy it in with `pack.f32` if a kernel reads it every
 * frame.
 * @public
 */
export function lumpedMass(pack: Pack, args: LumpedMassArguments): Float32Array {
  KEYS.check('lumpedMass', 'the second argument', args);
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.elements.bind(args.elements);
  operands.position.bind(args.position);
  operands.density.bindScalars(args.density);
  const mass = new Float32Array(operands.position.agree(-1));
  operands.mass.bind(mass);
  call.check();
  call.run();
  return mass;
}
