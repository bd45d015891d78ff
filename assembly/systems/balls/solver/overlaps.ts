// Moves balls out of the overlaps that no load explains, such as those that they were given.
// The solver would turn such an overlap into speed, so this changes positions alone.
import { obstacleAt, TABLE } from '../../../collision/obstacles/table';
import { clamp, greater, lesser, maximum, minimum, splat } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { norm, readRow, square, times } from '../../../core/lanes/rows';
import { normalBetween } from '../events/touch';
import { surveyedExtent } from '../search/survey';
import { Ball, ballAt, Mode, toleranceOf, TOUCHING_SHARE } from '../state/ball';
import { belongsToSecond, heldForce, obstacleOfPartner, surfaceSlotsEnd } from '../state/held';
import { forRegionsInTurn, isFar, regionAt } from '../state/regions';
import { WORLD } from '../state/world';
import { Color, isHeld, slotOfPair } from './colors';

/** A contact springs back from this many times the overlap that its load explains. */
const SPRING_FACTOR: f32 = 2;
/** No load explains more than this share of the radius. */
const MOST_EXPLAINED: f32 = 0.4;
/** In radii: a loaded contact is left alone within this. */
export const LOADED_DEPTH: f32 = 0.018;
/** In radii, the most that a pass moves a ball in one pair, and in all its pairs. */
const EASE_SHARE: f32 = 0.25;
/** A move spreads by about one ball a pass. */
const MOST_PASSES = 3;
/** In easing, no ball counts as more than this many times as dense as its partner. */
const MOST_DENSITY_RATIO: f32 = 8;

/** A wedge or a chain of forces may gather this many times the load of a column. */
const MOST_LEVERAGE: f32 = 16;

/** Whether an obstacle stands for another engine's body, whose weight is on the balls. */
@inline function weighsOnBalls(index: i32): bool {
  return <u32>index < <u32>TABLE.count && square(obstacleAt(index).weight) > 0;
}

/** The weight of such bodies, shared among the balls that touch them. */
function loadOfBodies(): f32 {
  let impulse: f32 = 0;
  for (let index = 0; TABLE.anyYields && index < TABLE.count; index++) {
    const body = obstacleAt(index);
    if (weighsOnBalls(index)) impulse += norm(body.weight) / body.inverseMass;
  }
  let bearers = 0;
  for (let item = 0; impulse > 0 && item < WORLD.count; item++) {
    for (let slot = item * WORLD.slots, end = surfaceSlotsEnd(item); slot < end; slot++)
      bearers += <i32>weighsOnBalls(obstacleOfPartner(indexAt(WORLD.heldPartner, slot)));
  }
  return bearers > 0 ? impulse / (TABLE.dt * <f32>bearers) : 0;
}

/**
 * Balls that do not fit their container would wind up without end, since a load explains an overlap
 * that makes a greater load. So a load counts only as far as weight and blows account for it.
 * A greater one is still borne, but does not spring back.
 */
export function planMostLoad(): void {
  const column = WORLD.mostMass * (norm(surveyedExtent()) / WORLD.meanRadius + 1);
  const borne = minimum(column, WORLD.totalMass) * WORLD.weight;
  const blow = (WORLD.mostMass * WORLD.mostSpeed * WORLD.mostSpeed) / WORLD.meanRadius;
  WORLD.mostLoad = maximum(MOST_LEVERAGE * borne, loadOfBodies()) + blow;
}

/** `acceleration` is what the contact's held force gives the pair. */
@inline export function explainedOverlap<T>(acceleration: T, radius: T): T {
  const weighed = acceleration + splat<T>(WORLD.weight);
  return minimum<T>(
    radius * splat<T>(MOST_EXPLAINED),
    weighed * splat<T>(SPRING_FACTOR * WORLD.softness),
  );
}

/** No overlap under this is eased. One that bears a load has some in any case. */
@inline function easedDepth(radius: f32, color: i32): f32 {
  return radius * greater(<f32>(<i32>isHeld(color)) * LOADED_DEPTH, TOUCHING_SHARE);
}

