// Rays and swept balls, against obstacles that stand still.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { greatestAxis } from '../../core/lanes/quads';
import { inner, norm, over, Row, zeroRow } from '../../core/lanes/rows';
import { childIn, entriesOfBall, reciprocalOf, slotOf, TreeNode } from '../../geometry/trees/node';
import { leverOf } from './bounds';
import { findNearestTriangle, findTriangleOnRay, isEnclosed, meshHitAt } from './mesh';
import { toLocal, toWorld } from './motion';
import { askMesh, measureNearest } from './point';
import { extentOfGrid } from './samples';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { copySurfacePoint, ROUNDING, SurfacePoint } from './surface';
import { BallPath, sweepObstacle } from './sweep';
import { meetsGroups, Obstacle, obstacleAt } from './table';
import { rootOfTree } from './tree';

/** Stands for no limit, and still has a square in f32. */
const FARTHEST: f32 = 1e18;
/** A ray that leans towards a surface by less than this angle runs along it. */
const GRAZING: f32 = 1e-6;

/** Zero stays zero. */
@inline export function unitDirection(given: Row): Row {
  // Scaled first, so that no length is too short or too long to be squared.
  const scale = greatestAxis(absolute<Row>(given));
  if (!(scale > 0)) return zeroRow();
  const scaled = over(given, scale);
  return over(scaled, norm(scaled));
}

/** A ray that starts in a solid ends at once, facing back, on no feature. */
@inline function stopAtOrigin(index: i32, direction: Row, out: SurfacePoint): f32 {
  out.obstacle = index;
  out.feature = -1;
  out.distance = 0;
  out.normal = -direction;
  return 0;
}

/** It fills in only the normal, the obstacle and the feature. */
export function castAtMesh(
  index: i32,
  origin: Row,
  direction: Row,
  limit: f32,
  out: SurfacePoint,
): f32 {
  const obstacle = obstacleAt(index);
  const query = askMesh(obstacle, obstacle, origin, limit);
  if (isEnclosed(query)) {
    // On the surface itself the winding number may go either way, and the face decides.
    query.enclosure = 0;
    query.reach = query.rounding;
    if (!findNearestTriangle(query) || meshHitAt(0).isBehind)
      return stopAtOrigin(index, direction, out);
    query.reach = limit;
  }
  query.direction = toLocal(obstacle, direction);
  if (!findTriangleOnRay(query)) return Infinity;
  const hit = meshHitAt(0);
  out.obstacle = index;
  out.feature = hit.triangle;
  out.normal = toWorld(obstacle, hit.normal);
  return hit.distance;
}

/** A length after which a ball has passed all of an obstacle that it could meet. */
function lengthPast(obstacle: Obstacle, path: BallPath): f32 {
  if (obstacle.shape == Shape.plane) return FARTHEST;
  // A grid's solid may hang over its samples.
  const sampled = obstacle.shape == Shape.grid ? <f32>2 * norm(extentOfGrid(obstacle)) : <f32>0;
  const size = sampled + leverOf(obstacle) + norm(obstacle.direction) + obstacle.radius;
  return (norm(obstacle.position - path.position) + size + path.radius) * 1.01;
}

function castAtObstacle(index: i32, path: BallPath, limit: f32, out: SurfacePoint): f32 {
  const obstacle = obstacleAt(index);
  if (obstacle.shape == Shape.mesh && path.radius == 0)
    return castAtMesh(index, path.position, path.velocity, limit, out);
  measureNearest(index, path.position, 0, 0, out);
  if (out.distance < -out.rounding) return stopAtOrigin(index, path.velocity, out);
  // The answer must not depend on `limit`, which depends on the order of the tree.
  const end = minimum<f32>(path.end, lengthPast(obstacle, path));
  const distance = sweepObstacle(index, path, end, true, out);
  if (distance == 0 || distance == Infinity) return distance;
  // One more step of Newton's method takes up the tolerance. A hit past a seam may be deeper.
  const gap = maximum<f32>(out.distance - path.radius, -maximum<f32>(path.tolerance, out.rounding));
  const closing = -inner(out.normal, path.velocity);
  return closing > 0.1 ? maximum<f32>(0, distance + gap / closing) : distance;
}

/**
 * The distance along a unit direction to the first hit of a ball, or Infinity. Sensors are passed
 * through. Of `out`, the normal, the obstacle and the feature are filled in; of equal hits, the
 * lowest index wins.
 */
export function castRay(
  origin: Row,
  direction: Row,
  radius: f32,
  maxDistance: f32,
  group: u32,
  mask: u32,
  out: SurfacePoint,
): f32 {
  const path = scratchAt<BallPath>(Scratch.rayPath);
  path.position = origin;
  path.velocity = direction;
  path.acceleration = zeroRow();
  path.radius = radius;
  path.begin = 0;
  path.end = minimum<f32>(maxDistance, FARTHEST);
  path.tolerance = ROUNDING * radius;
  path.leastClosing = GRAZING;

  const found = scratchAt<SurfacePoint>(Scratch.rayHit);
  const bottom = scratchAt<usize>(Scratch.rayStack);
  const entries = scratchAt<usize>(Scratch.rayEntries);
  const reciprocal = reciprocalOf(direction);
  let first: f32 = Infinity;
  store<TreeNode>(bottom, rootOfTree());
  for (let top = bottom + 4; top > bottom;) {
    const node = load<TreeNode>((top -= 4));
    const limit = minimum<f32>(first, path.end);
    v128.store(entries, entriesOfBall(node, origin, reciprocal, radius, limit * 1.0001));
    for (let lane = 0; lane < 4; lane++) {
      if (load<f32>(entries + 4 * lane) == Infinity) continue;
      const child = childIn(slotOf(node, lane));
      if (child > 0) {
        store<i32>(top, child);
        top += 4;
      }
      if (child >= 0 || obstacleAt(~child).isSensor || !meetsGroups(~child, group, mask)) continue;
      const distance = castAtObstacle(~child, path, limit, found);
      if (distance > limit || distance > first || (distance == first && ~child > out.obstacle))
        continue;
      first = distance;
      copySurfacePoint(out, found);
    }
  }
  return first;
}
