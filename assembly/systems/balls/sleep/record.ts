// What a system knows of its sleeping balls. They take no part in a slice.
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { Row } from '../../../core/lanes/rows';
import { Grid } from '../../../kernels/spatial/grid';
import { WORLD } from '../state/world';

/** Why an island is to wake. */
export const enum Alarm {
  none,
  /**
   * An awake ball is near, or a force has wavered. If nothing comes of it, the island goes straight
   * back to sleep.
   */
  approached,
  /** Something has changed, so it has to prove afresh that it is at rest. */
  disturbed,
}

/** Its arrays are in the user's order. */
@unmanaged export class SleepRecord {
  /** Gravity, as the last step had it. */
  gravity: Row;
  /** Without it the balls are still watched, to tell which are at rest. */
  isAllowed: i32;
  /** For how long each ball has been calm, as a share of the time that it takes to fall asleep. */
  calm: usize;
  /** 0 for a ball that is awake. Else 1 + the index of the ball that stands for its island. */
  islands: usize;
  /** The `loadRate` at which each fell asleep. */
  loadRates: usize;
  /** An `Alarm` for each ball that stands for an island. */
  alarms: usize;
  hasAlarms: i32;
  /** The balls that are awake, and after them those that sleep. */
  items: usize;
  sleepers: i32;
  /** Whether `items` and `grid` are up to date. */
  isListed: i32;
  /** The sleepers, by place. */
  grid: Grid;
  /** `Shadow` records, the last of them empty. */
  shadows: usize;
  /** They are kept up only while some ball has been calm for long enough. */
  hasShadows: i32;
  /** Whether this step has changed a sleeper's rotation. */
  hasTurned: i32;
}

/** A copy of a live array as the last step left it. */
@unmanaged export class Shadow {
  live: usize;
  copy: usize;
  /** Words a ball. */
  width: i32;
}

@inline export function sleepRecord(): SleepRecord {
  return changetype<SleepRecord>(WORLD.sleep);
}

@inline export function hasSleepers(): bool {
  return WORLD.awake < WORLD.count;
}

/** Has a ball's island woken by the next `wakeAlarmed`, if it sleeps. */
export function raiseAlarm(item: i32, alarm: Alarm): void {
  const sleep = sleepRecord();
  const island = indexAt(sleep.islands, item) - 1;
  if (island < 0) return;
  setIndex(sleep.alarms, island, max(alarm, indexAt(sleep.alarms, island)));
  sleep.hasAlarms = 1;
}

export function alarmAll(alarm: Alarm): void {
  for (let item = 0; item < WORLD.count; item++) raiseAlarm(item, alarm);
}
