// The solver's contacts with obstacles. Each has a body of its own, a patch, which moves as the
// surface does there. Between substeps a patch records what it received, and follows the surface.
import { maximum } from '../../core/lanes/lanes';
import { indexAt, setIndex } from '../../core/lanes/lists';
import { cross, inner, makeRow, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { poseAt } from '../../collision/obstacles/motion';
import { measureFeature, measurePosed } from '../../collision/obstacles/point';
import {
  addAngularReaction,
  addReaction,
  pushObstacle,
  yieldAlong,
} from '../../collision/obstacles/reactions';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../../collision/obstacles/surface';
import { obstacleAt, Pose, TableLayout } from '../../collision/obstacles/table';
import { threadScratch } from '../../core/pack/memory';
import { Ball, ballAt, bodyAt, withoutW } from './ball';
import { Contact } from './batches';
import { regionAt } from './regions';
import { pushBodies } from './exchange';
import { isNull, Support, SUPPORT_BYTES } from './support';
import { hasSpin, resistsRolling, WORLD } from './world';

/** A ball that goes less far than this in a slice, in radii, finds any surface flat. */
const SHORT_TRAVEL: f32 = 0.01;

const FOUND = changetype<SurfacePoint>(memory.data(<i32>SURFACE_POINT_BYTES, 16));
/** How many patches each obstacle has. */
const PATCH_COUNTS = memory.data(4 * TableLayout.capacity);

/**
 * Without spin, friction acts on a ball's centre. The obstacle takes it there too, so that the two
 * together keep their angular momentum.
 */
@inline export function armOf(ball: Ball): f32 {
  return hasSpin() ? ball.radius : 0;
}

export function openPatch(support: Support, found: SurfacePoint): void {
  const patch = support.patch;
  const ball = ballAt(support.ball);
  const obstacle = obstacleAt(found.obstacle);
  patch.moved = zeroRow();
  patch.spin = zeroRow();
  patch.impulse = zeroRow();
  patch.moment = zeroRow();
  patch.advanced = zeroRow();
  patch.velocity = found.velocity;
  patch.last = found.velocity;
  patch.obstacle = found.obstacle;
  patch.feature = found.feature;
  patch.arm = armOf(ball);
  patch.isEdge = found.isEdge;
  patch.isFollowed = obstacle.isMoving || obstacle.inverseMass > 0;
  const travel = times(ball.velocity, WORLD.span);
  const short = SHORT_TRAVEL * ball.radius;
  if (patch.isFollowed || square(travel) < short * short) return;
  if (!obstacle.isPlain && !obstacle.isConcave && !found.isEdge) return;
  measureFeature(found.obstacle, found.feature, ball.position + travel, WORLD.elapsed, FOUND);
  patch.isFollowed = square(FOUND.normal - found.normal) > 0;
}

@inline function hasPatch(support: Support): bool {
  return !isNull(support.patch) && !isNull(support.contact);
}

type SupportTask = (support: Support) => void;

export function forPatches(task: SupportTask): void {
  const end = regionAt(WORLD.regionCount - 1).supportsEnd;
  for (let at = WORLD.pool; at < end; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    if (hasPatch(support)) task(support);
  }
}

@inline function frictionOf(contact: Contact): Row {
  return WORLD.hasFriction ? contact.friction.row : zeroRow();
}

/** What the obstacle receives in a substep. */
@inline function impulseOf(contact: Contact): Row {
  return times(contact.normal.row, contact.impulse) + frictionOf(contact);
}

@inline function centerOf(support: Support): Row {
  return ballAt(support.ball).position + bodyAt(support.ball).moved;
}

@inline function pointOf(support: Support): Row {
  return withoutW(centerOf(support)) + times(support.contact.normal.row, support.patch.arm);
}

/**
 * An obstacle with mass is split evenly among its patches, so that each can yield by itself in a
 * substep without all together overshooting.
 */
export function splitMasses(): void {
  const end = regionAt(WORLD.regionCount - 1).supportsEnd;
  memory.fill(PATCH_COUNTS, 0, <usize>(4 * WORLD.obstacleCount));
  for (let at = WORLD.pool; at < end; at += SUPPORT_BYTES) {
    const patch = changetype<Support>(at).patch;
    if (!isNull(patch))
      setIndex(PATCH_COUNTS, patch.obstacle, indexAt(PATCH_COUNTS, patch.obstacle) + 1);
  }
  for (let at = WORLD.pool; at < end; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    if (isNull(support.patch)) continue;
    const ball = ballAt(support.ball);
    const obstacle = support.patch.obstacle;
    const point = ball.position + times(support.normal, support.patch.arm);
    let ease = yieldAlong(obstacle, point, support.normal, WORLD.elapsed);
    for (let axis = 0; axis < WORLD.dim && ease > 0 && WORLD.hasFriction; axis++) {
      const direction = makeRow(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
      ease = maximum(ease, yieldAlong(obstacle, point, direction, WORLD.elapsed));
    }
    support.patch.inverseMass = ease * <f32>indexAt(PATCH_COUNTS, obstacle);
  }
}

/** After a substep's pass over the contacts, and before the bodies move. */
@inline function recordImpulse(support: Support): void {
  const patch = support.patch;
  const contact = support.contact;
  const impulse = impulseOf(contact);
  const arm = withoutW(contact.a.moved) + times(contact.normal.row, patch.arm);
  patch.impulse += impulse;
  patch.moment += cross(arm, impulse);
  if (resistsRolling()) patch.moment += contact.torque.row;
  patch.last = withoutW(patch.velocity);
  patch.moved += times(patch.last, WORLD.substep);
}

export function recordImpulses(index: i32): void {
  const region = regionAt(index);
  for (let at = region.supports; at < region.supportsEnd; at += SUPPORT_BYTES) {
    if (hasPatch(changetype<Support>(at))) recordImpulse(changetype<Support>(at));
  }
}

/** Like a ball, an obstacle with mass starts a substep with the impulses of the one before. */
export function advanceImpulse(support: Support): void {
  const patch = support.patch;
  if (patch.inverseMass == 0) return;
  patch.advanced = impulseOf(support.contact);
  pushObstacle(patch.obstacle, pointOf(support), patch.advanced, WORLD.elapsed + WORLD.now);
}

/** And after the pass over the contacts, it gets the difference. */
export function correctImpulse(support: Support): void {
  const patch = support.patch;
  if (patch.inverseMass == 0) return;
  const correction = impulseOf(support.contact) - patch.advanced;
  pushObstacle(patch.obstacle, pointOf(support), correction, WORLD.elapsed + WORLD.now);
}

/** Measures the surface again, where the ball now is. */
@inline function followSurface(support: Support, pose: Pose): void {
  const patch = support.patch;
  const contact = support.contact;
  const body = contact.a;
  const found = changetype<SurfacePoint>(threadScratch);
  measurePosed(patch.obstacle, pose, patch.feature, withoutW(centerOf(support)), false, found);
  // A face that the ball has left may be flush with the next, so its plane carries on.
  if ((found.isEdge && !patch.isEdge) || !(found.distance < Infinity)) {
    patch.velocity = found.distance < Infinity ? found.velocity : patch.last;
    patch.spin = zeroRow();
    return;
  }
  const normal = times(found.normal, -1);
  const turn = normal - contact.normal.row;
  const gap = found.distance - ballAt(support.ball).radius + support.overlap;
  const twist = times(cross(frictionOf(contact), turn), WORLD.spinEase);
  pushBodies(contact, times(turn, contact.impulse), twist);
  contact.normal.row = normal;
  contact.gap = gap - inner(patch.moved - body.moved, normal);
  // The ball has to follow the chord of the next substep and not the tangent, or it would lose
  // speed on every curve. The chord leans by half the normal's turn.
  const lean = inner(found.velocity - body.last, turn) * 0.5;
  patch.velocity = found.velocity + times(normal, lean);
  patch.spin = zeroRow();
}

export function followSurfaces(index: i32): void {
  const region = regionAt(index);
  // Most neighbours touch the same obstacle, whose pose takes longer to find than a distance.
  let posed = -1;
  let pose = changetype<Pose>(0);
  for (let at = region.supports; at < region.supportsEnd; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    if (!hasPatch(support) || !support.patch.isFollowed) continue;
    if (support.patch.obstacle != posed) {
      posed = support.patch.obstacle;
      pose = poseAt(obstacleAt(posed), WORLD.elapsed + WORLD.now);
    }
    followSurface(support, pose);
  }
}

/** `kept` is the share of the slice's impulses that was not taken back. */
export function reportPatch(support: Support, kept: f32): void {
  const patch = support.patch;
  addReaction(patch.obstacle, ballAt(support.ball).position, times(patch.impulse, kept));
  addAngularReaction(patch.obstacle, times(patch.moment, kept));
}
