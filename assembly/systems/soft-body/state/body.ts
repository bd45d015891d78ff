// The records that src/systems/soft-body/ fills in. Vertices are numbered in the solver's order,
// except in the user's own arrays.
import { surfaceAt, SurfaceSearch } from '../../../collision/surfaces/records';
import { Surface } from '../../../collision/surfaces/surface';
import { readRow, Row } from '../../../core/lanes/rows';

export const enum Solver {
  /** Bytes for a vertex in a vector: x, y, z and a zero. */
  vertexBytes = 16,
  /** Bytes in a 3×3 block of the Hessian, column by column. */
  blockBytes = 48,
  /** Bytes in a 4×4 tile of the factor, column by column. */
  tileBytes = 64,
  /** The factor's nodes at most: a thread's scratch holds a word for each. */
  mostNodes = 32768,
}

/**
 * The solver's vectors, which lie one after another. Each has a row for each vertex, and then two
 * for each obstacle that yields.
 */
export const enum Vector {
  // Those before `origin` last from step to step, so snapshots hold them.
  /** What rounding the position to f32 left over. */
  remainder,
  /** Over the last step. It predicts the next. */
  acceleration,
  /** The shape, weight and contact blocks (three columns) that the kept factor was made from. */
  keptShape,
  keptWeight,
  keptContact,

  /** The mean force on each pin over the step. */
  pinForce = 7,
  /** See collision/surfaces/lifts.ts. */
  lift,

  // Within a step, a vertex is at `origin` + `fine` + `move`.
  /** The position when the step began, or the stage of an implicit one. */
  origin,
  /** What is to be added to `origin`: the remainder, unless the user has moved the vertex. */
  fine,
  velocity,
  force,
  /** On each axis. It is 0 for a vertex that is held. */
  inverseMass,
  /**
   * Where the search for contacts looks from, `move` there, the same when lifted, and the surface's
   * normal.
   */
  searched,
  searchedMove,
  sighted,
  normal,
  /**
   * The displacement from rest when the step began, less a shift for each piece of the mesh that
   * keeps it small.
   */
  startShape,
  /** `startShape` + `move`. */
  shape,
  /**
   * Inertia, pins, gravity and outside forces have the energy move·(weight·move/2 − load). Held
   * vertices have no weight.
   */
  weight,
  load,
  /** The part of the move that an earlier stage's velocity makes. The rest is this stage's. */
  drift,
  /** The displacement since `origin`. It is the unknown of a stage. */
  move,
  gradient,
  /** The gradient without contact, and with the rows of held vertices. */
  smoothGradient,
  /** What the body does to each held vertex, and the whole force on each pin in the last stage. */
  pull,
  lastPull,
  lastMove,
  lastGradient,
  direction,
  residual,
  spare,
  /** The move that a stage's contacts were found from, and the lifts when it began. */
  base,
  firstLift,
  /** Three columns: the inverses of the Hessian's diagonal blocks. */
  inverse,
  /** Three columns: each vertex's contact Hessian now. */
  wantedContact = inverse + 3,
  /** Three columns: the same as the preconditioner has it, in the factor and its border. */
  matchedContact = wantedContact + 3,
  /** Eight pairs of a step and a change in the gradient, for the quasi-Newton update. */
  pairs = matchedContact + 3,
  /** The rest shape, which never changes. */
  rest = pairs + 16,
  /** Nor does this: what is taken off a vertex's bound of stiffness, and the least that is left. */
  restStiffness,
  count,
}

/**
 * Four elements: their rest shape as in kernels/elasticity/group.ts, the `slopes` of
 * kernels/elasticity/stiffness.ts, and two lists with four addresses for each corner.
 */
export const enum ElementGroup {
  mu = 144,
  slopes = 176,
  /** The corners in `Vector.shape`. */
  corners = 192,
  /** Where the chunk gathers the corners' gradients. */
  slots = 256,
  byteLength = 320,
  /** The most groups in a chunk, which is one thread's task. */
  inChunk = 64,
  /** Bytes in a group's record of an earlier strain. See kernels/elasticity/damping.ts. */
  strainBytes = 112,
}

/** A run of one piece's groups. */
@unmanaged export class Chunk {
  piece: Piece;
  firstGroup: i32;
  endGroup: i32;
  slots: usize;
  slotBytes: usize;
  energy: f32;
  magnitude: f32;
  dissipation: f32;
}

/**
 * A sparse matrix of numbers is a list of addresses, one a row and one more, between which lie that
 * row's links.
 */
@unmanaged export class Link {
  /** The byte offset of a vertex in a vector. */
  offset: usize;
  weight: f32;
}

/**
 * A separator or a leaf of the nested dissection: a run of nodes, and the dense part of the factor
 * that they own.
 */
@unmanaged export class Front {
  /** Its place in the tree. A front comes after its parent. */
  index: i32;
  begin: i32;
  end: i32;
  /** Its rows in fours: its own, and those with the boundary's after them. */
  ownTiles: i32;
  tiles: i32;
  /** The later nodes that it touches. */
  boundary: usize;
  boundaryNodes: i32;
  /** For each row of the boundary, the byte offset of the same row in the parent's `values`. */
  parentRows: usize;
  parent: Front;
  firstChild: Front;
  secondChild: Front;
  /** Its own columns of the factor, in strips of tiles from the diagonal down. */
  panel: usize;
  /** The boundary's columns, in the same form. They last until the parent has added them. */
  update: usize;
  /** A float for each row, while solving. */
  values: usize;
}

