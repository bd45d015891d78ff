// Keeps an obstacle with a mass and another engine's body together. That engine learns of each
// reaction a step late, so its body has gone on into whatever stopped the obstacle. To start each
// step from the body's pose would be a jolt every time, and the late force would feed any swing.
import { cross, norm, over, square, times, zeroRow } from '../../core/lanes/rows';
import { KeptPose } from './kept';
import { displace } from './reactions';
import { Shape } from './shape';
import { ROUNDING, roundingAt } from './surface';
import { Obstacle, TABLE } from './table';

/** The share by which the mean velocity follows in a step. Slower swings than that get no help. */
const FORGETTING: f32 = 0.05;
/** How much of `pushed` is lost in a step, so that a brief parting does not end the lead. */
const FADING: f32 = 0.25;

/**
 * The obstacle starts from where it had yielded to, and steers for the body's pose. While it is
 * pushed, it aims ahead of that by the body's recent gain in velocity, to make up for the delay.
 */
export function resumeYield(obstacle: Obstacle, last: KeptPose, next: KeptPose): void {
  const span = obstacle.direction;
  const velocity = obstacle.velocity + times(obstacle.spanRate, 0.5);
  let spin = obstacle.spin;
  if (obstacle.shape == Shape.capsule && square(span) > 0)
    spin += over(cross(span, obstacle.spanRate), square(span));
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
  displace(obstacle, steering, steeringSpin, TABLE.dt, true);
  next.shift = last.shift + times(steering, TABLE.dt);
  next.turn = last.turn + times(steeringSpin, TABLE.dt);
}
