// The contact solver's record of contacts.

/**
 * Four contacts that share no ball. Every field is the first of four lanes, so a `BallBatch` at an
 * address 4, 8 or 12 bytes on is one of the other contacts. A system without friction leaves out
 * the fields from `frictionX` on.
 */
@unmanaged export class BallBatch {
  /** The two bodies. */
  a: usize;
  a1: u32;
  a2: u32;
  a3: u32;
  b: usize;
  b1: u32;
  b2: u32;
  b3: u32;
  /** The normal, from a to b. */
  x: f32;
  x1: f32;
  x2: f32;
  x3: f32;
  y: f32;
  y1: f32;
  y2: f32;
  y3: f32;
  z: f32;
  z1: f32;
  z2: f32;
  z3: f32;
  gap: f32;
  gap1: f32;
  gap2: f32;
  gap3: f32;
  /** The reduced mass; 0 in an empty lane. */
  mass: f32;
  mass1: f32;
  mass2: f32;
  mass3: f32;
  /** The impulse of one substep, and that of all so far. */
  impulse: f32;
  impulse1: f32;
  impulse2: f32;
  impulse3: f32;
  total: f32;
  total1: f32;
  total2: f32;
  total3: f32;
  /** b's index in the user's order, or a surface's code. */
  partner: i32;
  partner1: i32;
  partner2: i32;
  partner3: i32;
  /** Friction's impulse on b in one substep. */
  frictionX: f32;
  frictionX1: f32;
  frictionX2: f32;
  frictionX3: f32;
  frictionY: f32;
  frictionY1: f32;
  frictionY2: f32;
  frictionY3: f32;
  frictionZ: f32;
  frictionZ1: f32;
  frictionZ2: f32;
  frictionZ3: f32;
  /** The part of it that held the contact still when the slice began. */
  gripX: f32;
  gripX1: f32;
  gripX2: f32;
  gripX3: f32;
  gripY: f32;
  gripY1: f32;
  gripY2: f32;
  gripY3: f32;
  gripZ: f32;
  gripZ1: f32;
  gripZ2: f32;
  gripZ3: f32;
}
