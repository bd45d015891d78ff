// Chooses the pairs that the contact solver takes, and colours them so that no two of a colour share a ball.
import { lengthSquared } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { belongsToSecond, findHeld } from './held';
import { COLORS, colorsOf, Region, regionAt } from './regions';
import { LANDING_SHARE, measureTouch, toleranceOf, touchRecord } from './touch';
import { ballAt, Flag, partnerAt, setIndex, WORLD } from './world';

/** A pair's colour word, where it is no colour. Colours of the last region have `far` added. */
export const enum Color { none = -1, far = 32 }

/** Contacts of the last colour may share balls, so each has a batch to itself. */
export const LONE_COLOR = COLORS - 1;

/** For a pair that is not frozen: it rests if it was pressed, overlaps or lies on a surface, unless it is about to be an impact. */
function isResting(first: i32, second: i32): bool {
  const a = ballAt(first), b = partnerAt(second), touch = touchRecord();
  const isSwapped = second >= 0 && belongsToSecond(a, b);
  const wasPressed = (a.flags & b.flags & Flag.wasJammed) != 0 || findHeld(isSwapped ? b.id : a.id, second < 0 ? second : isSwapped ? a.id : b.id) >= 0;
  touch.time = 0;
  measureTouch(touch, first, second);
  const tolerance = toleranceOf(a.radius < b.radius || second < 0 ? a : b), landing = LANDING_SHARE * touch.pressing * WORLD.span;
  if (touch.gap < tolerance && abs(touch.closing) < landing) return true;
  return (wasPressed || touch.gap < -tolerance) && touch.closing <= WORLD.gravity * WORLD.span;
}

/** Gives a pair the first colour that neither of its balls has in this region. */
@inline function paint(owner: Region, masks: usize, first: i32, second: i32): i32 {
  const other = select(first, second, second < 0), maskA = indexAt(masks, first), maskB = indexAt(masks, other);
  const color = ctz(~(maskA | maskB) | (1 << LONE_COLOR));
  setIndex(masks, first, maskA | (1 << color));
  setIndex(masks, other, maskB | (1 << color));
  setIndex(colorsOf(owner), color, indexAt(colorsOf(owner), color) + 1);
  return color;
}

export function chooseContacts(index: i32): void {
  const region = regionAt(index), column = WORLD.pairColumn, masks = WORLD.colorMasks + <usize>((index & 1) * 4 * WORLD.count);
  const begin = index << WORLD.regionShift, reach: u32 = index == WORLD.regionCount ? 0 : 2 << WORLD.regionShift;
  memory.fill(colorsOf(region), 0, 4 * COLORS);
  region.hasFar = 0;
  for (let pair = region.pairs, end = region.pairsEnd; pair < end; pair += 4) {
    const first = load<i32>(pair - column), second = load<i32>(pair), a = ballAt(first), b = partnerAt(second), shared = a.flags & b.flags;
    let color: i32 = Color.none, isContact = (shared & (Flag.frozen | Flag.immovable)) == Flag.frozen;
    if (!(shared & Flag.frozen)) {
      // Most pairs of a gas are two balls in free flight, well apart.
      const both = <f32>0.9995 * (a.radius + b.radius);
      if (second < 0 || (a.flags | b.flags) & Flag.wasJammed || lengthSquared<f32>(b.x - a.x, b.y - a.y, b.z - a.z) < both * both) {
        isContact = isResting(first, second);
      }
    }
    if (isContact) {
      if (<u32>(select(first, second, second < 0) - begin) < reach) color = paint(region, masks, first, second);
      else region.hasFar = color = Color.far;
    }
    store<i32>(pair + column, color);
  }
}

/** Colours the last region, and gives every colour of every region its batches. Returns whether there is any contact. */
export function planBatches(): bool {
  const last = regionAt(WORLD.regionCount), column = WORLD.pairColumn, stride = WORLD.batchBytes;
  let batch = WORLD.batches;
  for (let index = 0; index <= WORLD.regionCount; index++) {
    const region = regionAt(index);
    for (let pair = region.pairs; region.hasFar && pair < region.pairsEnd; pair += 4) {
      if (load<i32>(pair + column) != Color.far) continue;
      store<i32>(pair + column, Color.far + paint(last, WORLD.colorMasks + <usize>(8 * WORLD.count), load<i32>(pair - column), load<i32>(pair)));
    }
    region.batches = batch;
    // Each colour's word changes from a count to the address of its next lane. Contacts past the memory's end are left out.
    for (let color = 0; color < COLORS; color++) {
      const count = indexAt(colorsOf(region), color), room = (WORLD.batchesEnd - batch) / stride;
      const needed = <usize>(color == LONE_COLOR ? count : (count + 3) >> 2);
      setIndex(colorsOf(region), color, <i32>batch);
      if (count > 0) batch += min(needed, room) * stride;
    }
    region.batchesEnd = batch;
  }
  return batch > WORLD.batches;
}
