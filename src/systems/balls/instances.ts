import { checkLength, checkNumbers, checkOutput, countItems } from '../../core/arguments/arrays.js';
import type { DrawnFloats, Floats, Numbers, Scalars, Vectors } from '../../core/arguments/types.js';
import { checkInteger, checkNumber, FINITE, Keys, orDefault } from '../../core/arguments/values.js';
import { flattenPoints, isList } from '../../core/arguments/vectors.js';
import { writeRotation } from '../../geometry/rotations/quaternions.js';

/** Arguments of {@link writeInstanceMatrices}. @public */
export interface InstanceArguments {
  /** 2 or 3. In 2D, z is 0. */
  dim: number;
  /** m. */
  position: Vectors;
  /** Such as each ball's radius, for a mesh of radius 1. Default 1. */
  scale?: Scalars | undefined;
  /** Radians about the z axis, counter-clockwise. Default 0. */
  angle?: Scalars | undefined;
  /**
   * In place of `angle`, as `Balls.rotation` has it: angles in 2D, and quaternions (x, y, z, w) in
   * 3D.
   */
  rotation?: Scalars | undefined;
  /** How many items to write, from the first. Default: all. */
  count?: number | undefined;
  /** 16 floats an item. It may be longer than that. */
  out: DrawnFloats;
}

const CALL = 'writeInstanceMatrices';
const KEYS = new Keys(['dim', 'position', 'scale', 'angle', 'rotation', 'count', 'out']);

function readScalars(name: string, value: unknown, items: number): Numbers {
  if (typeof value === 'number') return [checkNumber(CALL, name, value, FINITE)];
  const values = checkNumbers(CALL, name, value, 'a number or an array of numbers');
  checkLength(CALL, name, values.length, items, 1);
  return values;
}

function readQuaternions(value: unknown, items: number): Numbers {
  const values = checkNumbers(CALL, 'rotation', value, 'an array of quaternions (x, y, z, w)');
  checkLength(CALL, 'rotation', values.length, items, 4);
  return values;
}

/** The upper left 3 × 3 of the matrix at `at`, for an angle about z. */
function writeTurn(out: Floats, at: number, scale: number, angle: number): void {
  const cosine = angle === 0 ? scale : scale * Math.cos(angle);
  const sine = angle === 0 ? 0 : scale * Math.sin(angle);
  out[at] = cosine;
  out[at + 1] = sine;
  out[at + 2] = 0;
  out[at + 4] = 0 - sine;
  out[at + 5] = cosine;
  out[at + 6] = 0;
  out[at + 8] = 0;
  out[at + 9] = 0;
  out[at + 10] = scale;
}

/**
 * Writes one 4 × 4 matrix an item, with the translation in entries 12 to 14: the layout of a
 * three.js `InstancedMesh.instanceMatrix.array` and of a Babylon thin-instance buffer. It needs no
 * pack: the matrices belong to the renderer, and writing them in place beats copying them out of
 * one.
 * @public
 */
export function writeInstanceMatrices(args: InstanceArguments): void {
  KEYS.check(CALL, 'the argument', args);
  const dim = checkInteger(CALL, 'dim', args.dim, 2, 3);
  const position = flattenPoints(CALL, 'position', args.position, dim, FINITE);
  const isPlanar = isList(position);
  const axes = (isPlanar ? position : [position]).map((part, axis) =>
    checkNumbers(CALL, isPlanar ? `position[${axis}]` : 'position', part),
  );
  const stride = isPlanar ? 1 : dim;
  const items = countItems(CALL, 'position', axes[0].length, stride);
  axes.forEach((part, axis) => checkLength(CALL, `position[${axis}]`, part.length, items, stride));
  const count = checkInteger(CALL, 'count', orDefault(args.count, items), 0, items);
  const scales = readScalars('scale', orDefault(args.scale, 1), items);
  if (args.angle !== undefined && args.rotation !== undefined)
    throw new TypeError(`${CALL}: give angle or rotation, not both`);
  const quaternions =
    dim === 3 && args.rotation !== undefined ? readQuaternions(args.rotation, items) : undefined;
  const angles =
    dim === 2 && args.rotation !== undefined
      ? readScalars('rotation', args.rotation, items)
      : readScalars('angle', orDefault(args.angle, 0), items);
  const out = checkOutput(CALL, 'out', args.out);
  if (out.length < 16 * count) checkLength(CALL, 'out', out.length, count, 16);
  const [x, y = x, z = x] = axes;
  const axisStep = isPlanar ? 0 : 1;
  for (let item = 0; item < count; item++) {
    const at = 16 * item;
    const scale = scales[scales.length > 1 ? item : 0];
    if (quaternions) writeRotation(out, at, scale, quaternions, 4 * item);
    else writeTurn(out, at, scale, angles[angles.length > 1 ? item : 0]);
    out[at + 3] = 0;
    out[at + 7] = 0;
    out[at + 11] = 0;
    out[at + 12] = x[item * stride];
    out[at + 13] = y[item * stride + axisStep];
    out[at + 14] = dim === 3 ? z[item * stride + 2 * axisStep] : 0;
    out[at + 15] = 1;
  }
}
