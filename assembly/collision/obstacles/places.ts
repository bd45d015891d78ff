// The quick test again, for the commonest points: interleaved, in 3D. Only the SIMD build has it.
// Its lists hold 16-bit places in a block, so four are appended with integer instructions, which
// the test leaves idle.
import { dot, lengthSquared, less, maskBits } from '../../core/lanes/lanes';
import { quadOf } from '../../core/lanes/quads';
import { Row, times } from '../../core/lanes/rows';
import { Scratch, scratchAt } from './scratch';
import { reachSquared } from './screen';
import { Shape } from './shape';
import { Obstacle } from './table';

// For each four-bit mask, the numbers of its set lanes.
const SET_LANES = memory.data<u16>(
  [
    0, 0, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 2, 0, 0, 0, 0, 2, 0, 0, 1, 2, 0, 0, 0, 1, 2, 0,
    3, 0, 0, 0, 0, 3, 0, 0, 1, 3, 0, 0, 0, 1, 3, 0, 2, 3, 0, 0, 0, 2, 3, 0, 1, 2, 3, 0, 0, 1, 2, 3,
  ],
  16,
);
export const EVERY_PLACE: u64 = 0x0001000100010001;
const FOUR_PLACES: u64 = EVERY_PLACE << 2;

@inline function append(list: usize, first: u64, bits: i32): usize {
  store<u64>(list, first + load<u64>((<usize>bits) << 3, SET_LANES));
  return list + ((<usize>popcnt<i32>(bits)) << 1);
}

/**
 * One bit for each of four points that may be inside. `isSphere` must be a constant. `shape` has a
 * plane's normal, or a sphere's reach squared in w.
 */
@inline function bitsInside(rows: usize, isSphere: bool, center: Row, shape: Row): i32 {
  // A load that starts at one point's component ends at the next point's.
  const x =
    v128.shuffle<f32>(v128.load(rows, 0), v128.load(rows, 24), 0, 3, 4, 7) - quadOf(center.x);
  const y =
    v128.shuffle<f32>(v128.load(rows, 4), v128.load(rows, 28), 0, 3, 4, 7) - quadOf(center.y);
  const z =
    v128.shuffle<f32>(v128.load(rows, 8), v128.load(rows, 32), 0, 3, 4, 7) - quadOf(center.z);
  if (isSphere) return maskBits(less(lengthSquared(x, y, z), quadOf(shape.w)));
  return maskBits(less(dot(x, y, z, quadOf(shape.x), quadOf(shape.y), quadOf(shape.z)), quadOf(0)));
}

@inline function scan(
  list: usize,
  rows: usize,
  count: i32,
  isSphere: bool,
  center: Row,
  shape: Row,
): usize {
  // All the tests come before any append. On processors that hold a load back until the address of
  // every earlier store is known, each test would otherwise wait for the last.
  const masks = scratchAt<usize>(Scratch.features);
  const masksEnd = masks + ((count & ~15) >> 2);
  for (let at = masks; at < masksEnd; at += 4, rows += 192) {
    store<u8>(at, bitsInside(rows, isSphere, center, shape), 0);
    store<u8>(at, bitsInside(rows + 48, isSphere, center, shape), 1);
    store<u8>(at, bitsInside(rows + 96, isSphere, center, shape), 2);
    store<u8>(at, bitsInside(rows + 144, isSphere, center, shape), 3);
  }
  let first: u64 = 0;
  for (let at = masks; at < masksEnd; at += 4, first += FOUR_PLACES) {
    const a = load<u8>(at, 0);
    const b = load<u8>(at, 1);
    const c = load<u8>(at, 2);
    const d = load<u8>(at, 3);
    list = append(list, first, a);
    list = append(list, (first += FOUR_PLACES), b);
    list = append(list, (first += FOUR_PLACES), c);
    list = append(list, (first += FOUR_PLACES), d);
  }
  for (let left = count & 15; left > 0; left -= 4, rows += 48, first += FOUR_PLACES) {
    const inRange = (1 << min(left, 4)) - 1;
    list = append(list, first, bitsInside(rows, isSphere, center, shape) & inRange);
  }
  return list;
}

/** Like `listInside`, for `count` points at `rows`. It returns the list's end. */
export function listPlacesInside(list: usize, obstacle: Obstacle, rows: usize, count: i32): usize {
  if (obstacle.shape == Shape.sphere)
    return scan(list, rows, count, true, obstacle.position, quadOf(reachSquared(obstacle)));
  return scan(
    list,
    rows,
    count,
    false,
    obstacle.position,
    times(obstacle.direction, obstacle.side),
  );
}
