import { MassCall } from '../../../build/generated/bindings.js';
import { meshesCode } from '../../../build/generated/code.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers, Scalars, Vectors } from '../../core/arguments/types.js';
import { Keys, POSITIVE } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';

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

/** Arguments of {@link lumpedMass} for a sheet, such as cloth. @public */
export interface LumpedSheetMassArguments {
  /** 2 or 3. */
  dim: number;
  /** m, one a vertex. */
  position: Vectors;
  /** Three vertex indices a triangle, in either winding. */
  triangles: Numbers;
  /** kg/m², one a triangle. */
  density: Scalars;
}

const CALL = 'lumpedMass';
const KEYS = new Keys(['dim', 'position', 'elements', 'triangles', 'density']);
const SPEC = {
  name: CALL,
  code: meshesCode,
  entry: 'lumpedMass',
  recordBytes: MassCall.byteLength,
} as const;
const OPERANDS = {
  position: { field: MassCall.position, kind: 'vectors', indexed: true },
  density: { field: MassCall.density, kind: 'scalars', rule: POSITIVE },
  mass: { field: MassCall.mass, kind: 'rows', indexed: true, output: 'update' },
} as const;

const OF_ELEMENTS = new Kernel({
  ...SPEC,
  otherKeys: ['triangles'],
  operands: {
    elements: { field: MassCall.elements, kind: 'indices', width: (dim) => dim + 1 },
    ...OPERANDS,
  },
});

const OF_TRIANGLES = new Kernel({
  ...SPEC,
  otherKeys: ['elements'],
  leastDim: 2,
  operands: {
    triangles: { field: MassCall.elements, kind: 'indices', width: () => 3 },
    ...OPERANDS,
  },
});

/**
 * Each vertex's mass in kg: an equal share of every element or triangle that it is a corner of, and
 * so 0 if there is none.
 * @returns A new array outside the pack. Copy it in with `pack.f32` if a kernel reads it every
 * frame.
 * @public
 */
export function lumpedMass(
  pack: Pack,
  args: LumpedMassArguments | LumpedSheetMassArguments,
): Float32Array {
  KEYS.check(CALL, 'the second argument', args);
  const { elements, triangles } = args as Partial<LumpedMassArguments & LumpedSheetMassArguments>;
  if (triangles !== undefined && elements !== undefined)
    throw wrongType(CALL, 'elements', 'left out when triangles is given', elements);
  const call = (triangles === undefined ? OF_ELEMENTS : OF_TRIANGLES).open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  if ('triangles' in operands) operands.triangles.bind(triangles);
  else operands.elements.bind(elements);
  operands.position.bind(args.position);
  operands.density.bindScalars(args.density);
  const mass = new Float32Array(operands.position.agree(-1));
  operands.mass.bind(mass);
  call.check();
  call.run();
  return mass;
}
