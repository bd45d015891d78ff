// The record of a contact between two sides, which all systems share.
//
// A side is a rigid body or a few weighted vertices. It is any record with these three methods, so
// that the law is compiled for each kind of pair and no contact pays for a choice at run time:
//
//   velocityAt(contact): Row                    of its matter where the contact acts
//   inverseMassAlong(contact, direction): f32   the speed that a unit impulse gives it there
//   push(contact, impulse): void
//
// sides.ts has the side of an obstacle, and that of weighted vertices.
import { inner, Row, zeroRow } from '../../core/lanes/rows';
import { SurfacePoint } from '../obstacles/surface';
import { frictionWith, obstacleAt } from '../obstacles/table';

@unmanaged export class Contact {
  /** Of unit length, out of the second side and towards the first. */
  normal: Row;
  /** What the first side has received in this substep, friction included. */
  impulse: Row;
  /** Of an obstacle's surface, with its conveyor's. */
  surfaceVelocity: Row;
  /** Where and when it acts. Only an obstacle with a mass reads them. */
  point: Row;
  time: f32;
  /** Coulomb's coefficient. */
  friction: f32;
  /** The masses that an impulse meets, along the normal and across it. See `weighContact`. */
  normalMass: f32;
  slipMass: f32;
  /** With `feature`, this is who the contact is from one measuring to the next. −1 for none. */
  obstacle: i32;
  feature: i32;
  /** The obstacle has a mass. */
  yields: bool;
  /** It is one blow, and no lasting push. */
  isImpact: bool;

  /** The part of `impulse` along the normal. */
  @inline get load(): f32 {
    return inner(this.impulse, this.normal);
  }
}

/** Makes it a new contact with a surface that was measured. `friction` is the system's own. */
@inline export function openContact(
  contact: Contact,
  found: SurfacePoint,
  friction: f32,
): void {
  const obstacle = found.obstacle;
  contact.normal = found.normal;
  contact.impulse = zeroRow();
  contact.surfaceVelocity = found.velocity;
  contact.friction = obstacle < 0 ? friction : frictionWith(obstacle, friction);
  contact.obstacle = obstacle;
  contact.feature = found.feature;
  contact.yields = obstacle >= 0 && obstacleAt(obstacle).inverseMass > 0;
  contact.isImpact = false;
}
