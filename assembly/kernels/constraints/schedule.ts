// Takes constraints by a schedule from src/kernels/constraints/schedule.ts: in groups of four that
// share no particle. It works on a copy with a row for each particle, x, y, z and 1 / mass, since a
// row takes one load and one store.
import { gatherFour } from '../../core/lanes/layout';
import { itemAt, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { isArray, Operand } from '../../core/pack/operand';
import { PeriodicCall } from '../spatial/period';
import { inverseMassOf } from '../verlet/law';

/**
 * After this come a copy of the list that it was made for, and the groups. A group is the numbers
 * of its four constraints, and then for each corner the byte offsets of their four rows. A lane
 * with no constraint has a spare row at every corner, which follows those of the particles.
 */
@unmanaged export class Schedule {
  /** The particles that have rows. */
  firstItem: i32;
  itemCount: i32;
  /** Constraints in the list, and indices. */
  count: i32;
  listLength: i32;
  /** Words in all the groups. */
  groupsLength: i32;
}

/** What the records of the kernels of constraints start with. */
@unmanaged export class ConstraintsCall extends PeriodicCall {
  list: Operand;
  position: Operand;
  mass: Operand;
  compliance: Operand;
  inverseDtSquared: f32;
  /** A `Schedule` with room for the rows at `rows`, or 0. A kernel clears one that is outdated. */
  schedule: usize;
  rows: usize;
}

/** Takes the groups from `group` up to `end`. */
export type TakeGroups = (call: usize, group: usize, end: usize) => void;

@inline export function groupBytes(corners: i32): usize {
  return 16 * (1 + corners);
}

/** The row of one corner of one of a group's constraints. `lane` must be a constant. */
@inline export function cornerAt(rows: usize, group: usize, corner: i32, lane: i32): usize {
  return rows + wordOf(group + 16 * (1 + corner), lane);
}

/** A constant offset is part of the load, where a sum would be an instruction of its own. */
@inline function wordOf(words: usize, lane: i32): usize {
  if (lane == 0) return load<usize>(words);
  if (lane == 1) return load<usize>(words, 4);
  return lane == 2 ? load<usize>(words, 8) : load<usize>(words, 12);
}

/** One value of `Scalars` for each of a group's constraints. */
@inline export function valuesOfGroup(operand: Operand, group: usize): v128 {
  const values = operand.x;
  if (!isArray(operand)) return v128.load(values);
  return gatherFour(
    values + 4 * wordOf(group, 0),
    values + 4 * wordOf(group, 1),
    values + 4 * wordOf(group, 2),
    values + 4 * wordOf(group, 3),
  );
}

function areEqual(first: usize, second: usize, words: i32): bool {
  const end = first + 4 * <usize>words;
  if (IS_WIDE) {
    for (; first + 32 <= end; first += 32, second += 32) {
      const early = v128.xor(v128.load(first), v128.load(second));
      const late = v128.xor(v128.load(first, 16), v128.load(second, 16));
      if (v128.any_true(v128.or(early, late))) return false;
    }
  }
  for (; first < end; first += 4, second += 4)
    if (load<i32>(first) != load<i32>(second)) return false;
  return true;
}

@inline function copyIn(
  call: ConstraintsCall,
  shape: VectorShape,
  begin: usize,
  end: usize,
): void {
  const position = call.position;
  const first = position.x;
  const masses = call.mass.x;
  const massStride = call.mass.stride;
  for (let item = begin, row = call.rows; item < end; item++, row += 16) {
    const place = readItem(position, shape, itemAt(position, shape, first, item));
    const inverse = inverseMassOf<f32>(load<f32>(masses + item * massStride));
    v128.store(row, f32x4.replace_lane(place, 3, inverse));
  }
}

@inline function copyOut(
  call: ConstraintsCall,
  shape: VectorShape,
  begin: usize,
  end: usize,
): void {
  const position = call.position;
  const first = position.x;
  for (let item = begin, row = call.rows; item < end; item++, row += 16)
    writeItem(position, shape, itemAt(position, shape, first, item), v128.load(row));
}

/** False, with nothing done, if there is no schedule or the list has changed since it was made. */
export function followSchedule(call: ConstraintsCall, count: i32, take: TakeGroups): bool {
  if (call.schedule == 0) return false;
  const schedule = changetype<Schedule>(call.schedule);
  const list = call.schedule + offsetof<Schedule>();
  const length = schedule.listLength;
  const isSameSize = schedule.count == count && length == count * call.list.dim;
  if (!isSameSize || !areEqual(list, call.list.x, length)) {
    call.schedule = 0;
    return false;
  }
  const begin = <usize>schedule.firstItem;
  const end = begin + <usize>schedule.itemCount;
  const groups = list + 4 * <usize>length;
  const isUsual = IS_WIDE && shapeOf(call) == VectorShape.interleaved3;
  if (isUsual) copyIn(call, VectorShape.interleaved3, begin, end);
  else copyIn(call, VectorShape.any, begin, end);
  v128.store(call.rows + 16 * (end - begin), f32x4(0, 0, 0, 0));
  take(changetype<usize>(call), groups, groups + 4 * <usize>schedule.groupsLength);
  if (isUsual) copyOut(call, VectorShape.interleaved3, begin, end);
  else copyOut(call, VectorShape.any, begin, end);
  return true;
}
