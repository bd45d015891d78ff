// Checks one world of the options, and copies it into the batch.
import { DicePlane } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { within, wrongValue } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import {
  checkNumber,
  checkObject,
  FINITE,
  Keys,
  MASS,
  orDefault,
  POSITIVE,
} from '../../core/arguments/values.js';
import type { Layout, Side } from './layout.js';
import type { DiceWorld } from './types.js';

export const NAME = 'DiceBoxes';
export const ORIGIN = [0, 0];

const DIE_KEYS = [
  'mass',
  'inertia',
  'halfExtents',
  'position',
  'angle',
  'velocity',
  'angularVelocity',
];
const KEYS = {
  world: new Keys(['die', 'box']),
  die: new Keys(DIE_KEYS),
  box: new Keys([...DIE_KEYS, 'force', 'torque']),
};

/**
 * What shapes a body, in the order that version 1 snapshots hash. A default inertia counts as 0.
 */
export const SHAPE_FIELDS = ['halfExtents', 'halfExtents', 'mass', 'inertia'];

/** `material` is a die's restitution or a box's friction. Returns the body's `SHAPE_FIELDS`. */
function copyBody(
  layout: Layout,
  body: DiceWorld['box'],
  index: number,
  side: Side,
  material: number,
): number[] {
  const size = checkPoint(NAME, 'halfExtents', body.halfExtents, 2, POSITIVE);
  const x = Math.fround(size[0]);
  const y = Math.fround(size[1]);
  const mass = Math.fround(checkNumber(NAME, 'mass', body.mass, MASS));
  const spread = side === 'boxes' ? (x + y) * (x + y) : x * x + y * y;
  const inertia = checkNumber(NAME, 'inertia', orDefault(body.inertia, (mass * spread) / 3), MASS);
  const put = (plane: DicePlane, linear: Numbers, angular: number): void => {
    layout.planes[plane][side].linear.set(linear, 2 * index);
    layout.planes[plane][side].angular[index] = angular;
  };
  const pair = (name: 'velocity' | 'force'): Numbers =>
    checkPoint(NAME, name, orDefault(body[name], ORIGIN), 2, FINITE);
  const single = (name: 'angle' | 'angularVelocity' | 'torque'): number =>
    checkNumber(NAME, name, orDefault(body[name], 0), FINITE);
  put(DicePlane.trait, [x, y], material);
  put(DicePlane.inverseMass, [1 / mass, 1 / mass], 1 / Math.fround(inertia));
  put(DicePlane.value, checkPoint(NAME, 'position', body.position, 2, FINITE), single('angle'));
  put(DicePlane.rate, pair('velocity'), single('angularVelocity'));
  if (side === 'boxes') put(DicePlane.force, pair('force'), single('torque'));
  return [x, y, mass, body.inertia ?? 0];
}

/** Returns the `SHAPE_FIELDS` of the die, and then of the box. */
export function copyWorld(
  layout: Layout,
  world: DiceWorld,
  index: number,
  restitution: number,
  friction: number,
): number[] {
  const name = `worlds[${index}]`;
  let path = name;
  checkObject(NAME, name, world);
  checkObject(NAME, `${name}.die`, world.die);
  checkObject(NAME, `${name}.box`, world.box);
  try {
    KEYS.world.check(NAME, name, world);
    path = `${name}.die`;
    KEYS.die.check(NAME, 'die', world.die);
    const die = copyBody(layout, world.die, index, 'dice', restitution);
    path = `${name}.box`;
    KEYS.box.check(NAME, 'box', world.box);
    const box = copyBody(layout, world.box, index, 'boxes', friction);
    if (Math.fround(Math.min(world.die.mass, world.box.mass)) === Infinity)
      throw wrongValue(NAME, 'mass', 'finite when the die is immovable', world.box.mass);
    return [...die, ...box];
  } catch (error) {
    throw within(error, NAME, path);
  }
}
