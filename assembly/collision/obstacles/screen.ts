// Finds the few points that are near an obstacle, so that the costly work runs on full lanes of
// those alone.
import { dot, LANES, lengthSquared, less, maskBits, splat } from '../../core/lanes/lanes';
import { loadStrided, xOfRows, yOfRows, zOfRows } from '../../core/lanes/layout';
import { appendLanes } from '../../core/lanes/lists';
import { addressOf, loadAxis, Operand } from '../../core/pack/operand';
import { PROBE_DISTANCE, PROBE_X, PROBE_Y, PROBE_Z } from './probes';
import { Shape } from './shape';
import { Obstacle } from './table';

/** Stages the points [begin, end), at most a block, as probes. */
export function stageRange(probes: usize, position: Operand, begin: i32, end: i32): void {
  if (IS_WIDE && position.stride == 12) {
    for (
      let rows = addressOf(position, 0, begin);
      begin < end;
      begin += 4, rows += 48, probes += 16
    ) {
      const first = v128.load(rows);
      const second = v128.load(rows, 16);
      const third = v128.load(rows, 32);
      v128.store(probes, xOfRows(first, second, third), PROBE_X);
      v128.store(probes, yOfRows(first, second, third), PROBE_Y);
      v128.store(probes, zOfRows(first, second, third), PROBE_Z);
    }
  }
  for (; begin < end; begin += LANES, probes += sizeof<Wide>()) {
    store<Wide>(probes, loadAxis<Wide>(position, 0, begin), PROBE_X);
    store<Wide>(probes, loadAxis<Wide>(position, 1, begin), PROBE_Y);
    store<Wide>(probes, loadAxis<Wide>(position, 2, begin), PROBE_Z);
  }
}

/** Stages the listed points, at most a block, as probes. */
export function stageListed(probes: usize, position: Operand, list: usize, count: i32): void {
  const x = position.x;
  const y = position.y;
  const z = position.z;
  const stride = position.stride;
  const dim = position.dim;
  const end = list + ((<usize>count) << 2);
  for (; list < end; list += 4, probes += 4) {
    const offset = load<usize>(list) * stride;
    store<f32>(probes, load<f32>(x + offset), PROBE_X);
    store<f32>(probes, dim > 1 ? load<f32>(y + offset) : 0, PROBE_Y);
    store<f32>(probes, dim > 2 ? load<f32>(z + offset) : 0, PROBE_Z);
  }
}

/** The number of entries, less those that lanes past the range added. */
function countBefore(list: usize, listEnd: usize, end: i32): i32 {
  while (listEnd > list && load<i32>(listEnd - 4) >= end) listEnd -= 4;
  return <i32>((listEnd - list) >> 2);
}

/** Lists the measured probes, numbered from `begin`, whose distance is under `margin`. */
export function listMeasured(list: usize, probes: usize, begin: i32, end: i32, margin: f32): i32 {
  const limit = splat<Wide>(margin);
  let listEnd = list;
  for (; begin < end; begin += LANES, probes += sizeof<Wide>()) {
    listEnd = appendLanes<Wide>(
      listEnd,
      begin,
      maskBits(less(load<Wide>(probes, PROBE_DISTANCE), limit)),
    );
  }
  return countBefore(list, listEnd, end);
}

/** A little over the radius squared, so that rounding cannot hide a point. */
@inline export function reachSquared(sphere: Obstacle): f32 {
  return sphere.radius * sphere.radius * 1.000001;
}

/** Solid spheres and planes have a test with no root, which reads the points where they lie. */
@inline export function hasQuickTest(obstacle: Obstacle): bool {
  return obstacle.shape == Shape.plane || (obstacle.shape == Shape.sphere && obstacle.side > 0);
}

/**
 * Lists, in order, the points of [begin, end) that are inside an obstacle with a quick test, and
 * perhaps some a rounding error outside. The range is at most a block, and the list needs a column
 * of room. Up to three items past `end` are read, and ignored.
 */
export function listInside(
  first: usize,
  obstacle: Obstacle,
  position: Operand,
  begin: i32,
  end: i32,
): i32 {
  const isSphere = obstacle.shape == Shape.sphere;
  let list = first;
  const centerX = splat<Wide>(obstacle.position.x);
  const centerY = splat<Wide>(obstacle.position.y);
  const centerZ = splat<Wide>(obstacle.position.z);
  const side = obstacle.side;
  const nx = splat<Wide>(side * obstacle.direction.x);
  const ny = splat<Wide>(side * obstacle.direction.y);
  const nz = splat<Wide>(side * obstacle.direction.z);
  const limit = splat<Wide>(isSphere ? reachSquared(obstacle) : 0);
  const dim = position.dim;
  const stride = position.stride;
  const toY = position.y - position.x;
  const toZ = position.z - position.x;
  for (let rows = addressOf(position, 0, begin); begin < end; begin += LANES) {
    let x: Wide;
    let y: Wide;
    let z: Wide;
    if (IS_WIDE && stride == 12) {
      const first = v128.load(rows);
      const second = v128.load(rows, 16);
      const third = v128.load(rows, 32);
      x = xOfRows(first, second, third);
      y = yOfRows(first, second, third);
      z = zOfRows(first, second, third);
      rows += 48;
    } else if (IS_WIDE && stride == 8) {
      const first = v128.load(rows);
      const second = v128.load(rows, 16);
      x = v128.shuffle<f32>(first, second, 0, 2, 4, 6);
      y = v128.shuffle<f32>(first, second, 1, 3, 5, 7);
      z = centerZ;
      rows += 32;
    } else {
      x = loadStrided<Wide>(rows, stride);
      y = dim > 1 ? loadStrided<Wide>(rows + toY, stride) : centerY;
      z = dim > 2 ? loadStrided<Wide>(rows + toZ, stride) : centerZ;
      rows += <usize>LANES * stride;
    }
    x = x - centerX;
    y = y - centerY;
    z = z - centerZ;
    list = appendLanes<Wide>(
      list,
      begin,
      maskBits(less(isSphere ? lengthSquared(x, y, z) : dot(x, y, z, nx, ny, nz), limit)),
    );
  }
  return countBefore(first, list, end);
}
