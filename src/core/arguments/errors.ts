/** The range of a normal f32. */
export const LARGEST = 3.4028234663852886e38;
export const SMALLEST = 1.1754943508222875e-38;

/** The class of a typed array, from any realm; undefined for anything else. */
export function typedArrayName(value: unknown): string | undefined {
  return ArrayBuffer.isView(value) ? (value as Float32Array)[Symbol.toStringTag] : undefined;
}

/** A short account of any value, which never runs the value's own code. */
export function describe(value: unknown): string {
  if (typeof value === 'string')
    return JSON.stringify(value.length > 40 ? `${value.slice(0, 40)}…` : value);
  if (typeof value === 'bigint') return `${value}n`;
  if (
    typeof value === 'number' &&
    value &&
    Number.isFinite(value) &&
    (Math.abs(value) < SMALLEST || Math.abs(value) > LARGEST)
  )
    return `${value} (beyond f32)`;
  if (typeof value === 'function') return 'a function';
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  return ArrayBuffer.isView(value) ? `a ${typedArrayName(value)}` : 'an object';
}

const sentence = (call: string, name: string, allowed: string, given: unknown): string =>
  `${call}: ${name} must be ${allowed}, got ${describe(given)}`;

export function wrongType(call: string, name: string, allowed: string, given: unknown): TypeError {
  return new TypeError(sentence(call, name, allowed, given));
}

/** A RangeError if `given` is of the right type, else a TypeError. */
export function wrongValue(
  call: string,
  name: string,
  allowed: string,
  given: unknown,
  type = 'number',
): Error {
  return new (typeof given === type ? RangeError : TypeError)(sentence(call, name, allowed, given));
}

/**
 * The same error, with `path` put before the argument's name: `radius` becomes
 * `obstacles[2].radius`. Checking the parts of a list this way builds no strings until something is
 * wrong.
 */
export function within(error: unknown, call: string, path: string): unknown {
  if (
    !(error instanceof TypeError || error instanceof RangeError) ||
    !error.message.startsWith(`${call}: `)
  )
    return error;
  return new (error instanceof TypeError ? TypeError : RangeError)(
    `${call}: ${path}.${error.message.slice(call.length + 2)}`,
  );
}
