// What lasts from step to step, as src/systems/dice-trays lays it out.
import { Row } from '../../../core/lanes/rows';
import { DieShape } from './shape';

export const enum TraySizes {
  mostDice = 32,
  mostCorners = 64,
  /** The room in the list of impacts. */
  impactsEachDie = 12,
  /** Those that a die keeps for warm-start.ts, of two rows each. */
  keptForces = 4,
  dieRecordBytes = 288,
  trayRecordBytes = 144,
}

/** These numbers are stored in snapshots. */
export const enum DieStatus {
  /** Built or rolled, and not stepped since. */
  placed,
  flying,
  supported,
  /** Still, but not asleep, as in a tray that moves. */
  riding,
  asleep,
  /**
   * Held in its place in the tray, until the dice that were rolled without it have come to rest.
   */
  kept,
  /** A piece of infinite mass. */
  fixed,
}

/** The list of impacts is these columns, one after another. `point` is three wide. */
export const enum TrayImpactColumn {
  tray,
  die,
  other,
  wall,
  time,
  speed,
  impulse,
  point,
  count = 10,
}

@unmanaged export class DieRecord {
  /** The live arrays as the last step left them. What differs from these, the user has written. */
  seenPosition: Row;
  seenRotation: Row;
  seenVelocity: Row;
  seenSpin: Row;
  /**
   * From the tray's centre, which keeps its precision in a tray that is far from the origin. While
   * it is kept or fixed, this and `attitude` are on the tray's axes, so that they never drift.
   */
  offset: Row;
  /**
   * The live rotation is `attitude` · `symmetry`. Only `attitude` is simulated, so a die that is
   * turned to give a chosen result moves as it would have, to the bit.
   */
  attitude: Row;
  symmetry: Row;
  /** As in `Body`. */
  momentum: Row;
  calmTime: f32;
  slipTime: f32;
  isSlipping: u32;
  nudges: i32;
  status: DieStatus;
  shape: DieShape;
  size: f32;
  mass: f32;
  /** The first row of them. */
  keptForces: Row;
}

@unmanaged export class TrayRecord {
  halfExtents: Row;
  /** Its pose, its motion and gravity at the end of the last step. */
  seenPosition: Row;
  seenRotation: Row;
  velocity: Row;
  spin: Row;
  seenGravity: Row;
  restitution: f32;
  friction: f32;
  /** The solver counts masses in this, so that its determinants stay within f32. */
  massUnit: f32;
  /**
   * While a roll with chosen faces lasts, the step that it was rehearsed with, and else 0. The tray
   * then takes only steps of that length, and `lag` is how far it is behind the caller's clock.
   */
  rehearsedDt: f32;
  lag: f32;
  firstDie: i32;
  dieCount: i32;
  /** In this step, dropped ones included. */
  impactCount: i32;
  /** In this step. */
  hasGivenUp: i32;
}

@unmanaged export class TrayBatch {
  gravity: Row;
  /** The result of `traysEnergy`. */
  kinetic: f64;
  potential: f64;
  dt: f32;
  trayCount: i32;
  dieCount: i32;
  trays: usize;
  dice: usize;
  /** The live arrays. */
  position: usize;
  rotation: usize;
  velocity: usize;
  angularVelocity: usize;
  trayPosition: usize;
  trayRotation: usize;
  impacts: usize;
  impactCount: i32;
  droppedImpacts: i32;
  /** Whether any tray has, in this step. */
  hasGivenUp: i32;
  allowsLeaning: u32;
  /** The dice that `traysMisfit` found fault with. */
  misfit: i32;
  otherMisfit: i32;

  @inline tray(index: i32): TrayRecord {
    return changetype<TrayRecord>(this.trays + <usize>index * TraySizes.trayRecordBytes);
  }

  @inline die(index: i32): DieRecord {
    return changetype<DieRecord>(this.dice + <usize>index * TraySizes.dieRecordBytes);
  }
}
