// One impact of two balls, by Newton's law of restitution and Coulomb's of friction.
import { coulombShare } from '../../../collision/contacts/friction';
import { maximum, minimum } from '../../../core/lanes/lanes';
import { across, cross, inner, norm, Row, times, zeroRow } from '../../../core/lanes/rows';
import { velocityChange } from '../../../kernels/impact/law';
import { inverseMassOf } from '../../../kernels/verlet/law';
import { noteBlow } from '../solver/blows';
import { accelerationOf, Ball, ballAt, catchUp, isSolversPair, Mode } from '../state/ball';
import { bodyOf, deflect, spinOf } from '../state/body';
import { restitutionOf, WORLD } from '../state/world';
import { addWear, BOUNCY, handOverIfWorn, jam, land, LANDING_SHARE, wait } from './handover';
import { report } from './report';
import { TOUCH } from './touch';

/** Whether the two would meet again almost at once, if they parted at this speed. */
@inline export function isLanding(partingSpeed: f32, pressing: f32): bool {
  // A harder push is a blow that is passing through the solver.
  return (
    partingSpeed <
    minimum(pressing, WORLD.weight * 2) * maximum(LANDING_SHARE * WORLD.span, WORLD.substep * 1.5)
  );
}

/** With the forces of its lasting contacts, which a path of one substep does not show. */
@inline export function trueAccelerationOf(ball: Ball): Row {
  if (!ball.isStepped) return accelerationOf(ball);
  return times(bodyOf(ball).velocity - bodyOf(ball).last, WORLD.substepRate);
}

/** Friction turns the impulse from the normal towards the slip, as far as stops that. */
function frictionOfImpact(a: Ball, b: Ball, speedChange: f32): Row {
  if (!(speedChange > 1e-20)) return zeroRow();
  const velocity = TOUCH.relative + cross(spinOf(a) + spinOf(b), TOUCH.normal);
  const sticking = times(across(velocity, TOUCH.normal), WORLD.slipShare);
  return times(
    sticking,
    coulombShare<f32>(WORLD.friction, speedChange, norm(sticking)) / speedChange,
  );
}

/** One ball's side of an impact. The other comes at it along `normal`, at `speed`. */
function strike(
  ball: Ball,
  other: Ball,
  normal: Row,
  direction: Row,
  speed: f32,
  restitution: f32,
): void {
  if (ball.mode != Mode.driven) addWear(ball, restitution);
  catchUp(ball);
  if (ball.mode == Mode.driven) return;
  // In the ball's own frame, where a drift that the two share costs no precision.
  const amount = velocityChange<f32>(ball.mass, 0, other.mass, speed, restitution);
  deflect(ball, normal, times(direction, amount));
}

/** `TOUCH` holds the two balls as they are now. */
export function collide(first: i32, second: i32): void {
  const a = ballAt(first);
  const b = ballAt(second);
  if (a.isWaiting || b.isWaiting) {
    wait(first);
    wait(second);
    return;
  }
  const normal = TOUCH.normal;
  const closing = maximum<f32>(0, TOUCH.closing);
  // A rounded normal is too long more often than too short, which would heat a gas.
  const squared = <f64>normal.x * normal.x + <f64>normal.y * normal.y + <f64>normal.z * normal.z;
  const speed = <f32>(closing / squared);
  const isInJam = isSolversPair(a, b);
  if (isInJam) noteBlow(a, b, closing);
  const pressing = inner(trueAccelerationOf(a) - trueAccelerationOf(b), normal);
  const own = minimum(restitutionOf(a.item), restitutionOf(b.item));
  const hasLanded = isLanding(own * closing, pressing);
  const restitution = hasLanded || isInJam ? <f32>0 : own;

  let direction = normal;
  if (WORLD.friction > 0) direction += frictionOfImpact(a, b, (restitution + 1) * speed);
  strike(a, b, -normal, -direction, speed, restitution);
  strike(b, a, normal, direction, speed, restitution);
  if (!isInJam && closing > 0 && !isLanding(closing, pressing)) {
    const inverseMass = inverseMassOf<f32>(a.mass) + inverseMassOf<f32>(b.mass);
    report(a, b.item, normal, speed, ((restitution + 1) * speed) / inverseMass);
  }

  if (hasLanded && (own >= BOUNCY || a.mode == Mode.driven || b.mode == Mode.driven)) {
    land(first);
    land(second);
  } else if (hasLanded) {
    jam(first);
    jam(second);
  }
  handOverIfWorn(first, restitution);
  handOverIfWorn(second, restitution);
}
