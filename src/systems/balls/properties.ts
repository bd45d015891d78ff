// What each ball has: how it is checked, where it comes from, and which live array holds it.
import { BallLimits, BallsRecord as Field } from '../../../build/generated/bindings.js';
import { checkLength, checkNumbers, checkPoint } from '../../core/arguments/arrays.js';
import { copyScalars, copyVectors } from '../../core/arguments/copies.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import {
  checkInteger,
  checkNumber,
  FINITE,
  FRACTION,
  MASS,
  type Rule,
} from '../../core/arguments/values.js';
import { rotationAt } from '../../geometry/rotations/quaternions.js';

export const COORDINATE: Rule = {
  least: -BallLimits.largest,
  most: BallLimits.largest,
  text: 'a finite number from -1e9 to 1e9',
};
const RADIUS: Rule = {
  least: Math.fround(1 / BallLimits.largest),
  most: BallLimits.largest,
  text: 'a number above 0, from 1e-9 to 1e9',
};
export const ALL_BITS = 0xffffffff;
/** JS gives `~4` and `1 << 31` as negative numbers. */
export const LEAST_BITS = -0x80000000;

export const PROPERTY_NAMES = [
  'position',
  'velocity',
  'radius',
  'mass',
  'restitution',
  'angularVelocity',
  'rotation',
  'group',
  'mask',
  'force',
] as const;

export type PropertyName = (typeof PROPERTY_NAMES)[number];

export interface Property {
  readonly name: PropertyName;
  /** Where the record has its address. */
  readonly field: Field;
  /** Numbers a ball. */
  readonly width: number;
  /** Undefined for bits. */
  readonly rule?: Rule;
  /** What a ball has if nobody says. Undefined where somebody must. */
  readonly usual?: readonly number[];
}

/** Without spin, its two properties have a width of 0. */
export function propertiesOf(dim: number, spin: boolean): Property[] {
  const zeros = (width: number): number[] => new Array<number>(width).fill(0);
  const turning = spin ? zeros(dim === 2 ? 1 : 3) : [];
  const unturned = spin && dim === 3 ? [0, 0, 0, 1] : turning;
  return [
    { name: 'position', field: Field.position, width: dim, rule: COORDINATE },
    { name: 'velocity', field: Field.velocity, width: dim, rule: COORDINATE, usual: zeros(dim) },
    { name: 'radius', field: Field.radius, width: 1, rule: RADIUS },
    { name: 'mass', field: Field.mass, width: 1, rule: MASS },
    { name: 'restitution', field: Field.restitution, width: 1, rule: FRACTION },
    {
      name: 'angularVelocity',
      field: Field.angularVelocity,
      width: turning.length,
      rule: COORDINATE,
      usual: turning,
    },
    {
      name: 'rotation',
      field: Field.rotation,
      width: unturned.length,
      rule: COORDINATE,
      usual: unturned,
    },
    { name: 'group', field: Field.group, width: 1, usual: [ALL_BITS] },
    { name: 'mask', field: Field.mask, width: 1, usual: [ALL_BITS] },
    { name: 'force', field: Field.force, width: dim, rule: FINITE, usual: zeros(dim) },
  ];
}

export function refuseWithoutSpin(call: string, name: string): never {
  throw new TypeError(`${call}: ${name} needs spin, and the system was built with spin: false`);
}

function copyBits(call: string, name: string, value: unknown, count: number): Uint32Array {
  if (typeof value === 'number')
    return new Uint32Array(count).fill(checkInteger(call, name, value, LEAST_BITS, ALL_BITS));
  const numbers = checkNumbers(call, name, value, 'a number or an array of numbers');
  checkLength(call, name, numbers.length, count, 1);
  return Uint32Array.from(numbers, (bits, ball) =>
    checkInteger(call, `${name}[${ball}]`, bits, LEAST_BITS, ALL_BITS),
  );
}

function normalizeQuaternions(call: string, name: string, values: Float32Array): Float32Array {
  for (let first = 0; first < values.length; first += 4) {
    const rotation = rotationAt(values, first / 4);
    if (Number.isNaN(rotation[0]))
      throw wrongValue(
        call,
        `the length of ${name}[${first}] to ${name}[${first + 3}]`,
        'above 0, for a quaternion',
        0,
      );
    values.set(rotation, first);
  }
  return values;
}

/** What `count` balls have if nobody says. */
export function usualValues({ width, rule, usual = [] }: Property, count: number): Numbers {
  const values = new (rule ? Float32Array : Uint32Array)(count * width);
  for (let entry = 0; entry < values.length; entry++) values[entry] = usual[entry % width];
  return values;
}

/** A checked copy of an option, for `count` balls. */
export function copyProperty(
  call: string,
  property: Property,
  value: unknown,
  count: number,
): Numbers {
  const { name, width, rule, usual } = property;
  if (value === undefined && usual) return usualValues(property, count);
  if (width === 0) refuseWithoutSpin(call, name);
  if (!rule) return copyBits(call, name, value, count);
  if (width === 1) return copyScalars(call, name, value, count, rule);
  const vectors = copyVectors(call, name, value, width, count, rule);
  return width === 4 ? normalizeQuaternions(call, name, vectors) : vectors;
}

/** The same for one ball. */
export function checkProperty(call: string, property: Property, value: unknown): Numbers {
  const { name, width, rule, usual } = property;
  if (value === undefined && usual) return usual;
  if (width === 0) refuseWithoutSpin(call, name);
  if (!rule) return [checkInteger(call, name, value, LEAST_BITS, ALL_BITS)];
  if (width === 1) return [checkNumber(call, name, value, rule)];
  const vector = checkPoint(call, name, value, width, rule);
  return width === 4 ? normalizeQuaternions(call, name, Float32Array.from(vector)) : vector;
}
