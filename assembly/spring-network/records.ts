// The working memory of a network, which src/spring-network/ lays out. A row is four floats, one a
// lane, and a vector is three rows. 1D and 2D networks have zeros on the axes that they lack.

/**
 * Four particles, one from each quarter of the user's list: lane l of group g is particle g +
 * l·groupCount. A mesh that repeats itself then has the same springs in every lane, and their ends
 * load as whole rows.
 */
export const enum ParticleGroup {
  /**
   * The position, less `start`. Small numbers keep their digits far from the origin. Between steps,
   * what rounding left over.
   */
  shift = 0,
  /** 0 for a pin. */
  inverseMass = 48,
  velocity = 64,
  /** While the square of `shift` is less than this, no obstacle can be touched. */
  clearance = 112,
  /**
   * XPBD: how far the last projection moved it; during one, `shift` without it; between steps, that
   * move as an acceleration. Verlet: the velocity a substep ago; between steps, zeros.
   */
  memory = 128,
  /** The position when the step began. */
  start = 176,
  byteLength = 224,
}

/**
 * What a group seldom needs, kept out of the cache's way. It lies `Network.toDetail` bytes after
 * its group.
 */
export const enum Detail {
  /** From gravity and the outside force. */
  acceleration = 0,
  /** The velocity that dampers see, or the `shift` from which projected springs set out. */
  forDampers = 48,
  drag = 96,
  radius = 112,
  friction = 128,
  /**
   * Twice: a row of pins' byte offsets in `position`, and a row of distances to them along rods.
   */
  tethers = 144,
  tetherBytes = 32,
}

/** Four springs with no end in common. A lane with no spring has no stiffness or damping. */
export const enum Bundle {
  /** The groups of the first and second ends. The first is 0 if the ends are scattered. */
  first = 0,
  second = 4,
  /** The address of its `BundleDetail`. */
  detail = 8,
  /** 16 bits: the length of its run, which is bundles of one colour and kind. */
  runBytes = 12,
  /** 16 bits: whether, in each lane, both ends have the same mass. */
  isEven = 14,
  restLength = 16,
  /** Stiffness, as a force or a projection needs it. */
  gain = 32,
  /** Second end − first end, when the step began. */
  startSpan = 48,
  byteLength = 96,
}

export const enum BundleRun {
  /** The most bundles in a run. */
  longest = 256,
}

export const enum BundleDetail {
  /** Each end's group address, plus 4·lane. */
  first = 0,
  second = 16,
  /** The least tension: 0 for a tension-only spring, else −∞. */
  least = 32,
  dampingGain = 48,
  stiffness = 64,
  damping = 80,
  byteLength = 96,
}

/** A row of tethers that may be taut in this step. */
export const enum Tether {
  group = 0,
  length = 16,
  /** From where the pin ends the step to the particle's start. */
  span = 32,
  pinVelocity = 80,
  byteLength = 128,
}

/**
 * Bundles that one thread takes in order: those within a tile of groups, or those of a seam between
 * two tiles.
 */
@unmanaged export class Patch {
  /** Addresses of bundles: springs, and then rods. */
  springs: usize;
  rods: usize;
  end: usize;
  /**
   * The rods that the sweep back must meet again. The first and the last colour of all would only
   * repeat themselves.
   */
  firstMirrored: usize;
  endMirrored: usize;
  /** A tile's groups, by number. */
  firstGroup: i32;
  endGroup: i32;
  /** The end of a tile's list of tethers. */
  tethersEnd: usize;
}

@unmanaged export class Network {
  dim: i32;
  groupCount: i32;
  /** The user's arrays, padded to whole groups. */
  position: usize;
  velocity: usize;
  force: usize;
  groups: usize;
  toDetail: usize;
  /** Room for two a group, or 0 if there are no rods. */
  tethers: usize;
  patches: usize;
  /**
   * The first patch of each phase, and one entry more. Phase 0 is the tiles; the patches of a phase
   * share no group.
   */
  phases: usize;
  phaseCount: i32;
  /** Four floats an obstacle: its velocity and its speed. */
  obstacleVelocities: usize;
  obstacleCount: i32;
  gravityX: f32;
  gravityY: f32;
  gravityZ: f32;

  isVerlet: i32;
  /** Set when the substep is too long for the springs' forces. */
  projectsSprings: i32;
  hasSprings: i32;
  hasDampers: i32;
  hasTensionOnly: i32;
  hasDrag: i32;
  hasFriction: i32;
  hasForce: i32;
  /** Set when the gains no longer fit the substep or the pins. */
  isStale: i32;
  dt: f32;
  substeps: i32;
  /** The length of a substep. */
  h: f32;
  /** In s: springs that act as forces are damped by this times their stiffness. */
  lag: f32;
  /** The share of a constraint's error that one projection removes. */
  relaxation: f32;
  /**
   * The shares of the last projection that the next substep takes again: to set out from, and as a
   * kick.
   */
  warmth: f32;
  echo: f32;

  /** Substeps that have been begun. */
  substep: i32;
  /** The first patch of the current phase, and what is to be done to each. */
  phaseStart: i32;
  jobs: i32;
}

/** Bytes from x to y, and from y to z. */
export const ROW: usize = 16;

@inline export function groupAt(network: Network, group: i32): usize {
  return network.groups + <usize>group * ParticleGroup.byteLength;
}

@inline export function patchAt(network: Network, patch: i32): Patch {
  return changetype<Patch>(network.patches + <usize>patch * offsetof<Patch>());
}

/** The next lanes of a run of groups. In one lane, each group is visited four times. */
@inline export function nextLanes(at: usize): usize {
  if (IS_WIDE) return at + ParticleGroup.byteLength;
  else return (at & 12) == 12 ? at + ParticleGroup.byteLength - 12 : at + 4;
}

/**
 * The next byte offset within a row, or 0 at its end. A `do` loop on this vanishes from the SIMD
 * build.
 */
@inline export function nextLane(lane: usize): usize {
  return IS_WIDE ? 0 : (lane + 4) & 12;
}

/** Time from the end of the current substep to the end of the step. */
@inline export function timeLeft(network: Network): f32 {
  return <f32>(network.substeps - network.substep) * network.h;
}
