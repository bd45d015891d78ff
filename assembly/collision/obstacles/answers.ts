// What `castRays` and `closestPoints` have in common: an item's answer, and where it is written.
import { indexAt } from '../../core/lanes/lists';
import { Row, zeroRow } from '../../core/lanes/rows';
import { writeAnyItem } from '../../core/pack/items';
import { addressOf, isArray, KernelCall, Operand, storeAxis } from '../../core/pack/operand';
import { MeshHeader } from './mesh';
import { SurfacePoint } from './surface';
import { isMesh, obstacleAt } from './table';

@unmanaged export class QueryCall extends KernelCall {
  maxDistance: Operand;
  distance: Operand;
  point: Operand;
  normal: Operand;
  hit: Operand;
  triangle: Operand;
}

export const QUERIES_A_TASK = 64;
export const LEAST_SHARED_QUERIES = 1024;

@inline export function isOnTriangle(found: SurfacePoint): bool {
  return isMesh(obstacleAt(found.obstacle)) && found.feature >= 0;
}

/** `point` is on the surface that was found. With a `distance` of Infinity, neither is read. */
@inline export function writeAnswer(
  call: QueryCall,
  item: i32,
  distance: f32,
  point: Row,
  found: SurfacePoint,
): void {
  const isHit = distance < Infinity;
  storeAxis<f32>(call.distance, 0, item, distance);
  // Adding 0 turns −0 into 0.
  if (isArray(call.point)) writeAnyItem(call.point, item, isHit ? point + zeroRow() : zeroRow());
  if (isArray(call.normal))
    writeAnyItem(call.normal, item, isHit ? found.normal + zeroRow() : zeroRow());
  if (isArray(call.hit)) store<i32>(addressOf(call.hit, 0, item), isHit ? found.obstacle : -1);
  if (!isArray(call.triangle)) return;
  let triangle = -1;
  if (isHit && isOnTriangle(found)) {
    const mesh = changetype<MeshHeader>(obstacleAt(found.obstacle).data);
    triangle = indexAt(mesh.elements, found.feature);
  }
  store<i32>(addressOf(call.triangle, 0, item), triangle);
}
