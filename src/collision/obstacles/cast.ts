import { CastCall } from '../../../build/generated/bindings.js';
import { obstaclesCode } from '../../../build/generated/code.js';
import { typedArrayName, wrongType } from '../../core/arguments/errors.js';
import type { Floats, OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { NOT_NEGATIVE, orDefault, type Rule } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { writeTable } from './load.js';
import type { Obstacle } from './types.js';

/** Arguments of {@link castRays}. An item is one ray. @public */
export interface CastRaysArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m. */
  origin: Vectors;
  /** Of any length. A ray whose direction is zero misses. */
  direction: Vectors;
  /** At most 4,096. Sensors are passed through. */
  obstacles: readonly Obstacle[];
  /** m. Above 0, a ball is swept in place of a ray. */
  radius?: Scalars | undefined;
  /** m. By default there is no limit. */
  maxDistance?: Scalars | undefined;
  /** How far the ray or the ball's centre goes, in m; `Infinity` for a miss. Overwritten. */
  distance: Floats;
  /** The surface's unit normal, facing the ray; zero for a miss. Overwritten. */
  normal?: OutputVectors | undefined;
  /** The index of the obstacle that is hit; −1 for a miss. Overwritten. */
  hit?: Int32Array | undefined;
}

const LIMIT: Rule = { least: 0, most: Infinity, text: 'a number, 0 or more, or Infinity' };

const KERNEL = new Kernel({
  name: 'castRays',
  code: obstaclesCode,
  entry: 'castRays',
  recordBytes: CastCall.byteLength,
  otherKeys: ['obstacles'],
  operands: {
    origin: { field: CastCall.origin, kind: 'vectors' },
    direction: { field: CastCall.direction, kind: 'vectors' },
    radius: { field: CastCall.radius, kind: 'scalars', rule: NOT_NEGATIVE, optional: true },
    maxDistance: { field: CastCall.maxDistance, kind: 'scalars', rule: LIMIT },
    distance: { field: CastCall.distance, kind: 'rows', output: 'overwrite' },
    normal: { field: CastCall.normal, kind: 'vectors', output: 'overwrite', optional: true },
    hit: { field: CastCall.hit, kind: 'rows', output: 'overwrite', optional: true },
  },
});

/**
 * Operands are floats. Copies between float arrays keep every bit, so integers can pass as those.
 */
function asFloats(call: string, hit: Int32Array | undefined): Float32Array | undefined {
  if (hit === undefined) return undefined;
  if (typedArrayName(hit) !== 'Int32Array') throw wrongType(call, 'hit', 'an Int32Array', hit);
  return new Float32Array(hit.buffer, hit.byteOffset, hit.length);
}

/** The first hit of each ray, or of a swept ball, among obstacles. @public */
export function castRays(pack: Pack, args: CastRaysArguments): void {
  const call = KERNEL.open(pack, args);
  const { core, name, operands } = call;
  const dim = call.setDim(args.dim);
  operands.origin.bind(args.origin);
  operands.direction.bind(args.direction);
  operands.radius.bindScalars(args.radius);
  operands.maxDistance.bindScalars(orDefault(args.maxDistance, Infinity));
  operands.distance.bind(args.distance);
  operands.normal.bind(args.normal);
  operands.hit.bind(asFloats(name, args.hit));
  call.check();
  writeTable(call, name, args.obstacles, dim, call.list);
  core.load(name, obstaclesCode).prepareObstacles();
  call.run();
  core.returnBorrowed();
}
