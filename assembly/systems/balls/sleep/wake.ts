// Wakes the islands whose alarms are up, and keeps the lists of who is awake.
import { findChanges } from '../../../collision/obstacles/changes';
import { addAngularReaction, addReaction } from '../../../collision/obstacles/reactions';
import { maximum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { readRow, square, times } from '../../../core/lanes/rows';
import { angularVelocityOf, turnBall } from '../results/spin';
import { sortStill } from '../search/still';
import {
  heldForce,
  heldFriction,
  heldNormal,
  heldTorque,
  obstacleOfPartner,
  surfaceSlotsEnd,
} from '../state/held';
import { BallsRecord, hasSpin, openWorld, resistsRolling, vectorAt, WORLD } from '../state/world';
import { alarmByObstacles, alarmNearBall } from './alarms';
import { fallAsleep } from './calm';
import { Alarm, hasSleepers, sleepRecord } from './record';
import { alarmWritten, castShadows } from './shadows';

/** A sleeper goes on spinning, and pressing on its obstacles, as it did when it fell asleep. */
function sleepFor(item: i32, seconds: f32): void {
  if (hasSpin() && square(angularVelocityOf(item)) > 0) {
    turnBall(item, times(angularVelocityOf(item), seconds));
    sleepRecord().hasTurned = 1;
  }
  for (let slot = item * WORLD.slots, end = surfaceSlotsEnd(item); slot < end; slot++) {
    const obstacle = obstacleOfPartner(indexAt(WORLD.heldPartner, slot));
    if (<u32>obstacle >= <u32>WORLD.obstacleCount) continue;
    const normal = heldNormal(slot);
    const arm = hasSpin() ? floatAt(WORLD.radius, item) : <f32>0;
    const point = readRow(vectorAt(WORLD.position, item), WORLD.dim) - times(normal, arm);
    const force = heldFriction(slot) - times(normal, heldForce(slot));
    addReaction(obstacle, point, times(force, seconds));
    if (resistsRolling()) addAngularReaction(obstacle, times(heldTorque(slot), seconds));
  }
}

/** Returns whether any alarm was up. */
function wakeAlarmed(): bool {
  const sleep = sleepRecord();
  if (!sleep.hasAlarms) return false;
  for (let item = 0; item < WORLD.count; item++) {
    const island = indexAt(sleep.islands, item) - 1;
    const alarm = island < 0 ? Alarm.none : indexAt(sleep.alarms, island);
    if (alarm == Alarm.none) continue;
    setIndex(sleep.islands, item, 0);
    if (alarm == Alarm.disturbed) setFloat(sleep.calm, item, 0);
    // Its contacts need the stiffness that they had, or the heap would sink.
    WORLD.loadRate = maximum(WORLD.loadRate, floatAt(sleep.loadRates, item));
    setFloat(sleep.loadRates, item, 0);
    if (WORLD.elapsed > 0) sleepFor(item, WORLD.elapsed);
    sleep.sleepers--;
  }
  memory.fill(sleep.alarms, 0, WORLD.column);
  sleep.hasAlarms = sleep.isListed = 0;
  return true;
}

/** Sets `WORLD.awake` and `WORLD.items`, and sorts the sleepers by place if they have changed. */
function listAwake(): void {
  const sleep = sleepRecord();
  WORLD.awake = WORLD.count - sleep.sleepers;
  WORLD.items = sleep.sleepers > 0 ? sleep.items : 0;
  if (sleep.sleepers == 0 || sleep.isListed) return;
  let awake = 0;
  let asleep = WORLD.awake;
  for (let item = 0; item < WORLD.count; item++)
    setIndex(sleep.items, indexAt(sleep.islands, item) == 0 ? awake++ : asleep++, item);
  assert(awake == WORLD.awake, 'the sleepers are counted');
  sortStill(sleep.grid, sleep.items + <usize>(4 * awake), sleep.sleepers);
  sleep.isListed = 1;
}

/** Within a step. Returns whether any island has woken. */
export function wakeUp(): bool {
  if (!wakeAlarmed()) return false;
  listAwake();
  return true;
}

/** Wakes the islands that the envelopes reach. Returns whether there was any. */
export function wakeNeighbors(): bool {
  for (let index = 0; hasSleepers() && index < WORLD.awake; index++) alarmNearBall(index);
  return wakeUp();
}

/** Between steps, wakes what the user has written to or taken a ball from. */
export function ballsWakeWritten(record: BallsRecord): void {
  openWorld(record);
  alarmWritten();
  wakeAlarmed();
  record.loadRate = WORLD.loadRate;
}

/** Begins a step, with every island awake that has been disturbed since the last. */
export function openSleep(): void {
  alarmWritten();
  wakeAlarmed();
  listAwake();
  if (sleepRecord().isAllowed) findChanges();
  if (hasSleepers()) alarmByObstacles();
  wakeUp();
}

export function closeSleep(): void {
  sleepRecord().hasTurned = 0;
  for (let entry = WORLD.awake; entry < WORLD.count; entry++)
    sleepFor(indexAt(WORLD.items, entry), WORLD.dt);
  if (WORLD.awake > 0) fallAsleep();
  if (WORLD.awake > 0 || sleepRecord().hasTurned) castShadows();
}
