// The `castRays` kernel.
import { absolute } from '../../core/lanes/lanes';
import { greatestAxis } from '../../core/lanes/quads';
import { makeRow, norm, over, Row, zeroRow } from '../../core/lanes/rows';
import { threadScratch } from '../../core/pack/memory';
import {
  addressOf,
  isArray,
  KernelCall,
  loadAxis,
  Operand,
  storeAxis,
} from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { castAtMesh, castRay } from './rays';
import { Shape } from './shape';
import { SurfacePoint } from './surface';
import { obstacleAt, TABLE } from './table';

@unmanaged export class CastCall extends KernelCall {
  origin: Operand;
  direction: Operand;
  radius: Operand;
  maxDistance: Operand;
  distance: Operand;
  normal: Operand;
  hit: Operand;
}

const RAYS_A_TASK = 64;
const LEAST_SHARED = 1024;
const EVERY_GROUP: u32 = u32.MAX_VALUE;

@inline function vectorAt(operand: Operand, item: i32): Row {
  return makeRow(
    loadAxis<f32>(operand, 0, item),
    loadAxis<f32>(operand, 1, item),
    loadAxis<f32>(operand, 2, item),
  );
}

function castRange(context: usize, begin: i32, end: i32): void {
  const call = changetype<CastCall>(context);
  const found = changetype<SurfacePoint>(threadScratch);
  const only = obstacleAt(0);
  const isOneMesh = TABLE.count == 1 && only.shape == Shape.mesh && only.low.x <= only.high.x;
  for (let ray = begin; ray < end; ray++) {
    const given = vectorAt(call.direction, ray);
    // Scaled first, so that no length is too short or too long to be squared.
    const scale = greatestAxis(absolute<Row>(given));
    let distance: f32 = Infinity;
    if (scale > 0) {
      const scaled = over(given, scale);
      const direction = over(scaled, norm(scaled));
      const origin = vectorAt(call.origin, ray);
      const radius = loadAxis<f32>(call.radius, 0, ray);
      const limit = loadAxis<f32>(call.maxDistance, 0, ray);
      distance =
        isOneMesh && radius == 0
          ? castAtMesh(0, origin, direction, limit, found)
          : castRay(origin, direction, radius, limit, EVERY_GROUP, EVERY_GROUP, found);
    }
    const isHit = distance < Infinity;
    storeAxis<f32>(call.distance, 0, ray, distance);
    if (isArray(call.hit)) store<i32>(addressOf(call.hit, 0, ray), isHit ? found.obstacle : -1);
    if (!isArray(call.normal)) continue;
    // Adding 0 turns −0 into 0.
    const normal = isHit ? found.normal + zeroRow() : zeroRow();
    storeAxis<f32>(call.normal, 0, ray, normal.x);
    storeAxis<f32>(call.normal, 1, ray, normal.y);
    storeAxis<f32>(call.normal, 2, ray, normal.z);
  }
}

export function castRays(call: CastCall, count: i32): void {
  parallelFor(castRange, changetype<usize>(call), count, RAYS_A_TASK, LEAST_SHARED);
}
