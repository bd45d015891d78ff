// Checks of arrays and of what they hold.
import { typedArrayName, wrongType, wrongValue } from './errors.js';
import type { Floats, Numbers } from './types.js';
import { obeys, type Rule } from './values.js';

const COMPONENTS = ['x', 'y', 'z', 'w'];

function notANumber(call: string, name: string, index: number, entry: unknown): TypeError {
  const error = wrongType(call, `${name}[${index}]`, 'a number', entry);
  if (Array.isArray(entry)) error.message += '; for a list of lists, use .flat()';
  return error;
}

/** Checks the kind of array, and that a plain one holds only numbers. */
export function checkNumbers(
  call: string,
  name: string,
  value: unknown,
  allowed = 'an array of numbers',
): Numbers {
  if (Array.isArray(value)) {
    for (let index = 0; index < value.length; index++) {
      if (typeof value[index] !== 'number') throw notANumber(call, name, index, value[index]);
    }
  } else if (!/^(Float|Int|Uint)/.test(typedArrayName(value) ?? '')) {
    throw wrongType(call, name, allowed, value);
  }
  return value as Numbers;
}

export function checkOutput(call: string, name: string, value: unknown): Floats {
  const type = typedArrayName(value);
  if (type !== 'Float32Array' && type !== 'Float64Array')
    throw wrongType(call, name, 'a Float32Array or Float64Array, since it is written to', value);
  return value as Floats;
}

export function checkValues(call: string, name: string, values: Numbers, rule: Rule): void {
  for (let index = 0; index < values.length; index++) {
    if (!obeys(values[index], rule))
      throw wrongValue(call, `${name}[${index}]`, rule.text, values[index]);
  }
}

export function checkIndices(call: string, name: string, indices: Numbers, count: number): void {
  for (let entry = 0; entry < indices.length; entry++) {
    const index = indices[entry];
    if (!(index >>> 0 === index && index < count)) {
      throw wrongValue(
        call,
        `${name}[${entry}]`,
        count > 0
          ? `an integer from 0 to ${count - 1}`
          : 'the index of an item, and there are none',
        index,
      );
    }
  }
}

export function checkLength(
  call: string,
  name: string,
  length: number,
  count: number,
  width: number,
): void {
  if (length !== count * width) {
    throw new RangeError(
      `${call}: ${name} must have length ${count * width}${width > 1 ? ` (${count} items of ${width})` : ''}, got ${length}`,
    );
  }
}

/** How many items of `width` numbers an array holds. */
export function countItems(call: string, name: string, length: number, width: number): number {
  if (length % width !== 0)
    throw new RangeError(
      `${call}: ${name} must have a length that is a multiple of ${width}, got ${length}`,
    );
  return length / width;
}

/** Such as a vector or a quaternion of three.js. */
export function isVectorObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && 'x' in value;
}

/**
 * One vector of `dim` numbers, such as gravity, or a quaternion. Use what it returns, since the
 * value may be an object. It is checked at every call, so the good case is small enough to inline.
 */
export function checkPoint(
  call: string,
  name: string,
  value: unknown,
  dim: number,
  rule: Rule,
): Numbers {
  let isGood = Array.isArray(value) && value.length === dim;
  for (let axis = 0; isGood && axis < dim; axis++) isGood = obeys((value as unknown[])[axis], rule);
  return isGood ? (value as Numbers) : checkAnyPoint(call, name, value, dim, rule);
}

function checkAnyPoint(
  call: string,
  name: string,
  value: unknown,
  dim: number,
  rule: Rule,
): Numbers {
  if (isVectorObject(value)) return componentsOf(call, name, value, dim, rule);
  const point = checkNumbers(
    call,
    name,
    value,
    `an array of ${dim} numbers, or an object with x, y…`,
  );
  checkLength(call, name, point.length, dim, 1);
  checkValues(call, name, point, rule);
  return point;
}

/** Components past `dim` are left alone, so an object of a 3D scene serves a 2D one. */
function componentsOf(
  call: string,
  name: string,
  { x, y, z, w }: Record<string, unknown>,
  dim: number,
  rule: Rule,
): Numbers {
  const point = [x, y, z, w].slice(0, dim);
  for (let axis = 0; axis < dim; axis++) {
    if (!obeys(point[axis], rule))
      throw wrongValue(call, `${name}.${COMPONENTS[axis]}`, rule.text, point[axis]);
  }
  return point as number[];
}

/** Refuses a pair of indices that joins an item to itself. */
export function checkDistinctEnds(call: string, name: string, pairs: Numbers): void {
  for (let entry = 0; entry < pairs.length; entry += 2) {
    if (pairs[entry] === pairs[entry + 1]) {
      throw new RangeError(
        `${call}: ${name}[${entry}] and ${name}[${entry + 1}] (pair ${entry / 2}) must be two different items, got ${pairs[entry]} joined to itself`,
      );
    }
  }
}
