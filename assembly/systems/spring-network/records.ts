// The working memory of a network, which src/systems/spring-network/ lays out.
import { indexAt } from '../../core/lanes/lists';
import { Row } from '../../core/lanes/rows';
import { groupIn, Particle, ParticleHistory, particleOf } from './particles';

/** Bundles that one thread takes in order: those within a tile, or those of a seam between two. */
@unmanaged export class Patch {
  /** A tile's share of the part's. */
  moves: Row;
  gains: Row;
  /** The box round its particles' moves. */
  lowestMove: Row;
  highestMove: Row;
  /** Addresses of bundles: springs, and then rods. */
  springs: usize;
  rods: usize;
  end: usize;
  /** The same, as addresses of `BundleRun`s. */
  springRuns: usize;
  rodRuns: usize;
  endRuns: usize;
  /**
   * The runs of rods that the sweep back must meet again. The first and the last colour of all
   * would only repeat themselves.
   */
  firstMirrored: usize;
  endMirrored: usize;
  /** A tile's slots, which are whole groups. */
  firstSlot: i32;
  endSlot: i32;
  /** The end of a tile's list of tethers. */
  tethersEnd: usize;
  /** Whether the user has moved one of a tile's free particles since the last step. */
  wasMoved: i32;
  /** A tile's share of the part's fields of the same names. */
  forcing: f32;
  /** What that is about to be. */
  comingForcing: f32;
  mayTouchEdges: i32;
  mayOverlap: i32;
  /** The end of a tile's list in `nearbySlots`, which begins at `firstSlot`. */
  nearbyEnd: i32;
  /** No particle of a tile and obstacle have closed by more than this in the substep. */
  travel: f32;
  /** The largest ratio of a rod's last rest length to its present one. */
  shrinking: f32;
  /** Whether any of its lengths changes in this step. */
  willReel: i32;
  /** When last measured, as the part's fields of the same names. */
  strain: f32;
  loadStrain: f32;
  isOverstrained: i32;
  /** Fills the record up to a whole number of rows. */
  spare: i32;
}

@unmanaged export class Network {
  gravity: Row;
  wind: Row;
  airDensity: f32;
  dt: f32;
  dim: i32;
  slotCount: i32;
  /** The user's arrays. */
  position: usize;
  velocity: usize;
  force: usize;
  hasForce: i32;
  /**
   * With slack: the user's pose, now and in the last step, a float a particle, and `PosedPlace`s.
   */
  pose: usize;
  lastPose: usize;
  slacks: usize;
  posed: usize;
  blocks: usize;
  histories: usize;
  /** A float a slot. */
  inverseMasses: usize;
  /** An i32 a slot: the user's index, or −1 for one that only fills a group. */
  items: usize;
  /** A byte a slot: whether it has touched anything in this step. */
  touched: usize;
  /** Bytes from a bundle to its detail. */
  toDetail: usize;

  /** A slot's springs are `links` from its entry of `linkStarts` to the next slot's. */
  linkStarts: usize;
  links: usize;
  /** Working space for the searches of paths.ts. */
  queue: usize;
  /** An i32 a slot: which of `pieces` it belongs to. */
  pieceIndices: usize;
  pieces: usize;
  /** Whether any piece has no pin. */
  hasLoosePiece: i32;

  /** Room for two a group, or 0 if there are no rods. */
  tethers: usize;
  /**
   * Each has an entry for every slot's nearest pin, and then one for its second nearest: the pin's
   * slot, the distance along rods, and how far the tether has pulled it in this step.
   */
  tetherPins: usize;
  tetherLengths: usize;
  tetherPulls: usize;
  /** The entry before it on the way to the pin, and the link that leads from there. */
  tetherParents: usize;
  tetherLinks: usize;
  /** The entries in use, nearest to their pins first. */
  tetherOrder: usize;
  tetherCount: i32;

  /** Three slots a triangle, and a byte that is set once it is torn. */
  triangles: usize;
  torn: usize;
  /** Each slot's triangles, in the manner of `links`. */
  fanStarts: usize;
  fans: usize;
  /** With air: a row a triangle. */
  sails: usize;

  /** Each slot's `NetworkEdge`s, in the manner of `links`. It is 0 if only particles touch. */
  edgeStarts: usize;
  edges: usize;
  /** Two slots for each edge that is in no triangle. */
  linkSlots: usize;
  /**
   * Floats, one a slot: the largest radius of its edges, and the square of how far from it a point
   * of them, or of its faces, may be while no other corner is nearer.
   */
  edgeRadii: usize;
  bulges: usize;
  edgeWatches: usize;
  /** Each tile's list of the slots that have an obstacle near their edges. */
  nearbySlots: usize;
  /** A `SelfCollision`, or 0. */
  selfCollision: usize;

  @inline groupOf(slot: i32): usize {
    return groupIn(this.blocks, slot & ~3);
  }

  @inline particleAt(slot: i32): Particle {
    return particleOf(this.blocks, slot);
  }

  @inline historyAt(slot: i32): ParticleHistory {
    return changetype<ParticleHistory>(this.histories + <usize>slot * offsetof<ParticleHistory>());
  }

  @inline cornerOf(triangle: i32, corner: i32): i32 {
    return indexAt(this.triangles, 3 * triangle + corner);
  }

