// Checks one world of the options, and copies it into the batch.
import { DiceColumn } from '../../build/generated/bindings.js';
import { checkPoint } from '../arguments/arrays.js';
import { within, wrongValue } from '../arguments/errors.js';
import { checkNumber, checkObject, FINITE, Keys, MASS, orDefault, POSITIVE } from '../arguments/values.js';
import type { DiceBoxState, DiceState, DiceWorld } from './types.js';

export const NAME = 'DiceBoxes';
export const ORIGIN = [0, 0];
/** For each of a world's bodies: half extents, mass, and inertia (0 for the default). */
export const SHAPE_FLOATS = 8;

const DIE_KEYS = ['mass', 'inertia', 'halfExtents', 'position', 'angle', 'velocity', 'angularVelocity'];
const KEYS = { world: new Keys(['die', 'box']), die: new Keys(DIE_KEYS), box: new Keys([...DIE_KEYS, 'force', 'torque']) };

/** The place of one world's column among the floats of the groups. */
export const placeOf = (world: number, column: number): number => ((world >> 2) * DiceColumn.groupBytes + column) / 4 + (world & 3);

function copyBody(body: DiceWorld['box'], index: number, state: DiceState | DiceBoxState, groups: Float32Array, shapes: Float32Array): void {
  const isBox = 'force' in state, first = isBox ? DiceColumn.box : 0;
  const size = checkPoint(NAME, 'halfExtents', body.halfExtents, 2, POSITIVE), x = Math.fround(size[0]), y = Math.fround(size[1]);
  const mass = Math.fround(checkNumber(NAME, 'mass', body.mass, MASS));
  const inertia = checkNumber(NAME, 'inertia', orDefault(body.inertia, (mass * (isBox ? (x + y) * (x + y) : x * x + y * y)) / 3), MASS);
  groups[placeOf(index, first + DiceColumn.halfX)] = x;
  groups[placeOf(index, first + DiceColumn.halfY)] = y;
  groups[placeOf(index, first + DiceColumn.mass)] = mass;
  groups[placeOf(index, first + DiceColumn.inertia)] = inertia;
  shapes.set([x, y, mass, body.inertia ?? 0], SHAPE_FLOATS * (index + (isBox ? 0.5 : 0)));
  for (const name in state) {
    const array = state[name as 'angle'], value = body[name as 'angle'];
    if (array.length === state.angle.length) array[index] = checkNumber(NAME, name, orDefault(value, 0), FINITE);
    else array.set(checkPoint(NAME, name, name === 'position' ? value : orDefault(value, ORIGIN), 2, FINITE), 2 * index);
  }
}

export function copyWorld(world: DiceWorld, index: number, dice: DiceState, boxes: DiceBoxState, groups: Float32Array, shapes: Float32Array): void {
  checkObject(NAME, `worlds[${index}]`, world);
  let part = '';
  try {
    KEYS.world.check(NAME, 'world', world);
    for (const name of ['die', 'box'] as const) {
      part = '';
      checkObject(NAME, name, world[name]);
      part = `.${name}`;
      KEYS[name].check(NAME, name, world[name]);
      copyBody(world[name], index, name === 'die' ? dice : boxes, groups, shapes);
    }
    if (Math.fround(Math.min(world.die.mass, world.box.mass)) === Infinity) throw wrongValue(NAME, 'mass', 'finite when the die is immovable', world.box.mass);
  } catch (error) {
    throw within(error, NAME, `worlds[${index}]${part}`);
  }
}
