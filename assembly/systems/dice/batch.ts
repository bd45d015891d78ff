// How a batch of worlds lies in memory. The number of worlds is padded to a multiple of four.

export const enum DiceSizes {
  /**
   * Worlds in a chunk. A chunk is stepped by one thread and has its own part of the list of
   * impacts.
   */
  chunk = 512,
  impactsInChunk = 1024,
}

/**
 * A plane has a float for each coordinate of q: the dice's (x, y) pairs, their angles, and then the
 * same for the boxes. The planes follow one another, and the live arrays are parts of the first
 * three.
 */
export const enum DicePlane {
  value,
  rate,
  /**
   * No force acts on a die, so its entries are flags. Those of x and y are 1 while it sleeps.
   * That of the angle is a `DiceRest`.
   */
  force,
  /**
   * What f32 rounded off the value. It counts only while the value equals `seen`, so what the user
   * writes is taken exactly.
   */
  low,
  seen,
  /** The acceleration of gravity, which is 0 for an angle and for an immovable body. */
  gravity,
  inverseMass,
  /**
   * The half extent for an x or a y, the restitution for a die's angle, and the friction for a
   * box's.
   */
  trait,
  count,
}

/** These numbers are stored in snapshots. */
export const enum DiceRest {
  moving,
  resting,
  /** It was at rest, and the next step must look at it again. */
  disturbed,
}

/** The list of impacts is these columns, one after another. */
export const enum DiceImpactColumn {
  world,
  corner,
  wall,
  time,
  speed,
  impulse,
  count,
}

@unmanaged export class DiceBatch {
  /** The result of `diceEnergy`. */
  kinetic: f64;
  potential: f64;
  count: i32;
  /** The size of an array with a float for each world. A plane is six of them. */
  arrayBytes: usize;
  planes: usize;
  impacts: usize;
  impactColumnBytes: usize;
  /** For each chunk, the number of impacts that it had in this step, dropped ones included. */
  chunkImpacts: usize;
  dt: f32;
  /** In this step. Any thread may set it, and only the caller clears it. */
  hasGivenUp: u32;
  allowsLeaning: bool;
}
