// Particles against obstacles: no bounce, and Coulomb friction. An obstacle that was moved travels there during the step.
import {
  add, addProduct, anyLane, both, choose, clamp, divide, dot, keep, lengthSquared, less, lessOrEqual, maximum, minimum, multiply, negate,
  splat, squareRoot, subtract,
} from '../lanes/lanes';
import { measure } from '../obstacles/distance';
import { obstacleAt, Shape } from '../obstacles/obstacle';
import { COLUMN, PROBE_DISTANCE, PROBE_NORMAL_X, PROBE_NORMAL_Y, PROBE_NORMAL_Z, PROBES_BYTES } from '../obstacles/probes';
import { BLOCK, threadScratch } from '../pack/memory';
import { Detail, Group, groupAt, Network, Patch, ROW, timeLeft } from './records';
import { addScaled } from './rows';

export const enum Touch {
  /** Finds each particle's clearance for the step. */
  survey,
  /** Stops the particles that the substep took inside. */
  stop,
  /** Verlet's last half kick moves nothing, but would leave a resting particle with a velocity. */
  settle,
}

/** The list of groups follows the probes in the thread's scratch. */
const LIST: usize = PROBES_BYTES;

/** Where the listed particles are to an obstacle that has `left` seconds of its way to go. */
function stage(listEnd: usize, obstacleVelocity: usize, left: f32): void {
  for (let axis: usize = 0; axis < 3; axis++) {
    const toGo = splat<Wide>(load<f32>(obstacleVelocity + 4 * axis) * left);
    for (let entry = threadScratch + LIST, probe = threadScratch + axis * COLUMN; entry < listEnd; entry += 4, probe += ROW) {
      for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
        const at = load<usize>(entry) + axis * ROW + lane;
        store<Wide>(probe + lane, add(load<Wide>(at, Group.start), add(load<Wide>(at, Group.shift), toGo)));
      }
    }
  }
}

/** `slope` bounds how fast φ falls with distance, and `travel` is how far the obstacle goes in the step. */
function narrowClearances(network: Network, listEnd: usize, slope: f32, travel: f32): void {
  const toDetail = network.toDetail, zero = splat<Wide>(0), share = splat<Wide>(0.99 / slope), margin = splat<Wide>(travel);
  for (let entry = threadScratch + LIST, probe = threadScratch; entry < listEnd; entry += 4, probe += ROW) {
    for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
      const lanes = load<usize>(entry) + lane;
      const gap = subtract(load<Wide>(probe + lane, PROBE_DISTANCE), load<Wide>(lanes + toDetail, Detail.radius));
      const free = maximum(zero, subtract(multiply(gap, share), margin));
      store<Wide>(lanes, minimum(load<Wide>(lanes, Group.clearance), multiply(free, free)), Group.clearance);
    }
  }
}

