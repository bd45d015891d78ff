// Checks the geometry of each type of obstacle, and writes it into a record.
import { Obstacle as Field, Shape } from '../../../build/generated/bindings.js';
import { checkLength, checkNumbers, checkPoint } from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkNumber,
  FINITE,
  Keys,
  NOT_NEGATIVE,
  orDefault,
  POSITIVE,
  type Rule,
} from '../../core/arguments/values.js';
import { cosineAndSine } from '../../geometry/meshes/turn.js';
import { NO_ROTATION, writeRotation } from '../../geometry/rotations/quaternions.js';
import type { PackCore } from '../../core/pack/core.js';
import type { Operand } from '../../core/pack/operand.js';
import { checkApart } from '../../core/pack/overlap.js';
import { addressOfMesh, type Reader } from './mesh-links.js';
import { checkSamples } from './samples.js';
import type {
  BoxObstacle,
  CapsuleObstacle,
  GridObstacle,
  MeshObstacle,
  Obstacle,
  PlaneObstacle,
  SphereObstacle,
} from './types.js';

const COMMON_KEYS = [
  'inside',
  'kinematic',
  'surfaceVelocity',
  'mass',
  'friction',
  'restitution',
  'sensor',
  'group',
  'mask',
  'userData',
];
const SPHERE_KEYS = new Keys(['type', 'center', 'radius', 'rotation', ...COMMON_KEYS]);
const PLANE_KEYS = new Keys(['type', 'point', 'normal', ...COMMON_KEYS]);
const BOX_KEYS = new Keys(['type', 'center', 'halfExtents', 'rotation', ...COMMON_KEYS]);
const CAPSULE_KEYS = new Keys(['type', 'start', 'end', 'radius', ...COMMON_KEYS]);
const GRID_KEYS = new Keys(['type', 'origin', 'spacing', 'shape', 'values', ...COMMON_KEYS]);
const MESH_KEYS = new Keys(['type', 'mesh', 'center', 'rotation', 'oneWay', ...COMMON_KEYS]);
const MOST_SAMPLES = 1 << 24;

function setVector({ floats }: PackCore, address: number, x: number, y: number, z: number): void {
  floats[address >> 2] = x;
  floats[(address >> 2) + 1] = y;
  floats[(address >> 2) + 2] = z;
}

/** Checks a vector and writes it, with `rest` on the axes that it lacks. Returns its numbers. */
export function setPoint(
  core: PackCore,
  call: string,
  name: string,
  address: number,
  value: unknown,
  dim: number,
  rule: Rule,
  rest: number,
): Numbers {
  const point = checkPoint(call, name, value, dim, rule);
  setVector(core, address, point[0], dim > 1 ? point[1] : rest, dim > 2 ? point[2] : rest);
  return point;
}

/** Its length, which must not be 0. */
function lengthOf(call: string, name: string, vector: Numbers): number {
  let squared = 0;
  for (let axis = 0; axis < vector.length; axis++) squared += vector[axis] * vector[axis];
  if (squared === 0)
    throw new RangeError(`${call}: ${name} must have a length above 0, got all zeros`);
  return Math.sqrt(squared);
}

function writeSphere(
  core: PackCore,
  call: string,
  record: number,
  sphere: SphereObstacle,
  dim: number,
): Shape {
  SPHERE_KEYS.check(call, 'obstacle', sphere);
  setPoint(core, call, 'center', record + Field.position, sphere.center, dim, FINITE, 0);
  core.floats[(record + Field.radius) >> 2] = checkNumber(
    call,
    'radius',
    sphere.radius,
    NOT_NEGATIVE,
  );
  writeAxes(core, call, record, sphere.rotation, dim);
  return Shape.sphere;
}

function writePlane(
  core: PackCore,
  call: string,
  record: number,
  plane: PlaneObstacle,
  dim: number,
): Shape {
  PLANE_KEYS.check(call, 'obstacle', plane);
  setPoint(core, call, 'point', record + Field.position, plane.point, dim, FINITE, 0);
  const normal = checkPoint(call, 'normal', plane.normal, dim, FINITE);
  const length = lengthOf(call, 'normal', normal);
  setVector(
    core,
    record + Field.direction,
    normal[0] / length,
    dim > 1 ? normal[1] / length : 0,
    dim > 2 ? normal[2] / length : 0,
  );
  return Shape.plane;
}

function writeAxes(
  core: PackCore,
  call: string,
  record: number,
  rotation: unknown,
  dim: number,
): void {
  let quaternion: Numbers = NO_ROTATION;
  if (rotation !== undefined && dim === 1)
    throw wrongType(call, 'rotation', 'left out in 1D', rotation);
  if (rotation !== undefined && dim === 2) {
    const half = cosineAndSine(checkNumber(call, 'rotation', rotation, FINITE) / 2);
    quaternion = [0, 0, half[1], half[0]];
  } else if (rotation !== undefined) {
    quaternion = checkPoint(call, 'rotation', rotation, 4, FINITE);
    lengthOf(call, 'rotation', quaternion);
  }
  writeRotation(core.floats, (record + Field.axisX) >> 2, 1, quaternion, 0);
}

