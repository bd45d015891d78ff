// Sides of a contact that any system may use. contact.ts says what a side is.
import { Row } from '../../core/lanes/rows';
import { velocityOfSurface } from '../obstacles/motion';
import { pushObstacle, strikeObstacle, yieldAlong } from '../obstacles/reactions';
import { Contact } from './contact';

/** An obstacle or a wall. The contact holds all that there is to know of it. */
@unmanaged export class ObstacleSide {
  @inline velocityAt(contact: Contact): Row {
    if (!contact.yields) return contact.surfaceVelocity;
    return velocityOfSurface(contact.obstacle, contact.point, contact.normal, contact.time);
  }

  @inline inverseMassAlong(contact: Contact, direction: Row): f32 {
    return contact.yields
      ? yieldAlong(contact.obstacle, contact.point, direction, contact.time)
      : 0;
  }

  /** For one thread, if the obstacle yields. The caller sums the reaction. */
  @inline push(contact: Contact, impulse: Row): void {
    if (!contact.yields) return;
    if (contact.isImpact) strikeObstacle(contact.obstacle, contact.point, impulse, contact.time);
    else pushObstacle(contact.obstacle, contact.point, impulse, contact.time);
  }
}

export const OBSTACLE = changetype<ObstacleSide>(0);
