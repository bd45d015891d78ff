// Checks the options of a system of balls.
import { BallLimits, BallsRecord as Field } from '../../build/generated/bindings.js';
import { checkPoint, checkValues } from '../arguments/arrays.js';
import { copyScalars, copyVectors } from '../arguments/copies.js';
import { wrongValue } from '../arguments/errors.js';
import {
  checkInteger,
  checkNumber,
  FRACTION,
  Keys,
  MASS,
  orDefault,
  type Rule,
} from '../arguments/values.js';
import type { BallsOptions } from './types.js';

const CALL = 'Balls';
const KEYS = new Keys([
  'dim',
  'position',
  'velocity',
  'radius',
  'mass',
  'restitution',
  'friction',
  'rollingResistance',
  'gravity',
  'bounds',
  'obstacles',
  'capacity',
  'maxImpacts',
  'substeps',
]);
const BOUNDS_KEYS = new Keys(['min', 'max']);
const LEAST = Field.leastX >> 2;
const MOST = Field.mostX >> 2;
const MOST_BALLS = 2000000;
const MOST_IMPACTS = 1 << 24;

const COORDINATE: Rule = {
  least: -BallLimits.largest,
  most: BallLimits.largest,
  text: 'a finite number from -1e9 to 1e9',
};
const RADIUS: Rule = {
  least: Math.fround(1 / BallLimits.largest),
  most: BallLimits.largest,
  text: 'a number above 0, from 1e-9 to 1e9',
};
const COEFFICIENT: Rule = { least: 0, most: BallLimits.largest, text: 'a number from 0 to 1e9' };
const BOUND: Rule = { least: -Infinity, most: Infinity, text: 'a number' };

/** What each ball has, in the order of a snapshot's sections. The first two are vectors. */
export const FIELDS = ['position', 'velocity', 'radius', 'mass', 'restitution'] as const;
export const RULES = [COORDINATE, COORDINATE, RADIUS, MASS, FRACTION];

export interface Settings {
  dim: number;
  count: number;
  capacity: number;
  maxImpacts: number;
  substeps: number;
  /** One array for each of `FIELDS`. */
  fields: Float32Array[];
  /**
   * The start of the record: gravity, the bounds, friction and rolling resistance. Snapshots are
   * matched by it, so it never changes.
   */
  constants: Float32Array;
}

function readBounds(
  bounds: Required<BallsOptions>['bounds'],
  dim: number,
  constants: Float32Array,
): void {
  BOUNDS_KEYS.check(CALL, 'bounds', bounds);
  const { min, max } = bounds;
  constants.set(checkPoint(CALL, 'bounds.min', min, dim, BOUND), LEAST);
  constants.set(checkPoint(CALL, 'bounds.max', max, dim, BOUND), MOST);
  for (let axis = 0; axis < dim; axis++) {
    if (constants[LEAST + axis] >= constants[MOST + axis])
      throw wrongValue(
        CALL,
        `bounds.max[${axis}]`,
        `above bounds.min[${axis}], ${min[axis]}`,
        max[axis],
      );
  }
}

/**
 * Refuses a ball that is wider than the bounds, beyond rounding. `constants` is that of `Settings`.
 */
export function checkFit(
  call: string,
  name: string,
  radius: number,
  constants: Float32Array,
): void {
  const most =
    Math.min(...[0, 1, 2].map((axis) => constants[MOST + axis] - constants[LEAST + axis])) / 2;
  if (radius > 1.001 * most)
    throw wrongValue(call, name, `at most ${most}, to fit the bounds`, radius);
}

export function readOptions(options: BallsOptions): Settings {
  KEYS.check(CALL, 'options', options);
  const dim = checkInteger(CALL, 'dim', options.dim, 2, 3);
  const position = copyVectors(CALL, 'position', options.position, dim);
  const count = checkInteger(CALL, 'the number of balls', position.length / dim, 0, MOST_BALLS);
  const fields = FIELDS.map((name, field) => {
    if (field > 1) return copyScalars(CALL, name, options[name], count, RULES[field]);
    const vectors =
      field === 0
        ? position
        : options.velocity === undefined
          ? new Float32Array(count * dim)
          : copyVectors(CALL, name, options.velocity, dim, count);
    checkValues(CALL, name, vectors, COORDINATE);
    return vectors;
  });
  const constants = new Float32Array(Field.dim >> 2)
    .fill(-Infinity, LEAST, LEAST + 3)
    .fill(Infinity, MOST, MOST + 3);
  constants[Field.friction >> 2] = checkNumber(
    CALL,
    'friction',
    orDefault(options.friction, 0),
    COEFFICIENT,
  );
  constants[Field.rollingResistance >> 2] = checkNumber(
    CALL,
    'rollingResistance',
    orDefault(options.rollingResistance, 0),
    COEFFICIENT,
  );
  if (options.gravity !== undefined)
    constants.set(checkPoint(CALL, 'gravity', options.gravity, dim, COORDINATE));
  if (options.bounds !== undefined) readBounds(options.bounds, dim, constants);
  const widest = fields[2].reduce(
    (best, radius, index, radii) => (radius > radii[best] ? index : best),
    0,
  );
  checkFit(CALL, `radius[${widest}]`, fields[2][widest], constants);
  const capacity = checkInteger(
    CALL,
    'capacity',
    orDefault(options.capacity, count),
    count,
    MOST_BALLS,
  );
  return {
    dim,
    count,
    capacity,
    fields,
    constants,
    maxImpacts: checkInteger(
      CALL,
      'maxImpacts',
      orDefault(options.maxImpacts, Math.max(capacity, 1024)),
      0,
      MOST_IMPACTS,
    ),
    substeps:
      options.substeps === undefined ? 0 : checkInteger(CALL, 'substeps', options.substeps, 1, 256),
  };
}
