// The record of a liquid. Its whole state is its particles' positions and velocities: the grid is
// made anew for each substep.
import { Row } from '../../../core/lanes/rows';

export const enum LiquidLimits {
  /** No component of a live array is greater. */
  largest = 1000000000,
  /**
   * The grid goes so many cells from the origin. Particles that fly farther share its last ones.
   */
  farthestCell = 1048576,
  /** Spacings in a cell. With fewer, the count of particles round a node would be mostly noise. */
  cellSpacings = 2,
}

/** Flags of `LiquidRecord.lacks`. The owner gives more room, and calls again. */
export const enum LiquidLacks {
  nodes = 1,
  shores = 2,
  surface = 4,
}

/** A working copy, so that a step which fails leaves the user's arrays alone. */
@unmanaged export class LiquidParticle {
  position: Row;
  /** Its w is 1, so that a weighted sum of velocities carries the sum of the weights. */
  velocity: Row;
  /** The `GridNode` at the low corner of its cell, and the next particle there, or 0. */
  cell: usize;
  next: LiquidParticle;
  /** A byte for each corner of its cell, which is set if a wall stands between them. */
  earlyHidden: u32;
  lateHidden: u32;

  @inline hiddenAt(corner: i32): usize {
    return changetype<usize>(this) + offsetof<LiquidParticle>('earlyHidden') + <usize>corner;
  }
}

@unmanaged export class LiquidRecord {
  gravity: Row;
  /** The bounds. They are infinite where there is no wall. */
  low: Row;
  high: Row;

  dim: i32;
  count: i32;
  /** From one node of the grid to the next. */
  cell: f32;
  particleMass: f32;
  /** Kinematic, in m²/s. */
  viscosity: f32;
  /** In a whole step, or 0 to choose. */
  substeps: i32;
  /** The live arrays. */
  position: usize;
  velocity: usize;
  force: usize;
  hasForce: i32;
  particles: usize;

  /** Lists, and the room in them. */
  nodeCapacity: i32;
  nodes: usize;
  nodesEnd: usize;
  shoreCapacity: i32;
  shores: usize;
  shoresEnd: usize;
  /** A power of two of words, for sites.ts. */
  buckets: usize;
  bucketCount: i32;
  /** For the solver: a `Stencil` and a `Seat` an unknown, and arrays with a row an unknown. */
  stencils: usize;
  seats: usize;
  residuals: usize;
  guesses: usize;
  solutions: usize;
  directions: usize;
  products: usize;
  /** A `Yield` an obstacle. */
  yields: usize;
  lacks: i32;

  /** In a world: the addresses of the parties, of which those that are wet count. */
  parties: usize;
  partyCount: i32;
  /** No wet vertex of theirs is faster. */
  partySpeed: f32;

  /** The step, the start of the substep within it, and the substep's length. */
  dt: f32;
  time: f32;
  substep: f32;
  /** In a world, `dt` is this share of its step. */
  share: f32;
  /** The substeps that have been taken. */
  taken: i32;
  /** In 1/s: how fast neighbouring nodes part or close, over their distance. */
  strainRate: f32;
  hasGivenUp: i32;
  /** It has taken a substep since it was built. This is part of its state. */
  hasBegun: i32;
  /** Of all the solves in the step. */
  iterations: i32;
  /** The farthest that a particle has gone in the step. */
  farthestMove: f32;

  /** For surface.ts. */
  vertexCapacity: i32;
  vertexCount: i32;
  indexCount: i32;
  vertices: usize;
  normals: usize;
  indices: usize;

  /** A world's many short intervals ease the volume no more than four to a step would. */
  @inline get easingShare(): f32 {
    return min<f32>(this.share * 4, 1);
  }

  /** Corners of a cell, which is also how many particles it holds at rest. */
  @inline get corners(): i32 {
    return 1 << this.dim;
  }

  @inline get cellMass(): f32 {
    return this.particleMass * <f32>this.corners;
  }

  @inline get timeLeft(): f32 {
    return this.dt - this.time;
  }

  /**
   * A particle keeps this far from walls: a little under half a spacing, where a lattice puts it.
   */
  @inline get radius(): f32 {
    return this.cell * 0.2;
  }
}

/** A copy of the record that is being worked on. At a fixed address, it costs no pointer. */
export const LIQUID = changetype<LiquidRecord>(memory.data(offsetof<LiquidRecord>(), 64));

export function openRecord(record: usize): void {
  memory.copy(changetype<usize>(LIQUID), record, offsetof<LiquidRecord>());
  LIQUID.lacks = 0;
}

export function closeRecord(record: usize): void {
  memory.copy(record, changetype<usize>(LIQUID), offsetof<LiquidRecord>());
}

export const PARTICLE_BYTES: usize = offsetof<LiquidParticle>();

@inline export function particleAt(index: i32): LiquidParticle {
  return changetype<LiquidParticle>(LIQUID.particles + <usize>index * PARTICLE_BYTES);
}

/** A row with something else in its w. */
@inline export function withW(row: Row, w: f32): Row {
  return f32x4.replace_lane(row, 3, w);
}
