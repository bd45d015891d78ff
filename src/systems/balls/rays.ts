import {
  BallRay,
  BallsRecord as Field,
  type BallsExports,
} from '../../../build/generated/bindings.js';
import { checkIndices, checkNumbers, checkPoint } from '../../core/arguments/arrays.js';
import { wrongValue } from '../../core/arguments/errors.js';
import {
  checkInteger,
  checkNumber,
  Keys,
  orDefault,
  type Rule,
} from '../../core/arguments/values.js';
import type { ObstacleTracker } from '../../collision/obstacles/tracker.js';
import type { Storage } from '../../core/system/storage.js';
import { COEFFICIENT } from './options.js';
import { ALL_BITS, COORDINATE, LEAST_BITS } from './properties.js';
import type { BallRayArguments, BallRayHit } from './types.js';

const CALL = 'Balls.castRay';
const KEYS = new Keys(['origin', 'direction', 'radius', 'maxDistance', 'ignore', 'group', 'mask']);
const DISTANCE: Rule = { least: 0, most: Infinity, text: 'a number, 0 or more' };

function readDirection(value: unknown, dim: number): number[] {
  const direction = Array.from(checkPoint(CALL, 'direction', value, dim, COORDINATE));
  const length = Math.sqrt(direction.reduce((sum, part) => sum + part * part, 0));
  if (length === 0) throw wrongValue(CALL, 'the length of direction', 'above 0', length);
  return direction.map((part) => part / length);
}

/** In ascending order, each once. */
function readIgnored(value: unknown, count: number): number[] {
  const balls =
    typeof value === 'number'
      ? [value]
      : checkNumbers(CALL, 'ignore', value, "a ball's index, or an array of them");
  checkIndices(CALL, 'ignore', balls, count);
  return [...new Set(Array.from(balls))].sort((a, b) => a - b);
}

export function castBallRay(
  storage: Storage<BallsExports>,
  record: Uint32Array,
  tracker: ObstacleTracker,
  args: BallRayArguments,
): BallRayHit | null {
  const core = storage.open(CALL);
  const dim = record[Field.dim >> 2];
  KEYS.check(CALL, 'the argument', args);
  const origin = checkPoint(CALL, 'origin', args.origin, dim, COORDINATE);
  const direction = readDirection(args.direction, dim);
  const radius = checkNumber(CALL, 'radius', orDefault(args.radius, 0), COEFFICIENT);
  const maxDistance = checkNumber(
    CALL,
    'maxDistance',
    orDefault(args.maxDistance, Infinity),
    DISTANCE,
  );
  const group = checkInteger(CALL, 'group', orDefault(args.group, ALL_BITS), LEAST_BITS, ALL_BITS);
  const mask = checkInteger(CALL, 'mask', orDefault(args.mask, ALL_BITS), LEAST_BITS, ALL_BITS);
  const ignored = [...readIgnored(orDefault(args.ignore, []), record[Field.count >> 2]), -1];
  try {
    record[Field.obstacleCount >> 2] = tracker.loadStill(CALL);
    const ray = core.borrow(BallRay.byteLength + 4 * ignored.length, CALL);
    const { floats, words } = core;
    const at = (field: BallRay): number => (ray + field) >> 2;
    floats.set(origin, at(BallRay.origin));
    floats.set(direction, at(BallRay.direction));
    floats[at(BallRay.radius)] = radius;
    floats[at(BallRay.distance)] = maxDistance;
    words[at(BallRay.group)] = group;
    words[at(BallRay.mask)] = mask;
    words[at(BallRay.ignored)] = ray + BallRay.byteLength;
    words.set(ignored, at(BallRay.byteLength));
    storage.exports.ballsCastRay(record.byteOffset, ray);
    if (words[at(BallRay.isHit)] === 0) return null;
    const distance = floats[at(BallRay.distance)];
    // Adding 0 turns −0 into 0.
    const normal = direction.map((_, axis) => floats[at(BallRay.normal) + axis] + 0);
    const point = direction.map(
      (part, axis) => origin[axis] + distance * part - radius * normal[axis],
    );
    return { hit: words[at(BallRay.hit)] | 0, distance, point, normal };
  } finally {
    core.returnBorrowed();
  }
}
