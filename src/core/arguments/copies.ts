// Checked copies of arguments, for constructors and helpers, which look at every value once.
import { checkIndices, checkLength, checkNumbers, checkValues, countItems } from './arrays.js';
import { checkNumber, FINITE, type Rule } from './values.js';
import { flattenPoints, isList } from './vectors.js';

/**
 * `Vectors` as one interleaved array of finite numbers. Without `count`, any whole number of items
 * will do.
 */
export function copyVectors(
  call: string,
  name: string,
  value: unknown,
  dim: number,
  count?: number,
  rule: Rule = FINITE,
): Float32Array {
  const given = flattenPoints(call, name, value, dim, rule);
  const isPlanar = isList(given);
  const width = isPlanar ? 1 : dim;
  const parts = (isPlanar ? [...given] : [given]).map((part, axis) => {
    const label = isPlanar ? `${name}[${axis}]` : name;
    const numbers = checkNumbers(call, label, part);
    count ??= countItems(call, label, numbers.length, width);
    checkLength(call, label, numbers.length, count, width);
    checkValues(call, label, numbers, rule);
    return numbers;
  });
  if (!isPlanar) return new Float32Array(parts[0]);
  const copy = new Float32Array(parts[0].length * dim);
  parts.forEach((part, axis) => {
    for (let item = 0; item < part.length; item++) copy[item * dim + axis] = part[item];
  });
  return copy;
}

/** `Scalars` as one number an item. */
export function copyScalars(
  call: string,
  name: string,
  value: unknown,
  count: number,
  rule: Rule,
): Float32Array {
  if (typeof value === 'number')
    return new Float32Array(count).fill(checkNumber(call, name, value, rule));
  const numbers = checkNumbers(call, name, value, 'a number or an array of numbers');
  checkLength(call, name, numbers.length, count, 1);
  checkValues(call, name, numbers, rule);
  return new Float32Array(numbers);
}

/** A flat list of indices below `count`, in groups of `width`. */
export function copyIndices(
  call: string,
  name: string,
  value: unknown,
  width: number,
  count: number,
): Uint32Array {
  const indices = checkNumbers(call, name, value, 'an array of indices');
  countItems(call, name, indices.length, width);
  checkIndices(call, name, indices, count);
  return new Uint32Array(indices);
}
