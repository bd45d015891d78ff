import { Stage } from '../../../build/generated/bindings.js';
import { setFields } from '../../core/system/fields.js';
import { exposeArrays } from '../../core/system/live.js';
import type { Storage } from '../../core/system/storage.js';
import type { WorldImpacts } from './types.js';

const CAPACITY = 1024;

export function createImpacts(storage: Storage, stage: number): WorldImpacts {
  const arrays = {
    systemA: storage.i32(CAPACITY),
    systemB: storage.i32(CAPACITY),
    a: storage.i32(CAPACITY),
    b: storage.i32(CAPACITY),
    time: storage.f32(CAPACITY),
    point: storage.f32(3 * CAPACITY),
    normal: storage.f32(3 * CAPACITY),
    speed: storage.f32(CAPACITY),
    impulse: storage.f32(CAPACITY),
  };
  setFields(storage, stage, {
    [Stage.impactCapacity]: CAPACITY,
    [Stage.impactSystemA]: arrays.systemA.byteOffset,
    [Stage.impactSystemB]: arrays.systemB.byteOffset,
    [Stage.impactA]: arrays.a.byteOffset,
    [Stage.impactB]: arrays.b.byteOffset,
    [Stage.impactTime]: arrays.time.byteOffset,
    [Stage.impactPoint]: arrays.point.byteOffset,
    [Stage.impactNormal]: arrays.normal.byteOffset,
    [Stage.impactSpeed]: arrays.speed.byteOffset,
    [Stage.impactImpulse]: arrays.impulse.byteOffset,
  });
  const impacts = { count: 0, dropped: 0 };
  exposeArrays(impacts, 'World.impacts', arrays);
  return impacts as WorldImpacts;
}
