// The arrays that a system shares with its user.
import { checkPoint } from '../arguments/arrays.js';
import { FINITE } from '../arguments/values.js';

const ARRAYS = Symbol('live arrays');

type Owner = { [ARRAYS]: Record<string, ArrayBufferView | undefined> };

/**
 * All systems share one accessor a name, which lets engines keep them as quick to read as plain
 * fields.
 */
const accessors = new Map<string, PropertyDescriptor>();

function accessorOf(label: string, name: string): PropertyDescriptor {
  return {
    enumerable: true,
    get(this: Owner) {
      return this[ARRAYS][name];
    },
    set() {
      throw new TypeError(
        `${label} is a live array and cannot be replaced; copy values into it with ${name}.set(values)`,
      );
    },
  };
}

/**
 * Gives `owner` the arrays as properties that refuse assignment, which would otherwise be silently
 * ignored. Call it once for each owner.
 */
export function exposeArrays(
  owner: object,
  ownerName: string,
  arrays: Record<string, ArrayBufferView | undefined>,
): void {
  Object.defineProperty(owner, ARRAYS, { value: arrays });
  for (const name of Object.keys(arrays)) {
    const label = `${ownerName}.${name}`;
    if (!accessors.has(label)) accessors.set(label, accessorOf(label, name));
    Object.defineProperty(owner, name, accessors.get(label) as PropertyDescriptor);
  }
}

/** The setter of a live vector that may also be assigned, such as `gravity`. */
export function assignVector(
  call: string,
  name: string,
  vector: Float32Array,
  value: unknown,
): void {
  vector.set(checkPoint(call, name, value, vector.length, FINITE));
}
