// The records that src/systems/soft-body/ fills in. Vertices are numbered in the solver's order,
// except in the user's own arrays.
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

  /** The position when the stage began. */
  origin,
  /** What is to be added to `origin`: the remainder, unless the user has moved the vertex. */
  fine,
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
  /** The unknown: the displacement within the stage. */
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
  /** The move along which the body was last searched for contacts with itself. */
  searchedMove,
  /** Three columns: the inverses of the Hessian's diagonal blocks. */
  inverse,
  /** Three columns: each vertex's contact Hessian now. */
  wantedContact = inverse + 3,
  /** Three columns: the same as the preconditioner has it, in the factor and its border. */
  matchedContact = wantedContact + 3,
  /** Eight pairs of a step and a change in the gradient, for the quasi-Newton update. */
  pairs = matchedContact + 3,
  count = pairs + 16,
}

/**
 * Four elements: their rest shape as in ../elasticity/group.ts, then two lists with four addresses
 * for each corner.
 */
export const enum ElementGroup {
  mu = 144,
  /** The corners in `Vector.shape`. */
  corners = 176,
  /** Where the chunk gathers the corners' gradients. */
  slots = 240,
  byteLength = 304,
  /** Groups in a chunk, which is one thread's task. */
  inChunk = 64,
  /** Bytes in a group's record of an earlier strain. See damping.ts. */
  strainBytes = 112,
}

@unmanaged export class Chunk {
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

/** A connected part of the mesh. */
@unmanaged export class Piece {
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
  /** The addresses between which its vertices' offsets are listed. */
  firstVertex: usize;
  endVertex: usize;
  padding0: i32;
  padding1: i64;
}

@unmanaged export class Solid {
  /**
   * A stage is a backward Euler step of `dt`, from where the last stage's velocity and acceleration
   * lead in `lead` more seconds. It ends `time` after the step began.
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
  outsideWork: f64;
  outsidePower: f64;
  totalLoad: f64;
  contactDepth: f32;
  /** Contacts that push on something that can move. */
  pushingContacts: i32;
  /** The largest rounding error of a contact's depth. */
  contactNoise: f32;
  /**
   * Set by the beginning of a stage: a user's array holds a value that is not allowed, or the kept
   * weights no longer fit.
   */
  isInvalid: i32;
  isOutdated: i32;

  dim: i32;
  count: i32;
  groupCount: i32;
  isSecondOrder: i32;
  /** The diagonal of the smallest piece's bounding box. */
  size: f32;
  pinStiffness: f32;
  /** The entries of `pinned`. Later targets belong to vertices that were pinned since. */
  listedPins: i32;
  contactStiffness: f32;
  friction: f32;
  /** `damping` over the stage's `dt`: now, and when the kept factor was made. */
  viscosity: f32;
  keptViscosity: f32;
  /** For each group, the strain that damping measures from. 0 without damping. */
  strains: usize;

  position: usize;
  velocity: usize;
  force: usize;
  mass: usize;
  pinTargets: usize;
  restPosition: usize;
  gravity: usize;
  /**
   * For each vertex: the user's index, that of the vertex whose displacement shifts its piece, its
   * pin or −1, the address of its piece, and what its mass is multiplied by in contact.
   */
  order: usize;
  anchors: usize;
  pins: usize;
  pieceOf: usize;
  contactScales: usize;
  pieces: usize;
  pieceCount: i32;

  /**
   * The stage's contacts, and for each vertex the latest of those that it is the first vertex of.
   */
  contacts: usize;
  contactsEnd: usize;
  contactsLimit: usize;
  latestContacts: usize;
  /** The same for what the last stage's contacts left. There is room for as many. */
  grips: usize;
  gripsEnd: usize;
  latestGrips: usize;
  /** While this is set, obstacles are the tangent planes that were last measured. */
  isFrozen: i32;
  /** Set during a line search, when a new contact must not make the energy jump. */
  isSearching: i32;
  /** Whether a contact of this stage is with an obstacle whose normal can jump. */
  hasCreases: i32;
  /** See surface.ts; 0 if no option needs it. */
  surface: usize;
  hasSurfaceContact: i32;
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
  const index = load<usize>(wordOf(body.order, vertex));
  return readRow(body.restPosition + 4 * index * <usize>body.dim, body.dim);
}

@inline export function pieceAt(body: Solid, index: i32): Piece {
  return changetype<Piece>(body.pieces + <usize>index * offsetof<Piece>());
}

@inline export function pieceWith(body: Solid, vertex: usize): Piece {
  return load<Piece>(wordOf(body.pieceOf, vertex));
}

/** Whether the factor is that of a coarse grid. */
@inline export function isCoarse(body: Solid): bool {
  return changetype<usize>(body.vertexTree) != 0;
}
