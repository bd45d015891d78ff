// Checks of single values. Each takes the call's name and the argument's, and returns the value
// with its type known.
import { LARGEST, SMALLEST, wrongType, wrongValue } from './errors.js';

/**
 * The numbers that an argument may take. Bounds are those of f32, since that is what the state
 * holds.
 */
export interface Rule {
  readonly least: number;
  readonly most: number;
  readonly text: string;
}

export const FINITE: Rule = { least: -LARGEST, most: LARGEST, text: 'a finite number' };
export const POSITIVE: Rule = { least: SMALLEST, most: LARGEST, text: 'a finite number above 0' };
export const NOT_NEGATIVE: Rule = { least: 0, most: LARGEST, text: 'a finite number, 0 or more' };
export const FRACTION: Rule = { least: 0, most: 1, text: 'a number from 0 to 1' };
export const MASS: Rule = {
  least: SMALLEST,
  most: Infinity,
  text: 'a number above 0, or Infinity',
};

export function obeys(value: unknown, rule: Rule): value is number {
  return typeof value === 'number' && value >= rule.least && value <= rule.most;
}

export function checkNumber(call: string, name: string, value: unknown, rule: Rule): number {
  if (!obeys(value, rule)) throw wrongValue(call, name, rule.text, value);
  return value;
}

export function checkInteger(
  call: string,
  name: string,
  value: unknown,
  least: number,
  most: number,
): number {
  if (!Number.isInteger(value) || (value as number) < least || (value as number) > most) {
    throw wrongValue(call, name, `an integer from ${least} to ${most}`, value);
  }
  return value as number;
}

export function checkBoolean(call: string, name: string, value: unknown): boolean {
  if (typeof value !== 'boolean') throw wrongType(call, name, 'true or false', value);
  return value;
}

export function checkChoice<T extends string>(
  call: string,
  name: string,
  value: unknown,
  choices: readonly T[],
): T {
  if (!choices.includes(value as T))
    throw wrongValue(call, name, `one of '${choices.join("', '")}'`, value, 'string');
  return value as T;
}

export function checkObject(call: string, name: string, value: unknown): void {
  if (typeof value !== 'object' || value === null || Array.isArray(value))
    throw wrongType(call, name, 'an object', value);
}

/** Only a missing argument takes the default: `null` is an error like any other wrong value. */
export function orDefault<T, D>(value: T | undefined, fallback: D): T | D {
  return value === undefined ? fallback : value;
}

/** The keys that an object of arguments may have. */
export class Keys {
  /** Callers repeat themselves, so a key usually matches the one last seen in its place. */
  private readonly lastSeen: string[];

  constructor(readonly known: readonly string[]) {
    this.lastSeen = [...known];
  }

  check(call: string, name: string, value: unknown): void {
    checkObject(call, name, value);
    let place = 0;
    for (const key in value as object) {
      if (key !== this.lastSeen[place]) this.admit(call, key, place);
      place++;
    }
  }

  private admit(call: string, key: string, place: number): void {
    if (!this.known.includes(key))
      throw new TypeError(
        `${call}: ${key} is an unknown key; the keys are ${this.known.join(', ')}`,
      );
    this.lastSeen[place] = key;
  }
}
