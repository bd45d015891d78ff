// Chooses the pairs that the contact solver takes, and colours them so that no two of a colour
// share a ball.
import { maximum, minimum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import { inner, norm, square } from '../../core/lanes/rows';
import { Ball, ballAt, Flag, groupsMeet, toleranceOf } from './ball';
import { fetchBalls } from './fetch';
import { belongsToSecond, findHeld } from './held';
import { COLORS, colorsOf, LONE_COLOR, Region, regionAt } from './regions';
import { strainOfBlow } from './substeps';
import { Support, SUPPORT_BYTES } from './support';
import { LANDING_SHARE } from './touch';
import { WORLD } from './world';

/** A pair's colour word: a colour with flags, or a negative reason for having none. */
export const enum Color {
  /** They cannot touch in this slice. */
  ignored = -3,
  /** They do not meet while they fly freely. */
  apart = -2,
  none = -1,
  /** The bits of the colour itself. */
  hue = 31,
  /** It belongs to the last region. */
  far = 32,
  /** Both balls are jammed, so they have no impacts. */
  locked = 64,
  /** The solver eases their overlap, and leaves their velocities to impacts. */
  loose = 128,
}

/** Two jammed balls this close, in radii, may touch in the slice whatever their velocities. */
const NEAR_SHARE: f32 = 0.04;

/** Returns the pair's flags, or that it is ignored. */
@inline function judgeJammed(region: Region, a: Ball, b: Ball): i32 {
  const span = WORLD.span;
  const offset = b.position - a.position;
  const relative = a.velocity - b.velocity;
  const distance = norm(offset);
  const gap = distance - (a.radius + b.radius);
  const radius = (a.radius * b.radius * 2) / (a.radius + b.radius);
  // Either may be stopped by a third ball, so a share of their own speeds counts too.
  const speed = sqrt<f32>(square(relative) + (square(a.velocity) + square(b.velocity)) / 4);
  if (gap > NEAR_SHARE * radius + (speed + WORLD.fallSpeed * 0.5) * span) return Color.ignored;
  const sinking = (inner(offset, relative) * span) / distance - maximum<f32>(gap, 0);
  if (sinking > NEAR_SHARE * radius)
    region.blows += strainOfBlow(sinking, minimum(a.mass, b.mass), radius);
  return Color.locked;
}

/**
 * A pair that is not jammed rests if it is held, overlaps or barely moves, unless it is about to be
 * an impact. Returns its flags, or that it has no colour.
 */
function judgeFree(a: Ball, b: Ball): i32 {
  const isSwapped = belongsToSecond(a, b);
  const owner = isSwapped ? b : a;
  const offset = b.position - a.position;
  const distance = norm(offset);
  const gap = distance - (a.radius + b.radius);
  const closing = distance > 0 ? inner(a.velocity - b.velocity, offset) / distance : 0;
  const tolerance = toleranceOf(owner);
  const isSlow = closing <= WORLD.fallSpeed;
  const isHeld = findHeld(owner, isSwapped ? a.item : b.item) >= 0;
  if (isSlow && isHeld) return 0;
  const isStill = abs(closing) < LANDING_SHARE * WORLD.fallSpeed;
  if (isStill && gap < tolerance) return 0;
  if (gap >= -tolerance && !isHeld) return Color.none;
  return isSlow && (a.flags | b.flags) & Flag.dead ? 0 : Color.loose;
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

export function chooseContacts(index: i32, begin: i32, end: i32): void {
  const region = regionAt(index);
  const column = WORLD.pairColumn;
  const masks = WORLD.colorMasks + <usize>(index & 1) * WORLD.column;
  const reach: u32 = index == WORLD.regionCount ? 0 : end - begin + WORLD.regionSize;
  const twice = WORLD.span * 2.001;
  const hasGroups = WORLD.hasGroups;
  fetchBalls(begin, end);
  memory.fill(colorsOf(region), 0, 4 * COLORS);
  region.hasFar = false;
  region.contacts = 0;
  region.blows = 0;
  for (let at = region.supports; at < region.supportsEnd; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    support.color = paint(region, masks, support.ball, support.ball);
    region.blows += support.blow;
  }
  for (let pair = region.pairs, pairsEnd = region.pairsEnd; pair < pairsEnd; pair += 4) {
    const first = load<i32>(pair - column);
    const second = load<i32>(pair);
    const a = ballAt(first);
    const b = ballAt(second);
    const shared = a.flags & b.flags;
    let color: i32;
    if (shared & Flag.immovable || (hasGroups && !groupsMeet(a, b))) {
      color = Color.ignored;
    } else if (shared & Flag.jammed) {
      color = judgeJammed(region, a, b);
    } else {
      // Most pairs of a gas are two balls in free flight, well apart.
      const offset = b.position - a.position;
      const both = a.radius + b.radius;
      const apart = square(offset) - both * both;
      if (!((a.flags | b.flags) & (Flag.holds | Flag.immovable)) && apart > 0) {
        const isApart = apart > twice * inner(offset, a.velocity - b.velocity);
        store<i32>(pair + column, select(Color.apart, Color.none, isApart));
        continue;
      }
      color = judgeFree(a, b);
    }
    if (color >= 0) {
      region.contacts++;
      if (<u32>(second - begin) < reach) {
        color |= paint(region, masks, first, second);
      } else {
        color |= Color.far;
        region.hasFar = true;
      }
    }
    store<i32>(pair + column, color);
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

/**
 * Colours the last region, and gives every colour of every region its batches. Returns whether
 * there is any contact.
 */
export function planBatches(): bool {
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
      used = min(used + (color == LONE_COLOR ? count : (count + 3) >> 2), WORLD.batchCapacity);
      region.batchesEnd = WORLD.batches + <usize>used * WORLD.batchBytes;
    }
  }
  return used > 0;
}
