// A support is a contact of the solver between a ball and a wall or an obstacle.
import { Row } from '../../core/lanes/rows';
import { Body } from './ball';
import { Contact } from './batches';

/** Supports fill the pool from its start, region by region. */
@unmanaged export class Support {
  /** From the ball into the surface. */
  normal: Row;
  gap: f32;
  /** The part of an overlap that is eased, and hidden from the solver. */
  overlap: f32;
  /** The strain that stopping the ball will take, if that is much. */
  blow: f32;
  ball: i32;
  /** The slot of the held contact that it carries on, or −1. */
  slot: i32;
  color: i32;
  /** Null for a wall. */
  patch: Patch;
  /** Null until it has a lane, and if the batches are full. */
  contact: Contact;
}

/**
 * The part of an obstacle that one support touches, as a body. Patches fill the pool from its end.
 */
@unmanaged export class Patch extends Body {
  /** What the obstacle has received in this slice. The moment is about where the ball began. */
  impulse: Row;
  moment: Row;
  /** What an obstacle with mass has been given in advance for the current substep. */
  advanced: Row;
  obstacle: i32;
  feature: i32;
  /** From the ball's centre to where the obstacle takes its impulses. */
  arm: f32;
  /** Whether it curves or moves, so that each substep measures it again. */
  isFollowed: bool;
  isEdge: bool;
}

export const enum SupportLayout {
  supportBytes = 48,
  patchBytes = 128,
}

export const SUPPORT_BYTES: usize = SupportLayout.supportBytes;
export const PATCH_BYTES: usize = SupportLayout.patchBytes;

@inline export function isNull<T>(record: T): bool {
  return changetype<usize>(record) == 0;
}
