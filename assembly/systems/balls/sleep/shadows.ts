// Notices what the user writes between steps, by comparing the live arrays with copies.
import { firstDifference, setFloat } from '../../../core/lanes/lists';
import { norm, readRow, square } from '../../../core/lanes/rows';
import { BallsRecord, openWorld, vectorAt, WORLD } from '../state/world';
import { Alarm, raiseAlarm, Shadow, sleepRecord } from './record';

/** A force that changes by a lesser share wakes its ball, which is still taken to be calm. */
const WAVERING: f32 = 1e-3;

@inline function firstShadow(): Shadow {
  return changetype<Shadow>(sleepRecord().shadows);
}

@inline function nextShadow(shadow: Shadow): Shadow {
  return changetype<Shadow>(changetype<usize>(shadow) + offsetof<Shadow>());
}

export function castShadows(): void {
  const sleep = sleepRecord();
  if (!sleep.hasShadows) return;
  sleep.gravity = WORLD.gravity;
  for (let shadow = firstShadow(); shadow.width > 0; shadow = nextShadow(shadow))
    memory.copy(shadow.copy, shadow.live, <usize>(4 * shadow.width * WORLD.count));
}

function disturb(item: i32): void {
  setFloat(sleepRecord().calm, item, 0);
  raiseAlarm(item, Alarm.disturbed);
}

/** A force that the user works out from the balls' motion wavers as they do. */
function wavers(shadow: Shadow, item: i32): bool {
  if (shadow.live != WORLD.force) return false;
  const before = readRow(vectorAt(shadow.copy, item), WORLD.dim);
  return norm(readRow(vectorAt(shadow.live, item), WORLD.dim) - before) < WAVERING * norm(before);
}

function isGravityWritten(): bool {
  return square(WORLD.gravity - sleepRecord().gravity) != 0;
}

/** Disturbs the balls that have been written to since `castShadows`. */
export function alarmWritten(): void {
  if (!sleepRecord().hasShadows) return;
  if (isGravityWritten()) for (let item = 0; item < WORLD.count; item++) disturb(item);
  for (let shadow = firstShadow(); shadow.width > 0; shadow = nextShadow(shadow)) {
    const end = shadow.width * WORLD.count;
    let word = firstDifference(shadow.live, shadow.copy, 0, end);
    while (word < end) {
      const item = word / shadow.width;
      if (wavers(shadow, item)) raiseAlarm(item, Alarm.approached);
      else disturb(item);
      word = firstDifference(shadow.live, shadow.copy, (item + 1) * shadow.width, end);
    }
  }
}

/** For a ball that has been calm for long enough. */
export function ballsIsWritten(record: BallsRecord, item: i32): bool {
  openWorld(record);
  for (let shadow = firstShadow(); shadow.width > 0; shadow = nextShadow(shadow)) {
    const end = (item + 1) * shadow.width;
    const differs = firstDifference(shadow.live, shadow.copy, item * shadow.width, end) < end;
    if (differs && !wavers(shadow, item)) return true;
  }
  return isGravityWritten();
}

/** After a restore, the live arrays are as the sleepers know them. */
export function ballsCastShadows(record: BallsRecord): void {
  openWorld(record);
  castShadows();
}