/** Fronts by depth. Those of one depth share nothing, so threads can take them in any order. */
@unmanaged export class Tree {
  /** The address of each depth's first front, and the end of the last. */
  levels: usize;
  depth: i32;
}

/** A connected part of the mesh. Its vertices lie together, and so do its groups. */
@unmanaged export class Piece extends Surface {
  /** The box of its vertices' velocities. */
  leastVelocity: Row;
  mostVelocity: Row;
  /** The columns of its rotation since the kept factor was made. See turning.ts. */
  turnX: Row;
  turnY: Row;
  turnZ: Row;
  /** The sum of the sizes of the obstacles' forces on it, axis by axis. */
  touch: Row;
  /** Angular momentum that a substep lost, and the turning that restores it. See spin.ts. */
  lostSpin: Row;
  extraSpin: Row;
  center: Row;
  /** The net force that its momentum does not account for, and the sum of its weights. */
  imbalanceX: f64;
  imbalanceY: f64;
  imbalanceZ: f64;
  weight: f64;
  heldVertices: i32;
  /** A piece that it touches, and so on to one that stands for them all. That one has the sums. */
  partner: Piece;
  /** Whether the body pushes on it anywhere. */
  touchesBody: i32;
  firstChunk: i32;
  endChunk: i32;
  /** The diagonal of its box at rest, and its least √(E/ρ). */
  size: f32;
  waveSpeed: f32;
  hasPins: i32;
  /** How far its vertices may have gone on each other since its stiffness was last found. */
  shear: f32;

  // These last from step to step, with `isAsleep`.
  /** The checksum of its positions after the last step, and `sunk` then. */
  placement: u32;
  lastSunk: f32;
  /** See sleep.ts: for how long it has been calm, and the checksum of what it sleeps in. */
  calm: f32;
  surroundings: u32;

  /** Spare flags for sleep.ts. */
  mark: i32;
}

@unmanaged export class Solid {
  /** The length of the step that is open. */
  step: f64;
  /** See explicit/substeps.ts. */
  longestSubstep: f64;
  strainTime: f64;
  /** Up to this time of the step, the sleeping pieces have pushed on their obstacles. */
  sleptUntil: f64;
  /**
   * A stage is a backward Euler step of `dt`, from where the last stage's velocity and acceleration
   * lead in `lead` more seconds. It ends `time` after the step began. For the explicit solver,
   * `time` is how far the step has come.
   */
  dt: f64;
  lead: f64;
  time: f64;
  /** The share of the way to their targets that exact pins go in this stage. */
  pinShare: f64;
  kinetic: f64;
  potential: f64;
  /** The stage's objective at `Vector.move`, and the size of the terms in it. */
  energy: f64;
  magnitude: f64;
  /** The same without contact. */
  smoothEnergy: f64;
  smoothMagnitude: f64;
  /** The parts of the objective that the body stores. */
  elasticEnergy: f64;
  contactEnergy: f64;
  /** The size of the terms in the elastic energy, which cancel in a turned element. */
  elasticMagnitude: f64;
  /** See ledger.ts. */
  kineticGain: f64;
  jolt: f64;
  obstacleJolt: f64;
  outsideWork: f64;
  outsidePower: f64;
  totalLoad: f64;
  contactDepth: f32;
  touchingVertices: i32;
  /** Contacts that push on something that can move. */
  pushingContacts: i32;
  /** The largest rounding error of a contact's depth. */
  contactNoise: f32;
  /** One of the user's arrays holds a value that is not allowed. */
  isInvalid: i32;
  /** The kept weights no longer fit. */
  isOutdated: i32;
  /** Time has been dropped, or a contact left out. */
  hasGivenUp: i32;
  /** The explicit substeps of this step so far, and the highest frequency squared that they met. */
  substeps: i32;
  squaredFrequency: f32;

  dim: i32;
  count: i32;
  groupCount: i32;
  chunkCount: i32;
  maySleep: i32;
  isSecondOrder: i32;
  /** The diagonal of the smallest piece's bounding box. */
  size: f32;
  pinStiffness: f32;
  /** The entries of `pinned`. Later targets belong to vertices that were pinned since. */
  listedPins: i32;
  contactStiffness: f32;
  /** The user gave it, so that contact is a spring for the explicit solver too. */
  isCompliant: i32;
  damping: f32;
  /** `damping` over the stage's `dt`: now, and when the kept factor was made. */
  viscosity: f32;
  keptViscosity: f32;
  /** For each group, the strain that damping measures from. */
  strains: usize;

  position: usize;
  velocity: usize;
  force: usize;
  mass: usize;
  pinTargets: usize;
  gravity: usize;
  /**
   * For each vertex: the user's index, its pin or −1, the address of its piece, and what its mass
   * is multiplied by in contact.
   */
  order: usize;
  pins: usize;
  pieceOf: usize;
  contactScales: usize;
  pieceCount: i32;

