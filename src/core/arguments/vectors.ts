// Tells the forms of `Vectors` apart: one interleaved array, a list of one array an axis, or
// points.
import { checkPoint, isVectorObject } from './arrays.js';
import type { Rule } from './values.js';

const isArray = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || ArrayBuffer.isView(value);

function squareError(call: string, name: string, dim: number): TypeError {
  return new TypeError(
    `${call}: ${name} is ${dim} arrays of ${dim} numbers, which can be read in two ways. ` +
      `For a list of points, [[x0, y0, …], [x1, y1, …]], pass ${name}.flat(); ` +
      `for one array an axis, [[x0, x1, …], [y0, y1, …]], make each a Float32Array`,
  );
}

/** Of a list that does not hold numbers. */
function holdsPoints(call: string, name: string, list: readonly unknown[], dim: number): boolean {
  const [first] = list;
  if (!isArray(first)) return isVectorObject(first) || list.length !== dim;
  if (list.length === dim) {
    const isSquare = dim > 1 && Array.isArray(first) && first.length === dim;
    if (isSquare) throw squareError(call, name, dim);
    return false;
  }
  if (first.length === dim) return true;
  throw new RangeError(
    `${call}: ${name} must be one interleaved array, a list of ${dim} (one an axis) or a list of points of ${dim} numbers, ` +
      `got a list of ${list.length} whose first has length ${first.length}`,
  );
}

/** Tells a list of arrays or of objects from an array of numbers. */
export function isList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value) && typeof value[0] === 'object' && value[0] !== null;
}

/**
 * Points, or a single `{ x, y, z }`, as one interleaved array. Any other form comes back as it is,
 * so a list that comes back has `dim` entries: one array an axis.
 */
export function flattenPoints(
  call: string,
  name: string,
  value: unknown,
  dim: number,
  rule: Rule,
): unknown {
  if (isVectorObject(value)) return checkPoint(call, name, value, dim, rule);
  if (!isList(value) || !holdsPoints(call, name, value, dim)) return value;
  const numbers = new Float64Array(dim * value.length);
  for (let item = 0; item < value.length; item++) {
    const point = checkPoint(call, `${name}[${item}]`, value[item], dim, rule);
    for (let axis = 0; axis < dim; axis++) numbers[dim * item + axis] = point[axis];
  }
  return numbers;
}