/** How much of an overlap is to be eased. `a` owns the pair, and `color` is its colour word. */
export function excessOverlap(a: Ball, b: Ball, color: i32): f32 {
  const overlap = a.radius + b.radius - norm(b.position - a.position);
  if (overlap < easedDepth(a.radius, color)) return 0;
  const slot = slotOfPair(a, color);
  const load = minimum(heldForce(slot), WORLD.mostLoad);
  const acceleration = load * (<f32>1 / a.mass + <f32>1 / b.mass);
  const excess = overlap - explainedOverlap<f32>(acceleration, slot < 0 ? 0 : a.radius);
  return excess < toleranceOf(a) ? 0 : excess;
}

/** The share of an overlap that `a`, the smaller ball, is moved by. */
function shareOfEase(a: Ball, b: Ball): f32 {
  if (a.mode == Mode.driven) return 0;
  if (b.mode == Mode.driven) return 1;
  // A light ball that is caught against a wall could not make room by itself.
  const size = b.radius / a.radius;
  const least = <f32>1 / (MOST_DENSITY_RATIO + 1);
  return clamp<f32>(b.mass / (a.mass + b.mass), least, <f32>1 - least / (size * size * size));
}

/** How far this slice has moved it so far. */
@inline function shiftOf(ball: Ball): f32 {
  return norm(
    ball.position - readRow(WORLD.position + <usize>(4 * WORLD.dim * ball.item), WORLD.dim),
  );
}

/** `a` owns the pair. Returns whether the move may have made other overlaps that matter. */
function easePair(a: Ball, b: Ball, color: i32): bool {
  const offset = b.position - a.position;
  const distance = norm(offset);
  const excess = excessOverlap(a, b, color);
  if (excess == 0) return false;
  // However many balls crowd it, none is thrown through a thin wall.
  const room = EASE_SHARE * a.radius - maximum(shiftOf(a), shiftOf(b)) * 0.5;
  const move = times(
    normalBetween(a, b, offset, distance),
    clamp<f32>(excess, 0, maximum<f32>(room, 0)),
  );
  const share = shareOfEase(a, b);
  a.position -= times(move, share);
  b.position += times(move, <f32>1 - share);
  a.turns++;
  b.turns++;
  return excess > LOADED_DEPTH * a.radius;
}

/** Eases a region's far pairs, or its others. Returns whether that may have made overlaps. */
function easeListed(index: i32, takesFar: bool): bool {
  const region = regionAt(index);
  const column = WORLD.pairColumn;
  let spreads = false;
  for (let pair = region.pairs, end = region.pairsEnd; pair < end; pair += 4) {
    const color = load<i32>(pair + column);
    const a = ballAt(load<i32>(pair - column));
    const b = ballAt(load<i32>(pair));
    // Only a move can have made an overlap since the pairs were judged.
    if (((color & Color.sunk) | a.turns | b.turns) == 0) continue;
    if (isFar(index, load<i32>(pair)) != takesFar) continue;
    const both = a.radius + b.radius - easedDepth(lesser(a.radius, b.radius), color);
    if (square(b.position - a.position) >= both * both || color == 0) continue;
    if (belongsToSecond(a, b) ? easePair(b, a, color) : easePair(a, b, color)) spreads = true;
  }
  return spreads;
}

function easeRegion(index: i32): void {
  const isLast = index == WORLD.regionCount;
  for (let other = 0; isLast && other < index; other++) {
    if (regionAt(other).hasOverlaps && regionAt(other).hasFar) easeListed(other, true);
  }
  if (regionAt(index).hasOverlaps) regionAt(index).hasOverlaps = easeListed(index, isLast);
}

export function easeOverlaps(): void {
  for (let pass = 0; pass < MOST_PASSES; pass++) forRegionsInTurn(easeRegion);
}
