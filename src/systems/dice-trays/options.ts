// Checks the trays of the options, and copies them into the batch.
import {
  DieRecord,
  TrayBatch,
  TrayMisfit,
  TrayRecord,
  TraySizes,
  type DiceTraysExports,
} from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { copyScalars } from '../../core/arguments/copies.js';
import { within, wrongType } from '../../core/arguments/errors.js';
import {
  checkBoolean,
  checkNumber,
  checkObject,
  FINITE,
  FRACTION,
  Keys,
  MASS,
  NOT_NEGATIVE,
  orDefault,
  POSITIVE,
} from '../../core/arguments/values.js';
import type { Storage } from '../../core/system/storage.js';
import { NO_ROTATION, rotationAt } from '../../geometry/rotations/quaternions.js';
import { lengthOf, ORIGIN, vectorAt, type Vector } from '../../geometry/rotations/vectors.js';
import { Shapes, type Polyhedron } from './shapes/polyhedron.js';
import { writeShape } from './shapes/record.js';
import { allocate, type Layout } from './state/layout.js';
import { briefly, diceOf, isFixed, placeDie, radiusOf, stopTray, upOf } from './state/placing.js';
import { avoiding, packSpheres } from './state/room.js';
import type { DiceTray, DiceTraysOptions, TrayDie } from './types.js';

export const NAME = 'DiceTrays';
export const KEYS = {
  options: new Keys(['trays', 'gravity', 'restitution', 'friction', 'allowLeaning']),
  tray: new Keys(['halfExtents', 'dice']),
  die: new Keys(['shape', 'size', 'mass', 'position', 'rotation', 'velocity', 'angularVelocity']),
};

/** Runs `work` for each object of a list, and puts the object's path into its errors. */
function forEachIn<T>(
  name: string,
  list: readonly T[],
  work: (item: T, index: number) => void,
): void {
  for (let index = 0; index < list.length; index++) {
    checkObject(NAME, `${name}[${index}]`, list[index]);
    try {
      work(list[index], index);
    } catch (error) {
      throw within(error, NAME, `${name}[${index}]`);
    }
  }
}

function countDice(trays: readonly DiceTray[]): number {
  if (!Array.isArray(trays))
    throw wrongType(NAME, 'trays', 'an array of { halfExtents, dice }', trays);
  let count = 0;
  forEachIn('trays', trays, (tray: DiceTray) => {
    KEYS.tray.check(NAME, 'tray', tray);
    if (!Array.isArray(tray.dice)) throw wrongType(NAME, 'dice', 'an array of dice', tray.dice);
    if (tray.dice.length > TraySizes.mostDice)
      throw new RangeError(
        `${NAME}: dice must have at most ${TraySizes.mostDice} entries, got ${tray.dice.length}`,
      );
    count += tray.dice.length;
  });
  return count;
}

const vectorOf = (name: string, value: unknown): Vector =>
  vectorAt(checkPoint(NAME, name, orDefault(value, ORIGIN), 3, FINITE), 0);

function checkFixed(piece: TrayDie): void {
  if (piece.position === undefined)
    throw wrongType(NAME, 'position', 'given for a fixed piece', undefined);
  for (const name of ['velocity', 'angularVelocity'] as const) {
    if (lengthOf(vectorOf(name, piece[name])) > 0)
      throw new RangeError(
        `${NAME}: ${name} must be 0 for a fixed piece, which moves only with its tray`,
      );
  }
}

class Builder {
  private readonly shapes = new Shapes(NAME);
  private readonly addresses = new Map<Polyhedron, number>();

  constructor(
    private readonly storage: Storage<DiceTraysExports>,
    private readonly layout: Layout,
  ) {}

  addTray({ halfExtents, dice }: DiceTray, tray: number): void {
    const { layout } = this;
    const { trays } = layout;
    const first = layout.shapes.length;
    trays.setRow(
      tray,
      TrayRecord.halfExtents,
      checkPoint(NAME, 'halfExtents', halfExtents, 3, POSITIVE),
    );
    trays.setWord(tray, TrayRecord.firstDie, first);
    trays.setWord(tray, TrayRecord.dieCount, dice.length);
    layout.live.trayRotation.set(NO_ROTATION, 4 * tray);
    stopTray(layout, tray);
    forEachIn('dice', dice, (die) => this.addDie(die, tray));
    const masses = dice.map((_, place) => layout.dice.float(first + place, DieRecord.mass));
    trays.setFloat(tray, TrayRecord.massUnit, Math.max(0, ...masses.filter(Number.isFinite)) || 1);
    forEachIn('dice', dice, (die, place) => {
      if (die.position !== undefined)
        this.place(die, first + place, vectorOf('position', die.position));
    });
    const places = this.freePlaces(dice, tray, first);
    forEachIn('dice', dice, (die, place) => {
      if (die.position === undefined) this.place(die, first + place, places.shift() as Vector);
    });
    this.checkFit(tray, first, vectorOf('halfExtents', halfExtents));
  }