  @inline isTorn(triangle: i32): bool {
    return load<u8>(this.torn + <usize>triangle) != 0;
  }

  @inline markTouched(slot: i32): void {
    store<u8>(this.touched + <usize>slot, 1);
  }

  /** For the group that begins at `slot`. The product spreads the four bits over four bytes. */
  @inline markTouchedLanes(slot: i32, lanes: i32): void {
    const at = this.touched + <usize>slot;
    store<i32>(at, load<i32>(at) | ((lanes * 0x204081) & 0x01010101));
  }
}

/** What contact may change. */
export const enum ContactMode {
  /** Velocities, and with them the substep's travel. */
  moving,
  /** Velocities alone. Verlet's last half kick would leave a resting particle with some. */
  stopping,
  /** Positions alone, before a step. */
  placing,
}

/** Pieces of a network that take their substeps together. No spring joins two parts. */
@unmanaged export class NetworkPart {
  /**
   * The sums of how far its particles have moved in the step, and of the velocities that they have
   * gained.
   */
  moves: Row;
  gains: Row;
  network: Network;
  firstSlot: i32;
  endSlot: i32;
  firstTriangle: i32;
  endTriangle: i32;
  /** Its range of `linkSlots`. */
  firstLink: i32;
  endLink: i32;
  /** The largest of its particles' and edges' radii. */
  radius: f32;
  patches: usize;
  /**
   * The first patch of each phase, and one entry more. Phase 0 is the tiles; the patches of a phase
   * share no particle.
   */
  phases: usize;
  phaseCount: i32;
  /** If its rods form no loop. */
  groves: usize;
  groveCount: i32;
  hasSprings: i32;
  hasDampers: i32;
  hasTensionOnly: i32;
  hasDrag: i32;
  canBreak: i32;

  isVerlet: i32;
  /** Set when the substep is too long for the springs' forces. */
  projectsSprings: i32;
  /** Set when the rods are solved as trees, and not by sweeps and tethers. */
  isDirect: i32;
  /** Set when the gains no longer fit the substep, the pins or the cuts. */
  isStale: i32;
  substeps: i32;
  /** The length of a substep. */
  h: f32;
  /** The same, but not much over the last step's: stiffer rods' forces would throw softer ones. */
  warmH: f32;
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
  /** Set for the first step, and by one that finds a free particle moved. */
  wasMoved: i32;
  /**
   * Set for the first step, and by one that finds an obstacle that has jumped onto a particle.
   */
  mayOverlap: i32;
  /** Set when pins or cuts have changed, or the rods are to be solved as trees again. */
  isRearranged: i32;
  /** Set while lengths change, as rods/lengths.ts describes. */
  isReeling: i32;
  /**
   * A rod keeps no more strain than the first, and then only the second's share. The rest is eased.
   */
  keptStrain: f32;
  keptShare: f32;
  /** What `keptStrain` falls to if the particles were moved. */
  usualStrain: f32;
  /** The largest ratio of two pins' distance to the length of the rods between them. */
  forcing: f32;
  isForced: i32;
  wasForced: i32;
  /** Tethers are so many times their lengths, at the start of the step and at its end. */
  firstTetherScale: f32;
  tetherScale: f32;

  /** The worst rod's strain at the end of the step, and the worst without ease. */
  strain: f32;
  loadStrain: f32;
  isOverstrained: i32;
  /** No particle has moved farther than this in the step. */
  farthestMove: f32;
  /** Nor any two farther than this, as each other sees it. */
  relativeMove: f32;
  /** Whether it has obstacles, and no load of unknown size: a body, an outside force or a wind. */
  mayBeHeld: i32;
  /** The direct solver's largest load, as trees.ts defines it. */
  load: f32;
  /** Whether it has struck itself too hard for its substeps, and whether it can have more. */
  isOverrun: i32;
  mayHurry: i32;

  /** Substeps that have been begun. */
  substep: i32;
  /** The first patch of the current phase, and what is to be done to each. */
  phaseStart: i32;
  jobs: i32;
  contactMode: ContactMode;
  /** If set, it has a float a slot, and a group whose floats are 0 need not be touched. */
  pushes: usize;
  /** Contacts are measured `lead` seconds back, at `contactTime`. */
  lead: f32;
  contactTime: f32;
  /** Whether it has edges and any obstacle could pierce them, and whether one is near enough to. */
  hasEdges: i32;
  mayTouchEdges: i32;
  /** When the clearances were found. */
  surveyTime: f32;
  /** The sum of the substeps' largest `travel`. */
  travelled: f32;

  @inline get tileCount(): i32 {
    return indexAt(this.phases, 1);
  }

  @inline get patchCount(): i32 {
    return indexAt(this.phases, this.phaseCount);
  }

  @inline patchAt(patch: i32): Patch {
    return changetype<Patch>(this.patches + <usize>patch * offsetof<Patch>());
  }

  /** From the end of the current substep to the end of the step. */
  @inline get timeLeft(): f32 {
    return <f32>(this.substeps - this.substep) * this.h;
  }

  /** From the start of the step to the end of the current substep. */
  @inline get time(): f32 {
    return max<f32>(0, this.network.dt - this.timeLeft);
  }
}
