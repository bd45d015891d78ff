// How a batch of worlds lies in memory. Every array is padded to a multiple of four worlds.

export const enum DiceSizes {
  /** Worlds in a chunk. A chunk is stepped by one thread and has its own part of the list of impacts. */
  chunk = 256,
  impactsInChunk = 1024,
}

/**
 * What users do not see of a world, as byte offsets. Four worlds share a group, in which each column is four floats.
 * A body's `low` columns hold what f32 rounded off its x, y and angle. They count only while the live arrays still
 * equal its `seen` columns, so a value that the user writes is taken exactly.
 */
export const enum DiceColumn {
  low = 0,
  seen = 48,
  halfX = 96,
  halfY = 112,
  mass = 128,
  inertia = 144,
  /** The columns above are the die's, and the box's are this much further on. */
  box = 160,
  resting = 320,
  restitution = 336,
  friction = 352,
  groupBytes = 368,
}

/** The list of impacts is these columns, one after another. */
export const enum DiceImpactColumn { world, corner, wall, time, speed, impulse, count }

/** The addresses of the live arrays of the dice, or of the boxes. */
@unmanaged export class BodyArrays {
  position: usize;
  angle: usize;
  velocity: usize;
  angularVelocity: usize;
}

/** In memory, the dice's `BodyArrays` and the boxes' follow it. */
@unmanaged export class DiceBatch {
  kinetic: f64;
  potential: f64;
  droppedCount: f64;
  count: i32;
  dt: f32;
  gravityX: f32;
  gravityY: f32;
  force: usize;
  torque: usize;
  groups: usize;
  impacts: usize;
  impactColumnBytes: usize;
  /** For each chunk, the number of impacts that it had in this step, dropped ones included. */
  chunkImpacts: usize;
  impactCount: i32;

  @inline get dice(): BodyArrays {
    return changetype<BodyArrays>(changetype<usize>(this) + offsetof<DiceBatch>());
  }

  @inline get boxes(): BodyArrays {
    return changetype<BodyArrays>(changetype<usize>(this) + offsetof<DiceBatch>() + offsetof<BodyArrays>());
  }

  /** The address to which a `DiceColumn` is added. */
  @inline columnsOf(world: i32): usize {
    return this.groups + <usize>(world >> 2) * DiceColumn.groupBytes + (<usize>(world & 3) << 2);
  }
}
