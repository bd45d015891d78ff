// Keeps an obstacle with a mass and another engine's body together. That engine learns of each
// reaction a step late, so its body has gone on into whatever stopped the obstacle. To start each
// step from the body's pose would be a jolt every time, and the late force would feed any swing.
import { clamp, NO_DIRECTION } from '../../core/lanes/lanes';
import { inner, norm, over, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { keptAt, KeptPose } from './kept';
import { pivotOf, poseAt } from './motion';
import { displace, pushObstacle } from './reactions';
import { ROUNDING, roundingAt } from './surface';
import { Obstacle, obstacleAt, TABLE } from './table';

/** The share by which the mean velocity follows in a step. Slower swings than that get no help. */
const FORGETTING: f32 = 0.05;
/** How much of `pushed` is lost in a step, so that a brief parting does not end the lead. */
const FADING: f32 = 0.25;

@inline function downward(): Row {
  return over(TABLE.gravity, norm(TABLE.gravity) + NO_DIRECTION);
}

/** For an impulse that the obstacle's body will be handed. */
export function noteFall(index: i32, impulse: Row): void {
  keptAt(TABLE.nextPoses, index).fall += inner(impulse, downward()) * obstacleAt(index).inverseMass;
}

/**
 * The velocity that the body's engine will give it before the next step, if it does as it did last
 * time. An obstacle that did not have it would have to sink in to bear its weight. Only gravity's
 * share is counted, since the rest may be the engine's answer to the reaction itself.
 */
function weightOf(next: KeptPose, last: KeptPose): Row {
  return times(downward(), clamp<f32>(next.fall - last.fall, 0, norm(TABLE.gravity) * TABLE.dt));
}

/**
 * The obstacle starts from where it had yielded to, and steers for the body's pose. While it is
 * pushed, it aims ahead of that by the body's recent gain in velocity, to make up for the delay.
 */
export function resumeYield(obstacle: Obstacle, last: KeptPose, next: KeptPose): void {
  const velocity = obstacle.velocity;
  const spin = obstacle.spin;
  next.fall = inner(velocity, downward());
  const gained = times(velocity - last.meanVelocity, last.pushed);
  const gainedSpin = times(spin - last.meanSpin, last.pushed);
  next.meanVelocity = velocity - times(gained, <f32>1 - FORGETTING);
  next.meanSpin = spin - times(gainedSpin, <f32>1 - FORGETTING);
  next.pushed = max<f32>(0, last.pushed - FADING);
  const isOnItsWay =
    norm(last.shift) <= roundingAt(last.position, zeroRow()) && norm(last.turn) <= ROUNDING;
  if (isOnItsWay && last.pushed == 0) return;

  const steering = times(times(gained, TABLE.lead) - over(last.shift, TABLE.dt), TABLE.catchUp);
  const steeringSpin = times(
    times(gainedSpin, TABLE.lead) - over(last.turn, TABLE.dt),
    TABLE.catchUp,
  );
  displace(obstacle, last.shift, last.turn, 1, false);
  obstacle.weight = times(weightOf(next, last), last.pushed * TABLE.weight);
  const change = steering + obstacle.weight;
  displace(obstacle, change, steeringSpin, TABLE.dt, true);
  next.shift = last.shift + times(change, TABLE.dt);
  next.turn = last.turn + times(steeringSpin, TABLE.dt);
}

/**
 * Gives each obstacle a share of its weight's velocity at `time`. The step has begun with all of
 * it. A rigid solver takes that back, with a share of −1, and gives some in each substep: it
 * balances a steady load exactly, where one blow a step would keep a light body rattling.
 */
export function giveWeight(share: f32, time: f32): void {
  for (let index = 0; index < TABLE.count; index++) {
    const obstacle = obstacleAt(index);
    if (square(obstacle.weight) == 0) continue;
    const pivot = pivotOf(obstacle, poseAt(obstacle, time));
    pushObstacle(index, pivot, times(obstacle.weight, share / obstacle.inverseMass), time);
  }
}
