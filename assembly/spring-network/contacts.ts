// Particles against obstacles: no bounce, and Coulomb friction. An obstacle that was moved travels
// there during the step.
import {
  anyLane,
  clamp,
  dot,
  keep,
  lengthSquared,
  less,
  lessOrEqual,
  loadSplat,
  maskBits,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../lanes/lanes';
import { measure } from '../obstacles/distance';
import { obstacleAt, Shape } from '../obstacles/obstacle';
import {
  COLUMN,
  PROBE_DISTANCE,
  PROBE_NORMAL_X,
  PROBE_NORMAL_Y,
  PROBE_NORMAL_Z,
  PROBE_X,
  PROBES_BYTES,
} from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import {
  Detail,
  ParticleGroup as Group,
  groupAt,
  Network,
  nextLane,
  Patch,
  ROW,
  timeLeft,
} from './records';
import { addScaled, loadRow } from './rows';

export const enum Touch {
  /** Finds each particle's clearance for the step. */
  survey,
  /** Stops the particles that the substep took inside. */
  stop,
  /** Verlet's last half kick moves nothing, but would leave a resting particle with a velocity. */
  settle,
}

/** One more column of the probes: the address of the lanes that they stand for. */
const OWNER: usize = PROBES_BYTES;
/**
 * Three more: from each probe to its particle. Without it, one that rests far from the origin would
 * hop by roundings, and creep downhill.
 */
const LEFT_OVER: usize = OWNER + COLUMN;

/**
 * A particle this close, in m, has no clearance: rounding alone may have lifted it off the surface.
 */
const TOUCHING: f32 = 1e-4;

/**
 * Makes probes of the groups of [group, end) that have used up their clearance, and returns where
 * they end.
 */
function listClose(group: usize, end: usize, isSurvey: bool): usize {
  let probe = threadScratch;
  for (; group < end; group += Group.byteLength) {
    let close = 0;
    let lane: usize = 0;
    do {
      const lanes = group + lane;
      if (isSurvey) store<Wide>(lanes, splat<Wide>(0), Group.clearance);
      close |= maskBits(
        lessOrEqual(
          load<Wide>(lanes, Group.clearance),
          lengthSquared(loadRow(lanes, 0), loadRow(lanes, 1), loadRow(lanes, 2)),
        ),
      );
      store<usize>(probe + lane, lanes, OWNER);
    } while ((lane = nextLane(lane)));
    probe += (<usize>(close != 0)) << 4;
  }
  return probe;
}

/** Where the particles are to an obstacle that has `left` seconds of its way to go. */
function stage(end: usize, obstacleVelocity: usize, left: f32): void {
  for (let axis: usize = 0; axis < 3; axis++) {
    const travel = splat<Wide>(load<f32>(obstacleVelocity + 4 * axis) * left);
    for (let probe = threadScratch; probe < end; probe += sizeof<Wide>()) {
      const row = load<usize>(probe, OWNER) + axis * ROW;
      const start = load<Wide>(row, Group.start);
      const shift = load<Wide>(row, Group.shift) + travel;
      const point = start + shift;
      store<Wide>(probe + axis * COLUMN, point, PROBE_X);
      store<Wide>(probe + axis * COLUMN, shift - (point - start), LEFT_OVER);
    }
  }
}

/**
 * `trust` is the least distance for each unit of φ, and `travel` is how far the obstacle goes in
 * the step.
 */
function narrowClearances(
  network: Network,
  end: usize,
  trust: f32,
  travel: f32,
  isFirst: bool,
): void {
  const toDetail = network.toDetail;
  const zero = splat<Wide>(0);
  const share = splat<Wide>(trust);
  const margin = splat<Wide>(travel + TOUCHING);
  for (let probe = threadScratch; probe < end; probe += sizeof<Wide>()) {
    const lanes = load<usize>(probe, OWNER);
    const gap = load<Wide>(probe, PROBE_DISTANCE) - load<Wide>(lanes + toDetail, Detail.radius);
    const free = maximum(zero, gap * share - margin);
    const squared = free * free;
    store<Wide>(
      lanes,
      isFirst ? squared : minimum(load<Wide>(lanes, Group.clearance), squared),
      Group.clearance,
    );
  }
}

/**
 * Only the speed of approach is taken from the velocity, so a particle that is found deep inside is
 * put out, and not thrown.
 */
function respond(
  network: Network,
  end: usize,
  obstacleVelocity: usize,
  isGrid: bool,
  isSettling: bool,
): void {
  const toDetail = network.toDetail;
  const hasFriction = network.hasFriction;
  const zero = splat<Wide>(0);
  const inverseH = splat<Wide>(1 / network.h);
  for (let probe = threadScratch; probe < end; probe += sizeof<Wide>()) {
    const lanes = load<usize>(probe, OWNER);
    const velocity = lanes + Group.velocity;
    let nx = load<Wide>(probe, PROBE_NORMAL_X);
    let ny = load<Wide>(probe, PROBE_NORMAL_Y);
    let nz = load<Wide>(probe, PROBE_NORMAL_Z);
    let depth =
      load<Wide>(lanes + toDetail, Detail.radius) -
      load<Wide>(probe, PROBE_DISTANCE) -
      dot(
        load<Wide>(probe, LEFT_OVER),
        load<Wide>(probe, LEFT_OVER + COLUMN),
        load<Wide>(probe, LEFT_OVER + 2 * COLUMN),
        nx,
        ny,
        nz,
      );
    if (!isSettling && !anyLane(less(zero, depth))) continue;
    if (isGrid) {
      // Its slope need not be 1, and may be 0.
      const slope = squareRoot(lengthSquared(nx, ny, nz));
      const inverse = keep(less(splat<Wide>(1e-6), slope), splat<Wide>(1) / slope);
      nx = nx * inverse;
      ny = ny * inverse;
      nz = nz * inverse;
      depth = depth * inverse;
    }
    let x = loadSplat<Wide>(obstacleVelocity) - loadRow(velocity, 0);
    let y = loadSplat<Wide>(obstacleVelocity + 4) - loadRow(velocity, 1);
    let z = loadSplat<Wide>(obstacleVelocity + 8) - loadRow(velocity, 2);
    const isFree = less(zero, load<Wide>(lanes, Group.inverseMass));
    const inward = dot(x, y, z, nx, ny, nz);
    const approach = keep(isFree, maximum(zero, inward));
    const toSurface = depth * inverseH;
    const impulse = isSettling
      ? keep(lessOrEqual(-toSurface, approach), approach)
      : clamp(toSurface, zero, approach);
    addScaled(velocity, impulse, nx, ny, nz);
    if (!isSettling) addScaled(lanes + Group.shift, keep(isFree, maximum(zero, depth)), nx, ny, nz);
    if (!hasFriction) continue;
    x = x - inward * nx;
    y = y - inward * ny;
    z = z - inward * nz;
    const grip = load<Wide>(lanes + toDetail, Detail.friction) * impulse;
    const braking = keep(
      less(zero, grip),
      grip / maximum(grip, squareRoot(lengthSquared(x, y, z))),
    );
    addScaled(velocity, braking, x, y, z);
    if (!isSettling) addScaled(lanes + Group.shift, braking * splat<Wide>(network.h), x, y, z);
  }
}

export function touchObstacles(network: Network, tile: Patch, touch: Touch): void {
  for (
    let first = tile.firstGroup;
    network.obstacleCount && first < tile.endGroup;
    first += BLOCK / 4
  ) {
    const end = listClose(
      groupAt(network, first),
      groupAt(network, min(first + BLOCK / 4, tile.endGroup)),
      touch == Touch.survey,
    );
    for (let index = 0; end > threadScratch && index < network.obstacleCount; index++) {
      const obstacle = obstacleAt(index);
      const isGrid = obstacle.shape == Shape.grid;
      const velocity = network.obstacleVelocities + <usize>index * ROW;
      // In a container's corner, each wall takes a turn.
      for (
        let turns = obstacle.shape == Shape.box && obstacle.side < 0 ? network.dim : 1;
        turns > 0;
        turns--
      ) {
        stage(end, velocity, timeLeft(network));
        measure(obstacle, threadScratch, <i32>((end - threadScratch) >> 2));
        if (touch != Touch.survey) respond(network, end, velocity, isGrid, touch == Touch.settle);
        else
          narrowClearances(
            network,
            end,
            isGrid ? 0.25 : 0.99,
            load<f32>(velocity, 12) * network.dt,
            index == 0,
          );
      }
    }
  }
}
