// The `castRays` kernel.
import { makeRow, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { readAnyItem, writeAnyItem } from '../../core/pack/items';
import { threadScratch } from '../../core/pack/memory';
import { isArray, loadAxis, Operand } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { closestOnTriangle } from '../../geometry/primitives/closest';
import {
  isOnTriangle,
  LEAST_SHARED_QUERIES,
  QUERIES_A_TASK,
  QueryCall,
  writeAnswer,
} from './answers';
import { measureTriangle } from './mesh';
import { askMesh } from './point';
import { prepareObstacles } from './prepare';
import { castAtMesh, castRay, unitDirection } from './rays';
import { Shape } from './shape';
import { SurfacePoint } from './surface';
import { obstacleAt, TABLE } from './table';

@unmanaged export class CastCall extends QueryCall {
  origin: Operand;
  direction: Operand;
  radius: Operand;
  barycentric: Operand;
}

const EVERY_GROUP: u32 = u32.MAX_VALUE;

/** The weights of the second and third corners of the triangle that was found, at a point of it. */
function weightsAt(found: SurfacePoint, point: Row): Row {
  const obstacle = obstacleAt(found.obstacle);
  const query = askMesh(obstacle, obstacle, point, Infinity);
  query.triangle = found.feature;
  measureTriangle(query);
  const weights = closestOnTriangle(query.point, query.cornerA, query.cornerB, query.cornerC);
  return makeRow(TABLE.dim == 3 ? weights.y : weights.y + weights.z, weights.z, 0);
}

function castRange(context: usize, begin: i32, end: i32): void {
  const call = changetype<CastCall>(context);
  const found = changetype<SurfacePoint>(threadScratch);
  const only = obstacleAt(0);
  const isOneMesh = TABLE.count == 1 && only.shape == Shape.mesh && only.low.x <= only.high.x;
  const needsPoint = isArray(call.point) || isArray(call.barycentric);
  for (let ray = begin; ray < end; ray++) {
    const direction = unitDirection(readAnyItem(call.direction, ray));
    let distance: f32 = Infinity;
    let point = zeroRow();
    if (square(direction) > 0) {
      const origin = readAnyItem(call.origin, ray);
      const radius = loadAxis<f32>(call.radius, 0, ray);
      const limit = loadAxis<f32>(call.maxDistance, 0, ray);
      distance =
        isOneMesh && radius == 0
          ? castAtMesh(0, origin, direction, limit, found)
          : castRay(origin, direction, radius, limit, EVERY_GROUP, EVERY_GROUP, found);
      // A ball that starts out too near has its centre less than a radius off the surface.
      const height = radius > 0 && distance == 0 ? found.distance : radius;
      if (needsPoint) point = origin + times(direction, distance) - times(found.normal, height);
    }
    writeAnswer(call, ray, distance, point, found);
    if (!isArray(call.barycentric)) continue;
    const hasWeights = distance < Infinity && isOnTriangle(found);
    writeAnyItem(call.barycentric, ray, hasWeights ? weightsAt(found, point) : zeroRow());
  }
}

export function castRays(call: CastCall, count: i32): void {
  prepareObstacles();
  parallelFor(castRange, changetype<usize>(call), count, QUERIES_A_TASK, LEAST_SHARED_QUERIES);
}