  private place(options: TrayDie, die: number, offset: Vector): void {
    const given = checkPoint(NAME, 'rotation', orDefault(options.rotation, NO_ROTATION), 4, FINITE);
    const rotation = rotationAt(given, 0);
    if (!rotation.every(Number.isFinite))
      throw new RangeError(`${NAME}: rotation must be a quaternion that is not 0, got [${given}]`);
    const velocity = vectorOf('velocity', options.velocity);
    const spin = vectorOf('angularVelocity', options.angularVelocity);
    placeDie(this.layout, die, { offset, rotation, velocity, spin });
  }

  private addDie(options: TrayDie, tray: number): void {
    const { dice, shapes, trayOf } = this.layout;
    const die = shapes.length;
    KEYS.die.check(NAME, 'die', options);
    const shape = this.shapes.of(options);
    const address = this.addresses.get(shape) ?? writeShape(this.storage, shape);
    this.addresses.set(shape, address);
    dice.setWord(die, DieRecord.shape, address);
    dice.setFloat(die, DieRecord.size, this.shapes.sizeOf(options));
    dice.setFloat(die, DieRecord.mass, checkNumber(NAME, 'mass', options.mass, MASS));
    if (isFixed(this.layout, die)) checkFixed(options);
    shapes.push(shape);
    trayOf[die] = tray;
  }

  /** For each die that has no position, a place over the floor that is clear of the others. */
  private freePlaces(dice: readonly TrayDie[], tray: number, first: number): Vector[] {
    const { layout } = this;
    const all = diceOf(layout, tray);
    const unplaced = all.filter((die) => dice[die - first].position === undefined);
    if (unplaced.length === 0) return [];
    const half = layout.trays.row(tray, TrayRecord.halfExtents);
    const { axis, sign } = upOf(layout, tray);
    const axes = [(axis + 1) % 3, axis, (axis + 2) % 3];
    const size = axes.map((each) => 2 * half[each]) as Vector;
    const offsetOf = (point: Vector): Vector => {
      const offset: Vector = [0, 0, 0];
      axes.forEach((each, part) => (offset[each] = point[part] - half[each]));
      offset[axis] *= sign;
      return offset;
    };
    const radii = unplaced.map((die) => radiusOf(layout, die));
    // Its slabs are to be layers over the floor.
    const swapped = ([x, y, z]: Vector): Vector => [y, x, z];
    const wanted = packSpheres(radii, swapped(size))?.map(swapped);
    const placed = all.filter((die) => !unplaced.includes(die));
    const centres = wanted && avoiding(layout, placed, { size, offsetOf }, radii, wanted);
    if (!centres) {
      throw new RangeError(
        `${NAME}: dice[${unplaced[0] - first}] does not fit: it has no position, and the tray's ${dice.length} dice are not all free to turn within halfExtents [${briefly(half.subarray(0, 3))}]`,
      );
    }
    return centres.map(offsetOf);
  }

  private checkFit(tray: number, first: number, halfExtents: ArrayLike<number>): void {
    const { batch, live } = this.layout;
    const misfit: TrayMisfit = this.storage.exports.traysMisfit(batch.words.byteOffset, tray);
    if (misfit === TrayMisfit.none) return;
    const place = batch.word(0, TrayBatch.misfit);
    const inside = `it must be inside halfExtents [${briefly(Array.from(halfExtents))}]`;
    const problem = {
      [TrayMisfit.tooLarge]: `does not fit: ${inside}`,
      [TrayMisfit.outside]: `does not fit where it starts, outside its tray: ${inside}`,
      [TrayMisfit.overlapping]: `does not fit where it starts: it overlaps dice[${batch.word(0, TrayBatch.otherMisfit)}]; leave out each position to have the dice placed`,
    }[misfit];
    const radius = briefly([radiusOf(this.layout, first + place)]);
    const position = briefly(vectorAt(live.position, first + place));
    throw new RangeError(
      `${NAME}: dice[${place}] ${problem}, got a die of radius ${radius} at [${position}]`,
    );
  }
}

export function buildTrays(storage: Storage<DiceTraysExports>, options: DiceTraysOptions): Layout {
  KEYS.options.check(NAME, 'options', options);
  const dieCount = countDice(options.trays);
  const trayCount = options.trays.length;
  const gravity = vectorOf('gravity', options.gravity);
  const restitution = copyScalars(NAME, 'restitution', options.restitution, trayCount, FRACTION);
  const friction = copyScalars(
    NAME,
    'friction',
    orDefault(options.friction, 0),
    trayCount,
    NOT_NEGATIVE,
  );
  const allowsLeaning = checkBoolean(NAME, 'allowLeaning', orDefault(options.allowLeaning, false));
  const layout = allocate(storage, trayCount, dieCount);
  const builder = new Builder(storage, layout);
  layout.gravity.set(gravity);
  layout.batch.setWord(0, TrayBatch.allowsLeaning, allowsLeaning ? 1 : 0);
  layout.allowLeaning = options.allowLeaning;
  forEachIn('trays', options.trays, (tray, index) => {
    layout.trays.setFloat(index, TrayRecord.restitution, restitution[index]);
    layout.trays.setFloat(index, TrayRecord.friction, friction[index]);
    builder.addTray(tray, index);
  });
  return layout;
}