function writeBox(
  core: PackCore,
  call: string,
  record: number,
  box: BoxObstacle,
  dim: number,
): Shape {
  BOX_KEYS.check(call, 'obstacle', box);
  setPoint(core, call, 'center', record + Field.position, box.center, dim, FINITE, 0);
  setPoint(core, call, 'halfExtents', record + Field.size, box.halfExtents, dim, NOT_NEGATIVE, 0);
  writeAxes(core, call, record, box.rotation, dim);
  return Shape.box;
}

function writeCapsule(
  core: PackCore,
  call: string,
  record: number,
  capsule: CapsuleObstacle,
  dim: number,
): Shape {
  CAPSULE_KEYS.check(call, 'obstacle', capsule);
  const start = setPoint(
    core,
    call,
    'start',
    record + Field.position,
    capsule.start,
    dim,
    FINITE,
    0,
  );
  const end = checkPoint(call, 'end', capsule.end, dim, FINITE);
  const radius = checkNumber(call, 'radius', capsule.radius, NOT_NEGATIVE);
  // In 1D every point between the ends is on the axis, so the capsule is taken as the interval that
  // it covers.
  if (dim === 1)
    return writeSphere(
      core,
      call,
      record,
      {
        type: 'sphere',
        center: [(start[0] + end[0]) / 2],
        radius: radius + Math.abs(end[0] - start[0]) / 2,
      },
      dim,
    );
  core.floats[(record + Field.radius) >> 2] = radius;
  const x = end[0] - start[0];
  const y = end[1] - start[1];
  const z = dim > 2 ? end[2] - start[2] : 0;
  setVector(core, record + Field.direction, x, y, z);
  // The way out from the axis: +y, or +x for a steep axis, less its part along the axis.
  const squared = x * x + y * y + z * z;
  const isSteep = 2 * y * y > squared;
  const along = squared > 0 ? (isSteep ? x : y) / squared : 0;
  const outX = (isSteep ? 1 : 0) - along * x;
  const outY = (isSteep ? 0 : 1) - along * y;
  const outZ = 0 - along * z;
  const length = Math.sqrt(outX * outX + outY * outY + outZ * outZ);
  setVector(core, record + Field.wayOut, outX / length, outY / length, outZ / length);
  return Shape.capsule;
}

function writeGrid(
  core: PackCore,
  call: string,
  record: number,
  grid: GridObstacle,
  dim: number,
  operands: readonly Operand[],
): Shape {
  GRID_KEYS.check(call, 'obstacle', grid);
  setPoint(core, call, 'origin', record + Field.position, grid.origin, dim, FINITE, 0);
  const { spacing } = grid;
  if (typeof spacing === 'number')
    setVector(
      core,
      record + Field.size,
      checkNumber(call, 'spacing', spacing, POSITIVE),
      spacing,
      spacing,
    );
  else setPoint(core, call, 'spacing', record + Field.size, spacing, dim, POSITIVE, 1);
  const shape = checkPoint(call, 'shape', grid.shape, dim, FINITE);
  let total = 1;
  for (let axis = 0; axis < 3; axis++) {
    const samples =
      axis < dim
        ? checkInteger(
            call,
            ['shape[0]', 'shape[1]', 'shape[2]'][axis],
            shape[axis],
            2,
            MOST_SAMPLES,
          )
        : 1;
    core.words[((record + Field.samplesX) >> 2) + axis] = samples;
    total *= samples;
  }
  const values = checkNumbers(call, 'values', grid.values);
  checkLength(call, 'values', values.length, total, 1);
  let address = core.addressOf(call, 'values', values, 'Float32Array');
  if (address === 0)
    core.floats.set(values, (address = core.borrow(4 * total, `${call}: values`)) >> 2);
  else checkApart(call, 'values', values as Float32Array, operands);
  checkSamples(core, call, values, address);
  core.words[(record + Field.data) >> 2] = address;
  return Shape.grid;
}

function writeMesh(
  reader: Reader,
  call: string,
  record: number,
  obstacle: MeshObstacle,
  dim: number,
): Shape {
  const { core } = reader;
  MESH_KEYS.check(call, 'obstacle', obstacle);
  core.words[(record + Field.data) >> 2] = addressOfMesh(reader, call, obstacle.mesh, dim);
  if (obstacle.center === undefined) setVector(core, record + Field.position, 0, 0, 0);
  else setPoint(core, call, 'center', record + Field.position, obstacle.center, dim, FINITE, 0);
  writeAxes(core, call, record, obstacle.rotation, dim);
  const isOneWay = checkBoolean(call, 'oneWay', orDefault(obstacle.oneWay, false));
  core.words[(record + Field.isOneWay) >> 2] = isOneWay ? 1 : 0;
  return Shape.mesh;
}

export function writeShape(
  reader: Reader,
  call: string,
  record: number,
  obstacle: Obstacle,
  dim: number,
  operands: readonly Operand[],
): Shape {
  const { core } = reader;
  switch (obstacle.type) {
    case 'sphere':
      return writeSphere(core, call, record, obstacle, dim);
    case 'plane':
      return writePlane(core, call, record, obstacle, dim);
    case 'box':
      return writeBox(core, call, record, obstacle, dim);
    case 'capsule':
      return writeCapsule(core, call, record, obstacle, dim);
    case 'mesh':
      return writeMesh(reader, call, record, obstacle, dim);
    default:
      checkChoice(call, 'type', obstacle.type, [
        'sphere',
        'plane',
        'box',
        'capsule',
        'grid',
        'mesh',
      ]);
      return writeGrid(core, call, record, obstacle, dim, operands);
  }
}
