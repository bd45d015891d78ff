// Checks the options of a system of balls.
import { BallLimits } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { type Bounds, readBounds } from '../../core/arguments/bounds.js';
import { copyVectors } from '../../core/arguments/copies.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import {
  checkBoolean,
  checkInteger,
  checkNumber,
  Keys,
  orDefault,
  type Rule,
} from '../../core/arguments/values.js';
import {
  COORDINATE,
  copyProperty,
  propertiesOf,
  PROPERTY_NAMES,
  refuseWithoutSpin,
  type Property,
  type PropertyName,
} from './properties.js';
import type { BallsOptions } from './types.js';

const CALL = 'Balls';
export const KEYS = new Keys([
  'dim',
  ...PROPERTY_NAMES,
  'friction',
  'spin',
  'rollingFriction',
  'spinFriction',
  'rollingResistance',
  'drag',
  'sleep',
  'gravity',
  'bounds',
  'obstacles',
  'capacity',
  'maxImpacts',
  'substeps',
]);
const MOST_BALLS = 2000000;
const MOST_IMPACTS = 1 << 24;

export const COEFFICIENT: Rule = {
  least: 0,
  most: BallLimits.largest,
  text: 'a number from 0 to 1e9',
};

export interface Settings extends Bounds {
  readonly dim: number;
  readonly count: number;
  readonly capacity: number;
  readonly maxImpacts: number;
  /** 0 lets a step choose. */
  readonly substeps: number;
  readonly gravity: Float32Array;
  readonly friction: number;
  readonly rollingResistance: number;
  readonly drag: number;
  readonly sleep: boolean;
  readonly spin: boolean;
  readonly rollingFriction: number;
  readonly spinFriction: number;
  readonly properties: readonly Property[];
  /** Whether it was given a list of obstacles, which may grow and bring friction of its own. */
  readonly hasObstacles: boolean;
  readonly mayHaveFriction: boolean;
  readonly resistsRolling: boolean;
}

/** Refuses a ball that is wider than the bounds, beyond rounding. */
export function checkFit(
  call: string,
  name: string,
  radius: number,
  { least, most }: Bounds,
): void {
  const room = Math.min(most[0] - least[0], most[1] - least[1], most[2] - least[2]) / 2;
  if (radius > 1.001 * room)
    throw wrongValue(call, name, `at most ${room}, to fit the bounds`, radius);
}

type Friction = 'friction' | 'drag' | 'rollingResistance' | 'rollingFriction' | 'spinFriction';

function readFrictions(
  options: BallsOptions,
  dim: number,
  spin: boolean,
): Pick<Settings, Friction> {
  const read = (name: Friction): number =>
    Math.fround(checkNumber(CALL, name, orDefault(options[name], 0), COEFFICIENT));
  const rollingFriction = read('rollingFriction');
  const spinFriction = read('spinFriction');
  if (!spin && rollingFriction > 0) refuseWithoutSpin(CALL, 'rollingFriction');
  if (!spin && spinFriction > 0) refuseWithoutSpin(CALL, 'spinFriction');
  if (dim === 2 && spinFriction > 0)
    throw wrongValue(
      CALL,
      'spinFriction',
      '0 in 2D, where no disc turns about a contact',
      options.spinFriction,
    );
  return {
    friction: read('friction'),
    drag: read('drag'),
    rollingResistance: read('rollingResistance'),
    rollingFriction,
    spinFriction,
  };
}

/** `values` has the first balls. */
export function readOptions(options: BallsOptions): {
  settings: Settings;
  values: Record<PropertyName, Numbers>;
} {
  KEYS.check(CALL, 'options', options);
  const dim = checkInteger(CALL, 'dim', options.dim, 2, 3);
  const spin = checkBoolean(CALL, 'spin', orDefault(options.spin, true));
  const position = copyVectors(CALL, 'position', options.position, dim, undefined, COORDINATE);
  const count = checkInteger(CALL, 'the number of balls', position.length / dim, 0, MOST_BALLS);
  const properties = propertiesOf(dim, spin);
  const values = { position } as unknown as Record<PropertyName, Numbers>;
  for (const property of properties)
    values[property.name] ??= copyProperty(CALL, property, options[property.name], count);

  const frictions = readFrictions(options, dim, spin);
  const gravity = new Float32Array(dim);
  if (options.gravity !== undefined)
    gravity.set(checkPoint(CALL, 'gravity', options.gravity, dim, COORDINATE));
  const bounds = readBounds(CALL, options.bounds, dim);
  let widest = 0;
  for (let ball = 1; ball < count; ball++)
    if (values.radius[ball] > values.radius[widest]) widest = ball;
  checkFit(CALL, `radius[${widest}]`, values.radius[widest], bounds);

  const capacity = checkInteger(
    CALL,
    'capacity',
    orDefault(options.capacity, count),
    count,
    MOST_BALLS,
  );
  const usualImpacts = Math.max(capacity, 1024);
  const hasObstacles = options.obstacles !== undefined;
  const settings = {
    dim,
    count,
    capacity,
    maxImpacts: checkInteger(
      CALL,
      'maxImpacts',
      orDefault(options.maxImpacts, usualImpacts),
      0,
      MOST_IMPACTS,
    ),
    substeps:
      options.substeps === undefined ? 0 : checkInteger(CALL, 'substeps', options.substeps, 1, 256),
    gravity,
    ...bounds,
    ...frictions,
    sleep: checkBoolean(CALL, 'sleep', orDefault(options.sleep, true)),
    spin,
    properties,
    hasObstacles,
    mayHaveFriction: frictions.friction > 0 || hasObstacles,
    resistsRolling: frictions.rollingFriction > 0 || frictions.spinFriction > 0,
  };
  return { settings, values };
}
