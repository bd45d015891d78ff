// The word that each listed pair has for what is to be done with it.
import { Ball } from '../state/ball';
import { heldSlot } from '../state/held';

/** The bits of a pair's colour word. It is 0 if they never touch, or cannot unless one strays. */
export const enum Color {
  /** The colour itself. */
  hue = 31,
  /** It belongs to the last region. */
  far = 32,
  /** The solver takes it. */
  chosen = 64,
  /** The events take its impacts. */
  linked = 128,
  /** They do not meet while both fly as they do now. */
  apart = 256,
  /** It may rest, or overlap too far, so `judge` has to look. */
  doubtful = 512,
  /** They overlap, which is doubtful unless their contact is held. */
  overlapping = 1024,
  /** The contact belongs to the second ball. */
  swapped = 2048,
  /** They overlap by more than their load explains. */
  sunk = 4096,
  /** From this bit up: 1 + the place of its held contact among its owner's, or 0. */
  placeShift = 13,
}

/** With the two balls the other way round, it gives the partner. */
@inline export function ownerOf(first: Ball, second: Ball, color: i32): Ball {
  return select(second, first, (color & Color.swapped) != 0);
}

@inline export function isHeld(color: i32): bool {
  return color >= 1 << Color.placeShift;
}

/** The slot of a pair's held contact, or −1. */
@inline export function slotOfPair(owner: Ball, color: i32): i32 {
  return heldSlot(owner, color >> Color.placeShift);
}

/** `far` is `Color.far` for the last region, and 0 for any other. */
@inline export function isChosenFor(color: i32, far: i32): bool {
  return (color & (Color.chosen | Color.far)) == (Color.chosen | far);
}
