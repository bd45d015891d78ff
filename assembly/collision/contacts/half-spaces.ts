// The shortest move that takes a point into several half spaces at once. Pushing it out of each in
// turn would let it sink into a narrow wedge.
import { maximum } from '../../core/lanes/lanes';
import { cross, inner, makeRow, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { Scratch, scratchAt } from '../obstacles/scratch';

/** One surface that a particle is near. */
@unmanaged export class HalfSpace {
  normal: Row;
  obstacle: i32;
  /** The move must go at least this far along `normal`. */
  least: f32;
  /** The move is the sum of each `normal` times this, which is never negative. */
  push: f32;
  /** How far a wall with a mass gives way, for each unit of `push`. */
  give: f32;
}

export const MOST_HALF_SPACES = 32;
/** Beyond this many times the deepest, the walls are as good as parallel, and it has no way out. */
const LONGEST_MOVE: f32 = 60;
/** Three normals, or two, whose volume or area is below this count as dependent. */
const LEAST_VOLUME: f32 = 1e-3;

@inline export function halfSpaceAt(index: i32): HalfSpace {
  const first = scratchAt<usize>(Scratch.halfSpaces);
  assert(<u32>index < <u32>MOST_HALF_SPACES, 'the scratch has room for the half space');
  return changetype<HalfSpace>(first + <usize>index * offsetof<HalfSpace>());
}

function clearPushes(count: i32): void {
  for (let index = 0; index < count; index++) halfSpaceAt(index).push = 0;
}

export function sumOfPushes(count: i32): Row {
  let move = zeroRow();
  for (let index = 0; index < count; index++)
    move += times(halfSpaceAt(index).normal, halfSpaceAt(index).push);
  return move;
}

/** Whether the pushes are the answer. If not, they are cleared. */
function accept(count: i32, deepest: f32): bool {
  const move = sumOfPushes(count);
  const longest = LONGEST_MOVE * deepest;
  let isRight = square(move) <= longest * longest;
  for (let index = 0; isRight && index < count; index++) {
    const wall = halfSpaceAt(index);
    const opened = inner(wall.normal, move) + wall.give * wall.push;
    isRight = wall.push >= 0 && opened >= wall.least - deepest * <f32>1e-3;
  }
  if (!isRight) clearPushes(count);
  return isRight;
}

function pushFromTwo(a: HalfSpace, b: HalfSpace): bool {
  const cosine = inner(a.normal, b.normal);
  const determinant = square(cross(a.normal, b.normal)) + (a.give + b.give + a.give * b.give);
  if (determinant < LEAST_VOLUME * LEAST_VOLUME) return false;
  a.push = (a.least * (b.give + 1) - cosine * b.least) / determinant;
  b.push = (b.least * (a.give + 1) - cosine * a.least) / determinant;
  return true;
}

/** Cramer's rule. It squares the volume, so walls that do not give are better off without it. */
function pushFromThreeThatGive(a: HalfSpace, b: HalfSpace, c: HalfSpace): bool {
  const ab = inner(a.normal, b.normal);
  const ac = inner(a.normal, c.normal);
  const bc = inner(b.normal, c.normal);
  const rowA = makeRow(a.give + 1, ab, ac);
  const rowB = makeRow(ab, b.give + 1, bc);
  const rowC = makeRow(ac, bc, c.give + 1);
  const least = makeRow(a.least, b.least, c.least);
  const determinant = inner(rowA, cross(rowB, rowC));
  if (!(determinant > LEAST_VOLUME * LEAST_VOLUME)) return false;
  a.push = inner(least, cross(rowB, rowC)) / determinant;
  b.push = inner(least, cross(rowC, rowA)) / determinant;
  c.push = inner(least, cross(rowA, rowB)) / determinant;
  return true;
}

function pushFromThree(a: HalfSpace, b: HalfSpace, c: HalfSpace): bool {
  if (a.give + b.give + c.give > 0) return pushFromThreeThatGive(a, b, c);
  const acrossA = cross(b.normal, c.normal);
  const acrossB = cross(c.normal, a.normal);
  const acrossC = cross(a.normal, b.normal);
  const volume = inner(a.normal, acrossA);
  if (abs(volume) < LEAST_VOLUME) return false;
  const scaledMove = times(acrossA, a.least) + times(acrossB, b.least) + times(acrossC, c.least);
  a.push = inner(scaledMove, acrossA) / (volume * volume);
  b.push = inner(scaledMove, acrossB) / (volume * volume);
  c.push = inner(scaledMove, acrossC) / (volume * volume);
  return true;
}

/** Sets each `push` from each `least`. At most three walls bear, so all such sets are tried. */
export function findPushes(count: i32): void {
  clearPushes(count);
  let deepest: f32 = 0;
  for (let index = 0; index < count; index++)
    deepest = maximum<f32>(deepest, halfSpaceAt(index).least);
  if (deepest == 0) return;
  for (let a = 0; a < count; a++) {
    if (halfSpaceAt(a).least != deepest) continue;
    halfSpaceAt(a).push = deepest / (halfSpaceAt(a).give + 1);
    if (accept(count, deepest)) return;
  }
  for (let a = 0; a < count; a++)
    for (let b = 0; b < a; b++)
      if (pushFromTwo(halfSpaceAt(a), halfSpaceAt(b)) && accept(count, deepest)) return;
  for (let a = 0; a < count; a++)
    for (let b = 0; b < a; b++)
      for (let c = 0; c < b; c++)
        if (pushFromThree(halfSpaceAt(a), halfSpaceAt(b), halfSpaceAt(c)) && accept(count, deepest))
          return;
  // It is squeezed, so each wall takes a turn.
  for (let index = 0; index < count; index++) {
    const wall = halfSpaceAt(index);
    wall.push =
      maximum<f32>(0, wall.least - inner(wall.normal, sumOfPushes(count))) / (wall.give + 1);
  }
}
