// What contact with obstacles does to one particle: no bounce, and Coulomb friction. Only the speed
// of approach is taken from the velocity, so a particle that is found deep inside is put out, and
// not thrown.
import { coulombShare } from '../../collision/contacts/friction';
import {
  findPushes,
  HalfSpace,
  halfSpaceAt,
  sumOfPushes,
} from '../../collision/contacts/half-spaces';
import { contactAt, findContacts } from '../../collision/obstacles/contacts';
import {
  addAngularReaction,
  addReaction,
  pushObstacle,
  shiftObstacle,
  yieldAlong,
} from '../../collision/obstacles/reactions';
import { roundingAt, SurfacePoint } from '../../collision/obstacles/surface';
import { BallPath, sweepBall } from '../../collision/obstacles/sweep';
import { anyObstacleYields, frictionWith } from '../../collision/obstacles/table';
import { maximum, minimum } from '../../core/lanes/lanes';
import {
  cross,
  inner,
  norm,
  over,
  Row,
  square,
  times,
  withoutW,
  zeroRow,
} from '../../core/lanes/rows';
import { Particle } from './particles';
import { NetworkPart } from './records';
import { ContactScratch, scratchFor } from './contact/scratch';

/** With less, the two pushes on a particle that is squeezed would cancel to rounding. */
const LEAST_GIVE: f32 = 1e-4;
/** A corner has three walls. */
const MOST_STRIKES = 3;

/**
 * Impulses on one obstacle, summed here because recording each would take longer than the contact.
 */
@unmanaged class Pending {
  point: Row;
  impulse: Row;
  moment: Row;
  /** −1 if there are none. */
  obstacle: i32;
}

@inline function pending(): Pending {
  return changetype<Pending>(scratchFor(ContactScratch.reaction));
}

@inline export function openReactions(): void {
  pending().obstacle = -1;
}

export function closeReactions(): void {
  const sums = pending();
  if (sums.obstacle < 0) return;
  addReaction(sums.obstacle, sums.point, sums.impulse);
  addAngularReaction(sums.obstacle, sums.moment);
  sums.obstacle = -1;
}

/** `impulse` is what the obstacle receives. */
@inline export function noteReaction(obstacle: i32, point: Row, impulse: Row): void {
  const sums = pending();
  if (sums.obstacle != obstacle) {
    closeReactions();
    sums.obstacle = obstacle;
    sums.point = point;
    sums.impulse = zeroRow();
    sums.moment = zeroRow();
  }
  sums.impulse += impulse;
  sums.moment += cross(point - sums.point, impulse);
}

/**
 * Whether a point that moved by `travel`, as the obstacle sees it, set out from behind the surface
 * that it is now nearest to. It may then have gone through, or past the middle of, a thin solid.
 */
@inline export function cameFromBehind(
  point: Row,
  distance: f32,
  normal: Row,
  travel: Row,
): bool {
  const behind = inner(normal, travel) - distance - roundingAt(point, point);
  // Sliding over a curved surface also starts a little behind.
  return behind > 0 && behind * behind > <f32>0.0025 * square(travel);
}

/**
 * The speed that a surface gives along its normal; negative if it has room to spare. Verlet's last
 * half kick moves nothing, but would leave a resting particle with a velocity, so it `isSettling`.
 */
@inline export function stoppingSpeed(
  depth: f32,
  approach: f32,
  h: f32,
  isSettling: bool,
): f32 {
  const toSurface = depth / h;
  return isSettling && -toSurface <= approach ? approach : minimum<f32>(toSurface, approach);
}

/** The change of velocity from friction. `slip` is the surface's velocity less the particle's. */
@inline export function brakingOf(slip: Row, normal: Row, friction: f32, stopped: f32): Row {
  const sideways = slip - times(normal, inner(slip, normal));
  return times(sideways, coulombShare<f32>(friction, stopped, norm(sideways)));
}

/** Its distance from a surface was measured from a rounded `position`. */
@inline export function depthOf(particle: Particle, distance: f32, normal: Row): f32 {
  // Without this, one that rests far from the origin would hop by roundings, and creep downhill.
  const leftOver = particle.shift - (particle.position - particle.start);
  return particle.radius - distance - inner(leftOver, normal);
}

/** One surface that does not yield, with no other near. Returns whether it touched. */
@inline export function pressOnOne(
  part: NetworkPart,
  particle: Particle,
  obstacle: i32,
  depth: f32,
  normal: Row,
  slip: Row,
  isSettling: bool,
): bool {
  const point = particle.position;
  let move = times(normal, maximum<f32>(0, depth));
  const stopped = stoppingSpeed(depth, inner(slip, normal), part.h, isSettling);
  if (stopped > 0) {
    let change = times(normal, stopped);
    const friction = frictionWith(obstacle, particle.friction);
    if (friction > 0) {
      const braking = brakingOf(slip, normal, friction, stopped);
      change += braking;
      move += times(braking, part.h);
    }
    particle.velocity += change;
    noteReaction(obstacle, point, over(change, -particle.inverseMass));
  }
  if (!isSettling) particle.shift += move;
  return depth > 0;
}

function addWall(count: i32, found: SurfacePoint, depth: f32): void {
  const wall = halfSpaceAt(count);
  wall.normal = found.normal;
  wall.velocity = found.velocity;
  wall.obstacle = found.obstacle;
  wall.depth = depth;
  wall.isStruck = 0;
}

