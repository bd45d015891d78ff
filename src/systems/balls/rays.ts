import {
  BallRaysCall,
  BallsRecord as Field,
  RayLimits,
} from '../../../build/generated/bindings.js';
import { ballsCode } from '../../../build/generated/code.js';
import { checkIndices, checkNumbers, checkPoint } from '../../core/arguments/arrays.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import {
  checkInteger,
  checkNumber,
  Keys,
  NOT_NEGATIVE,
  orDefault,
  type Rule,
} from '../../core/arguments/values.js';
import type { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import { Kernel } from '../../core/pack/call.js';
import { asFloats } from '../../core/pack/integers.js';
import type { Storage } from '../../core/system/storage.js';
import { COEFFICIENT } from './options.js';
import { ALL_BITS, COORDINATE, LEAST_BITS } from './properties.js';
import type { BallRayArguments, BallRayHit, BallRaysArguments } from './types.js';

const ONE = 'Balls.castRay';
const MANY = 'Balls.castRays';
const RAY_KEYS = ['origin', 'direction', 'radius', 'maxDistance', 'ignore', 'group', 'mask'];
const ONE_KEYS = new Keys(RAY_KEYS);
const MANY_KEYS = new Keys([...RAY_KEYS, 'distance', 'normal', 'hit']);
const DISTANCE: Rule = { least: 0, most: Infinity, text: 'a number, 0 or more' };

const CAST = new Kernel({
  name: MANY,
  code: ballsCode,
  entry: 'ballsCastRays',
  recordBytes: BallRaysCall.byteLength,
  operands: {
    origin: { field: BallRaysCall.origin, kind: 'vectors' },
    direction: { field: BallRaysCall.direction, kind: 'vectors' },
    radius: { field: BallRaysCall.radius, kind: 'scalars', rule: NOT_NEGATIVE, optional: true },
    maxDistance: { field: BallRaysCall.maxDistance, kind: 'scalars', rule: DISTANCE },
    distance: { field: BallRaysCall.distance, kind: 'rows', output: 'overwrite' },
    normal: { field: BallRaysCall.normal, kind: 'vectors', output: 'overwrite', optional: true },
    hit: { field: BallRaysCall.hit, kind: 'rows', output: 'overwrite', optional: true },
  },
});

/** Casts rays among one system's balls, walls and obstacles. */
export class Rays {
  /** The arrays of a single ray, in the pack. */
  private readonly single;

  constructor(
    private readonly storage: Storage,
    private readonly record: Uint32Array,
    private readonly tracker: ObstacleTracker,
  ) {
    const dim = record[Field.dim >> 2];
    this.single = {
      origin: storage.f32(dim),
      direction: storage.f32(dim),
      distance: storage.f32(1),
      normal: storage.f32(dim),
      hit: storage.i32(1),
    };
  }

  castMany(args: BallRaysArguments): void {
    this.storage.open(MANY);
    MANY_KEYS.check(MANY, 'the argument', args);
    this.cast(MANY, args, args);
  }

  castOne(args: BallRayArguments): BallRayHit | null {
    const { single } = this;
    const dim = single.origin.length;
    this.storage.open(ONE);
    ONE_KEYS.check(ONE, 'the argument', args);
    const origin = checkPoint(ONE, 'origin', args.origin, dim, COORDINATE);
    const direction = Array.from(checkPoint(ONE, 'direction', args.direction, dim, COORDINATE));
    const length = Math.sqrt(direction.reduce((sum, part) => sum + part * part, 0));
    if (length === 0) throw wrongValue(ONE, 'the length of direction', 'above 0', length);
    const radius = checkNumber(ONE, 'radius', orDefault(args.radius, 0), COEFFICIENT);
    checkNumber(ONE, 'maxDistance', orDefault(args.maxDistance, Infinity), DISTANCE);
    const unit = direction.map((part) => part / length);
    single.origin.set(origin);
    single.direction.set(unit);
    this.cast(ONE, single, args);
    const hit = single.hit[0];
    if (hit === RayLimits.miss) return null;
    const distance = single.distance[0];
    const normal = unit.map((_, axis) => single.normal[axis]);
    const point = unit.map((part, axis) => origin[axis] + distance * part - radius * normal[axis]);
    return { hit, distance, point, normal };
  }

  private cast(
    name: string,
    arrays: BallRaysArguments,
    settings: Omit<BallRaysArguments, 'origin' | 'direction' | 'distance'>,
  ): void {
    const { record } = this;
    const { core } = this.storage;
    const call = CAST.callIn(core);
    const { operands } = call;
    const bitsOf = (key: 'group' | 'mask'): number =>
      checkInteger(name, key, orDefault(settings[key], ALL_BITS), LEAST_BITS, ALL_BITS);
    const ignored = this.readIgnored(name, orDefault(settings.ignore, []));
    call.setDim(record[Field.dim >> 2]);
    call.setWord(BallRaysCall.balls, record.byteOffset);
    call.setWord(BallRaysCall.group, bitsOf('group'));
    call.setWord(BallRaysCall.mask, bitsOf('mask'));
    operands.origin.bind(arrays.origin);
    operands.direction.bind(arrays.direction);
    operands.radius.bindScalars(settings.radius);
    operands.maxDistance.bindScalars(orDefault(settings.maxDistance, Infinity));
    operands.distance.bind(arrays.distance);
    operands.normal.bind(arrays.normal);
    operands.hit.bind(asFloats(call, 'hit', arrays.hit));
    call.check();
    try {
      record[Field.obstacleCount >> 2] = this.tracker.loadStill(name);
      const list = ignored.length > 0 ? core.borrow(4 * ignored.length, name) : 0;
      core.words.set(ignored, list >> 2);
      call.setWord(BallRaysCall.ignored, list);
      call.setWord(BallRaysCall.ignoredCount, ignored.length);
      call.run();
    } finally {
      core.returnBorrowed();
    }
  }

  private readIgnored(call: string, value: unknown): Numbers {
    const balls =
      typeof value === 'number'
        ? [value]
        : checkNumbers(call, 'ignore', value, "a ball's index, or an array of them");
    checkIndices(call, 'ignore', balls, this.record[Field.count >> 2]);
    return balls;
  }
}
