// Many points against one obstacle, four at a time: the signed distance to its nearest feature, and
// the normal there.
import {
  absolute,
  both,
  choose,
  clamp,
  dot,
  drop,
  keep,
  lengthSquared,
  less,
  lessOrEqual,
  maximum,
  minimum,
  NO_DIRECTION,
  splat,
  squareRoot,
} from '../../core/lanes/lanes';
import { readAcross, Row, square, times, writeAcross } from '../../core/lanes/rows';
import { isOpenMesh } from './bounds';
import { poseAt } from './motion';
import { coreOf, measureMesh, measurePosed } from './point';
import {
  COLUMN,
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
  PROBE_X,
  PROBE_Y,
  PROBE_Z,
  storeMeasure,
} from './probes';
import { sampleGrid } from './samples';
import { Scratch, scratchAt } from './scratch';
import { Shape } from './shape';
import { SurfacePoint } from './surface';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';

/** A sphere is a capsule with no length. */
function measureRound(obstacle: Obstacle, pose: Pose, probe: usize, end: usize): void {
  const isCapsule = obstacle.shape == Shape.capsule;
  const startX = splat<Wide>(pose.position.x);
  const startY = splat<Wide>(pose.position.y);
  const startZ = splat<Wide>(pose.position.z);
  const radius = splat<Wide>(obstacle.radius);
  const one = splat<Wide>(1);
  const axisSquared = isCapsule ? square(pose.direction) : <f32>0;
  const least = splat<Wide>(coreOf(pose.direction));
  for (; probe < end; probe += sizeof<Wide>()) {
    let x = load<Wide>(probe, PROBE_X) - startX;
    let y = load<Wide>(probe, PROBE_Y) - startY;
    let z = load<Wide>(probe, PROBE_Z) - startZ;
    if (isCapsule) {
      const axisX = splat<Wide>(pose.direction.x);
      const axisY = splat<Wide>(pose.direction.y);
      const axisZ = splat<Wide>(pose.direction.z);
      const along = clamp(
        dot(x, y, z, axisX, axisY, axisZ) / splat<Wide>(axisSquared),
        splat<Wide>(0),
        one,
      );
      x = x - along * axisX;
      y = y - along * axisY;
      z = z - along * axisZ;
    }
    const length = squareRoot(lengthSquared(x, y, z));
    const inverse = one / length;
    const atCore = less(length, least);
    storeMeasure(
      probe,
      length - radius,
      choose(atCore, splat<Wide>(obstacle.wayOut.x), x * inverse),
      choose(atCore, splat<Wide>(obstacle.wayOut.y), y * inverse),
      choose(atCore, splat<Wide>(obstacle.wayOut.z), z * inverse),
    );
  }
}

function measurePlane(pose: Pose, probe: usize, end: usize): void {
  const pointX = splat<Wide>(pose.position.x);
  const pointY = splat<Wide>(pose.position.y);
  const pointZ = splat<Wide>(pose.position.z);
  const nx = splat<Wide>(pose.direction.x);
  const ny = splat<Wide>(pose.direction.y);
  const nz = splat<Wide>(pose.direction.z);
  for (; probe < end; probe += sizeof<Wide>()) {
    const x = load<Wide>(probe, PROBE_X) - pointX;
    const y = load<Wide>(probe, PROBE_Y) - pointY;
    storeMeasure(probe, dot(x, y, load<Wide>(probe, PROBE_Z) - pointZ, nx, ny, nz), nx, ny, nz);
  }
}

@inline function combine(x: Wide, y: Wide, z: Wide, a: f32, b: f32, c: f32): Wide {
  return dot(x, y, z, splat<Wide>(a), splat<Wide>(b), splat<Wide>(c));
}

@inline function withSignOf(local: Wide, value: Wide): Wide {
  return choose(less(local, splat<Wide>(0)), -value, value);
}

/**
 * From inside, the way out is through the nearest face: of equally near ones the first axis, and
 * its positive side.
 */
