import { Stage } from '../../../build/generated/bindings.js';
import type { PackFloats } from '../../core/arguments/types.js';
import { setFields } from '../../core/system/fields.js';
import { exposeArrays } from '../../core/system/live.js';
import type { Storage } from '../../core/system/storage.js';

/**
 * The last step's impacts between systems, in order of time. The first `count` entries of each
 * array hold them.
 * @public
 */
export interface WorldImpacts {
  readonly count: number;
  /** Impacts that took place but found no room here. */
  readonly dropped: number;
  /** An index in the world's `systems`. */
  readonly systemA: Int32Array;
  /** A higher one. */
  readonly systemB: Int32Array;
  /** The ball, particle or vertex of `systemA` that was nearest. */
  readonly a: Int32Array;
  /** The same of `systemB`. */
  readonly b: Int32Array;
  /** s from the start of the step. */
  readonly time: PackFloats;
  /** Where they touched, in m, `dim` floats an impact. */
  readonly point: PackFloats;
  /** The unit normal from `a` towards `b`, `dim` floats an impact. */
  readonly normal: PackFloats;
  /** How fast the two were closing along the normal, in m/s. */
  readonly speed: PackFloats;
  /** Of the first touch, in N·s. What gives way goes on pushing after that. */
  readonly impulse: PackFloats;
}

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
