// The working memory of self-collision, which src/systems/spring-network/self-collision.ts lays
// out.
//
// A triangle that is small beside the thickness is covered by balls at its corners, which cost far
// less to keep apart. The others are open: vertices are kept from them, and edges from their edges.
import { lanesAtMost } from '../../../core/lanes/fours';
import { minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { Row, zeroRow } from '../../../core/lanes/rows';

/** A vertex (a) and a triangle, or two edges. */
@unmanaged export class SurfacePair {
  /** The last direction that parted the first from the second. Its w is the distance to keep. */
  parting: Row;
  a: i32;
  b: i32;
  c: i32;
  d: i32;
}

/** Two vertices that may touch as balls. It is one row, so that four can be transposed. */
@unmanaged export class BallPair {
  a: i32;
  b: i32;
  /** The distance to keep. */
  gap: f32;
  friction: f32;
}

/** A network with one has a single part, whose first `count` slots are its vertices. */
@unmanaged export class SelfCollision {
  /** Positions are taken from here, which keeps their digits. */
  origin: Row;
  /** The mean move of a substep, at the last search. Paths leave it out. */
  meanMove: Row;
  count: i32;
  /**
   * Rows, one a vertex: where it began the substep, and where it is, with its inverse mass in w.
   */
  previous: usize;
  current: usize;
  /** The part of its contacts' pushes that becomes velocity. */
  kicks: usize;
  /** The path that the last search foresaw for it. */
  pathStarts: usize;
  pathEnds: usize;
  /** The middle of that path, with half its length in w. */
  spheres: usize;
  /** Floats, one a vertex. `ballRadii` is 0 if there are no balls. */
  ballRadii: usize;
  radii: usize;
  /** The distance to keep from what it is joined to. */
  hemGaps: usize;
  frictions: usize;
  /** As self-growth.ts describes. Of all this, only `fullness` lasts from step to step. */
  fullness: usize;
  room: usize;
  /**
   * Each vertex's neighbours in the fabric, in the manner of `Network.links`. They are floats, and
   * each list is filled up to whole rows with −1.
   */
  neighbourStarts: usize;
  neighbours: usize;
  /** A `BallPair` for each two neighbours that keep some distance all the same. */
  braces: usize;
  braceCount: i32;
  /** The open triangles that are not torn, and their edges. */
  triangles: usize;
  triangleCount: i32;
  edges: usize;
  edgeCount: i32;
  /** How far a vertex may stray from its path, now and at most, and how long a path should be. */
  skin: f32;
  fullSkin: f32;
  longestPath: f32;
  /** The substeps that the paths cover, and how many of those are past. */
  horizon: i32;
  age: i32;

  /** `networkSearchBytes` of working space. */
  work: usize;
  /** Room for what one search finds, and for what is kept of both. */
  found: usize;
  foundCapacity: i32;
  pairs: usize;
  pairCapacity: i32;
  /** After its pairs, it has a word for each, to list those that touch. */
  balls: usize;
  ballCapacity: i32;
  /** The most that there have been of each in this step, even if they did not fit. */
  mostBalls: i32;
  mostFound: i32;
  mostPairs: i32;
  ballCount: i32;
  /** Vertices and triangles come first among the pairs, and then edges. */
  trianglesEnd: i32;
  pairCount: i32;

  @inline ballsAt(index: i32): BallPair {
    return changetype<BallPair>(this.balls + <usize>index * offsetof<BallPair>());
  }

  @inline pairAt(index: i32): SurfacePair {
    return changetype<SurfacePair>(this.pairs + <usize>index * offsetof<SurfacePair>());
  }
}

@inline export function rowAt(rows: usize, vertex: i32): Row {
  return load<Row>(rows + ((<usize>vertex) << 4));
}

@inline export function setRowAt(rows: usize, vertex: i32, row: Row): void {
  store<Row>(rows + ((<usize>vertex) << 4), row);
}

/** `starts` and `neighbours` are those of a `SelfCollision`. */
@inline export function isListed(
  starts: usize,
  neighbours: usize,
  vertex: i32,
  other: i32,
): bool {
  const sought = f32x4.splat(<f32>other);
  const end = indexAt(starts, vertex + 1);
  let nearest = f32x4.splat(1);
  for (let at = indexAt(starts, vertex); at < end; at += 4) {
    const apart = load<v128>(neighbours + ((<usize>at) << 2)) - sought;
    nearest = minimum<v128>(nearest, apart * apart);
  }
  return lanesAtMost(nearest, zeroRow()) != 0;
}

@inline export function areNeighbours(self: SelfCollision, vertex: i32, other: i32): bool {
  return isListed(self.neighbourStarts, self.neighbours, vertex, other);
}
