// Finds a ball's supports, and keeps them up with the surfaces as the ball moves.
import { openContact } from '../../../collision/contacts/contact';
import { exchangeImpulse, weighContact } from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import { contactAt, findContacts } from '../../../collision/obstacles/contacts';
import { bodyVelocity, poseAt, stretchSpeed } from '../../../collision/obstacles/motion';
import { staysFlat } from '../../../collision/obstacles/point';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { anyObstacleMoves, obstacleAt, Pose } from '../../../collision/obstacles/table';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { inner, norm, over, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { centerAt } from '../../../kernels/spatial/grid';
import { mayEnterSensor } from '../events/sensors';
import { GRID, SLACK_SHARE } from '../search/envelopes';
import { listNearby, nearby, nearbyAt, nearbyList, outreachOf } from '../search/nearby';
import { driveLimit } from '../solver/drive';
import { Ball, ballAt, roundingOf, toleranceOf } from '../state/ball';
import { Body, bodyOf, noteKick, spinFromPush } from '../state/body';
import { distanceToFace, measureWall } from '../state/bounds';
import { Region, regionAt } from '../state/regions';
import { ballScratch, BallScratch } from '../state/scratch';
import { hasSpin, resistsRolling, WORLD } from '../state/world';
import { reportSupport } from './lifetime';
import { turnByTorque } from './solve';
import { armOf, freeSupport, isNull, Lookout, lookoutAt, Support, takeSupport } from './support';

/**
 * The way, in radii, that a ball may go on the word of its supports. Every surface within that way
 * is one of them, or is hidden by one as a seam. In a way of w, a ball that stays out of its
 * supports sinks at most w² / 2 into what they hide.
 */
export const TRUSTED_TRAVEL: f32 = 0.25;

/** Where a ball looks from. Each thread has one. Its pose is that of the obstacle `posed`. */
@unmanaged export class View extends Pose {
  /** The ball's centre, its move from its origin, and its velocity. */
  center: Row;
  moved: Row;
  velocity: Row;
  /** Within the slice. */
  time: f32;
  region: Region;
  posed: i32;
  /** The supports that the ball had, and that have not been found again. */
  lost: Support;
  /** Where the next support that does not move is to be linked in. */
  tail: usize;
}

@inline export function viewOfThread(): View {
  return changetype<View>(ballScratch(BallScratch.view));
}

/** Sets the support's plane to what was measured. */
function placeSupport(support: Support, ball: Ball, found: SurfacePoint, view: View): void {
  support.level = 0;
  support.level = found.distance - ball.radius - support.gapAt(view.moved, view.time);
  support.point = view.center - times(found.normal, armOf(ball));
  support.time = WORLD.elapsed + view.time;
  support.isEdge = found.isEdge;
  support.isFollowed = support.obstacle >= 0 && !staysFlat(found);
  const drives = support.obstacle >= 0 && obstacleAt(support.obstacle).isMoving && !support.yields;
  support.limit = drives ? driveLimit(ball, found.velocity) : Infinity;
}

/** For a support that has been measured again. */
export function moveSupport(support: Support, ball: Ball, found: SurfacePoint, view: View): void {
  const body = bodyOf(ball);
  const turn = found.normal - support.normal;
  // The impulse that the body repeats now acts at another point of it.
  if (hasSpin()) body.turn(spinFromPush(turn, times(support.impulse, body.inverseMass)));
  // The ball has to follow the chord of the next substep and not the tangent, or it would lose
  // speed on every curve. The chord is steeper by half the normal's turn.
  const chordSpeed = inner(found.velocity - view.velocity, turn) * 0.5;
  support.normal = found.normal;
  support.surfaceVelocity = found.velocity + times(found.normal, chordSpeed);
  placeSupport(support, ball, found, view);
}

/** Takes the support of a feature out of those that are lost. Null if there is none. */
@inline function reclaim(view: View, found: SurfacePoint): Support {
  let link = changetype<usize>(view) + offsetof<View>('lost');
  for (let support = view.lost; !isNull(support); support = support.next) {
    if (support.obstacle == found.obstacle && support.feature == found.feature) {
      store<Support>(link, support.next);
      return support;
    }
    link = changetype<usize>(support) + offsetof<Support>('next');
  }
  return changetype<Support>(0);
}

function openSupport(support: Support, ball: Ball, found: SurfacePoint, view: View): void {
  openContact(support, found, WORLD.friction);
  support.isOverloaded = support.wasStruck = false;
  support.torque = support.total = support.moment = zeroRow();
  placeSupport(support, ball, found, view);
  weighContact<Body, ObstacleSide>(support, bodyOf(ball), OBSTACLE);
}

/** Surfaces that stand still come last, so a ball that is squeezed sinks into what moves. */
function addSupport(lookout: Lookout, ball: Ball, found: SurfacePoint, view: View): void {
  let support = reclaim(view, found);
  if (!isNull(support)) {
    moveSupport(support, ball, found, view);
  } else {
    support = takeSupport(view.region);
    if (isNull(support)) {
      lookout.trusted = -1;
      WORLD.hasGivenUp = true;
      return;
    }
    openSupport(support, ball, found, view);
  }
  if (support.isFollowed) lookout.hasFollowed = true;
  const isStill = support.obstacle < 0 || !obstacleAt(support.obstacle).isMoving;
  const link = isStill ? view.tail : changetype<usize>(lookout) + offsetof<Lookout>('first');
  support.next = load<Support>(link);
  store<Support>(link, support);
  if (link == view.tail) view.tail = changetype<usize>(support) + offsetof<Support>('next');
}

/** A wall is a support if the ball can reach it at all from within its envelope. */
function lookAtWalls(index: i32, view: View): void {
  const found = changetype<SurfacePoint>(ballScratch(BallScratch.found));
  const center = centerAt(GRID, index);
  for (let face = 0; face < 2 * WORLD.dim; face++) {
    if (!(distanceToFace(face, center) < outreachOf(index))) continue;
    measureWall(face, view.center, found);
    addSupport(lookoutAt(index), ballAt(index), found, view);
  }
}

/** Sets the lookout's `frame` and `spread` from the obstacles that are listed. */
function findFrame(lookout: Lookout, ball: Ball, view: View): void {
  const seconds = WORLD.span - view.time;
  for (let entry = 0; entry < nearby().solids + nearby().sensors; entry++) {
    const obstacle = obstacleAt(nearbyAt(entry));
    let velocity = zeroRow();
    let turnRate: f32 = 0;
    if (obstacle.isMoving) {
      const pose = poseAt(obstacle, WORLD.elapsed + view.time);
      velocity = bodyVelocity(obstacle, pose, view.center);
      turnRate = norm(obstacle.spin);
    }
    if (entry == 0) lookout.frame = velocity;
    // Its velocity differs from place to place and from time to time, as far as it turns.
    const variation =
      turnRate * (norm(velocity) * seconds * 2 + ball.radius) + abs(stretchSpeed(obstacle));
    lookout.spread = maximum(lookout.spread, norm(velocity - lookout.frame) + variation);
  }
}

function lookAtObstacles(index: i32, view: View, isGlance: bool): void {
  const ball = ballAt(index);
  const lookout = lookoutAt(index);
  const time = WORLD.elapsed + view.time;
  listNearby(ball, centerAt(GRID, index), outreachOf(index));
  if (nearby().solids + nearby().sensors == 0) return;
  if (anyObstacleMoves()) findFrame(lookout, ball, view);
  // Any range is safe, since a ball that goes farther looks again.
  const speed = norm(view.velocity - lookout.frame) + lookout.spread + WORLD.fallSpeed;
  const wanted = SLACK_SHARE * ball.radius + speed * (WORLD.span - view.time);
  const range = isGlance ? toleranceOf(ball) : minimum(wanted, TRUSTED_TRAVEL * ball.radius);
  lookout.trusted = minimum(lookout.trusted, range);
  if (WORLD.hasSensors && mayEnterSensor(ball, view.center, time, range)) lookout.trusted = -1;
  const reach = ball.radius + range;
  const count = findContacts(nearbyList(), nearby().solids, view.center, reach, ball.radius, time);
  for (let entry = 0; entry < count; entry++) addSupport(lookout, ball, contactAt(entry), view);
}

/** Takes back what the ball repeats of a support's impulse, and passes its sums on. */
export function dropSupport(region: Region, ball: Ball, support: Support): void {
  if (square(support.impulse) > 0) {
    exchangeImpulse<Body, ObstacleSide>(support, bodyOf(ball), OBSTACLE, -support.impulse);
    if (resistsRolling()) turnByTorque(ball, -support.torque);
  }
  noteKick(ball, support.normal, over(support.total, ball.mass));
  reportSupport(ball, support);
  freeSupport(region, support);
}

/**
 * Finds the supports of a ball afresh, from the thread's view. Those that it had keep their
 * impulses. A glance finds only the obstacles that it touches.
 */
export function lookAround(index: i32, isGlance: bool): void {
  const view = viewOfThread();
  const lookout = lookoutAt(index);
  view.lost = lookout.first;
  view.tail = changetype<usize>(lookout) + offsetof<Lookout>('first');
  lookout.first = changetype<Support>(0);
  lookout.anchor = view.moved;
  lookout.frame = zeroRow();
  lookout.time = view.time;
  lookout.spread = 0;
  lookout.trusted = Infinity;
  lookout.rounding = roundingOf(ballAt(index).position);
  // Without it, rounding would move a ball at rest to and fro.
  lookout.slop = toleranceOf(ballAt(index)) * 0.5;
  lookout.hasFollowed = false;
  if (WORLD.obstacleCount > 0) lookAtObstacles(index, view, isGlance);
  lookAtWalls(index, view);
  while (!isNull(view.lost)) {
    const support = view.lost;
    view.lost = support.next;
    dropSupport(view.region, ballAt(index), support);
  }
}

/** For a ball that has no supports yet, and that has caught up. */
export function firstLook(region: i32, index: i32, moved: Row, isGlance: bool): void {
  const view = viewOfThread();
  view.center = ballAt(index).position;
  view.moved = moved;
  view.velocity = ballAt(index).velocity;
  view.time = WORLD.now;
  view.region = regionAt(region);
  lookoutAt(index).first = changetype<Support>(0);
  lookAround(index, isGlance);
}
