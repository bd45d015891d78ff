// Solves the supports of a region's balls in one substep.
import { coulombShare } from '../../../collision/contacts/friction';
import { solveContact } from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import { copyPose, poseAt } from '../../../collision/obstacles/motion';
import { measurePosed } from '../../../collision/obstacles/point';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import {
  anyObstacleMoves,
  anyObstacleYields,
  obstacleAt,
} from '../../../collision/obstacles/table';
import { greater, maximum } from '../../../core/lanes/lanes';
import { cross, inner, norm, over, Row, square, times, withoutW } from '../../../core/lanes/rows';
import { gentleSpeed } from '../events/bounce';
import { SOLVED_DEPTH } from '../events/foresee';
import { LANDING_SHARE } from '../events/handover';
import { blowAllowance } from '../solver/drive';
import { rollingArm } from '../solver/rolling';
import { Ball, ballAt, freeAccelerationOf, Mode } from '../state/ball';
import { Body, bodyAt, bodyOf, ledgerAt } from '../state/body';
import { enlist, List, listEndOf, listOf, regionAt } from '../state/regions';
import { ballScratch, BallScratch } from '../state/scratch';
import { resistsRolling, WORLD } from '../state/world';
import { isSunk, wayOut } from './clear';
import { lookAround, moveSupport, View, viewOfThread } from './look';
import { armOf, isNull, Lookout, lookoutAt, Support } from './support';

/** A ball that has gone less far than this since it looked, in radii, finds any surface flat. */
const SHORT_TRAVEL: f32 = 0.001;

/** Whether the events are to take this contact, as a bounce. */
@inline function strikes(ball: Ball, support: Support): bool {
  if (ball.mode != Mode.resting) return false;
  const body = bodyOf(ball);
  const relative = body.velocity - support.surfaceVelocity;
  const closing = -inner(relative, support.normal);
  // Most are slower than any gentle speed.
  const pressing = abs(inner(freeAccelerationOf(ball), support.normal));
  if (closing <= pressing * WORLD.span * LANDING_SHARE) return false;
  // If the events have not taken it by the next substep, they never will.
  const isDeep = support.gapAt(body.moved, WORLD.substepStart) < -SOLVED_DEPTH * ball.radius;
  return (
    !(isDeep && support.wasStruck) &&
    closing > gentleSpeed(ball, support.obstacle, support.normal, relative)
  );
}

export function turnByTorque(ball: Ball, torque: Row): void {
  const body = bodyOf(ball);
  body.turn(times(torque, (WORLD.spinEase * body.inverseMass) / ball.radius));
}

/** The law of ../solver/rolling.ts, against a surface. */
function resistRollingOn(support: Support, ball: Ball): void {
  let turning = over(bodyOf(ball).solvedSpin, ball.radius);
  if (support.obstacle >= 0) turning -= obstacleAt(support.obstacle).spin;
  const inertia = (ball.mass * ball.radius * ball.radius) / WORLD.spinEase;
  const stopping = support.torque - times(turning, inertia);
  const twisting = inner(stopping, support.normal);
  const rolling = stopping - times(support.normal, twisting);
  const load = maximum<f32>(0, support.load);
  const share = coulombShare<f32>(rollingArm(ball.radius), load, norm(rolling));
  const twistShare = coulombShare<f32>(WORLD.spinFriction, load, abs(twisting));
  const torque = times(rolling, share) + times(support.normal, twisting * twistShare);
  turnByTorque(ball, torque - support.torque);
  support.torque = torque;
}

function viewFrom(index: i32): View {
  const view = viewOfThread();
  view.moved = withoutW(bodyAt(index).moved);
  view.center = withoutW(ledgerAt(index).origin) + view.moved;
  view.velocity = withoutW(bodyAt(index).last);
  return view;
}

/** Measures again the surfaces that curve or turn. */
function followSurfaces(index: i32): void {
  const ball = ballAt(index);
  const lookout = lookoutAt(index);
  const isShort = lookout.isWithin(
    SHORT_TRAVEL * ball.radius,
    bodyAt(index).moved,
    WORLD.substepStart,
  );
  if (isShort && !anyObstacleMoves()) return;
  const found = changetype<SurfacePoint>(ballScratch(BallScratch.found));
  const view = viewFrom(index);
  for (let support = lookout.first; !isNull(support); support = support.next) {
    if (!support.isFollowed) continue;
    if (view.posed != support.obstacle) {
      // Most neighbours touch the same obstacle, whose pose takes longer to find than a distance.
      copyPose(view, poseAt(obstacleAt(support.obstacle), WORLD.elapsed + view.time));
      view.posed = support.yields ? -1 : support.obstacle;
    }
    measurePosed(support.obstacle, view, support.feature, view.center, false, found);
    // A face that the ball has left may be flush with the next, so its plane carries on.
    if (found.distance < Infinity && (support.isEdge || !found.isEdge))
      moveSupport(support, ball, found, view);
  }
}

