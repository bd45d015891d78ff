import { less, maskBits } from '../lanes/lanes';

/**
 * One bit a lane: whether the sorted spheres from `index` on are nearer to a point than `touching`.
 * `x`, `y` and `z` are the columns of the grid.
 */
@inline export function overlapBits<T>(
  dim: i32,
  x: usize,
  y: usize,
  z: usize,
  index: i32,
  ownX: T,
  ownY: T,
  ownZ: T,
  touching: T,
): i32 {
  const at = (<usize>index) << 2;
  const dx = load<T>(x + at) - ownX;
  const dy = load<T>(y + at) - ownY;
  let squared = dx * dx + dy * dy;
  if (dim == 3) {
    const dz = load<T>(z + at) - ownZ;
    squared = squared + dz * dz;
  }
  if (isVector<T>()) return maskBits<T>(less<T>(squared, touching * touching));
  else return <i32>(<f32>squared < <f32>(touching * touching));
}
