// Decides how each of a batch of source cells is to act on a target cell.
import { dropWhereLess, keepWhereLess, lanesAtMost, lanesLess } from '../../core/lanes/fours';
import { maximum, squareRoot } from '../../core/lanes/lanes';
import { Quad, quadOf } from '../../core/lanes/quads';
import { readRow, zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { Cell, cellAt, PROBLEM } from './call';
import { dotIn, raised } from './law';

/** Where the next cell goes in each of four lists, and what the accepted ones add to the error. */
@unmanaged export class Verdicts {
  /** Through the target's field. */
  far: usize;
  /** Through its own series, at each body of the target, which is a leaf. */
  middling: usize;
  /** Through its two halves. */
  opened: usize;
  /** On the target's halves, or body by body if both are leaves. */
  near: usize;
  error: f32;
}

/** What holds for a whole walk. As quads in memory, they take no registers in the loop. */
@unmanaged class Rules {
  mostRatio: Quad;
  cubic: Quad;
  kink: Quad;
  step: Quad;
  minDistance: Quad;
  maxDistance: Quad;
  share: Quad;
  budget: f32;
}

const RULES = changetype<Rules>(memory.data(offsetof<Rules>(), 64));

/** Radii that add up to more than this share of the distance are too near for a series. */
const MOST_RATIO: f32 = 0.9;
// The usual sizes of the three kinds of error, from trials. The true error is measured afterwards.
const CUBIC: f32 = 0.0036;
const KINK: f32 = 0.1;
const STEP: f32 = 1.5;
/** What a leaf refuses is summed body by body, which costs more. */
const LEAF_ALLOWANCE: f32 = 2;

/** A series may stand for a sum if its error is within its part of `budget`, or within `share`. */
export function setRules(budget: f32, share: f32): void {
  const falloff = PROBLEM.falloff;
  RULES.mostRatio = quadOf(MOST_RATIO);
  RULES.cubic = quadOf((falloff + 1) * (falloff + 2) * (falloff + 3) * CUBIC);
  RULES.kink = quadOf(falloff * KINK);
  RULES.step = quadOf(STEP);
  RULES.minDistance = quadOf(PROBLEM.minDistance);
  RULES.maxDistance = quadOf(PROBLEM.maxDistance);
  RULES.share = quadOf(share);
  RULES.budget = budget;
}

// For each four-bit mask, the bytes of its set lanes.
const CHOSEN_BYTES = memory.data<u32>(
  [
    0, 0, 0, 0, 0x03020100, 0, 0, 0, 0x07060504, 0, 0, 0, 0x03020100, 0x07060504, 0, 0, 0x0b0a0908,
    0, 0, 0, 0x03020100, 0x0b0a0908, 0, 0, 0x07060504, 0x0b0a0908, 0, 0, 0x03020100, 0x07060504,
    0x0b0a0908, 0, 0x0f0e0d0c, 0, 0, 0, 0x03020100, 0x0f0e0d0c, 0, 0, 0x07060504, 0x0f0e0d0c, 0, 0,
    0x03020100, 0x07060504, 0x0f0e0d0c, 0, 0x0b0a0908, 0x0f0e0d0c, 0, 0, 0x03020100, 0x0b0a0908,
    0x0f0e0d0c, 0, 0x07060504, 0x0b0a0908, 0x0f0e0d0c, 0, 0x03020100, 0x07060504, 0x0b0a0908,
    0x0f0e0d0c,
  ],
  16,
);

/** Appends those of the four cells at `four` whose bits are set. It may write four entries. */
@inline function appendChosen(listEnd: usize, four: usize, bits: i32): usize {
  if (IS_WIDE) {
    v128.store(listEnd, v128.swizzle(v128.load(four), v128.load((<usize>bits) << 4, CHOSEN_BYTES)));
    return listEnd + ((<usize>popcnt(bits)) << 2);
  } else {
    for (; bits != 0; bits >>= 1, four += 4) {
      store<usize>(listEnd, load<usize>(four));
      listEnd += 4 * (bits & 1);
    }
    return listEnd;
  }
}

/**
 * The error of a series, as a share of the force of its source's weight. The first term that it
 * lacks goes as the cube of the ratio of radius to distance. `kink` and `step` are for the law's
 * own, at `minDistance` and at `maxDistance`.
 */
@inline function shareOfError(ratio: Quad, kink: Quad, step: Quad): Quad {
  return ratio * (ratio * ratio * RULES.cubic + kink) + step;
}

/**
 * The later terms tell most for a body on the rim of the wider cell, so the force is taken there.
 */
@inline function errorOf(share: Quad, weight: Quad, fromRim: Quad, falloff: f32): Quad {
  return (share * weight) / raised(maximum(fromRim, RULES.minDistance), falloff);
}

/** One bit for each lane in which a series is good enough. */
@inline function acceptable(ratio: Quad, share: Quad, error: Quad, budget: Quad): i32 {
  const isSmall = lanesAtMost(error, budget) | lanesAtMost(share, RULES.share);
  return isSmall & lanesLess(ratio, RULES.mostRatio);
}

/**
 * An error counts once for each body of the target, and to avoid it costs about the same for a
 * large target as for a small one. So the cheapest way to a given rms error allows large ones less.
 */
@inline function budgetOf(target: Cell): f32 {
  const budget = RULES.budget / sqrt<f32>(<f32>(target.end - target.begin));
  return target.halves == 0 ? budget * LEAF_ALLOWANCE : budget;
}

const LANE_FACTORS = memory.data<f32>(
  [
    0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 0,
    0, 0, 0, 1, 1, 0, 0, 1, 0, 1, 0, 1, 1, 1, 0, 1, 0, 0, 1, 1, 1, 0, 1, 1, 0, 1, 1, 1, 1, 1, 1, 1,
  ],
  16,
);

/** The squares of the lanes whose bits are set, and 0 in the others whatever they hold. */
@inline function chosenSquares(values: Quad, bits: i32): Quad {
  return keepWhereLess(zeroRow(), v128.load((<usize>bits) << 4, LANE_FACTORS), values * values);
}

@inline function siftIn(
  verdicts: Verdicts,
  target: Cell,
  dim: i32,
  falloff: f32,
  mayOpen: bool,
  list: usize,
  end: usize,
): void {
  const center = target.center;
  const ownRadius = quadOf(center.w);
  const halves = target.halves;
  const ownWidth = quadOf(mayOpen ? target.width : Infinity);
  const budget = quadOf(budgetOf(target));
  let far = verdicts.far;
  let middling = verdicts.middling;
  let opened = verdicts.opened;
  let near = verdicts.near;
  let errors = zeroRow();
  for (; list < end; list += 16) {
    const a = cellAt(load<usize>(list));
    const b = cellAt(load<usize>(list, 4));
    const c = cellAt(load<usize>(list, 8));
    const d = cellAt(load<usize>(list, 12));
    const centerA = a.center;
    const centerB = b.center;
    const centerC = c.center;
    const centerD = d.center;
    const dx = transposed(centerA, centerB, centerC, centerD, 0) - quadOf(center.x);
    const dy = transposed(centerA, centerB, centerC, centerD, 1) - quadOf(center.y);
    const dz = transposed(centerA, centerB, centerC, centerD, 2) - quadOf(center.z);
    const radius = transposed(centerA, centerB, centerC, centerD, 3);
    const sizesA = readRow(changetype<usize>(a) + offsetof<Cell>('weight'), 2);
    const sizesB = readRow(changetype<usize>(b) + offsetof<Cell>('weight'), 2);
    const sizesC = readRow(changetype<usize>(c) + offsetof<Cell>('weight'), 2);
    const sizesD = readRow(changetype<usize>(d) + offsetof<Cell>('weight'), 2);
    const weight = transposed(sizesA, sizesB, sizesC, sizesD, 0);
    const width = transposed(sizesA, sizesB, sizesC, sizesD, 1);

    const distance = squareRoot(dotIn(dim, dx, dy, dz, dx, dy, dz));
    const minDistance = RULES.minDistance;
    const maxDistance = RULES.maxDistance;
    const radii = radius + ownRadius;
    const kink = keepWhereLess(f32x4.abs(distance - minDistance), radii, RULES.kink);
    const step = dropWhereLess(distance + radii, maxDistance, RULES.step);
    const isListed = 15 >> max(0, 4 - <i32>((end - list) >> 2));
    let undecided = isListed & lanesLess(distance - radii, maxDistance);

    const ratio = radii / distance;
    const share = shareOfError(ratio, kink, step);
    const error = errorOf(share, weight, distance - maximum(radius, ownRadius), falloff);
    const isFar = undecided & acceptable(ratio, share, error, budget);
    far = appendChosen(far, list, isFar);
    errors += chosenSquares(error, isFar);
    undecided &= ~isFar;

    const canOpen = lanesLess(ownWidth, width);
    if (halves == 0) {
      // The halves of a small cell would be no farther, and their errors would all add up.
      const isSmall =
        undecided &
        lanesLess(radius + radius, ownRadius) &
        lanesLess(ownRadius, distance) &
        canOpen;
      if (isSmall != 0) {
        const gap = distance - ownRadius;
        const ownRatio = radius / gap;
        const ownShare = shareOfError(ownRatio, kink, step);
        const ownError = errorOf(ownShare, weight, gap - radius, falloff);
        const isMiddling = isSmall & acceptable(ownRatio, ownShare, ownError, budget);
        middling = appendChosen(middling, list, isMiddling);
        errors += chosenSquares(ownError, isMiddling);
        undecided &= ~isMiddling;
      }
    }
    opened = appendChosen(opened, list, undecided & canOpen);
    near = appendChosen(near, list, undecided & ~canOpen);
  }
  verdicts.far = far;
  verdicts.middling = middling;
  verdicts.opened = opened;
  verdicts.near = near;
  verdicts.error += errors.x + errors.y + (errors.z + errors.w);
}

/** Sorts the cells of a list, which is filled up to whole fours, into the lists of `verdicts`. */
export function sift(
  verdicts: Verdicts,
  target: Cell,
  mayOpen: bool,
  list: usize,
  end: usize,
): void {
  const dim = PROBLEM.dim;
  const falloff = PROBLEM.falloff;
  if (IS_WIDE && dim == 2 && falloff == 1) siftIn(verdicts, target, 2, 1, mayOpen, list, end);
  else if (IS_WIDE && falloff == 2) siftIn(verdicts, target, 3, 2, mayOpen, list, end);
  else siftIn(verdicts, target, 3, falloff, mayOpen, list, end);
}
