// The radial laws of pairForces: their checks, and how WASM is told.
import { PairForcesCall, PairLaw } from '../../../build/generated/bindings.js';
import { checkNumbers, checkValues } from '../../core/arguments/arrays.js';
import { wrongValue } from '../../core/arguments/errors.js';
import {
  checkChoice,
  checkNumber,
  checkObject,
  FINITE,
  Keys,
  NOT_NEGATIVE,
  type Rule,
} from '../../core/arguments/values.js';
import type { Call } from '../../core/pack/call.js';
import type { Scratch } from '../../core/pack/whole.js';
import type { LennardJonesLaw, TableLaw } from './types.js';

const TYPES = ['lennardJones', 'table'];
const LENNARD_JONES_KEYS = new Keys(['type', 'epsilon', 'sigma', 'range']);
const TABLE_KEYS = new Keys(['type', 'values', 'range']);
/** Keeps its square within f32. */
const LENGTH: Rule = { least: 1e-15, most: 1e18, text: 'a number from 1e-15 to 1e18' };
/** Past this, an f32 cannot place a distance between two values. */
const MOST_VALUES = 2 ** 20;

function setLennardJones(call: Call, law: LennardJonesLaw): void {
  LENNARD_JONES_KEYS.check(call.name, 'law', law);
  const epsilon = checkNumber(call.name, 'law.epsilon', law.epsilon, NOT_NEGATIVE);
  call.setWord(PairForcesCall.law, PairLaw.lennardJones);
  call.setWord(PairForcesCall.valueCount, 0);
  call.setFloat(PairForcesCall.epsilon, epsilon);
  call.setFloat(PairForcesCall.sigma, checkNumber(call.name, 'law.sigma', law.sigma, LENGTH));
}

function setTable(call: Call, law: TableLaw, scratch: Scratch): void {
  TABLE_KEYS.check(call.name, 'law', law);
  const values = checkNumbers(call.name, 'law.values', law.values);
  if (values.length < 2 || values.length > MOST_VALUES)
    throw wrongValue(
      call.name,
      'the length of law.values',
      `from 2 to ${MOST_VALUES}`,
      values.length,
    );
  let address = call.core.addressOf(call.name, 'law.values', values, 'Float32Array');
  // A bad value would reach every pair, so this does not wait for `checks`.
  checkValues(call.name, 'law.values', values, FINITE);
  if (address === 0) {
    address = scratch.take(4 * values.length);
    call.core.floats.set(values, address >> 2);
  }
  call.setWord(PairForcesCall.law, PairLaw.table);
  call.setWord(PairForcesCall.values, address);
  call.setWord(PairForcesCall.valueCount, values.length);
}

/** Checks and writes a law. */
export function setLaw(call: Call, law: LennardJonesLaw | TableLaw, scratch: Scratch): void {
  checkObject(call.name, 'law', law);
  checkChoice(call.name, 'law.type', law.type, TYPES);
  if (law.type === 'table') setTable(call, law, scratch);
  else setLennardJones(call, law);
  call.setFloat(PairForcesCall.range, checkNumber(call.name, 'law.range', law.range, LENGTH));
}
