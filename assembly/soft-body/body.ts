// The records that src/soft-body/ fills in. Vertices are numbered in the solver's order, except in
// the user's own arrays.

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

/** The solver's vectors, which lie one after another. */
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

  /** The position when the step began. */
  origin = 7,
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
  /** The unknown: the displacement within the step. */
  move,
  gradient,
  lastMove,
  /** See `Solid.probed`. */
  frozenMove,
  lastGradient,
  direction,
  residual,
  spare,
  /** Three columns: the inverses of the Hessian's diagonal blocks. */
  inverse,
  /** Eight pairs of a step and a change in the gradient, for the quasi-Newton update. */
  pairs = 24,
  count = 40,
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
}

@unmanaged export class Chunk {
  slots: usize;
  slotBytes: usize;
  energy: f32;
  magnitude: f32;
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

@unmanaged export class Solid {
  dt: f64;
  kinetic: f64;
  potential: f64;
  /** The step's objective at `Vector.move`, and the size of the terms in it. */
  energy: f64;
  magnitude: f64;
  contactEnergy: f64;
  contactDepth: f32;
  contactVertices: i32;
  /**
   * Contacts of free vertices, and how many of those are at a vertex that has one in the kept
   * factor.
   */
  contacts: i32;
  keptContacts: i32;
  /** The largest rounding error of a contact's depth. */
  contactNoise: f32;
  /**
   * Set by the beginning of a step: a user's array holds a value that is not allowed, or the kept
   * weights no longer fit.
   */
  isInvalid: i32;
  isOutdated: i32;

  dim: i32;
  count: i32;
  groupCount: i32;
  obstacleCount: i32;
  /**
   * The move at which obstacles are measured: the current one, or a frozen one, which makes each a
   * tangent plane.
   */
  probed: Vector;
  pinStiffness: f32;
  contactStiffness: f32;

  position: usize;
  velocity: usize;
  force: usize;
  mass: usize;
  pinTargets: usize;
  restPosition: usize;
  gravity: usize;
  /**
   * For each vertex: the user's index, that of the vertex whose displacement shifts its piece, and
   * its pin or −1.
   */
  order: usize;
  anchors: usize;
  pins: usize;
  /** Links from each connected piece to its vertices. */
  pieceLinks: usize;
  pieceCount: i32;

  vectorBytes: usize;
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
