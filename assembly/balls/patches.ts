// The solver's contacts with obstacles. Each has a body of its own, a patch, which moves as the
// surface does there. Between substeps a patch records what it received, and follows the surface.
import { maximum } from '../lanes/lanes';
import { indexAt, setIndex } from '../lanes/lists';
import { cross, inner, makeRow, Row, square, times, zeroRow } from '../lanes/rows';
import { measureFeature } from '../obstacles/point';
import { addAngularReaction, addReaction, pushObstacle, yieldAlong } from '../obstacles/reactions';
import { SURFACE_POINT_BYTES, SurfacePoint } from '../obstacles/surface';
import { obstacleAt, TableLayout } from '../obstacles/table';
import { Ball, ballAt, bodyAt } from './ball';
import { Contact } from './batches';
import { regionAt } from './regions';
import { pushAndTwistBodies } from './solver';
import { isNull, PATCH_BYTES, Support, SUPPORT_BYTES } from './support';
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
@inline export function armOf(ball: Ball, normal: Row): Row {
  return times(normal, hasSpin() ? ball.radius : 0);
}

export function openPatch(support: Support, found: SurfacePoint): void {
  const patch = support.patch;
  const ball = ballAt(support.ball);
  const obstacle = obstacleAt(found.obstacle);
  memory.fill(changetype<usize>(patch), 0, PATCH_BYTES);
  patch.velocity = found.velocity;
  patch.last = found.velocity;
  patch.obstacle = found.obstacle;
  patch.feature = found.feature;
  patch.isEdge = found.isEdge;
  patch.isFollowed = obstacle.isMoving || obstacle.inverseMass > 0;
  const travel = times(ball.velocity, WORLD.span);
  const short = SHORT_TRAVEL * ball.radius;
  if (patch.isFollowed || square(travel) < short * short) return;
  if (!obstacle.isPlain && !obstacle.isConcave && !found.isEdge) return;
  measureFeature(found.obstacle, found.feature, ball.position + travel, WORLD.elapsed, FOUND);
  patch.isFollowed = square(FOUND.normal - found.normal) > 0;
}

type SupportTask = (support: Support) => void;

export function forPatches(task: SupportTask): void {
  const end = regionAt(WORLD.regionCount - 1).supportsEnd;
  for (let at = WORLD.pool; at < end; at += SUPPORT_BYTES) {
    const support = changetype<Support>(at);
    if (!isNull(support.patch) && !isNull(support.contact)) task(support);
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

/** `moved` has the inverse mass in its w, which a plain row must not. */
@inline function withoutW(row: Row): Row {
  return row * makeRow(1, 1, 1);
}

@inline function pointOf(support: Support): Row {
  return withoutW(centerOf(support)) + armOf(ballAt(support.ball), support.contact.normal.row);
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
    const point = ball.position + armOf(ball, support.normal);
    let ease = yieldAlong(obstacle, point, support.normal, WORLD.elapsed);
    for (let axis = 0; axis < WORLD.dim && ease > 0 && WORLD.hasFriction; axis++) {
      const direction = makeRow(axis == 0 ? 1 : 0, axis == 1 ? 1 : 0, axis == 2 ? 1 : 0);
      ease = maximum(ease, yieldAlong(obstacle, point, direction, WORLD.elapsed));
    }
    support.patch.inverseMass = ease * <f32>indexAt(PATCH_COUNTS, obstacle);
  }
}

/** After a substep's pass over the contacts, and before the bodies move. */
export function recordImpulse(support: Support): void {
  const patch = support.patch;
  const contact = support.contact;
  const impulse = impulseOf(contact);
  const arm = withoutW(contact.a.moved) + armOf(ballAt(support.ball), contact.normal.row);
  patch.impulse += impulse;
  patch.moment += cross(arm, impulse);
  if (resistsRolling()) patch.moment += contact.torque.row;
  if (patch.inverseMass > 0)
    pushObstacle(
      patch.obstacle,
      pointOf(support),
      impulse - patch.advanced,
      WORLD.elapsed + WORLD.now,
    );
  patch.last = patch.velocity;
  patch.moved += times(patch.velocity, WORLD.substep);
}

/** Like a ball, an obstacle with mass starts a substep with the impulses of the one before. */
export function advanceImpulse(support: Support): void {
  const patch = support.patch;
  if (patch.inverseMass == 0) return;
  patch.advanced = impulseOf(support.contact);
  pushObstacle(patch.obstacle, pointOf(support), patch.advanced, WORLD.elapsed + WORLD.now);
}

/** Measures the surface again, where the ball now is. */
export function followSurface(support: Support): void {
  const patch = support.patch;
  if (!patch.isFollowed) return;
  const contact = support.contact;
  const body = contact.a;
  measureFeature(
    patch.obstacle,
    patch.feature,
    withoutW(centerOf(support)),
    WORLD.elapsed + WORLD.now,
    FOUND,
  );
  // A face that the ball has left may be flush with the next, so its plane carries on.
  if ((FOUND.isEdge && !patch.isEdge) || !(FOUND.distance < Infinity)) {
    patch.velocity = FOUND.distance < Infinity ? FOUND.velocity : patch.last;
    patch.spin = zeroRow();
    return;
  }
  const normal = times(FOUND.normal, -1);
  const turn = normal - contact.normal.row;
  const gap = FOUND.distance - ballAt(support.ball).radius + support.overlap;
  const twist = times(cross(frictionOf(contact), turn), WORLD.spinEase);
  pushAndTwistBodies(contact, times(turn, contact.impulse), twist);
  contact.normal.row = normal;
  contact.gap = gap - inner(patch.moved - body.moved, normal);
  // The ball has to follow the chord of the next substep and not the tangent, or it would lose
  // speed on every curve. The chord leans by half the normal's turn.
  const lean = inner(FOUND.velocity - body.last, turn) * 0.5;
  patch.velocity = FOUND.velocity + times(normal, lean);
  patch.spin = zeroRow();
}

/** `kept` is the share of the slice's impulses that was not taken back. */
export function reportPatch(support: Support, kept: f32): void {
  const patch = support.patch;
  addReaction(patch.obstacle, ballAt(support.ball).position, times(patch.impulse, kept));
  addAngularReaction(patch.obstacle, times(patch.moment, kept));
}