@inline function keepUpWithSurfaces(index: i32): void {
  const body = bodyAt(index);
  const lookout = lookoutAt(index);
  if (!lookout.covers(body.moved + times(body.velocity, WORLD.substep))) {
    viewFrom(index);
    lookAround(index, false);
  } else if (lookout.hasFollowed) {
    followSurfaces(index);
  }
}

@inline function solveSupport(support: Support, ball: Ball, lookout: Lookout): void {
  const body = bodyOf(ball);
  // A gap may close within the substep. One of mere rounding would make a ball at rest twitch.
  const gap = support.gapAt(body.moved, WORLD.substepStart) - lookout.rounding;
  const leastSpeed = greater(gap, 0) * -WORLD.substepRate;
  let mostLoad = support.limit * WORLD.substep;
  if (mostLoad < Infinity)
    mostLoad += greater(0, blowAllowance(ball) - inner(support.total, support.normal));
  solveContact<Body, ObstacleSide>(support, body, OBSTACLE, leastSpeed, mostLoad);
  support.isOverloaded = mostLoad < Infinity && support.load > mostLoad * 0.999;
  if (resistsRolling()) resistRollingOn(support, ball);
}

@inline function sumImpulse(support: Support, ball: Ball): void {
  support.total += support.impulse;
  if (support.obstacle < 0) return;
  const arm = bodyOf(ball).moved - times(support.normal, armOf(ball));
  support.moment += cross(arm, support.impulse) + support.torque;
}

/** Returns whether the ball is about to strike one of them. */
@inline function solveSupportsOf(index: i32): bool {
  const ball = ballAt(index);
  const lookout = lookoutAt(index);
  let hasStrike = false;
  for (let support = lookout.first; !isNull(support); support = support.next) {
    support.wasStruck = strikes(ball, support);
    if (support.wasStruck) hasStrike = true;
    else solveSupport(support, ball, lookout);
    sumImpulse(support, ball);
  }
  return hasStrike;
}

/** What one pass has left of an overlap goes too, so none can grow. */
@inline function stayClear(index: i32, moved: Row): void {
  if (!isSunk(lookoutAt(index), moved, WORLD.substepEnd)) return;
  // An obstacle with a mass has yielded since it was measured, to this ball and to others.
  if (anyObstacleYields()) followSurfaces(index);
  viewFrom(index);
  bodyAt(index).moved += wayOut(index, moved, WORLD.substepEnd);
}

export function solveSupports(region: i32): void {
  const view = viewOfThread();
  const begin = listOf(region, List.supported);
  const end = listEndOf(region, List.supported);
  view.region = regionAt(region);
  view.time = WORLD.substepStart;
  view.posed = -1;
  // Short loops let a processor work on several balls at once.
  for (let at = begin; at < end; at += 4) keepUpWithSurfaces(load<i32>(at));
  for (let at = begin; at < end; at += 4)
    lookoutAt(load<i32>(at)).hasStrike = solveSupportsOf(load<i32>(at));
  for (let at = begin; at < end; at += 4) {
    const index = load<i32>(at);
    const moved = bodyAt(index).moved + times(bodyAt(index).velocity, WORLD.substep);
    stayClear(index, moved);
    // The events take a bounce, and sweep a path that the supports do not cover.
    if (lookoutAt(index).hasStrike || !lookoutAt(index).covers(moved))
      enlist(region, List.watched, index);
  }
}

/** Like a ball, an obstacle with a mass starts a substep with the impulses of the one before. */
export function repeatOnObstacles(region: i32): void {
  for (let at = listOf(region, List.supported); at < listEndOf(region, List.supported); at += 4) {
    for (let support = lookoutAt(load<i32>(at)).first; !isNull(support); support = support.next) {
      support.time = WORLD.elapsed + WORLD.substepStart;
      if (square(support.impulse) > 0) OBSTACLE.push(support, -support.impulse);
    }
  }
}
