// The arrays that a system shares with its user, and other properties that cannot be assigned.
import { checkPoint } from '../arguments/arrays.js';
import { FINITE } from '../arguments/values.js';

const VALUES = Symbol('read-only values');

type Owner = { [VALUES]: Record<string, unknown> };

/**
 * All systems share one accessor a name, which lets engines keep them as quick to read as plain
 * fields.
 */
const accessors = new Map<string, PropertyDescriptor>();

/**
 * Gives `owner` a property whose assignment throws. One that is merely not writable would ignore it
 * in a script that is not strict.
 */
export function defineReadOnly(owner: object, name: string, value: unknown, refusal: string): void {
  if (!(VALUES in owner)) Object.defineProperty(owner, VALUES, { value: {}, writable: true });
  (owner as Owner)[VALUES][name] = value;
  if (!accessors.has(refusal)) {
    accessors.set(refusal, {
      enumerable: true,
      get(this: Owner) {
        return this[VALUES][name];
      },
      set() {
        throw new TypeError(refusal);
      },
    });
  }
  Object.defineProperty(owner, name, accessors.get(refusal) as PropertyDescriptor);
}

/** Gives `owner` the arrays as properties that refuse assignment. */
export function exposeArrays(
  owner: object,
  ownerName: string,
  arrays: Record<string, ArrayBufferView | undefined>,
): void {
  for (const [name, array] of Object.entries(arrays)) {
    const refusal = `${ownerName}.${name} is a live array and cannot be replaced; copy values into it with ${name}.set(values)`;
    defineReadOnly(owner, name, array, refusal);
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
