// Chooses the pairs that the solver takes, and colours them so that no two of a colour share a
// ball.
import { NO_DIRECTION } from '../../../core/lanes/lanes';
import { indexAt, setIndex } from '../../../core/lanes/lists';
import { inner, norm, over } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { LANDING_SHARE } from '../events/handover';
import { Ball, ballAt, pressingAlong, toleranceOf } from '../state/ball';
import { fetchBalls, fetchHeld } from '../state/fetch';
import { belongsToSecond, findPlace } from '../state/held';
import {
  COLORS,
  colorsOf,
  firstOf,
  forRegions,
  isFar,
  LONE_COLOR,
  Region,
  regionAt,
} from '../state/regions';
import { WORLD } from '../state/world';
import { Color, isChosenFor, isHeld, ownerOf } from './colors';
import { excessOverlap } from './overlaps';
import { screenPairs } from './screen';

/** Of a column of pairs, the part that is screened at once. */
const CHUNK_BYTES: usize = 2048;

/** A pair that is not jammed rests if it is held or pressed together, unless that is an impact. */
function rests(a: Ball, b: Ball, color: i32): bool {
  const offset = b.position - a.position;
  const distance = norm(offset);
  const normal = over(offset, distance + NO_DIRECTION);
  const closing = inner(a.velocity - b.velocity, normal);
  if (isHeld(color)) return closing <= WORLD.fallSpeed * LANDING_SHARE * 4;
  const pressing = pressingAlong(a, b, normal);
  const touches = distance - (a.radius + b.radius) < toleranceOf(a);
  return touches && abs(closing) < LANDING_SHARE * pressing * WORLD.span;
}

// A pair is known by the address of its second ball. Each stage below is a short loop over a list
// of pairs, which keeps a processor busier than one long loop.

@inline function firstBallOf(pair: usize): Ball {
  return ballAt(load<i32>(pair - WORLD.pairColumn));
}

@inline function secondBallOf(pair: usize): Ball {
  return ballAt(load<i32>(pair));
}

/** Finds each pair's owner and held contact. Lists the doubtful at `end`, and returns their end. */
@inline function lookUpPairs(list: usize, end: usize): usize {
  const column = WORLD.pairColumn;
  let doubtful = end;
  for (let at = list; at < end; at += 4) {
    const pair = load<usize>(at);
    const first = firstBallOf(pair);
    const second = secondBallOf(pair);
    const isSwapped = belongsToSecond(first, second);
    const place = findPlace(
      select(second.item, first.item, isSwapped),
      select(first.item, second.item, isSwapped),
    );
    const color = load<i32>(pair + column);
    store<i32>(
      pair + column,
      color | (<i32>isSwapped * Color.swapped) | (place << Color.placeShift),
    );
    const doubts = select(Color.doubtful, Color.doubtful | Color.overlapping, place > 0);
    store<usize>(doubtful, pair);
    doubtful += 4 * <usize>((color & doubts) != 0);
  }
  return doubtful;
}

function judge(region: Region, pair: usize): void {
  let color = load<i32>(pair + WORLD.pairColumn);
  const first = firstBallOf(pair);
  const second = secondBallOf(pair);
  const a = ownerOf(first, second, color);
  const b = ownerOf(second, first, color);
  if (excessOverlap(a, b, color) > 0) {
    region.hasOverlaps = true;
    color |= Color.sunk;
  }
  if (color & Color.linked && rests(a, b, color)) color |= Color.chosen;
  store<i32>(pair + WORLD.pairColumn, color);
}

/** Gives a pair the first colour that neither of its balls has in this region. */
@inline function paint(owner: Region, masks: usize, first: i32, second: i32): i32 {
  const maskA = indexAt(masks, first);
  const maskB = indexAt(masks, second);
  const color = ctz(~(maskA | maskB) | (1 << LONE_COLOR));
  setIndex(masks, first, maskA | (1 << color));
  setIndex(masks, second, maskB | (1 << color));
  setIndex(colorsOf(owner), color, indexAt(colorsOf(owner), color) + 1);
  return color;
}

/** Whether a ball has been given a colour, in any region. */
@inline export function hasContact(index: i32): bool {
  const masks = WORLD.colorMasks + <usize>(4 * index);
  return (
    (load<i32>(masks) | load<i32>(masks + WORLD.column) | load<i32>(masks + 2 * WORLD.column)) != 0
  );
}

@inline function paintPairs(index: i32, list: usize, end: usize): void {
  const region = regionAt(index);
  const column = WORLD.pairColumn;
  const masks = WORLD.colorMasks + <usize>(index & 1) * WORLD.column;
  for (let at = list; at < end; at += 4) {
    const pair = load<usize>(at);
    const second = load<i32>(pair);
    let color = load<i32>(pair + column);
    if (isFar(index, second)) {
      region.hasFar = true;
      color |= Color.far;
    } else if (color & Color.chosen) {
      color |= paint(region, masks, load<i32>(pair - column), second);
    }
    store<i32>(pair + column, color);
  }
}

function chooseInRegion(index: i32): void {
  const region = regionAt(index);
  const list = threadScratch;
  fetchBalls(firstOf(index), firstOf(index + 1));
  fetchHeld(firstOf(index), firstOf(index + 1));
  memory.fill(colorsOf(region), 0, 4 * COLORS);
  region.hasFar = false;
  region.hasOverlaps = false;
  for (let chunk = region.pairs; chunk < region.pairsEnd; chunk += CHUNK_BYTES) {
    const end = screenPairs(chunk, min(chunk + CHUNK_BYTES, region.pairsEnd), list);
    const doubtfulEnd = lookUpPairs(list, end);
    for (let at = end; at < doubtfulEnd; at += 4) judge(region, load<usize>(at));
    paintPairs(index, list, end);
  }
}

function paintFarPairs(region: Region): void {
  const last = regionAt(WORLD.regionCount);
  const masks = WORLD.colorMasks + 2 * WORLD.column;
  const column = WORLD.pairColumn;
  for (let pair = region.pairs; pair < region.pairsEnd; pair += 4) {
    const color = load<i32>(pair + column);
    if (!isChosenFor(color, Color.far)) continue;
    store<i32>(
      pair + column,
      color | paint(last, masks, load<i32>(pair - column), load<i32>(pair)),
    );
  }
}

/** Colours the last region, and gives every colour of every region its batches. */
function planBatches(): void {
  let used = 0;
  for (let index = 0; index <= WORLD.regionCount; index++) {
    const region = regionAt(index);
    if (region.hasFar) paintFarPairs(region);
    // Each colour's word changes from a count to the address of its next lane. Contacts past the
    // memory's end are left out.
    region.batches = WORLD.batches + <usize>used * WORLD.batchBytes;
    region.batchesEnd = region.batches;
    for (let color = 0; color < COLORS; color++) {
      const count = indexAt(colorsOf(region), color);
      setIndex(colorsOf(region), color, <i32>region.batchesEnd);
      used += color == LONE_COLOR ? count : (count + 3) >> 2;
      if (used > WORLD.batchCapacity) WORLD.hasGivenUp = true;
      used = min(used, WORLD.batchCapacity);
      region.batchesEnd = WORLD.batches + <usize>used * WORLD.batchBytes;
    }
  }
  WORLD.hasContacts = used > 0;
}

export function chooseContacts(): void {
  memory.fill(WORLD.colorMasks, 0, 3 * WORLD.column);
  forRegions(chooseInRegion);
  chooseInRegion(WORLD.regionCount);
  planBatches();
}
