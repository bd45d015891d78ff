// Impulses on one obstacle are summed here first, because recording each would take longer than its
// contact.
import { Contact } from '../../../collision/contacts/contact';
import { addAngularReaction, addReaction } from '../../../collision/obstacles/reactions';
import { cross, Row, zeroRow } from '../../../core/lanes/rows';
import { ContactScratch, scratchFor } from './scratch';

@unmanaged class Pending {
  point: Row;
  impulse: Row;
  moment: Row;
  /** −1 if there are none. */
  obstacle: i32;
}

@inline function pending(): Pending {
  return scratchFor<Pending>(ContactScratch.reaction);
}

@inline export function openReactions(): void {
  pending().obstacle = -1;
}

export function closeReactions(): void {
  const sums = pending();
  if (sums.obstacle < 0) return;
  addReaction(sums.obstacle, sums.point, sums.impulse);
  addAngularReaction(sums.obstacle, sums.moment);
  sums.obstacle = -1;
}

/** Hands a solved contact's impulse to its obstacle. */
@inline export function noteReaction(contact: Contact): void {
  const sums = pending();
  if (sums.obstacle != contact.obstacle) {
    closeReactions();
    sums.obstacle = contact.obstacle;
    sums.point = contact.point;
    sums.impulse = zeroRow();
    sums.moment = zeroRow();
  }
  sums.impulse -= contact.impulse;
  sums.moment -= cross(contact.point - sums.point, contact.impulse);
}
