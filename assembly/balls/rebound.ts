// Keeps a heap from springing back. The solver's contacts are springs, and a deep heap of them
// stores a blow and returns it, which rigid balls would not. So for each island of touching balls,
// the share of the slice's impulses that left its contacts opening is taken back. All impulses
// shrink alike, so momentum is kept, and the balls keep the places that they have reached.
import { clamp } from '../lanes/lanes';
import { Row, square, times } from '../lanes/rows';
import { ballAt, bodyAt, Flag, indexOfBody, isBall, ledgerAt, solvedSpinOf } from './ball';
import { Contact, FIELD_BYTES } from './batches';
import { regionAt } from './regions';
import { hasSpin, WORLD } from './world';

/** The velocity that contacts have given a movable ball in this slice. */
@inline export function gainOf(index: i32): Row {
  return bodyAt(index).last - (ballAt(index).velocity + times(WORLD.gravity, WORLD.span));
}

/** The first ball of an island stands for it. */
@inline function rootOf(index: i32): i32 {
  let parent = ledgerAt(index).island;
  while (parent != index) {
    const grandparent = ledgerAt(parent).island;
    ledgerAt(index).island = grandparent;
    index = parent;
    parent = grandparent;
  }
  return index;
}

function joinIslands(): void {
  const end = regionAt(WORLD.regionCount).batchesEnd;
  for (let batch = WORLD.batches; batch < end; batch += WORLD.batchBytes) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4) {
      const contact = changetype<Contact>(lane);
      if (!(contact.total > 0) || contact.b.inverseMass == 0 || contact.a.inverseMass == 0)
        continue;
      const first = indexOfBody(contact.a);
      const second = indexOfBody(contact.b);
      // An obstacle with mass has had its share, which cannot be taken back.
      if (!isBall(second)) {
        ledgerAt(first).push = Infinity;
        continue;
      }
      const rootA = rootOf(first);
      const rootB = rootOf(second);
      ledgerAt(max(rootA, rootB)).island = min(rootA, rootB);
    }
  }
}

/**
 * Sums, for each island, `release` = Σ impulse × opening speed over its contacts, and `push` =
 * Σ mass × gain² over its balls. Taking back a share of the impulses lowers the first by that share
 * of the second.
 */
export function measureRebounds(): void {
  joinIslands();
  for (let index = 0; index < WORLD.count; index++) {
    const ball = ballAt(index);
    if (!ball.has(Flag.owed) || ball.has(Flag.immovable)) continue;
    const ledger = ledgerAt(index);
    let squared = square(gainOf(index));
    if (hasSpin()) squared += square(solvedSpinOf(index) - ledger.meanSpin) / WORLD.spinEase;
    ledger.push += ball.mass * squared;
    if (ledger.island == index) continue;
    // A ball's parent comes before it, and so points at the root by now.
    ledger.island = ledgerAt(ledger.island).island;
    const root = ledgerAt(ledger.island);
    root.release += ledger.release;
    root.push += ledger.push;
  }
}

@inline export function takenBackOf(index: i32): f32 {
  const root = ledgerAt(ledgerAt(index).island);
  return clamp<f32>(root.release / root.push, 0, 1);
}
