// The relax pass, which keeps a deep heap from springing back after a blow.
//
// Rigid balls would stop pushing as soon as they began to part. The solver learns of that at one
// ball a substep, so a heap of a hundred layers returns a third of its fall, and more passes over
// the contacts hardly help. This one step acts on a whole island at once. It is a line search: of
// all shares of the slice's impulses, it removes the one that leaves the least kinetic
// energy. Those impulses are equal and opposite, so momentum is kept.
import { clamp } from '../../../core/lanes/lanes';
import { floatAt, setFloat } from '../../../core/lanes/lists';
import { inner, makeRow, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import {
  Ball,
  ballAt,
  eachIsStepped,
  freeAccelerationOf,
  indexOfBall,
  isSolversPair,
  Mode,
} from '../state/ball';
import { bodyAt, indexOfBody, lastSpinAt, ledgerAt, unpushedSpinAt } from '../state/body';
import { forRegions, List, listEndOf, listOf, Region, regionAt } from '../state/regions';
import { hasSpin, WORLD } from '../state/world';
import { isNull, lookoutAt } from '../supports/support';
import { PairContact, pushedAt } from './batches';
import { closeIslands, hangTogether, islandOf, joinIslands, partIslands } from './islands';

/**
 * For each island: Σ impulse × opening speed over its contacts, and Σ mass × gain² over its balls.
 */
@inline function powers(): usize {
  return WORLD.colorMasks + WORLD.column;
}

@inline function inertias(): usize {
  return WORLD.colorMasks + 2 * WORLD.column;
}

@inline function addTo(column: usize, index: i32, value: f32): void {
  setFloat(column, index, floatAt(column, index) + value);
}

/** The velocity that a ball's contacts have given it in this slice. In 2D its w is the spin. */
@inline function gainOf(index: i32): Row {
  const fall = times(freeAccelerationOf(ballAt(index)), WORLD.substepEnd);
  return bodyAt(index).last - ledgerAt(index).unpushed - fall;
}

@inline function spinGainOf(index: i32): Row {
  if (WORLD.dim == 2) return makeRow(0, 0, gainOf(index).w);
  return hasSpin() ? lastSpinAt(index).row - unpushedSpinAt(index).row : zeroRow();
}

export function clearPowers(): void {
  memory.fill(powers(), 0, 2 * WORLD.column);
  WORLD.isRebounding = false;
}

/** Books the power of a contact that has pushed to one of its balls, and returns it. */
@inline export function notePower(contact: PairContact, a: Ball, b: Ball): f32 {
  // Any other pair may be parting after a true bounce.
  if (!isSolversPair(a, b)) return 0;
  const power = contact.total * inner(contact.b.last - contact.a.last, contact.normal.row);
  addTo(powers(), indexOfBall(a.mode == Mode.driven ? b : a), power);
  return power;
}

function joinPressed(region: Region): void {
  for (let at = region.pushed, end = region.pushedEnd; at < end; at += 4) {
    const first = indexOfBody(pushedAt(at).a);
    const second = indexOfBody(pushedAt(at).b);
    if (hangTogether(first, second)) continue;
    if (eachIsStepped(ballAt(first), ballAt(second))) joinIslands(first, second);
  }
}

function sumOverIsland(index: i32): void {
  const ball = ballAt(index);
  const island = islandOf(index);
  let squared = square(gainOf(index));
  if (hasSpin()) squared += square(spinGainOf(index)) / WORLD.spinEase;
  addTo(inertias(), island, ball.mass * squared);
  if (island != index) addTo(powers(), island, floatAt(powers(), index));
  if (!ball.isNearSurface) return;
  for (let support = lookoutAt(index).first; !isNull(support); support = support.next) {
    // An obstacle with a mass has moved by its share already.
    if (support.yields && square(support.total) > 0) setFloat(inertias(), island, Infinity);
    const opening = inner(bodyAt(index).last - support.surfaceVelocity, support.normal);
    if (ball.mode == Mode.jammed)
      addTo(powers(), island, inner(support.total, support.normal) * opening);
  }
}

function relaxRegion(region: i32): void {
  for (let at = listOf(region, List.stepped); at < listEndOf(region, List.stepped); at += 4) {
    const index = load<i32>(at);
    const ball = ballAt(index);
    const island = islandOf(index);
    const share = clamp<f32>(floatAt(powers(), island) / floatAt(inertias(), island), 0, 1);
    if (share == 0 || !ball.isStepped) continue;
    if (WORLD.dim == 3) lastSpinAt(index).row -= times(spinGainOf(index), share);
    bodyAt(index).last -= times(gainOf(index), share);
    if (!ball.isNearSurface) continue;
    for (let support = lookoutAt(index).first; !isNull(support); support = support.next) {
      support.total -= times(support.total, share);
      support.moment -= times(support.moment, share);
    }
  }
}

export function relax(): void {
  partIslands();
  for (let region = 0; region <= WORLD.regionCount; region++) joinPressed(regionAt(region));
  closeIslands();
  for (let index = 0; index < WORLD.awake; index++) {
    if (ballAt(index).isStepped) sumOverIsland(index);
  }
  forRegions(relaxRegion);
}
