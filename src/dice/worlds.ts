// Checks one world of the options, and copies it into the batch.
import { DicePlane } from '../../build/generated/bindings.js';
import { checkPoint } from '../arguments/arrays.js';
import { within, wrongValue } from '../arguments/errors.js';
import type { Numbers } from '../arguments/types.js';
import {
  checkNumber,
  checkObject,
  FINITE,
  Keys,
  MASS,
  orDefault,
  POSITIVE,
} from '../arguments/values.js';
import type { Layout } from './layout.js';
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

/** Returns the body's half extents, mass and inertia (0 for the default), for the fingerprint. */
function copyBody(
  layout: Layout,
  body: DiceWorld['box'],
  index: number,
  isBox: boolean,
  material: number,
): number[] {
  const state = isBox ? layout.boxes : layout.dice;
  const size = checkPoint(NAME, 'halfExtents', body.halfExtents, 2, POSITIVE);
  const x = Math.fround(size[0]);
  const y = Math.fround(size[1]);
  const mass = Math.fround(checkNumber(NAME, 'mass', body.mass, MASS));
  const inertia = checkNumber(
    NAME,
    'inertia',
    orDefault(body.inertia, (mass * (isBox ? (x + y) * (x + y) : x * x + y * y)) / 3),
    MASS,
  );
  const put = (plane: DicePlane, pair: Numbers, single: number): void => {
    layout.planes[plane][2 * +isBox].set(pair, 2 * index);
    layout.planes[plane][2 * +isBox + 1][index] = single;
  };
  put(DicePlane.trait, [x, y], material);
  put(DicePlane.inverseMass, [1 / mass, 1 / mass], 1 / Math.fround(inertia));
  if (mass < Infinity) put(DicePlane.gravity, layout.gravity, 0);
  for (const name in state) {
    const array = state[name as 'angle'];
    const value = body[name as 'angle'];
    if (array.length === state.angle.length)
      array[index] = checkNumber(NAME, name, orDefault(value, 0), FINITE);
    else
      array.set(
        checkPoint(NAME, name, name === 'position' ? value : orDefault(value, ORIGIN), 2, FINITE),
        2 * index,
      );
  }
  return [x, y, mass, body.inertia ?? 0];
}

/** Returns eight numbers for the fingerprint. */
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
    const [die, box] = (['die', 'box'] as const).map((part, isBox) => {
      path = `${name}.${part}`;
      KEYS[part].check(NAME, part, world[part]);
      return copyBody(layout, world[part], index, isBox > 0, isBox ? friction : restitution);
    });
    if (Math.min(die[2], box[2]) === Infinity)
      throw wrongValue(NAME, 'mass', 'finite when the die is immovable', world.box.mass);
    return [...die, ...box];
  } catch (error) {
    throw within(error, NAME, path);
  }
}
