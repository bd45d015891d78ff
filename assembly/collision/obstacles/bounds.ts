// The box that an obstacle stays in for the whole step.
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { makeRow, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { MeshHeader } from './mesh';
import { poseAt, stretchSpeed, toWorld } from './motion';
import { extentOfGrid, overhangOfGrid } from './samples';
import { Scratch } from './scratch';
import { Shape } from './shape';
import { roundingAt } from './surface';
import { Obstacle, obstacleAt, TABLE } from './table';

/** Among no more obstacles than this, finding bounds can cost more than they save. */
export const FEW = 8;

@inline export function everyAxis(value: f32): Row {
  return makeRow(value, value, value);
}

/** The half extents, along the world's axes, of a box in the obstacle's own. */
function halfExtentsOf(obstacle: Obstacle, half: Row): Row {
  const alongX = times(absolute<Row>(obstacle.axisX), half.x);
  const alongY = times(absolute<Row>(obstacle.axisY), half.y);
  return alongX + alongY + times(absolute<Row>(obstacle.axisZ), half.z);
}

/** No point of a box, a mesh or a capsule's axis is farther from its pivot. Else it is 0. */
export function leverOf(obstacle: Obstacle): f32 {
  if (obstacle.shape == Shape.capsule) {
    const longest = norm(obstacle.direction) * max<f32>(1, <f32>1 - obstacle.growth * TABLE.dt);
    return longest * max(obstacle.pivot, <f32>1 - obstacle.pivot);
  }
  if (obstacle.shape == Shape.box) return norm(obstacle.size);
  if (obstacle.shape != Shape.mesh) return 0;
  const mesh = changetype<MeshHeader>(obstacle.data);
  return norm(maximum<Row>(absolute<Row>(mesh.low), absolute<Row>(mesh.high)));
}

@inline export function isOpenMesh(obstacle: Obstacle): bool {
  return obstacle.shape == Shape.mesh && changetype<MeshHeader>(obstacle.data).enclosure <= 0;
}

function isUnbounded(obstacle: Obstacle): bool {
  const shape = obstacle.shape;
  if (isOpenMesh(obstacle)) return TABLE.isPenalty;
  return obstacle.side < 0 || shape == Shape.plane || (shape == Shape.grid && TABLE.count <= FEW);
}

/** Sets `low`, `high` and `speed`. */
export function findBounds(obstacle: Obstacle): void {
  const shape = obstacle.shape;
  let swing: f32 = 0;
  obstacle.speed = 0;
  if (obstacle.isMoving) {
    const lever = leverOf(obstacle) + obstacle.radius;
    const angle = norm(obstacle.spin) * TABLE.dt;
    obstacle.speed =
      norm(obstacle.velocity) + norm(obstacle.spin) * lever + abs(stretchSpeed(obstacle));
    // A capsule's ends are bounded by their chords, and by how far their arcs can leave those.
    const arc = angle * (angle / 8 + (abs(obstacle.growth) * TABLE.dt) / 4);
    swing = minimum<f32>(shape == Shape.capsule ? arc : angle, 2) * leverOf(obstacle);
  }
  if (isUnbounded(obstacle)) {
    obstacle.low = everyAxis(-Infinity);
    obstacle.high = everyAxis(Infinity);
    return;
  }
  let middle = zeroRow();
  let half = everyAxis(obstacle.radius);
  if (shape == Shape.box) {
    half = halfExtentsOf(obstacle, obstacle.size);
  } else if (shape == Shape.mesh) {
    const mesh = changetype<MeshHeader>(obstacle.data);
    middle = toWorld(obstacle, times(mesh.low + mesh.high, 0.5));
    half = halfExtentsOf(obstacle, times(mesh.high - mesh.low, 0.5));
  } else if (shape == Shape.grid) {
    middle = times(extentOfGrid(obstacle), 0.5);
    half = middle + everyAxis(overhangOfGrid(obstacle));
  }
  const last = obstacle.position + middle;
  const first = last - times(obstacle.velocity, TABLE.dt);
  let low = minimum<Row>(first, last);
  let high = maximum<Row>(first, last);
  if (shape == Shape.capsule) {
    const began = poseAt(obstacle, 0, Scratch.otherPose);
    const firstEnd = began.position + began.direction;
    const lastEnd = last + obstacle.direction;
    low = minimum<Row>(minimum<Row>(began.position, last), minimum<Row>(firstEnd, lastEnd));
    high = maximum<Row>(maximum<Row>(began.position, last), maximum<Row>(firstEnd, lastEnd));
  }
  const margin = half + everyAxis(swing + roundingAt(absolute<Row>(last) + half, zeroRow()));
  obstacle.low = low - margin;
  obstacle.high = high + margin;
}

/** A bound on the speed of an obstacle's surface within a box. */
export function speedWithin(index: i32, low: Row, high: Row): f32 {
  const obstacle = obstacleAt(index);
  const isEndless = !(square(obstacle.high - obstacle.low) < Infinity);
  if (!obstacle.isTurning || !isEndless) return obstacle.speed;
  const arm = maximum<Row>(absolute(low - obstacle.position), absolute(high - obstacle.position));
  return obstacle.speed + norm(obstacle.spin) * norm(arm);
}