/** Only the speed of approach is taken from the velocity, so a particle that is found deep inside is put out, and not thrown. */
function respond(network: Network, listEnd: usize, obstacleVelocity: usize, isSettling: bool): void {
  const toDetail = network.toDetail, zero = splat<Wide>(0), one = splat<Wide>(1), h = splat<Wide>(network.h), inverseH = divide(one, h);
  for (let entry = threadScratch + LIST, probes = threadScratch; entry < listEnd; entry += 4, probes += ROW) {
    for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
      const lanes = load<usize>(entry) + lane, probe = probes + lane;
      const overlap = subtract(load<Wide>(lanes + toDetail, Detail.radius), load<Wide>(probe, PROBE_DISTANCE));
      if (!isSettling && !anyLane(less(zero, overlap))) continue;
      let nx = load<Wide>(probe, PROBE_NORMAL_X), ny = load<Wide>(probe, PROBE_NORMAL_Y), nz = load<Wide>(probe, PROBE_NORMAL_Z);
      // A grid's slope is not 1, and may be 0.
      const slope = squareRoot(lengthSquared(nx, ny, nz));
      const inverse = keep(both(less(splat<Wide>(1e-6), slope), less(zero, load<Wide>(lanes, Group.inverseMass))), divide(one, slope));
      nx = multiply(nx, inverse);
      ny = multiply(ny, inverse);
      nz = multiply(nz, inverse);
      const depth = multiply(overlap, inverse);
      let x = subtract(load<Wide>(lanes, Group.velocity), splat<Wide>(load<f32>(obstacleVelocity)));
      let y = subtract(load<Wide>(lanes + ROW, Group.velocity), splat<Wide>(load<f32>(obstacleVelocity, 4)));
      let z = subtract(load<Wide>(lanes + 2 * ROW, Group.velocity), splat<Wide>(load<f32>(obstacleVelocity, 8)));
      const inward = negate(dot(x, y, z, nx, ny, nz)), approach = maximum(zero, inward), toSurface = multiply(depth, inverseH);
      const impulse = isSettling ? keep(lessOrEqual(negate(toSurface), approach), approach) : clamp(toSurface, zero, approach);
      x = addProduct(x, inward, nx);
      y = addProduct(y, inward, ny);
      z = addProduct(z, inward, nz);
      const sliding = squareRoot(lengthSquared(x, y, z)), grip = multiply(load<Wide>(lanes + toDetail, Detail.friction), impulse);
      const braking = negate(keep(less(zero, grip), choose(less(grip, sliding), divide(grip, sliding), one)));
      addScaled(lanes + Group.velocity, one, addProduct(multiply(impulse, nx), braking, x),
        addProduct(multiply(impulse, ny), braking, y), addProduct(multiply(impulse, nz), braking, z));
      if (isSettling) continue;
      const push = maximum(zero, depth), slip = multiply(braking, h);
      addScaled(lanes + Group.shift, one, addProduct(multiply(push, nx), slip, x), addProduct(multiply(push, ny), slip, y), addProduct(multiply(push, nz), slip, z));
    }
  }
}

/** Lists the groups of [group, end) that have used up their clearance, and returns the list's end. */
function listClose(group: usize, end: usize, isSurvey: bool): usize {
  let listEnd = threadScratch + LIST;
  for (; group < end; group += Group.byteLength) {
    let isClose = isSurvey;
    for (let lanes = group; lanes < group + ROW; lanes += sizeof<Wide>()) {
      if (isSurvey) store<Wide>(lanes, splat<Wide>(Infinity), Group.clearance);
      const travel = lengthSquared(load<Wide>(lanes, Group.shift), load<Wide>(lanes + ROW, Group.shift), load<Wide>(lanes + 2 * ROW, Group.shift));
      isClose = <bool>(<i32>isClose | <i32>anyLane(lessOrEqual(load<Wide>(lanes, Group.clearance), travel)));
    }
    store<usize>(listEnd, group);
    listEnd += <usize>isClose << 2;
  }
  return listEnd;
}

export function touchObstacles(network: Network, tile: Patch, touch: Touch): void {
  for (let first = tile.firstGroup; network.obstacleCount && first < tile.endGroup; first += BLOCK / 4) {
    const listEnd = listClose(groupAt(network, first), groupAt(network, min(first + BLOCK / 4, tile.endGroup)), touch == Touch.survey);
    const probeCount = <i32>(listEnd - threadScratch - LIST);
    for (let index = 0; probeCount && index < network.obstacleCount; index++) {
      const obstacle = obstacleAt(index), velocity = network.obstacleVelocities + <usize>index * ROW;
      stage(listEnd, velocity, timeLeft(network));
      measure(obstacle, threadScratch, probeCount);
      if (touch != Touch.survey) respond(network, listEnd, velocity, touch == Touch.settle);
      else narrowClearances(network, listEnd, obstacle.shape == Shape.grid ? 4 : 1, load<f32>(velocity, 12) * network.dt);
    }
  }
}
