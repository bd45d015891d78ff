// The option `bounds`: walls round a system.
import { checkPoint } from './arrays.js';
import { wrongValue } from './errors.js';
import { Keys, type Rule } from './values.js';

const KEYS = new Keys(['min', 'max']);
const BOUND: Rule = { least: -Infinity, most: Infinity, text: 'a number' };

/** The corners of the bounds, each with three axes. */
export interface Bounds {
  readonly least: Float32Array;
  readonly most: Float32Array;
}

export function readBounds(
  call: string,
  bounds: { min: unknown; max: unknown } | undefined,
  dim: number,
): Bounds {
  const least = new Float32Array(3).fill(-Infinity);
  const most = new Float32Array(3).fill(Infinity);
  if (bounds === undefined) return { least, most };
  KEYS.check(call, 'bounds', bounds);
  const min = checkPoint(call, 'bounds.min', bounds.min, dim, BOUND);
  const max = checkPoint(call, 'bounds.max', bounds.max, dim, BOUND);
  least.set(min);
  most.set(max);
  for (let axis = 0; axis < dim; axis++) {
    if (least[axis] >= most[axis])
      throw wrongValue(
        call,
        `bounds.max[${axis}]`,
        `above bounds.min[${axis}], ${min[axis]}`,
        max[axis],
      );
  }
  return { least, most };
}
