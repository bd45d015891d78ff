// Keeps a heap from springing back. The solver's contacts are springs, and a deep heap of them
// stores a blow and returns it, which rigid balls would not. So for each island of touching balls,
// the share of the slice's impulses that left its contacts opening is taken back. All impulses
// shrink alike, so momentum is kept, and the balls keep the places that they have reached.
import { clamp } from '../../core/lanes/lanes';
import { Row, square, times } from '../../core/lanes/rows';
import { ballAt, bodyAt, Flag, isBall, ledgerAt, solvedSpinOf } from './ball';
import { Contact } from './batches';
import { islandOf, joinIslands, mergeIslands } from './islands';
import { forRegions } from './regions';
import { hasSpin, WORLD } from './world';

/** The velocity that contacts have given a movable ball in this slice. */
@inline export function gainOf(index: i32): Row {
  return bodyAt(index).last - (ballAt(index).velocity + times(WORLD.gravity, WORLD.span));
}

/** For a contact that has pushed the bodies `first`, which is a ball, and `second`. */
@inline export function joinPushed(
  forest: usize,
  contact: Contact,
  first: i32,
  second: i32,
): void {
  if (contact.a.inverseMass == 0 || contact.b.inverseMass == 0) return;
  // An obstacle with mass has had its share, which cannot be taken back.
  if (isBall(second)) joinIslands(forest, first, second);
  else ledgerAt(first).push = Infinity;
}

function measurePushes(_region: i32, begin: i32, end: i32): void {
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index);
    if (!ball.has(Flag.owed) || ball.has(Flag.immovable)) continue;
    const ledger = ledgerAt(index);
    let squared = square(gainOf(index));
    if (hasSpin()) squared += square(solvedSpinOf(index) - ledger.meanSpin) / WORLD.spinEase;
    ledger.push += ball.mass * squared;
  }
}

/**
 * Sums, for each island, `release` = Σ impulse × opening speed over its contacts, and `push` =
 * Σ mass × gain² over its balls. Taking back a share of the impulses lowers the first by that share
 * of the second.
 */
export function measureRebounds(): void {
  forRegions(measurePushes);
  mergeIslands();
  for (let index = 0; index < WORLD.count; index++) {
    if (islandOf(index) == index) continue;
    const ledger = ledgerAt(index);
    const root = ledgerAt(islandOf(index));
    root.release += ledger.release;
    root.push += ledger.push;
  }
}

@inline export function takenBackOf(index: i32): f32 {
  const root = ledgerAt(islandOf(index));
  return clamp<f32>(root.release / root.push, 0, 1);
}
