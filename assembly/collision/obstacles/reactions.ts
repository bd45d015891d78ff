// What a system does to its obstacles: the impulses that they receive, and how those with a mass
// yield to them.
import { maximum } from '../../core/lanes/lanes';
import { cross, inner, makeRow, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { hasWorkers } from '../../core/threads/team';
import { findBounds, leverOf } from './bounds';
import { noteFall } from './coupling';
import { keptAt } from './kept';
import { MeshHeader } from './mesh';
import { movePose, pivotOf, poseAt, toLocal, toWorld } from './motion';
import { Shape } from './shape';
import { Obstacle, obstacleAt, Pose, TABLE } from './table';
import { growTree } from './tree';

/**
 * Each of an obstacle's six sums is a row of i64 digits, in base 2¹⁶ with no carries. A float adds
 * its whole mantissa to one digit, so the sum is exact, and the same in any order on any thread.
 */
export const enum ReactionSums {
  digits = 8,
  digitBits = 16,
  /** The lowest digit counts in units of 2 to the minus this. */
  fractionBits = 87,
  /** Byte offsets. */
  impulse = 0,
  angularImpulse = 192,
  isUsed = 384,
  stride = 392,
}

const SUM_BYTES: usize = 8 * ReactionSums.digits;
/** An f32 is its mantissa, as an integer, times 2 to its exponent field less this. */
const EXPONENT_BIAS = 150;

@inline function sumsOf(index: i32): usize {
  return TABLE.reactions + <usize>index * ReactionSums.stride;
}

export function clearReaction(index: i32): void {
  if (load<i32>(sumsOf(index), ReactionSums.isUsed) != 0)
    memory.fill(sumsOf(index), 0, ReactionSums.stride);
}

function addExactly(sum: usize, value: f32, isShared: bool): void {
  const bits = reinterpret<i32>(value);
  const exponent = ((bits >> 23) & 255) - EXPONENT_BIAS + ReactionSums.fractionBits;
  if (exponent < 0) return;
  const place = min(exponent, ReactionSums.digits * ReactionSums.digitBits - 1);
  const mantissa = (bits & 0x7fffff) | 0x800000;
  const amount = (<i64>(bits < 0 ? -mantissa : mantissa)) << (place & (ReactionSums.digitBits - 1));
  const digit = sum + 8 * (<usize>place / ReactionSums.digitBits);
  if (ASC_FEATURE_THREADS && isShared) atomic.add<i64>(digit, amount);
  else store<i64>(digit, load<i64>(digit) + amount);
}

function addRow(index: i32, part: usize, row: Row): void {
  const sums = sumsOf(index);
  const isShared = hasWorkers();
  store<i32>(sums, 1, ReactionSums.isUsed);
  addExactly(sums + part, row.x, isShared);
  addExactly(sums + part + SUM_BYTES, row.y, isShared);
  addExactly(sums + part + 2 * SUM_BYTES, row.z, isShared);
}

/** Records a couple that the obstacle receives. */
export function addAngularReaction(index: i32, angularImpulse: Row): void {
  if (TABLE.reactions != 0) addRow(index, ReactionSums.angularImpulse, angularImpulse);
}

/** Records an impulse that the obstacle receives at a point. One with a mass needs one thread. */
export function addReaction(index: i32, point: Row, impulse: Row): void {
  if (TABLE.reactions == 0) return;
  // About the position that the user gave, which an obstacle that has yielded has left.
  const given = keptAt(TABLE.nextPoses, index).position;
  addRow(index, ReactionSums.impulse, impulse);
  if (obstacleAt(index).inverseMass > 0) noteFall(index, impulse);
  addRow(index, ReactionSums.angularImpulse, cross(point - given, impulse));
}

/** `value` / `divisor`, or 0 about an axis that the obstacle has no size across. */
@inline function share(value: f32, divisor: f32): f32 {
  return divisor > 0 ? value / divisor : 0;
}

/**
 * The spin that an angular impulse gives a uniform solid of the obstacle's shape and mass. A mesh
 * counts as its box, a capsule as a cylinder, and planes and grids do not turn.
 */
export function spinFrom(obstacle: Obstacle, pose: Pose, angularImpulse: Row): Row {
  const shape = obstacle.shape;
  const perMass = times(angularImpulse, obstacle.inverseMass);
  const radiusSquared = obstacle.radius * obstacle.radius;
  if (shape == Shape.plane || shape == Shape.grid) return zeroRow();
  if (shape == Shape.sphere || shape == Shape.capsule) {
    const span = pose.direction;
    const round = radiusSquared * (TABLE.dim == 3 ? <f32>0.4 : <f32>0.5);
    const length = sqrt<f32>(square(span));
    const across = round + (length * (length + <f32>3 * obstacle.radius)) / 12;
    const axial = times(span, share(inner(perMass, span), square(span)));
    return times(axial, share(1, round)) + times(perMass - axial, share(1, across));
  }
  let squares = obstacle.size * obstacle.size;
  if (shape == Shape.mesh) {
    const mesh = changetype<MeshHeader>(obstacle.data);
    squares = maximum<Row>(mesh.low * mesh.low, mesh.high * mesh.high);
  }
  const local = times(toLocal(pose, perMass), 3);
  return toWorld(
    pose,
    makeRow(
      share(local.x, squares.y + squares.z),
      share(local.y, squares.x + squares.z),
      share(local.z, squares.x + squares.y),
    ),
  );
}

/** The speed along a unit direction that a unit impulse along it gives the obstacle at a point. */
export function yieldAlong(index: i32, point: Row, direction: Row, time: f32): f32 {
  const obstacle = obstacleAt(index);
  if (obstacle.inverseMass == 0) return 0;
  const pose = poseAt(obstacle, time);
  const moment = cross(point - pivotOf(obstacle, pose), direction);
  return obstacle.inverseMass + inner(moment, spinFrom(obstacle, pose, moment));
}

/**
 * Moves the obstacle's last pose for `seconds`, about its centre of mass. With `isLasting`, it also
 * keeps the velocity.
 */
export function displace(
  obstacle: Obstacle,
  velocity: Row,
  spin: Row,
  seconds: f32,
  isLasting: bool,
): void {
  movePose(obstacle, obstacle, times(velocity, seconds), times(spin, seconds), 1);
  if (!isLasting) return;
  obstacle.velocity += velocity;
  obstacle.spin += spin;
  obstacle.isMoving = TABLE.anyMoves = true;
  if (square(spin) > 0) obstacle.isTurning = true;
}

/** Tells the next step that a push has moved the obstacle off its way. */
export function noteYield(index: i32, shift: Row, turn: Row): void {
  const next = keptAt(TABLE.nextPoses, index);
  next.shift += shift;
  next.turn += turn;
  next.pushed = 1;
}

/** Moves the obstacle as an impulse would in `seconds`. With `isNoted`, the next step is told. */
function respond(
  index: i32,
  point: Row,
  impulse: Row,
  time: f32,
  seconds: f32,
  isLasting: bool,
  isNoted: bool,
): void {
  const obstacle = obstacleAt(index);
  if (obstacle.inverseMass == 0 || square(impulse) == 0) return;
  const pose = poseAt(obstacle, time);
  const spin = spinFrom(obstacle, pose, cross(point - pivotOf(obstacle, pose), impulse));
  const velocity = times(impulse, obstacle.inverseMass);
  displace(obstacle, velocity, spin, seconds, isLasting);
  const noted = isLasting ? seconds + TABLE.later : seconds;
  if (isNoted) noteYield(index, times(velocity, noted), times(spin, noted));
  obstacle.drift += times(velocity, seconds);
  obstacle.driftTurn += times(spin, seconds);
  findBounds(obstacle);
  growTree(obstacle);
}

/**
 * Whether pushes have moved any of an obstacle by more than `tolerance`, since this last said so.
 */
export function hasDrifted(index: i32, tolerance: f32): bool {
  const obstacle = obstacleAt(index);
  const lever = leverOf(obstacle);
  if (norm(obstacle.drift) + norm(obstacle.driftTurn) * lever <= tolerance) return false;
  obstacle.drift = obstacle.driftTurn = zeroRow();
  return true;
}

/**
 * An obstacle with a mass moves by an impulse from `time` on. Not for tasks. It adds no reaction.
 */
export function pushObstacle(index: i32, point: Row, impulse: Row, time: f32): void {
  respond(index, point, impulse, time, TABLE.dt - time, true, true);
}

/**
 * The same for a bounce, which the next step forgets. To steer back from each would heat a gas.
 */
export function strikeObstacle(index: i32, point: Row, impulse: Row, time: f32): void {
  respond(index, point, impulse, time, TABLE.dt - time, true, false);
}

/** The same for a correction of position, which leaves no velocity. */
export function shiftObstacle(index: i32, point: Row, massTimesShift: Row, time: f32): void {
  respond(index, point, massTimesShift, time, 1, false, true);
}

/** Moves an obstacle with a mass by a shift and a rotation vector, and tells the next step. */
export function moveObstacle(index: i32, shift: Row, turn: Row): void {
  const obstacle = obstacleAt(index);
  displace(obstacle, shift, turn, 1, false);
  noteYield(index, shift, turn);
  findBounds(obstacle);
  growTree(obstacle);
}
