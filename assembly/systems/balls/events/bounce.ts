// One impact of a ball with a wall or an obstacle.
import { Contact, openContact } from '../../../collision/contacts/contact';
import { solveContact, weighContact } from '../../../collision/contacts/law';
import { OBSTACLE, ObstacleSide } from '../../../collision/contacts/sides';
import { addReaction } from '../../../collision/obstacles/reactions';
import { SurfacePoint } from '../../../collision/obstacles/surface';
import { obstacleAt, restitutionWith } from '../../../collision/obstacles/table';
import { maximum } from '../../../core/lanes/lanes';
import { cross, inner, norm, over, Row, square, times } from '../../../core/lanes/rows';
import {
  Ball,
  ballAt,
  catchUp,
  freeAccelerationOf,
  Mode,
  travelUntil,
  velocityAt,
} from '../state/ball';
import { deflect, easeAlong, spinOf } from '../state/body';
import { restitutionOf, WORLD } from '../state/world';
import { armOf } from '../supports/support';
import { solverSlack } from './foresee';
import { addWear, handOverIfWorn, land, LANDING_SHARE } from './handover';
import { isLanding, trueAccelerationOf } from './impact';
import { report } from './report';

/** A ball that the solver moves glides along a surface that it meets at under this slope. */
const GRAZING: f32 = 0.02;

const CONTACT = changetype<Contact>(memory.data(offsetof<Contact>(), 16));

/** A ball that has caught up, as a side of a contact. */
@unmanaged class StruckBall extends Ball {
  @inline velocityAt(contact: Contact): Row {
    return this.velocity + cross(contact.normal, spinOf(this));
  }

  @inline inverseMassAlong(contact: Contact, direction: Row): f32 {
    return easeAlong(contact, direction) / this.mass;
  }

  @inline push(contact: Contact, impulse: Row): void {
    deflect(this, contact.normal, over(impulse, this.mass));
  }
}

/** An obstacle changes its velocity once a step. A ball that rides it takes that for no blow. */
@inline function joltOf(obstacle: i32, pressing: f32): f32 {
  return obstacle >= 0 && obstacleAt(obstacle).isMoving ? pressing * WORLD.dt : 0;
}

/** A ball that the solver moves has no impact with a surface that it meets more slowly. */
export function gentleSpeed(ball: Ball, obstacle: i32, normal: Row, relative: Row): f32 {
  const pressing = abs(inner(freeAccelerationOf(ball), normal));
  const settling = pressing * maximum(LANDING_SHARE * WORLD.span, WORLD.substep) * 2;
  return settling + joltOf(obstacle, pressing) + GRAZING * norm(relative) + solverSlack();
}

/** `found` is the surface as the ball meets it now. `code` names it as `impacts.b` does. */
export function bounce(index: i32, found: SurfacePoint, code: i32): void {
  const ball = ballAt(index);
  const side = changetype<StruckBall>(ball);
  const obstacle = found.obstacle;
  const normal = found.normal;
  openContact(CONTACT, found, WORLD.friction);
  CONTACT.isImpact = true;
  CONTACT.point = ball.position + travelUntil(ball, WORLD.now) - times(normal, armOf(ball));
  CONTACT.time = WORLD.elapsed + WORLD.now;
  // An obstacle with a mass may have been struck since it was measured.
  const relative = OBSTACLE.velocityAt(CONTACT) - velocityAt(ball, WORLD.now);
  const closing = maximum<f32>(0, inner(relative, normal));
  const pressing = -inner(trueAccelerationOf(ball), normal);
  let own = restitutionOf(ball.item);
  if (obstacle >= 0) own = restitutionWith(obstacle, own);
  const isBlow =
    closing > joltOf(obstacle, maximum<f32>(0, pressing)) && !isLanding(closing, pressing);
  const hasLanded = pressing > 0 && (!isBlow || isLanding(own * closing, pressing));
  const restitution = hasLanded || ball.mode == Mode.jammed ? <f32>0 : own;

  addWear(ball, restitution);
  catchUp(ball);
  weighContact<StruckBall, ObstacleSide>(CONTACT, side, OBSTACLE);
  solveContact<StruckBall, ObstacleSide>(CONTACT, side, OBSTACLE, restitution * closing, Infinity);
  if (obstacle >= 0) addReaction(obstacle, CONTACT.point, -CONTACT.impulse);
  if (isBlow && ball.mode != Mode.jammed) report(ball, code, -normal, closing, CONTACT.load);

  if (hasLanded) land(index);
  // An elastic ball that only waited for room would be run over by a surface that moves.
  handOverIfWorn(index, square(found.velocity) > 0 ? 0 : restitution);
}
