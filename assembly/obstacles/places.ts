// The quick test again, for the commonest points: interleaved, in 3D. Only the SIMD build has it.
// Its lists hold 16-bit places in a block, so four are appended with integer instructions, which
// the test leaves idle.
import { dot, lengthSquared, less, maskBits, splat } from '../lanes/lanes';
import { Shape } from './obstacle';
import { reachSquared } from './screen';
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

/** One axis of four points. A load that starts at a point's component ends at the next one's. */
@inline function axisOfFour(rows: usize, offset: usize): v128 {
  return v128.shuffle<f32>(v128.load(rows + offset), v128.load(rows + offset, 24), 0, 3, 4, 7);
}

/** `isSphere` must be a constant. */
@inline function scan(
  list: usize,
  obstacle: Obstacle,
  isSphere: bool,
  rows: usize,
  count: i32,
): usize {
  const x = splat<v128>(obstacle.position.x);
  const y = splat<v128>(obstacle.position.y);
  const z = splat<v128>(obstacle.position.z);
  const normalX = splat<v128>(obstacle.side * obstacle.direction.x);
  const normalY = splat<v128>(obstacle.side * obstacle.direction.y);
  const normalZ = splat<v128>(obstacle.side * obstacle.direction.z);
  const limit = splat<v128>(isSphere ? reachSquared(obstacle) : 0);
  let first: u64 = 0;
  for (; count >= 16; count -= 16, rows += 192, first += FOUR_PLACES) {
    list = append(
      list,
      first,
      bitsInside(rows, 0, isSphere, x, y, z, normalX, normalY, normalZ, limit),
    );
    first += FOUR_PLACES;
    list = append(
      list,
      first,
      bitsInside(rows, 48, isSphere, x, y, z, normalX, normalY, normalZ, limit),
    );
    first += FOUR_PLACES;
    list = append(
      list,
      first,
      bitsInside(rows, 96, isSphere, x, y, z, normalX, normalY, normalZ, limit),
    );
    first += FOUR_PLACES;
    list = append(
      list,
      first,
      bitsInside(rows, 144, isSphere, x, y, z, normalX, normalY, normalZ, limit),
    );
  }
  for (; count > 0; count -= 4, rows += 48, first += FOUR_PLACES) {
    const bits = bitsInside(rows, 0, isSphere, x, y, z, normalX, normalY, normalZ, limit);
    list = append(list, first, bits & ((1 << min(count, 4)) - 1));
  }
  return list;
}

@inline function bitsInside(
  rows: usize,
  offset: usize,
  isSphere: bool,
  x: v128,
  y: v128,
  z: v128,
  normalX: v128,
  normalY: v128,
  normalZ: v128,
  limit: v128,
): i32 {
  const dx = axisOfFour(rows, offset) - x;
  const dy = axisOfFour(rows, offset + 4) - y;
  const dz = axisOfFour(rows, offset + 8) - z;
  return maskBits(
    less(isSphere ? lengthSquared(dx, dy, dz) : dot(dx, dy, dz, normalX, normalY, normalZ), limit),
  );
}

/** Like `listInside`, for `count` points at `rows`. It returns the list's end. */
export function listPlacesInside(list: usize, obstacle: Obstacle, rows: usize, count: i32): usize {
  if (obstacle.shape == Shape.sphere) return scan(list, obstacle, true, rows, count);
  return scan(list, obstacle, false, rows, count);
}
