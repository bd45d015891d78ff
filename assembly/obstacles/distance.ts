// The signed distance of each shape, and its gradient.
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
  NO_DIRECTION,
  splat,
  squareRoot,
} from '../lanes/lanes';
import { measureGrid } from './grid';
import { ObstacleRecord, Shape } from './obstacle';
import {
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
  PROBE_X,
  PROBE_Y,
  PROBE_Z,
  storeMeasure,
} from './probes';

/** A sphere is a capsule with no length. */
function measureRound(obstacle: ObstacleRecord, probe: usize, end: usize): void {
  const isCapsule = obstacle.shape == Shape.capsule;
  const startX = splat<Wide>(obstacle.x);
  const startY = splat<Wide>(obstacle.y);
  const startZ = splat<Wide>(obstacle.z);
  const radius = splat<Wide>(obstacle.radius);
  const one = splat<Wide>(1);
  // Rounding leaves a point on a capsule's axis with a tiny offset, which may well lie along the
  // axis.
  const axisSquared = isCapsule
    ? lengthSquared<f32>(obstacle.sizeX, obstacle.sizeY, obstacle.sizeZ)
    : 0;
  const least = splat<Wide>(NO_DIRECTION + sqrt<f32>(axisSquared) * 1e-6);
  for (; probe < end; probe += sizeof<Wide>()) {
    let x = load<Wide>(probe, PROBE_X) - startX;
    let y = load<Wide>(probe, PROBE_Y) - startY;
    let z = load<Wide>(probe, PROBE_Z) - startZ;
    if (isCapsule) {
      const axisX = splat<Wide>(obstacle.sizeX);
      const axisY = splat<Wide>(obstacle.sizeY);
      const axisZ = splat<Wide>(obstacle.sizeZ);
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
      choose(atCore, splat<Wide>(obstacle.normalX), x * inverse),
      choose(atCore, splat<Wide>(obstacle.normalY), y * inverse),
      choose(atCore, splat<Wide>(obstacle.normalZ), z * inverse),
    );
  }
}

function measurePlane(obstacle: ObstacleRecord, probe: usize, end: usize): void {
  const pointX = splat<Wide>(obstacle.x);
  const pointY = splat<Wide>(obstacle.y);
  const pointZ = splat<Wide>(obstacle.z);
  const nx = splat<Wide>(obstacle.normalX);
  const ny = splat<Wide>(obstacle.normalY);
  const nz = splat<Wide>(obstacle.normalZ);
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
function measureBox(box: ObstacleRecord, probe: usize, end: usize): void {
  const zero = splat<Wide>(0);
  const one = splat<Wide>(1);
  for (; probe < end; probe += sizeof<Wide>()) {
    const x = load<Wide>(probe, PROBE_X) - splat<Wide>(box.x);
    const y = load<Wide>(probe, PROBE_Y) - splat<Wide>(box.y);
    const z = load<Wide>(probe, PROBE_Z) - splat<Wide>(box.z);
    const localX = combine(x, y, z, box.axisXx, box.axisXy, box.axisXz);
    const pastX = absolute(localX) - splat<Wide>(box.sizeX);
    const localY = combine(x, y, z, box.axisYx, box.axisYy, box.axisYz);
    const pastY = absolute(localY) - splat<Wide>(box.sizeY);
    const localZ = combine(x, y, z, box.axisZx, box.axisZy, box.axisZz);
    const pastZ = absolute(localZ) - splat<Wide>(box.sizeZ);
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
      combine(nx, ny, nz, box.axisXx, box.axisYx, box.axisZx),
      combine(nx, ny, nz, box.axisXy, box.axisYy, box.axisZy),
      combine(nx, ny, nz, box.axisXz, box.axisYz, box.axisZz),
    );
  }
}

/**
 * Fills in the distance and normal of `count` probes, at most a block. Up to three more are written
 * with no meaning.
 */
export function measure(obstacle: ObstacleRecord, probes: usize, count: i32): void {
  const end = probes + ((<usize>count) << 2);
  const shape = obstacle.shape;
  if (shape == Shape.plane) measurePlane(obstacle, probes, end);
  else if (shape == Shape.box) measureBox(obstacle, probes, end);
  else if (shape == Shape.grid) measureGrid(obstacle, probes, end);
  else measureRound(obstacle, probes, end);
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
