// Checks the options of a liquid.
import { LiquidLimits } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { type Bounds, readBounds } from '../../core/arguments/bounds.js';
import { copyVectors } from '../../core/arguments/copies.js';
import { wrongValue } from '../../core/arguments/errors.js';
import {
  checkBoolean,
  checkInteger,
  checkNumber,
  Keys,
  orDefault,
  type Rule,
} from '../../core/arguments/values.js';
import type { LiquidOptions } from './types.js';

const CALL = 'Liquid';
export const KEYS = new Keys([
  'dim',
  'position',
  'velocity',
  'force',
  'spacing',
  'density',
  'viscosity',
  'gravity',
  'bounds',
  'obstacles',
  'capacity',
  'substeps',
  'sleep',
]);
const MOST_PARTICLES = 2000000;
/** In spacings from the origin. Farther out, f32 places a particle to less than 1/64 of one. */
const EXTENT = 131072;

export const COMPONENT: Rule = {
  least: -LiquidLimits.largest,
  most: LiquidLimits.largest,
  text: 'a finite number from -1e9 to 1e9',
};
const SPACING: Rule = { least: Math.fround(1e-5), most: 1e3, text: 'a number from 1e-5 to 1e3' };
const DENSITY: Rule = { least: Math.fround(1e-9), most: 1e9, text: 'a number from 1e-9 to 1e9' };

export interface Settings extends Bounds {
  readonly dim: number;
  readonly spacing: number;
  readonly density: number;
  readonly viscosity: number;
  readonly capacity: number;
  /** 0 lets a step choose. */
  readonly substeps: number;
  readonly sleep: boolean;
  readonly gravity: Float32Array;
}

/** Interleaved vectors, one a particle. */
export type Particles = Record<'position' | 'velocity' | 'force', Float32Array>;

/** Where a particle may be given. */
export function extentOf(spacing: number): Rule {
  const most = EXTENT * spacing;
  const text = `within ${EXTENT} spacings of the origin, from -${most.toPrecision(4)} to ${most.toPrecision(4)}`;
  return { least: -most, most, text };
}

export function readOptions(options: LiquidOptions): { settings: Settings; particles: Particles } {
  KEYS.check(CALL, 'options', options);
  const dim = checkInteger(CALL, 'dim', options.dim, 2, 3);
  const spacing = Math.fround(checkNumber(CALL, 'spacing', options.spacing, SPACING));
  const density = Math.fround(
    checkNumber(CALL, 'density', orDefault(options.density, 1000), DENSITY),
  );
  const thickest = 1e9 * density * spacing * spacing;
  const viscosity = checkNumber(CALL, 'viscosity', orDefault(options.viscosity, 0), {
    least: 0,
    most: thickest,
    text: `a number from 0 to 1e9 × density × spacing², ${thickest.toPrecision(4)}`,
  });
  const position = copyVectors(
    CALL,
    'position',
    options.position,
    dim,
    undefined,
    extentOf(spacing),
  );
  const count = checkInteger(
    CALL,
    'the number of particles',
    position.length / dim,
    0,
    MOST_PARTICLES,
  );
  const readVectors = (name: 'velocity' | 'force'): Float32Array =>
    options[name] === undefined
      ? new Float32Array(position.length)
      : copyVectors(CALL, name, options[name], dim, count, COMPONENT);

  const gravity = new Float32Array(dim);
  if (options.gravity !== undefined)
    gravity.set(checkPoint(CALL, 'gravity', options.gravity, dim, COMPONENT));
  const bounds = readBounds(CALL, options.bounds, dim);
  const narrowest = Math.min(...bounds.most.map((most, axis) => most - bounds.least[axis]));
  if (spacing > 1.001 * narrowest)
    throw wrongValue(CALL, 'spacing', `at most ${narrowest}, to fit the bounds`, options.spacing);

  const settings = {
    dim,
    spacing,
    density,
    viscosity: Math.fround(viscosity),
    capacity: checkInteger(
      CALL,
      'capacity',
      orDefault(options.capacity, count),
      count,
      MOST_PARTICLES,
    ),
    substeps:
      options.substeps === undefined ? 0 : checkInteger(CALL, 'substeps', options.substeps, 1, 256),
    sleep: checkBoolean(CALL, 'sleep', orDefault(options.sleep, true)),
    gravity,
    ...bounds,
  };
  return {
    settings,
    particles: { position, velocity: readVectors('velocity'), force: readVectors('force') },
  };
}
