import { BallsRecord as Field } from '../../../build/generated/bindings.js';
import { exposeArrays } from '../../core/system/live.js';
import type { Storage } from '../../core/system/storage.js';
import type { Settings } from './options.js';
import { setWords } from './record.js';
import type { BallImpacts } from './types.js';

export function createImpacts(
  storage: Storage,
  record: Uint32Array,
  { dim, maxImpacts }: Settings,
): BallImpacts {
  const arrays = {
    a: storage.i32(maxImpacts),
    b: storage.i32(maxImpacts),
    time: storage.f32(maxImpacts),
    normal: storage.f32(dim * maxImpacts),
    point: storage.f32(dim * maxImpacts),
    speed: storage.f32(maxImpacts),
    impulse: storage.f32(maxImpacts),
  };
  setWords(record, [
    [Field.impactCapacity, maxImpacts],
    [Field.impactA, arrays.a.byteOffset],
    [Field.impactB, arrays.b.byteOffset],
    [Field.impactTime, arrays.time.byteOffset],
    [Field.impactNormal, arrays.normal.byteOffset],
    [Field.impactPoint, arrays.point.byteOffset],
    [Field.impactSpeed, arrays.speed.byteOffset],
    [Field.impactImpulse, arrays.impulse.byteOffset],
  ]);
  const impacts = { count: 0, dropped: 0 };
  exposeArrays(impacts, 'Balls.impacts', arrays);
  return impacts as BallImpacts;
}
