import { VolumesCall } from '../../../build/generated/bindings.js';
import { volumesCode } from '../../../build/generated/code.js';
import type { Numbers, OutputVectors, Scalars } from '../../core/arguments/types.js';
import { MASS, NOT_NEGATIVE, orDefault } from '../../core/arguments/values.js';
import { Kernel, type Call } from '../../core/pack/call.js';
import { checkRange } from '../../core/pack/range.js';
import type { Pack } from '../../core/pack/types.js';
import { Scratch } from '../../core/pack/whole.js';
import { inverseDtSquared, type ComplianceArguments } from '../constraints/compliance.js';
import { bytesToFollow, followSchedule, makeSchedule } from '../constraints/schedule.js';

/** Arguments of {@link projectVolumes}. @public */
export interface ProjectVolumesArguments extends ComplianceArguments {
  /** 2 for triangles, or 3 for tetrahedra. */
  dim: number;
  /** m, one a particle. Changed in place. */
  position: OutputVectors;
  /** `dim` + 1 indices of particles an element. */
  elements: Numbers;
  /**
   * m³, or m² in 2D, one an element. It has a sign: for the corners a, b, c and d it is
   * (b − a) × (c − a) · (d − a) / 6, and in 2D it is positive if they go round anticlockwise.
   */
  restVolume: Scalars;
  /** kg, one a particle; 1 by default. `Infinity` is immovable. */
  mass?: Scalars | undefined;
}

const KERNEL = new Kernel({
  name: 'projectVolumes',
  code: volumesCode,
  entry: 'projectVolumes',
  recordBytes: VolumesCall.byteLength,
  leastDim: 2,
  otherKeys: ['dt'],
  operands: {
    elements: { field: VolumesCall.list, kind: 'indices', width: (dim) => dim + 1 },
    position: { field: VolumesCall.position, kind: 'vectors', indexed: true, output: 'update' },
    mass: { field: VolumesCall.mass, kind: 'scalars', indexed: true, rule: MASS },
    restVolume: { field: VolumesCall.restVolume, kind: 'scalars' },
    compliance: {
      field: VolumesCall.compliance,
      kind: 'scalars',
      rule: NOT_NEGATIVE,
      optional: true,
    },
  },
});

/** The last schedule of each list. WASM sees whether it still holds. */
const schedules = new WeakMap<Numbers, Uint32Array>();

function project(call: Call, scratch: Scratch, elements: Numbers): void {
  const follow = (schedule: Uint32Array): boolean =>
    followSchedule(call, schedule, scratch.take(bytesToFollow(schedule)));
  const last = schedules.get(elements);
  if (last && follow(last)) return;
  const schedule = makeSchedule(elements, call.dim + 1);
  schedules.set(elements, schedule);
  follow(schedule);
}

/**
 * One pass of position-based constraints on areas or volumes, in list order. The corners of each
 * element move along the gradient of its volume, each by its share of the inverse mass.
 * @public
 */
export function projectVolumes(pack: Pack, args: ProjectVolumesArguments): void {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.elements.bind(args.elements);
  operands.position.bind(args.position);
  operands.mass.bindScalars(orDefault(args.mass, 1));
  operands.restVolume.bindScalars(args.restVolume);
  operands.compliance.bindScalars(args.compliance);
  call.setFloat(VolumesCall.inverseDtSquared, inverseDtSquared(call.name, args));
  call.check();
  checkRange(call, operands.mass, args.elements);
  if (call.count === 0) return;
  const scratch = new Scratch(call);
  try {
    scratch.copyIn();
    project(call, scratch, args.elements);
    scratch.copyBack();
  } finally {
    scratch.release();
  }
}