  /** Its surfaces are the pieces. */
  search: SurfaceSearch;
  /** A contact of this stage began too deep to be undone within it. */
  isParting: i32;
  /** See yielding.ts. */
  yielders: usize;
  yielderCount: i32;
  mostYielders: i32;
  /** See border.ts. */
  border: usize;

  /** The bytes of a vector that are in use, and those from one vector to the next. */
  vectorBytes: usize;
  vectorStride: usize;
  groups: usize;
  chunks: usize;
  /** Links from each vertex to its slots, whose offsets are addresses. */
  slotLinks: usize;

  /**
   * The Hessian by rows: each row's first entry, each row's diagonal entry, each entry's column
   * offset and its block.
   */
  rowStarts: usize;
  diagonals: usize;
  columns: usize;
  blocks: usize;
  /** For each group and pair of corners, the addresses of four blocks. */
  pairBlocks: usize;

  /**
   * The factor's nodes are the vertices themselves, or those of a coarse grid. These link each to
   * the other.
   */
  nodeCount: i32;
  vertexLinks: usize;
  nodeLinks: usize;
  factorTree: Tree;
  /** The order of the smoothing sweeps; only with a coarse grid. */
  vertexTree: Tree;
  nodeVector: usize;
  /** The factor's diagonal is raised by this share. */
  boost: f32;
  isIndefinite: i32;
}

export const VERTEX: usize = Solver.vertexBytes;
/** The bytes of a vertex that hold its components. */
export const AXES: usize = 12;

/** The record is followed by the address of each vector. */
@inline export function vectorOf(body: Solid, vector: i32): usize {
  return load<usize>(changetype<usize>(body) + ((<usize>vector) << 2), offsetof<Solid>());
}

@inline export function addressAt(list: usize, entry: i32): usize {
  return load<usize>(list + ((<usize>entry) << 2));
}

/** A vertex's row of a vector. Vertices are known by their byte offset in a vector. */
@inline export function rowAt(body: Solid, vector: i32, vertex: usize): Row {
  return load<Row>(vectorOf(body, vector) + vertex);
}

@inline export function setRowAt(body: Solid, vector: i32, vertex: usize, row: Row): void {
  store<Row>(vectorOf(body, vector) + vertex, row);
}

@inline export function addRowAt(body: Solid, vector: i32, vertex: usize, row: Row): void {
  setRowAt(body, vector, vertex, rowAt(body, vector, vertex) + row);
}

/** The float that lies `at` bytes into a vector. */
@inline export function component(body: Solid, vector: Vector, at: usize): f64 {
  return <f64>load<f32>(vectorOf(body, vector) + at);
}

@inline export function setComponent(body: Solid, vector: Vector, at: usize, value: f64): void {
  store<f32>(vectorOf(body, vector) + at, <f32>value);
}

/** The address of a vertex's word in a list with one for each. */
@inline export function wordOf(list: usize, vertex: usize): usize {
  return list + (vertex >> 2);
}

/** The offset after the last vertex. */
@inline export function verticesEnd(body: Solid): usize {
  return <usize>body.count * VERTEX;
}

@inline export function weightAt(body: Solid, vertex: usize): f32 {
  return load<f32>(vectorOf(body, Vector.weight) + vertex);
}

@inline export function massAt(body: Solid, vertex: usize): f32 {
  return load<f32>(body.mass + 4 * load<usize>(wordOf(body.order, vertex)));
}

@inline export function restAt(body: Solid, vertex: usize): Row {
  return rowAt(body, Vector.rest, vertex);
}

@inline export function pieceAt(body: Solid, index: i32): Piece {
  return changetype<Piece>(surfaceAt(body.search, index));
}

@inline export function isExactPin(body: Solid, pin: i32): bool {
  return pin >= 0 && (pin >= body.listedPins || body.pinStiffness == Infinity);
}

@inline export function outsideForceAt(body: Solid, vertex: usize): Row {
  return rowAt(body, Vector.force, vertex);
}

/** −1 for a vertex that is not pinned. */
@inline export function pinOf(body: Solid, vertex: usize): i32 {
  return load<i32>(wordOf(body.pins, vertex));
}

@inline export function targetOf(body: Solid, pin: i32): Row {
  return readRow(body.pinTargets + 4 * <usize>(body.dim * pin), body.dim);
}

/** The piece that stands for all those that have been joined to this one. */
export function leaderOf(piece: Piece): Piece {
  while (piece.partner != piece) {
    piece.partner = piece.partner.partner;
    piece = piece.partner;
  }
  return piece;
}

@inline export function joinPieces(first: Piece, second: Piece): void {
  const leader = leaderOf(second);
  leaderOf(first).partner = leader;
}

@inline export function pieceWith(body: Solid, vertex: usize): Piece {
  return load<Piece>(wordOf(body.pieceOf, vertex));
}

/** Whether the factor is that of a coarse grid. */
@inline export function isCoarse(body: Solid): bool {
  return changetype<usize>(body.vertexTree) != 0;
}
