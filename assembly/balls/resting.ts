// Chooses the pairs that the contact solver takes, and colours them so that no two of a colour
// share a ball.
import { indexAt } from '../lanes/lists';
import { inner, rowOf, square } from '../lanes/rows';
import { Ball, ballAt, Flag, PACE, partnerAt, PLACE } from './ball';
import { belongsToSecond, findHeld } from './held';
import { COLORS, colorsOf, Region, regionAt } from './regions';
import { LANDING_SHARE, measureTouch, toleranceOf, touchRecord } from './touch';
import { setIndex, WORLD } from './world';

/**
 * A pair's colour word, where it is no colour. Two that are `apart` do not meet while they fly
 * freely. Colours of the last region have `far` added, and those of two frozen balls `locked`.
 */
export const enum Color {
  apart = -2,
  none = -1,
  far = 32,
  locked = 64,
}

/** Contacts of the last colour may share balls, so each has a batch to itself. */
export const LONE_COLOR = COLORS - 1;

/**
 * A pair that is not frozen rests if it was pressed, overlaps or lies on a surface, unless it is
 * about to be an impact.
 */
function isResting(a: Ball, b: Ball, second: i32): bool {
  const touch = touchRecord();
  const isSwapped = second >= 0 && belongsToSecond(a, b);
  const owner = isSwapped ? b : a;
  const wasPressed =
    (a.flags & b.flags & Flag.wasJammed) != 0 ||
    findHeld(owner.id, second < 0 ? second : a.id + b.id - owner.id) >= 0;
  touch.time = 0;
  measureTouch(touch, a, b, second);
  const tolerance = toleranceOf(owner);
  if (
    touch.gap < tolerance &&
    abs(touch.closing) < LANDING_SHARE * abs(touch.pressing) * WORLD.span
  )
    return true;
  return (wasPressed || touch.gap < -tolerance) && touch.closing <= WORLD.fallSpeed;
}

/** Gives a pair the first colour that neither of its balls has in this region. */
@inline function paint(owner: Region, masks: usize, first: i32, second: i32): i32 {
  const other = select(first, second, second < 0);
  const maskA = indexAt(masks, first);
  const maskB = indexAt(masks, other);
  const color = ctz(~(maskA | maskB) | (1 << LONE_COLOR));
  setIndex(masks, first, maskA | (1 << color));
  setIndex(masks, other, maskB | (1 << color));
  setIndex(colorsOf(owner), color, indexAt(colorsOf(owner), color) + 1);
  return color;
}

export function chooseContacts(index: i32, begin: i32, end: i32): void {
  const region = regionAt(index);
  const column = WORLD.pairColumn;
  const masks = WORLD.colorMasks + <usize>(index & 1) * WORLD.column;
  const reach: u32 = begin == end ? 0 : 2 << WORLD.regionShift;
  const twice = WORLD.span * <f32>2.001;
  memory.fill(colorsOf(region), 0, 4 * COLORS);
  region.hasFar = 0;
  for (let pair = region.pairs, pairsEnd = region.pairsEnd; pair < pairsEnd; pair += 4) {
    const first = load<i32>(pair - column);
    const second = load<i32>(pair);
    const a = ballAt(first);
    const b = partnerAt(second);
    const shared = a.flags & b.flags;
    let color: i32 = Color.none;
    let isContact = !(shared & Flag.immovable) && first != second;
    if (!(shared & Flag.frozen)) {
      // Most pairs of a gas are two balls in free flight, well apart.
      const offset = rowOf(b, PLACE) - rowOf(a, PLACE);
      const both = a.radius + b.radius;
      const apart = square(offset) - both * both;
      if (!((a.flags | b.flags) & Flag.wasJammed) && apart > 0) {
        store<i32>(
          pair + column,
          Color.none - <i32>(apart > twice * inner(offset, rowOf(a, PACE) - rowOf(b, PACE))),
        );
        continue;
      }
      isContact = isContact && isResting(a, b, second);
    }
    if (isContact) {
      if (<u32>(select(first, second, second < 0) - begin) < reach)
        color = paint(region, masks, first, second);
      else region.hasFar = color = Color.far;
      if (second >= 0) color += (shared & Flag.frozen) * (Color.locked / Flag.frozen);
    }
    store<i32>(pair + column, color);
  }
}

/**
 * Colours the last region, and gives every colour of every region its batches. Returns whether
 * there is any contact.
 */
export function planBatches(): bool {
  const last = regionAt(WORLD.regionCount);
  const column = WORLD.pairColumn;
  let used = 0;
  for (let index = 0; index <= WORLD.regionCount; index++) {
    const region = regionAt(index);
    for (let pair = region.pairs; region.hasFar && pair < region.pairsEnd; pair += 4) {
      const color = load<i32>(pair + column);
      if ((color & ~Color.locked) != Color.far) continue;
      store<i32>(
        pair + column,
        color +
          paint(
            last,
            WORLD.colorMasks + 2 * WORLD.column,
            load<i32>(pair - column),
            load<i32>(pair),
          ),
      );
    }
    // Each colour's word changes from a count to the address of its next lane. Contacts past the
    // memory's end are left out.
    region.batches = region.batchesEnd = WORLD.batches + <usize>used * WORLD.batchBytes;
    for (let color = 0; color < COLORS; color++) {
      const count = indexAt(colorsOf(region), color);
      setIndex(colorsOf(region), color, <i32>region.batchesEnd);
      used = min(used + (color == LONE_COLOR ? count : (count + 3) >> 2), WORLD.batchCapacity);
      region.batchesEnd = WORLD.batches + <usize>used * WORLD.batchBytes;
    }
  }
  return used > 0;
}
