// How long a die is sure to stay clear of a plane that is fixed to another body.
import {
  choose,
  greater,
  LANES,
  largestLane,
  less,
  lesser,
  maximum,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { cross, inner, norm, Row, times } from '../../../core/lanes/rows';
import { Body, spinRateOf } from '../state/body';
import { FREE_ALLOWANCE, HELD_ALLOWANCE, LARGEST_TURN, MARGIN, TOUCH } from '../state/tolerances';
import { World } from '../state/world';
import { Manifold } from './manifold';

/** A die's motion as the base sees it, on the world's axes. */
@unmanaged export class Motion {
  offset: Row;
  velocity: Row;
  acceleration: Row;
  spin: Row;
  spinRate: Row;
  /** An estimate from above of the third derivative of the centre, and of a corner about it. */
  centreJerk: f32;
  cornerJerk: f32;
  /** The faster of the two rotations, in rad/s. */
  turnRate: f32;
}

@inline export function findMotion(world: World, die: Body, base: Body): Motion {
  const motion = changetype<Motion>(world.workspace);
  motion.offset = die.position - base.position;
  motion.velocity = die.velocity;
  motion.acceleration = die.acceleration;
  motion.spin = die.spin;
  motion.spinRate = spinRateOf(die);
  motion.centreJerk = motion.turnRate = 0;
  if (base != world.tray || world.isTrayMoving) subtractBase(motion, base);
  const spin = norm(motion.spin);
  const spinRate = norm(motion.spinRate);
  motion.cornerJerk = spin * (spin * spin + <f32>3 * spinRate) * die.radius;
  motion.turnRate = greater(motion.turnRate, spin);
  return motion;
}

function subtractBase(motion: Motion, base: Body): void {
  const baseSpinRate = spinRateOf(base);
  const swing = cross(base.spin, motion.offset);
  motion.velocity -= base.velocity + swing;
  const coriolisAndCentripetal = cross(base.spin, times(motion.velocity, 2) + swing);
  const euler = cross(baseSpinRate, motion.offset);
  const pull = motion.acceleration - base.acceleration;
  motion.acceleration = pull - coriolisAndCentripetal - euler;
  motion.spin -= base.spin;
  motion.spinRate -= baseSpinRate + cross(base.spin, motion.spin);
  const spin = norm(base.spin);
  const speed = norm(motion.velocity);
  const fromSpin = spin * (norm(pull) + <f32>2 * norm(motion.acceleration) + spin * speed);
  motion.centreJerk = fromSpin + <f32>3 * norm(baseSpinRate) * (speed + norm(swing));
  motion.turnRate = spin;
}

/**
 * 1 / t for the first t > 0 at which gap + rate·t + bend·t² is 0, given a gap above 0. If there is
 * none it is negative or NaN, which `maximum` drops.
 */
@inline export function urgencyOf<T>(gap: T, rate: T, bend: T): T {
  const root = squareRoot<T>(rate * rate - splat<T>(4) * bend * gap);
  return (root - rate) / (gap + gap);
}

/**
 * The time, at most `limit`, for which no corner reaches the plane. A corner that is already near
 * may go an allowance further: if it is on the base at all, `landingTime` looks after it.
 */
export function clearTime(
  motion: Motion,
  die: Body,
  normal: Row,
  centreGap: f32,
  gauge: f32,
  limit: f32,
): f32 {
  limit = lesser(limit, LARGEST_TURN / motion.turnRate);
  const swing = cross(normal, motion.spin);
  const byPlace = die.gradientOf(normal);
  const byRate = die.gradientOf(swing);
  const byBend = die.gradientOf(
    times(cross(normal, motion.spinRate) + cross(swing, motion.spin), 0.5),
  );
  const centreRate = splat<Wide>(inner(normal, motion.velocity));
  const caution = (motion.centreJerk + motion.cornerJerk) * limit * <f32>(1.0 / 6);
  const centreBend = splat<Wide>(<f32>0.5 * inner(normal, motion.acceleration) - caution);
  const zero = splat<Wide>(0);
  const allowance = die.heldPoints > 0 ? HELD_ALLOWANCE : FREE_ALLOWANCE;
  const shape = die.shape;
  let urgency = zero;
  for (let first = 0; first < shape.cornerCount; first += LANES) {
    const corners = shape.corners(first);
    const gap = splat<Wide>(centreGap) + corners.along(byPlace);
    const eased = maximum<Wide>(zero, gap) + splat<Wide>(allowance * gauge);
    const room = choose<Wide>(less<Wide>(gap, splat<Wide>(MARGIN * gauge)), eased, gap);
    const rate = centreRate + corners.along(byRate);
    urgency = maximum<Wide>(
      urgency,
      urgencyOf<Wide>(room, rate, centreBend + corners.along(byBend)),
    );
  }
  return soonerOf(limit, largestLane<Wide>(urgency));
}

@inline export function soonerOf(limit: f32, urgency: f32): f32 {
  return lesser(limit, <f32>1 / greater(0, urgency));
}

/** When the first of a manifold's points that are not held lands, or `limit`. */
@inline export function landingTime(world: World, manifold: Manifold, limit: f32): f32 {
  if (manifold.engagedCount == manifold.pointCount) return limit;
  const motion = findMotion(world, manifold.die, manifold.base);
  // One that is already through is left a little room, so that the clock moves on.
  const leastGap = <f32>0.1 * TOUCH * manifold.gauge;
  for (let point = manifold.firstPoint; point != manifold.endPoint; point = point.next) {
    if (point.isEngaged) continue;
    const arm = point.position - manifold.die.position;
    const turning = cross(motion.spinRate, arm) + cross(motion.spin, cross(motion.spin, arm));
    const bend = <f32>0.5 * inner(manifold.normal, motion.acceleration + turning);
    limit = soonerOf(limit, urgencyOf<f32>(greater(leastGap, point.gap), point.rate, bend));
  }
  return limit;
}
