// Orders a list of constraints so that four can be taken at once, with the result of taking them
// one by one.
//
// Neighbours in a mesh's list share particles, so each would wait for the one before. But only the
// order of those that share a particle matters. A constraint's level is one more than the highest
// among the earlier ones that share a particle with it. Those of one level share none, so they can
// be taken in any order. This is level scheduling, as for a sparse triangular solve.
import { ConstraintsCall, Schedule } from '../../../build/generated/bindings.js';
import type { Numbers } from '../../core/arguments/types.js';
import type { Call } from '../../core/pack/call.js';

const LANES = 4;
const ROW_BYTES = 16;
const HEADER_WORDS = Schedule.byteLength / 4;

/** The level of each constraint, from 0, and how many constraints each level has. */
function findLevels(
  list: Numbers,
  corners: number,
  firstItem: number,
  itemCount: number,
): { levels: Uint32Array; sizes: number[] } {
  const levels = new Uint32Array(list.length / corners);
  const nextFree = new Uint32Array(itemCount);
  const sizes: number[] = [];
  for (let constraint = 0; constraint < levels.length; constraint++) {
    const begin = corners * constraint;
    let level = 0;
    for (let at = begin; at < begin + corners; at++)
      level = Math.max(level, nextFree[list[at] - firstItem]);
    for (let at = begin; at < begin + corners; at++) nextFree[list[at] - firstItem] = level + 1;
    levels[constraint] = level;
    if (level === sizes.length) sizes.push(0);
    sizes[level]++;
  }
  return { levels, sizes };
}

/** The words of a `Schedule` of assembly/kernels/constraints/schedule.ts, for a checked list. */
export function makeSchedule(list: Numbers, corners: number): Uint32Array {
  let firstItem = list[0];
  let lastItem = list[0];
  for (let at = 1; at < list.length; at++) {
    firstItem = Math.min(firstItem, list[at]);
    lastItem = Math.max(lastItem, list[at]);
  }
  const itemCount = lastItem - firstItem + 1;
  const { levels, sizes } = findLevels(list, corners, firstItem, itemCount);

  // Each level fills whole groups.
  let laneCount = 0;
  const nextLanes = sizes.map((size) => {
    const firstLane = laneCount;
    laneCount += LANES * Math.ceil(size / LANES);
    return firstLane;
  });
  const groupWords = LANES * (1 + corners);
  const words = new Uint32Array(HEADER_WORDS + list.length + laneCount * (1 + corners));
  const groups = words.subarray(HEADER_WORDS + list.length);
  words[Schedule.firstItem >> 2] = firstItem;
  words[Schedule.itemCount >> 2] = itemCount;
  words[Schedule.count >> 2] = levels.length;
  words[Schedule.listLength >> 2] = list.length;
  words[Schedule.groupsLength >> 2] = groups.length;
  words.set(list, HEADER_WORDS);

  const spareRow = ROW_BYTES * itemCount;
  for (let at = 0; at < groups.length; at++) if (at % groupWords >= LANES) groups[at] = spareRow;
  for (let constraint = 0; constraint < levels.length; constraint++) {
    const lane = nextLanes[levels[constraint]]++;
    const at = Math.floor(lane / LANES) * groupWords + (lane % LANES);
    groups[at] = constraint;
    for (let corner = 0; corner < corners; corner++)
      groups[at + LANES * (1 + corner)] =
        ROW_BYTES * (list[corners * constraint + corner] - firstItem);
  }
  return words;
}

const rowBytesOf = (schedule: Uint32Array): number =>
  ROW_BYTES * (schedule[Schedule.itemCount >> 2] + 1);

/** What `followSchedule` needs of the pack's memory. */
export const bytesToFollow = (schedule: Uint32Array): number =>
  rowBytesOf(schedule) + schedule.byteLength;

/**
 * Whether it beats the list's own order: its groups are mostly full, and its rows are not too many.
 */
export function repays(schedule: Uint32Array, corners: number): boolean {
  const count = schedule[Schedule.count >> 2];
  const laneCount = schedule[Schedule.groupsLength >> 2] / (1 + corners);
  return laneCount <= 1.5 * count && schedule[Schedule.itemCount >> 2] <= count;
}

/**
 * Runs a checked call, whose operands are all in the pack, with `bytesToFollow` at `address`.
 * False if the kernel found the schedule outdated, and did without it.
 */
export function followSchedule(call: Call, schedule: Uint32Array, address: number): boolean {
  const scheduleAt = address + rowBytesOf(schedule);
  call.core.words.set(schedule, scheduleAt >> 2);
  call.setWord(ConstraintsCall.rows, address);
  call.setWord(ConstraintsCall.schedule, scheduleAt);
  call.runItems(call.count);
  const wasFollowed = call.wordAt(ConstraintsCall.schedule) !== 0;
  call.setWord(ConstraintsCall.schedule, 0);
  return wasFollowed;
}
