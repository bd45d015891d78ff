// Takes the chosen pairs into the solver's batches.
import { indexAt, setIndex, storeIndexLanes } from '../../../core/lanes/lists';
import { times } from '../../../core/lanes/rows';
import { Ball, ballAt } from '../state/ball';
import { Body, bodyAt, bodyOf } from '../state/body';
import { heldForce, heldFriction, heldTorque } from '../state/held';
import { colorsOf, LONE_COLOR, Region, regionAt } from '../state/regions';
import { BallLimits, pairsRub, resistsRolling, WORLD } from '../state/world';
import { isNull } from '../supports/support';
import { BallBatch, FIELD_BYTES, PairContact } from './batches';
import { Color, isChosenFor, ownerOf, slotOfPair } from './colors';
import { forRuns } from './exchange';
import { startRun } from './warm-start';

/**
 * Sets what has to be looked up pair by pair. Three fields hold other things until warm-start.ts
 * has finished four contacts at once. Whether a pair is held cannot be predicted, so there is no
 * test: slot −1 holds zeros.
 */
@inline function fillPair(contact: PairContact, one: Ball, other: Ball, color: i32): void {
  const a = ownerOf(one, other, color);
  const b = ownerOf(other, one, color);
  const slot = slotOfPair(a, color);
  const seconds = WORLD.substep;
  contact.a = bodyOf(a);
  contact.b = bodyOf(b);
  contact.offset.row = b.position - a.position;
  contact.bothRadii = a.radius + b.radius;
  contact.radius = a.radius;
  contact.impulse = heldForce(slot) * seconds;
  if (pairsRub()) contact.friction.row = times(heldFriction(slot), seconds);
  if (resistsRolling()) contact.torque.row = times(heldTorque(slot), seconds);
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

function fillFrom(source: Region, owner: Region, far: i32): void {
  const column = WORLD.pairColumn;
  for (let pair = source.pairs, end = source.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column);
    if (!isChosenFor(color, far)) continue;
    const contact = takeLane(owner, color & Color.hue);
    if (isNull(contact)) continue;
    fillPair(contact, ballAt(load<i32>(pair - column)), ballAt(load<i32>(pair)), color);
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