function measureBox(box: Obstacle, pose: Pose, probe: usize, end: usize): void {
  const size: Row = box.size + TABLE.lacking;
  const zero = splat<Wide>(0);
  const one = splat<Wide>(1);
  for (; probe < end; probe += sizeof<Wide>()) {
    const x = load<Wide>(probe, PROBE_X) - splat<Wide>(pose.position.x);
    const y = load<Wide>(probe, PROBE_Y) - splat<Wide>(pose.position.y);
    const z = load<Wide>(probe, PROBE_Z) - splat<Wide>(pose.position.z);
    const localX = combine(x, y, z, pose.axisX.x, pose.axisX.y, pose.axisX.z);
    const pastX = absolute(localX) - splat<Wide>(size.x);
    const localY = combine(x, y, z, pose.axisY.x, pose.axisY.y, pose.axisY.z);
    const pastY = absolute(localY) - splat<Wide>(size.y);
    const localZ = combine(x, y, z, pose.axisZ.x, pose.axisZ.y, pose.axisZ.z);
    const pastZ = absolute(localZ) - splat<Wide>(size.z);
    const outX = maximum(pastX, zero);
    const outY = maximum(pastY, zero);
    const outZ = maximum(pastZ, zero);
    const length = squareRoot(lengthSquared(outX, outY, outZ));
    const inverse = one / length;
    const isWithin = less(length, splat<Wide>(NO_DIRECTION));
    const byX = both(lessOrEqual(pastY, pastX), lessOrEqual(pastZ, pastX));
    const yBeforeZ = lessOrEqual(pastZ, pastY);
    const nx = withSignOf(localX, choose(isWithin, keep(byX, one), outX * inverse));
    const ny = withSignOf(localY, choose(isWithin, drop(byX, keep(yBeforeZ, one)), outY * inverse));
    const nz = withSignOf(localZ, choose(isWithin, drop(byX, drop(yBeforeZ, one)), outZ * inverse));
    storeMeasure(
      probe,
      choose(isWithin, maximum(maximum(pastX, pastY), pastZ), length),
      combine(nx, ny, nz, pose.axisX.x, pose.axisY.x, pose.axisZ.x),
      combine(nx, ny, nz, pose.axisX.y, pose.axisY.y, pose.axisZ.y),
      combine(nx, ny, nz, pose.axisX.z, pose.axisY.z, pose.axisZ.z),
    );
  }
}

/** Grids and meshes, whose scattered loads leave nothing for lanes to gain. */
function measureSingly(index: i32, pose: Pose, probe: usize, end: usize, reach: f32): void {
  const found = scratchAt<SurfacePoint>(Scratch.trial);
  const isMesh = obstacleAt(index).shape == Shape.mesh;
  for (; probe < end; probe += 4) {
    const point = readAcross(probe + PROBE_X, COLUMN);
    if (isMesh) measureMesh(index, pose, point, reach, found);
    else measurePosed(index, pose, 0, point, false, found);
    store<f32>(probe, minimum<f32>(found.distance, isMesh ? reach : f32.MAX_VALUE), PROBE_DISTANCE);
    writeAcross(probe + PROBE_NORMAL_X, COLUMN, found.normal);
  }
}

/**
 * Fills in the distance and unit normal of `count` probes, at most a block. Up to three more are
 * written with no meaning. A mesh is searched as far as `reach`, and is never said to be farther.
 */
export function measureProbes(index: i32, time: f32, probes: usize, count: i32, reach: f32): void {
  const obstacle = obstacleAt(index);
  const pose = poseAt(obstacle, time);
  const end = probes + ((<usize>count) << 2);
  const shape = obstacle.shape;
  if (shape == Shape.grid || shape == Shape.mesh) {
    measureSingly(index, pose, probes, end, reach);
    return;
  }
  if (shape == Shape.plane) measurePlane(pose, probes, end);
  else if (shape == Shape.box) measureBox(obstacle, pose, probes, end);
  else measureRound(obstacle, pose, probes, end);
  if (obstacle.side > 0) return;
  for (let probe = probes; probe < end; probe += sizeof<Wide>()) {
    storeMeasure(
      probe,
      -load<Wide>(probe, PROBE_DISTANCE),
      -load<Wide>(probe, PROBE_NORMAL_X),
      -load<Wide>(probe, PROBE_NORMAL_Y),
      -load<Wide>(probe, PROBE_NORMAL_Z),
    );
  }
}

/**
 * The same for a penalty on φ as it was given, with nothing moving: a grid's values and slope are
 * not normalised, and an open mesh is solid at any depth. Without `isExact`, a distance above 0 may
 * be given as 0.
 */
export function measurePenalty(index: i32, probes: usize, count: i32, isExact: bool): void {
  const obstacle = obstacleAt(index);
  if (obstacle.shape != Shape.grid) {
    measureProbes(index, 0, probes, count, isExact || isOpenMesh(obstacle) ? Infinity : 0);
    return;
  }
  for (let probe = probes; probe < probes + ((<usize>count) << 2); probe += 4) {
    const offset = readAcross(probe + PROBE_X, COLUMN) - obstacle.position;
    const sample = times(sampleGrid(obstacle, offset, false), obstacle.side);
    storeMeasure<f32>(probe, sample.w, sample.x, sample.y, sample.z);
  }
}