/** Puts the surface that the particle's path struck in the place of that obstacle's walls. */
function addStruckWall(part: NetworkPart, particle: Particle, obstacleCount: i32, count: i32): i32 {
  const path = changetype<BallPath>(scratchFor(ContactScratch.path));
  const found = changetype<SurfacePoint>(scratchFor(ContactScratch.found));
  const velocity = withoutW(particle.velocity);
  path.position = particle.position - times(velocity, part.h);
  path.velocity = velocity;
  path.acceleration = zeroRow();
  path.radius = particle.radius;
  path.begin = maximum<f32>(0, part.time - part.h);
  path.end = part.time;
  path.tolerance = <f32>0.01 * (particle.radius + norm(velocity) * part.h);
  path.leastClosing = 0;
  const struck = sweepBall(scratchFor(ContactScratch.obstacles), obstacleCount, path, found);
  if (struck == Infinity) return count;
  for (let index = 0; index < count; index++)
    if (halfSpaceAt(index).obstacle == found.obstacle) halfSpaceAt(index).depth = -f32.MAX_VALUE;
  const closing = inner(found.velocity - velocity, found.normal);
  addWall(count, found, particle.radius - found.distance + closing * (part.time - struck));
  halfSpaceAt(count).isStruck = 1;
  return count + 1;
}

/** Lists the surfaces within `reach` of the particle's own, and returns how many there are. */
function findWalls(part: NetworkPart, particle: Particle, obstacleCount: i32, reach: f32): i32 {
  const list = scratchFor(ContactScratch.obstacles);
  const within = particle.radius + reach;
  const count = findContacts(list, obstacleCount, particle.position, within, within, part.time);
  let mayHaveCrossed = false;
  for (let index = 0; index < count; index++) {
    const found = contactAt(index);
    addWall(index, found, depthOf(particle, found.distance, found.normal));
    const travel = times(particle.velocity - found.velocity, part.h);
    if (cameFromBehind(particle.position, found.distance, found.normal, travel))
      mayHaveCrossed = true;
  }
  return mayHaveCrossed ? addStruckWall(part, particle, obstacleCount, count) : count;
}

/** How far an obstacle with a mass gives way to a push, over how far the particle does. */
function giveOf(part: NetworkPart, particle: Particle, wall: HalfSpace, along: Row): f32 {
  if (!anyObstacleYields()) return 0;
  const give =
    yieldAlong(wall.obstacle, particle.position, along, part.time) / particle.inverseMass;
  return give > 0 ? maximum<f32>(give, LEAST_GIVE) : 0;
}

function pressOnWalls(part: NetworkPart, particle: Particle, count: i32, isSettling: bool): bool {
  const point = particle.position;
  const mass = <f32>1 / particle.inverseMass;
  let hasTouched = false;
  let move = zeroRow();
  for (let index = 0; index < count; index++) {
    const wall = halfSpaceAt(index);
    wall.give = giveOf(part, particle, wall, wall.normal);
    wall.least = wall.depth;
    if (wall.depth > 0) hasTouched = true;
  }
  if (!isSettling) {
    if (!hasTouched) return false;
    findPushes(count);
    move = sumOfPushes(count);
    for (let index = 0; anyObstacleYields() && index < count; index++) {
      const wall = halfSpaceAt(index);
      if (wall.push > 0)
        shiftObstacle(wall.obstacle, point, times(wall.normal, -mass * wall.push), part.time);
    }
  }
  for (let index = 0; index < count; index++) {
    const wall = halfSpaceAt(index);
    const approach = inner(wall.velocity - particle.velocity, wall.normal);
    wall.least = stoppingSpeed(wall.depth, approach, part.h, isSettling);
  }
  findPushes(count);
  particle.velocity += sumOfPushes(count);
  for (let index = 0; index < count; index++) {
    const wall = halfSpaceAt(index);
    if (wall.push == 0) continue;
    const slip = withoutW(wall.velocity - particle.velocity);
    const sideways = slip - times(wall.normal, inner(slip, wall.normal));
    const speed = norm(sideways);
    const give: f32 = speed > 0 ? giveOf(part, particle, wall, over(sideways, speed)) : 0;
    const friction = frictionWith(wall.obstacle, particle.friction);
    const braking = brakingOf(over(sideways, give + 1), wall.normal, friction, wall.push);
    particle.velocity += braking;
    move += times(braking, part.h);
    const impulse = times(times(wall.normal, wall.push) + braking, -mass);
    noteReaction(wall.obstacle, point, impulse);
    if (anyObstacleYields()) pushObstacle(wall.obstacle, point, impulse, part.time);
  }
  if (!isSettling) particle.shift += move;
  return hasTouched;
}

/**
 * A particle that a wall has turned aside may have gone through another, and one whose centre was
 * in a solid has seen only the way out.
 */
function mayHaveMissed(particle: Particle, count: i32): bool {
  for (let index = 0; index < count; index++) {
    const wall = halfSpaceAt(index);
    if (wall.isStruck || (particle.radius > 0 && wall.depth >= particle.radius)) return true;
  }
  return false;
}

/**
 * Any surfaces, among the first `obstacleCount` of the scratch's list. Returns whether it touched.
 */
export function pressOnAll(
  part: NetworkPart,
  particle: Particle,
  obstacleCount: i32,
  reach: f32,
  isSettling: bool,
): bool {
  let hasTouched = false;
  for (let strikes = 0; strikes < MOST_STRIKES; strikes++) {
    const count = findWalls(part, particle, obstacleCount, reach);
    if (pressOnWalls(part, particle, count, isSettling)) hasTouched = true;
    if (isSettling || !mayHaveMissed(particle, count)) break;
  }
  return hasTouched;
}
