import { CastCall, ClosestCall } from '../../../build/generated/bindings.js';
import { obstaclesCode } from '../../../build/generated/code.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Floats, OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { NOT_NEGATIVE, orDefault, type Rule } from '../../core/arguments/values.js';
import { type Call, Kernel } from '../../core/pack/call.js';
import { asFloats } from '../../core/pack/integers.js';
import type { Pack } from '../../core/pack/types.js';
import { runAmong } from './load.js';
import type { Obstacle } from './types.js';

/** What {@link castRays} and {@link closestPoints} both take. Outputs are overwritten. @public */
export interface QueryArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** At most 4,096. Sensors are left out. */
  obstacles: readonly Obstacle[];
  /** m. What is farther is a miss. By default there is no limit. */
  maxDistance?: Scalars | undefined;
  /** m; `Infinity` for a miss. */
  distance: Floats;
  /** The point of the obstacle's surface, in m; zero for a miss. */
  point?: OutputVectors | undefined;
  /** The unit normal there, out of the solid or towards what asked; zero for a miss. */
  normal?: OutputVectors | undefined;
  /** The obstacle's index; −1 for a miss. */
  hit?: Int32Array | undefined;
  /** The index of a mesh's triangle, or in 2D of its segment; −1 for anything else. */
  triangle?: Int32Array | undefined;
}

/** Arguments of {@link castRays}. An item is one ray, and `distance` how far it goes. @public */
export interface CastRaysArguments extends QueryArguments {
  /** m. */
  origin: Vectors;
  /** Of any length. A ray whose direction is zero misses. */
  direction: Vectors;
  /** m. Above 0, a ball is swept in place of a ray, and `distance` is how far its centre goes. */
  radius?: Scalars | undefined;
  /**
   * `dim` − 1 a ray: the weights in `point` of the triangle's second and third corners, or of a
   * segment's end. Zero where `triangle` is −1.
   */
  barycentric?: Floats | undefined;
}

/**
 * Arguments of {@link closestPoints}. An item is one point or one segment, and `distance` is
 * negative inside a solid.
 * @public
 */
export interface ClosestPointsArguments extends QueryArguments {
  /** m. */
  position: Vectors;
  /** m. With it, each item is the segment from `position` to here. */
  end?: Vectors | undefined;
}

const LIMIT: Rule = { least: 0, most: Infinity, text: 'a number, 0 or more, or Infinity' };

/** Both records begin with these fields. */
const SHARED = {
  maxDistance: { field: CastCall.maxDistance, kind: 'scalars', rule: LIMIT },
  distance: { field: CastCall.distance, kind: 'rows', output: 'overwrite' },
  point: { field: CastCall.point, kind: 'vectors', output: 'overwrite', optional: true },
  normal: { field: CastCall.normal, kind: 'vectors', output: 'overwrite', optional: true },
  hit: { field: CastCall.hit, kind: 'rows', output: 'overwrite', optional: true },
  triangle: { field: CastCall.triangle, kind: 'rows', output: 'overwrite', optional: true },
} as const;

const CAST = new Kernel({
  name: 'castRays',
  code: obstaclesCode,
  entry: 'castRays',
  recordBytes: CastCall.byteLength,
  otherKeys: ['obstacles'],
  operands: {
    origin: { field: CastCall.origin, kind: 'vectors' },
    direction: { field: CastCall.direction, kind: 'vectors' },
    radius: { field: CastCall.radius, kind: 'scalars', rule: NOT_NEGATIVE, optional: true },
    ...SHARED,
    barycentric: {
      field: CastCall.barycentric,
      kind: 'rows',
      width: (dim) => dim - 1,
      output: 'overwrite',
      optional: true,
    },
  },
});

const CLOSEST = new Kernel({
  name: 'closestPoints',
  code: obstaclesCode,
  entry: 'closestPoints',
  recordBytes: ClosestCall.byteLength,
  otherKeys: ['obstacles'],
  operands: {
    position: { field: ClosestCall.position, kind: 'vectors' },
    end: { field: ClosestCall.end, kind: 'vectors', optional: true },
    ...SHARED,
  },
});

function finish(call: Call<keyof typeof SHARED>, args: QueryArguments): void {
  const { operands } = call;
  operands.maxDistance.bindScalars(orDefault(args.maxDistance, Infinity));
  operands.distance.bind(args.distance);
  operands.point.bind(args.point);
  operands.normal.bind(args.normal);
  operands.hit.bind(asFloats(call, 'hit', args.hit));
  operands.triangle.bind(asFloats(call, 'triangle', args.triangle));
  call.check();
  runAmong(call, args.obstacles);
}

/** The first hit of each ray, or of a swept ball, among obstacles. @public */
export function castRays(pack: Pack, args: CastRaysArguments): void {
  const call = CAST.open(pack, args);
  const { operands } = call;
  if (call.setDim(args.dim) === 1 && args.barycentric !== undefined)
    throw wrongType(call.name, 'barycentric', 'left out in 1D', args.barycentric);
  operands.origin.bind(args.origin);
  operands.direction.bind(args.direction);
  operands.radius.bindScalars(args.radius);
  operands.barycentric.bind(args.barycentric);
  finish(call, args);
}

/** The nearest point of any obstacle to each point, or to each segment. @public */
export function closestPoints(pack: Pack, args: ClosestPointsArguments): void {
  const call = CLOSEST.open(pack, args);
  call.setDim(args.dim);
  call.operands.position.bind(args.position);
  call.operands.end.bind(args.end);
  finish(call, args);
}
