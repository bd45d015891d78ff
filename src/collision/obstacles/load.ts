// Checks a list of obstacles and writes it into the pack's one table, where WASM reads it.
import {
  Address,
  Obstacle as Field,
  TableHeader,
  TableLayout,
} from '../../../build/generated/bindings.js';
import { within, wrongType } from '../../core/arguments/errors.js';
import {
  checkBoolean,
  checkInteger,
  checkNumber,
  checkObject,
  FINITE,
  MASS,
  NOT_NEGATIVE,
} from '../../core/arguments/values.js';
import type { Call } from '../../core/pack/call.js';
import type { PackCore } from '../../core/pack/core.js';
import type { Operand } from '../../core/pack/operand.js';
import type { Reader } from './mesh-links.js';
import { badSamplesIn } from './samples.js';
import { setPoint, writeShape } from './shapes.js';
import type { Obstacle } from './types.js';

/** The header's address. */
export const HEADER = Address.obstacles + TableLayout.header;
const NO_OPERANDS: readonly Operand[] = [];
const EVERY_BIT = ~0;
/** A negative friction or restitution stands for the system's own. */
const SYSTEMS_OWN = -1;

export const recordAt = (index: number): number =>
  Address.obstacles + TableLayout.records + index * TableLayout.stride;

/** `1 << 31` and `~0` are negative in JS, and mean their bits. */
const checkBits = (call: string, name: string, bits: unknown): number =>
  checkInteger(call, name, bits, -(2 ** 31), 2 ** 32 - 1);

const isSet = (call: string, name: string, flag: unknown): boolean =>
  flag !== undefined && checkBoolean(call, name, flag);

/** Apart from `writeOptions`, which is then small enough to be inlined. */
function writeGiven(
  core: PackCore,
  call: string,
  record: number,
  obstacle: Obstacle,
  dim: number,
): void {
  const { floats, words } = core;
  const { inside, kinematic, surfaceVelocity, mass, friction, restitution, sensor, group, mask } =
    obstacle;
  if (isSet(call, 'inside', inside)) floats[(record + Field.side) >> 2] = -1;
  if (isSet(call, 'sensor', sensor)) words[(record + Field.isSensor) >> 2] = 1;
  if (mass !== undefined)
    floats[(record + Field.inverseMass) >> 2] = 1 / checkNumber(call, 'mass', mass, MASS);
  if (kinematic !== undefined && !checkBoolean(call, 'kinematic', kinematic))
    words[(record + Field.jumps) >> 2] = 1;
  if (friction !== undefined)
    floats[(record + Field.friction) >> 2] = checkNumber(call, 'friction', friction, NOT_NEGATIVE);
  if (restitution !== undefined)
    floats[(record + Field.restitution) >> 2] = checkNumber(
      call,
      'restitution',
      restitution,
      NOT_NEGATIVE,
    );
  if (group !== undefined) words[(record + Field.group) >> 2] = checkBits(call, 'group', group);
  if (mask !== undefined) words[(record + Field.mask) >> 2] = checkBits(call, 'mask', mask);
  if (surfaceVelocity !== undefined) {
    setPoint(
      core,
      call,
      'surfaceVelocity',
      record + Field.conveyor,
      surfaceVelocity,
      dim,
      FINITE,
      0,
    );
    words[(record + Field.hasConveyor) >> 2] = 1;
  }
}

function writeOptions(
  core: PackCore,
  call: string,
  record: number,
  obstacle: Obstacle,
  dim: number,
): void {
  const { floats, words } = core;
  const at = record >> 2;
  floats[at + Field.side / 4] = 1;
  floats[at + Field.inverseMass / 4] = 0;
  floats[at + Field.friction / 4] = floats[at + Field.restitution / 4] = SYSTEMS_OWN;
  words[at + Field.group / 4] = words[at + Field.mask / 4] = EVERY_BIT;
  words[at + Field.isSensor / 4] = words[at + Field.hasConveyor / 4] = 0;
  words[at + Field.jumps / 4] = 0;
  const hasNone =
    obstacle.inside === undefined &&
    obstacle.kinematic === undefined &&
    obstacle.surfaceVelocity === undefined &&
    obstacle.mass === undefined &&
    obstacle.friction === undefined &&
    obstacle.restitution === undefined &&
    obstacle.sensor === undefined &&
    obstacle.group === undefined &&
    obstacle.mask === undefined;
  if (!hasNone) writeGiven(core, call, record, obstacle, dim);
}

// Errors are made out of line, which leaves the engine's budget for inlining to the checks.
function listError(call: string, obstacles: unknown): Error {
  if (!Array.isArray(obstacles))
    return wrongType(call, 'obstacles', 'an array of obstacles', obstacles);
  return new RangeError(
    `${call}: obstacles must number at most ${TableLayout.capacity}, got ${obstacles.length}`,
  );
}

function obstacleError(
  core: PackCore,
  call: string,
  index: number,
  obstacle: unknown,
  error: unknown,
): unknown {
  core.returnBorrowed();
  checkObject(call, `obstacles[${index}]`, obstacle);
  return within(error, call, `obstacles[${index}]`);
}

/**
 * Writes the table for obstacles that stand still, and returns how many it holds. The reader's
 * `prepareObstacles` must come next. Foreign grids are copied into borrowed memory: call
 * `core.returnBorrowed()` when the table has been used. A kernel passes its operands, since none
 * may write to a grid.
 */
export function writeTable(
  reader: Reader,
  call: string,
  obstacles: unknown,
  dim: number,
  operands = NO_OPERANDS,
): number {
  const { core } = reader;
  const { words } = core;
  if (!Array.isArray(obstacles) || obstacles.length > TableLayout.capacity)
    throw listError(call, obstacles);
  for (let index = 0; index < obstacles.length; index++) {
    const obstacle: Obstacle = obstacles[index];
    const record = recordAt(index);
    try {
      words[(record + Field.shape) >> 2] = writeShape(
        reader,
        call,
        record,
        obstacle,
        dim,
        operands,
      );
      writeOptions(core, call, record, obstacle, dim);
    } catch (error) {
      throw obstacleError(core, call, index, obstacle, error);
    }
  }
  words[(HEADER + TableHeader.count) >> 2] = obstacles.length;
  words[(HEADER + TableHeader.dim) >> 2] = dim;
  words[(HEADER + TableHeader.dt) >> 2] = 0;
  words[(HEADER + TableHeader.later) >> 2] = 0;
  words[(HEADER + TableHeader.lastPoses) >> 2] = 0;
  words[(HEADER + TableHeader.nextPoses) >> 2] = 0;
  words[(HEADER + TableHeader.reactions) >> 2] = 0;
  words[(HEADER + TableHeader.hasSensors) >> 2] = 0;
  return obstacles.length;
}

/** Runs a checked kernel among obstacles. */
export function runAmong(call: Call, obstacles: unknown): void {
  const { core, name, dim, list } = call;
  const badSamples = badSamplesIn(core);
  writeTable(call, name, obstacles, dim, list);
  call.run();
  // A grid in the pack has been spoilt since it was scanned. This names the sample.
  if (badSamplesIn(core) !== badSamples) writeTable(call, name, obstacles, dim, list);
  core.returnBorrowed();
}
