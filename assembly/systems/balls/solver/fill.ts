// Takes the chosen pairs into the solver's batches.
import { lesser } from '../../../core/lanes/lanes';
import { indexAt, setIndex, storeIndexLanes } from '../../../core/lanes/lists';
import { norm, Row, square, times } from '../../../core/lanes/rows';
import { normalBetween } from '../events/touch';
import { Ball, ballAt, Mode } from '../state/ball';
import { Body, bodyAt } from '../state/body';
import { belongsToSecond, heldForce, heldFriction, heldTorque } from '../state/held';
import { colorsOf, LONE_COLOR, Region, regionAt } from '../state/regions';
import { BallLimits, pairsRub, resistsRolling, WORLD } from '../state/world';
import { isNull } from '../supports/support';
import { BallBatch, FIELD_BYTES, PairContact } from './batches';
import { Color, slotOfPair } from './choose';
import { driveLimit } from './drive';
import { forRuns } from './exchange';
import { openRolling } from './rolling';
import { startRun } from './warm-start';

/** The angles, in radians, by which a normal leans towards where its pair is going. */
const LEAST_LEAN: f32 = 0.002;
const MOST_LEAN: f32 = 0.25;

/**
 * A normal serves a whole slice, in which one ball rolls around the other. That of the start would
 * make their load a couple against the rolling, so a held pair takes that of the middle.
 */
@inline function normalOfSlice(a: Ball, b: Ball, offset: Row, distance: f32, isHeld: f32): Row {
  const travel = times(b.velocity - a.velocity, WORLD.span * 0.5 * isHeld);
  const least = LEAST_LEAN * distance;
  if (square(travel) <= least * least) return normalBetween(a, b, offset, distance);
  const midway = offset + times(travel, lesser(1, (MOST_LEAN * distance) / norm(travel)));
  return normalBetween(a, b, midway, norm(midway));
}

/** Whether a pair is held cannot be predicted, so there is no test: slot −1 holds zeros. */
@inline function fillPair(contact: PairContact, one: i32, other: i32, color: i32): void {
  const isSwapped = belongsToSecond(ballAt(one), ballAt(other));
  const first = select(other, one, isSwapped);
  const second = select(one, other, isSwapped);
  const a = ballAt(first);
  const b = ballAt(second);
  const offset = b.position - a.position;
  const distance = norm(offset);
  const slot = slotOfPair(a, color);
  const isHeld = <f32>(<i32>(slot >= 0));
  const seconds = WORLD.substep;
  contact.a = bodyAt(first);
  contact.b = bodyAt(second);
  contact.normal.row = normalOfSlice(a, b, offset, distance, isHeld);
  contact.gap = distance - (a.radius + b.radius);
  // Until the warm start, this holds the radius that `explainedOverlap` takes.
  contact.total = isHeld * a.radius;
  contact.impulse = heldForce(slot) * seconds;
  if (pairsRub()) {
    contact.friction.row = times(heldFriction(slot), seconds);
    contact.twistEase = WORLD.spinEase * lesser(1, distance / (a.radius + b.radius));
  }
  if (resistsRolling()) {
    contact.torque.row = times(heldTorque(slot), seconds);
    openRolling(contact, a.radius, b.radius);
  }
  contact.limit = Infinity;
  if (a.mode == Mode.driven) contact.limit = driveLimit(b, a.velocity) * seconds;
  else if (b.mode == Mode.driven) contact.limit = driveLimit(a, b.velocity) * seconds;
}

/** The next free lane of a colour, or null if the batches are full. */
@inline function takeLane(owner: Region, color: i32): PairContact {
  const lane = <usize>indexAt(colorsOf(owner), color);
  if (lane >= owner.batchesEnd) return changetype<PairContact>(0);
  const isLastLane = (lane & 12) == 12;
  const step = select<usize>(WORLD.batchBytes - 12, 4, isLastLane);
  setIndex(colorsOf(owner), color, <i32>(lane + (color == LONE_COLOR ? WORLD.batchBytes : step)));
  return changetype<PairContact>(lane);
}

/** `far` is `Color.far` for the last region, and 0 for any other. */
function fillFrom(source: Region, owner: Region, far: i32): void {
  const column = WORLD.pairColumn;
  for (let pair = source.pairs, end = source.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column);
    if (color < 0 || (color & Color.far) != far) continue;
    const contact = takeLane(owner, color & Color.hue);
    if (!isNull(contact)) fillPair(contact, load<i32>(pair - column), load<i32>(pair), color);
  }
}

/**
 * Each region has a still body of its own, for empty lanes, so that threads share none.
 */
function clearBatches(region: Region, still: Body): void {
  memory.fill(changetype<usize>(still), 0, BallLimits.recordBytes);
  memory.fill(region.batches, 0, region.batchesEnd - region.batches);
  for (let batch = region.batches; batch < region.batchesEnd; batch += WORLD.batchBytes) {
    for (let at = batch; at < batch + BallBatch.b + FIELD_BYTES; at += sizeof<Wide>())
      storeIndexLanes(at, changetype<i32>(still));
  }
}

function fillRegion(index: i32): void {
  const region = regionAt(index);
  clearBatches(region, bodyAt(WORLD.count + index));
  if (index == WORLD.regionCount) {
    for (let source = 0; source <= index; source++) {
      if (regionAt(source).hasFar) fillFrom(regionAt(source), region, Color.far);
    }
    return;
  }
  fillFrom(region, region, 0);
}

export function fillBatches(index: i32): void {
  fillRegion(index);
  forRuns(index, startRun);
}
