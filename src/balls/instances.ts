import {
  checkAxisCount,
  checkLength,
  checkNumbers,
  checkOutput,
  countItems,
  isAxisList,
} from '../arguments/arrays.js';
import type { DrawnFloats, Numbers, Scalars, Vectors } from '../arguments/types.js';
import { checkInteger, checkNumber, FINITE, Keys, orDefault } from '../arguments/values.js';

/** Arguments of {@link writeInstanceMatrices}. @public */
export interface InstanceArguments {
  /** 2 or 3. In 2D, z is 0. */
  dim: number;
  /** m. */
  position: Vectors;
  /** Such as each ball's radius, for a mesh of radius 1. Default 1. */
  scale?: Scalars;
  /** Radians about the z axis, counter-clockwise. Default 0. */
  angle?: Scalars;
  /** How many items to write, from the first. Default: all. */
  count?: number;
  /** 16 floats an item. It may be longer than that. */
  out: DrawnFloats;
}

const CALL = 'writeInstanceMatrices';
const KEYS = new Keys(['dim', 'position', 'scale', 'angle', 'count', 'out']);

function readScalars(name: string, value: unknown, items: number): Numbers {
  if (typeof value === 'number') return [checkNumber(CALL, name, value, FINITE)];
  const values = checkNumbers(CALL, name, value, 'a number or an array of numbers');
  checkLength(CALL, name, values.length, items, 1);
  return values;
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
  const { position } = args;
  const isList = isAxisList(position);
  if (isList) checkAxisCount(CALL, 'position', position, dim);
  const axes = (isList ? position : [position]).map((part, axis) =>
    checkNumbers(CALL, isList ? `position[${axis}]` : 'position', part),
  );
  const stride = isList ? 1 : dim;
  const items = countItems(CALL, 'position', axes[0].length, stride);
  axes.forEach((part, axis) => checkLength(CALL, `position[${axis}]`, part.length, items, stride));
  const count = checkInteger(CALL, 'count', orDefault(args.count, items), 0, items);
  const scales = readScalars('scale', orDefault(args.scale, 1), items);
  const angles = readScalars('angle', orDefault(args.angle, 0), items);
  const out = checkOutput(CALL, 'out', args.out);
  if (out.length < 16 * count) checkLength(CALL, 'out', out.length, count, 16);
  const [x, y = x, z = x] = axes;
  const next = +!isList;
  const scaleStride = +(scales.length > 1);
  const angleStride = +(angles.length > 1);
  for (let item = 0, at = 0; item < count; item++, at += 16) {
    const scale = scales[item * scaleStride];
    const angle = angles[item * angleStride];
    const sine = angle && scale * Math.sin(angle);
    out[at] = out[at + 5] = angle ? scale * Math.cos(angle) : scale;
    out[at + 1] = sine;
    out[at + 4] = 0 - sine;
    out[at + 2] =
      out[at + 3] =
      out[at + 6] =
      out[at + 7] =
      out[at + 8] =
      out[at + 9] =
      out[at + 11] =
        0;
    out[at + 10] = scale;
    out[at + 12] = x[item * stride];
    out[at + 13] = y[item * stride + next];
    out[at + 14] = dim === 3 ? z[item * stride + 2 * next] : 0;
    out[at + 15] = 1;
  }
}
