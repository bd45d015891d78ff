// Puts an island to sleep once all its balls have been calm for long enough.
//
// A ball's own time is √(radius / acceleration), in which it would fall half its radius. It is calm
// if it is too slow to go a small share of its radius in many of those. A swing that is as calm as
// that at its top, for all that time, is too small to be seen. A calm ball may spin on the spot, if
// nothing slows that, and then goes on spinning in its sleep.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { norm, readRow, square, writeRow, zeroRow } from '../../../core/lanes/rows';
import { angularVelocityOf, setAngularVelocity } from '../results/spin';
import { STANDARD_GRAVITY } from '../results/write';
import { closeIslands, islandOf, joinIslands, partIslands } from '../solver/islands';
import {
  Ball,
  ballAt,
  freeAccelerationOf,
  Pressure,
  roundingOf,
  TOUCHING_SHARE,
} from '../state/ball';
import { ledgerOf } from '../state/body';
import { dragRateOf } from '../state/forces';
import { regionAt } from '../state/regions';
import { hasSpin, vectorAt, WORLD } from '../state/world';
import { hasSleepers, sleepRecord } from './record';

const CALM_TIMES: f32 = 16;
/** That share for a ball in a heap, whose place the solver knows no better. Else a touching gap. */
const HEAP_SHARE: f32 = 0.01;
/** A ball that nothing acts on has no time of its own. It must be quite still for so many steps. */
const STILL_STEPS: f32 = 32;

/** One over the time for which a ball has to be calm. */
function calmRateOf(ball: Ball): f32 {
  // In the middle of a heap that a force holds together, a ball's own acceleration is 0.
  const own = maximum(norm(freeAccelerationOf(ball)), WORLD.meanWeight);
  const acceleration = own + WORLD.rollingResistance * STANDARD_GRAVITY;
  const rate = acceleration > 0 ? sqrt<f32>(acceleration / ball.radius) : dragRateOf(ball.item);
  return rate / CALM_TIMES;
}

function calmSpeedOf(ball: Ball, rate: f32): f32 {
  const share = ball.pressure == Pressure.none ? TOUCHING_SHARE : HEAP_SHARE;
  return share * ball.radius * rate;
}

function isSpinSlow(ball: Ball, slow: f32): bool {
  return norm(angularVelocityOf(ball.item)) * ball.radius <= slow;
}

function calmAfterStep(ball: Ball): f32 {
  const item = ball.item;
  const rate = calmRateOf(ball);
  const slow = calmSpeedOf(ball, rate);
  if (norm(readRow(vectorAt(WORLD.velocity, item), WORLD.dim)) > slow) return 0;
  // A ball that is eased out of an overlap moves without a velocity.
  const position = readRow(vectorAt(WORLD.position, item), WORLD.dim);
  const moved = norm(position - readRow(vectorAt(WORLD.lastPosition, item), WORLD.dim));
  if (moved > slow * WORLD.dt + roundingOf(position)) return 0;
  const steady = slow * rate * CALM_TIMES * WORLD.span;
  if (hasSpin() && norm(ledgerOf(ball).spinChange) > steady && !isSpinSlow(ball, slow)) return 0;
  const gain = rate > 0 ? rate * WORLD.dt : <f32>1 / STILL_STEPS;
  return minimum<f32>(floatAt(sleepRecord().calm, item) + gain, 1);
}

/**
 * As in a gas. In the user's order, this takes a fraction of the time of a pass over the slice.
 * No result depends on it, and the JS back end does without.
 */
function areAllFaster(speed: f32): bool {
  const dim = WORLD.dim;
  const end = vectorAt(WORLD.velocity, WORLD.count);
  for (let at = WORLD.velocity; at < end; at += <usize>(4 * dim)) {
    const x = load<f32>(at);
    if (x * x <= speed * speed && square(readRow(at, dim)) <= speed * speed) return false;
  }
  return true;
}

/** Returns whether any ball has been calm for long enough. */
function followCalm(): bool {
  // No ball that is faster is calm, which spares most of them a root.
  const acceleration = WORLD.weight + WORLD.rollingResistance * STANDARD_GRAVITY;
  const braking = WORLD.mostRadius * (WORLD.drag / WORLD.leastMass);
  const brisk = (sqrt<f32>(acceleration * WORLD.mostRadius) + braking) * (HEAP_SHARE / CALM_TIMES);
  const calms = sleepRecord().calm;
  if (IS_WIDE && WORLD.awake == WORLD.count && areAllFaster(brisk)) {
    memory.fill(calms, 0, <usize>(4 * WORLD.count));
    return false;
  }
  let isAnyReady = false;
  for (let index = 0; index < WORLD.awake; index++) {
    const ball = ballAt(index);
    const isBrisk = square(readRow(vectorAt(WORLD.velocity, ball.item), WORLD.dim)) > brisk * brisk;
    const calm = isBrisk ? <f32>0 : calmAfterStep(ball);
    setFloat(calms, ball.item, calm);
    if (calm == 1) isAnyReady = true;
  }
  return isAnyReady;
}

/** Balls that are near enough to wake each other sleep together. */
function joinNeighbors(): void {
  partIslands();
  for (let index = 0; index <= WORLD.regionCount; index++) {
    const region = regionAt(index);
    for (let pair = region.pairs; pair < region.pairsEnd; pair += 4)
      joinIslands(load<i32>(pair - WORLD.pairColumn), load<i32>(pair));
  }
  closeIslands();
}

function putToSleep(ball: Ball, island: i32): void {
  const sleep = sleepRecord();
  setIndex(sleep.islands, ball.item, island + 1);
  setFloat(sleep.loadRates, ball.item, WORLD.loadRate);
  // Its last trace of a move is undone, so a force that is worked out from its place stays the
  // same.
  const place = readRow(vectorAt(WORLD.lastPosition, ball.item), WORLD.dim);
  writeRow(vectorAt(WORLD.position, ball.item), WORLD.dim, place);
  writeRow(vectorAt(WORLD.velocity, ball.item), WORLD.dim, zeroRow());
  if (hasSpin() && isSpinSlow(ball, calmSpeedOf(ball, calmRateOf(ball))))
    setAngularVelocity(ball.item, zeroRow());
  sleep.sleepers++;
  sleep.isListed = 0;
}

/** After the last slice of a step, whose balls and pairs it reads. */
export function fallAsleep(): void {
  const sleep = sleepRecord();
  const isAnyReady = followCalm();
  sleep.hasShadows = <i32>(isAnyReady || hasSleepers());
  if (!isAnyReady || !sleep.isAllowed || WORLD.hasGivenUp) return;
  joinNeighbors();
  // The leeways have served, and lend their memory.
  const isRestless = WORLD.leeways;
  memory.fill(isRestless, 0, <usize>(4 * WORLD.awake));
  for (let index = 0; index < WORLD.awake; index++) {
    if (floatAt(sleep.calm, ballAt(index).item) < 1) setIndex(isRestless, islandOf(index), 1);
  }
  for (let index = 0; index < WORLD.awake; index++) {
    const island = islandOf(index);
    if (!indexAt(isRestless, island)) putToSleep(ballAt(index), ballAt(island).item);
  }
}
