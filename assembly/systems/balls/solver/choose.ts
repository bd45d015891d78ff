// Chooses the pairs that the solver takes, and colours them so that no two of a colour share a
// ball.
import { greater, NO_DIRECTION } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setIndex } from '../../../core/lanes/lists';
import { inner, norm, over, square } from '../../../core/lanes/rows';
import { threadScratch } from '../../../core/pack/memory';
import { LANDING_SHARE } from '../events/handover';
import {
  Ball,
  ballAt,
  groupsMeet,
  isSolversPair,
  Mode,
  pressingAlong,
  toleranceOf,
} from '../state/ball';
import { fetchBalls, fetchHeld } from '../state/fetch';
import { belongsToSecond, findHeld, firstSlotOf } from '../state/held';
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
import { easedDepth, excessOverlap } from './overlaps';

/** A pair's colour word: a colour and these bits, or a negative reason for having none. */
export const enum Color {
  /** They never touch, or cannot unless one strays. */
  ignored = -3,
  /** They do not meet while both fly as they do now. */
  apart = -2,
  none = -1,
  /** The bits of the colour itself. */
  hue = 31,
  /** It belongs to the last region. */
  far = 32,
  /** From this bit up: 1 + the place of its held contact among its owner's, or 0. */
  placeShift = 6,
}

/** Of a column of pairs, the part that is screened at once. */
const CHUNK_BYTES: usize = 2048;

/** The slot of a pair's held contact, or −1. */
@inline export function slotOfPair(owner: Ball, color: i32): i32 {
  const place = color >> Color.placeShift;
  return select(firstSlotOf(owner) + place - 1, -1, place > 0);
}

/** A pair that is not jammed rests if it is held or pressed together, unless that is an impact. */
function rests(a: Ball, b: Ball, isHeld: bool): bool {
  const offset = b.position - a.position;
  const distance = norm(offset);
  const normal = over(offset, distance + NO_DIRECTION);
  const closing = inner(a.velocity - b.velocity, normal);
  if (isHeld) return closing <= WORLD.fallSpeed * LANDING_SHARE * 4;
  const pressing = pressingAlong(a, b, normal);
  const touches = distance - (a.radius + b.radius) < toleranceOf(a);
  return touches && abs(closing) < LANDING_SHARE * pressing * WORLD.span;
}

/**
 * A first test, with no branch that depends on the distance, which could not be predicted. Returns
 * 0 if the pair may be the solver's, and otherwise why it is not.
 */
@inline function screen(first: i32, second: i32): i32 {
  const a = ballAt(first);
  const b = ballAt(second);
  if (WORLD.hasGroups && !groupsMeet(a, b)) return Color.ignored;
  const offset = b.position - a.position;
  const squared = square(offset);
  const both = a.radius + b.radius;
  const approach = inner(offset, a.velocity - b.velocity) * WORLD.span;
  if (isSolversPair(a, b)) {
    if (a.mode == Mode.driven && b.mode == Mode.driven) return Color.ignored;
    // Their courses close the gap by at most `approach` over the distance.
    const reach = both + floatAt(WORLD.leeways, first) + floatAt(WORLD.leeways, second);
    const beyond = squared - greater(approach, 0);
    return select(Color.ignored, 0, (beyond > 0) & (beyond * beyond > reach * reach * squared));
  }
  if ((a.mode | b.mode | (<u8>a.holds) | (<u8>b.holds)) != 0) return 0;
  // Most pairs of a gas are two balls in free flight, well apart.
  const apart = squared - both * both;
  return select(
    select(Color.apart, Color.none, apart > approach * 2.001),
    0,
    apart > both * both * 1e-3,
  );
}

/** For a pair that has passed `screen`. Returns its colour word, but for the colour. */
@inline function judge(region: Region, first: i32, second: i32): i32 {
  const isSwapped = belongsToSecond(ballAt(first), ballAt(second));
  const a = ballAt(select(second, first, isSwapped));
  const b = ballAt(select(first, second, isSwapped));
  const offset = b.position - a.position;
  const slot = findHeld(a, b.item);
  const shallow = a.radius + b.radius - easedDepth(a.radius, slot >= 0);
  if (square(offset) < shallow * shallow && excessOverlap(a, b, slot) > toleranceOf(a))
    region.hasOverlaps = true;
  if (!isSolversPair(a, b) && !rests(a, b, slot >= 0)) return Color.none;
  return select(slot - firstSlotOf(a) + 1, 0, slot >= 0) << Color.placeShift;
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

/** Screens the pairs [begin, end), and lists those that pass. Returns the list's end. */
@inline function screenPairs(begin: usize, end: usize, list: usize): usize {
  const column = WORLD.pairColumn;
  for (let pair = begin; pair < end; pair += 4) {
    const color = screen(load<i32>(pair - column), load<i32>(pair));
    store<i32>(pair + column, color);
    store<usize>(list, pair);
    list += 4 * <usize>(color == 0);
  }
  return list;
}

function chooseInRegion(index: i32): void {
  const region = regionAt(index);
  const begin = firstOf(index);
  const end = firstOf(index + 1);
  const column = WORLD.pairColumn;
  const masks = WORLD.colorMasks + <usize>(index & 1) * WORLD.column;
  fetchBalls(begin, end);
  fetchHeld(begin, end);
  memory.fill(colorsOf(region), 0, 4 * COLORS);
  region.hasFar = false;
  region.hasOverlaps = false;
  for (let chunk = region.pairs; chunk < region.pairsEnd; chunk += CHUNK_BYTES) {
    const listEnd = screenPairs(chunk, min(chunk + CHUNK_BYTES, region.pairsEnd), threadScratch);
    for (let at = threadScratch; at < listEnd; at += 4) {
      const pair = load<usize>(at);
      const first = load<i32>(pair - column);
      const second = load<i32>(pair);
      let color = judge(region, first, second);
      if (isFar(index, second)) {
        region.hasFar = true;
        if (color >= 0) color |= Color.far;
      } else if (color >= 0) {
        color |= paint(region, masks, first, second);
      }
      store<i32>(pair + column, color);
    }
  }
}

function paintFarPairs(region: Region): void {
  const last = regionAt(WORLD.regionCount);
  const masks = WORLD.colorMasks + 2 * WORLD.column;
  const column = WORLD.pairColumn;
  for (let pair = region.pairs; pair < region.pairsEnd; pair += 4) {
    const color = load<i32>(pair + column);
    if (color < 0 || !(color & Color.far)) continue;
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
