// The working memory of self-collision, which src/systems/spring-network/self-collision.ts lays
// out.
//
// A triangle that is small beside the thickness is covered by balls at its corners, which cost far
// less to keep apart. The others are open: vertices are kept from them, and edges from their edges.
import { lanesAtMost } from '../../../core/lanes/fours';
import { minimum } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { Row, zeroRow } from '../../../core/lanes/rows';
import { OpenFaces } from './faces/records';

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
  /** The mean move of a substep, at the last search for balls. Their spheres leave it out. */
  meanMove: Row;
  count: i32;
  /**
   * Rows, one a vertex: where it began the substep, and where it is, with its inverse mass in w.
   */
  previous: usize;
  current: usize;
  /** How far its velocity has taken it, which leaves out the moves that undo overlaps. */
  travels: usize;
  /** A float a slot: the square of how far the last pass has moved it. */
  pushes: usize;
  /** The middle of the path that was foreseen for its ball, with half its length in w. */
  spheres: usize;
  /** Floats, one a vertex. `ballRadii` is 0 if there are no balls. */
  ballRadii: usize;
  radii: usize;
  /** The distance to keep from what it is joined to. */
  hemGaps: usize;
  frictions: usize;
  /** As growth.ts describes. Of all this, only `fullness` lasts from step to step. */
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
  /** Null if balls cover every triangle. */
  faces: OpenFaces | null;
  /** A usual move in a substep that is large beside the thickness. */
  briskMove: f32;
  /** How far a lasting load may press a pair together in a substep. */
  sag: f32;

  /** How far a ball may stray from its sphere, and how long the usual path should be. */
  skin: f32;
  longestPath: f32;
  /** The substeps that have begun since the last search for balls, or 0 before a step's first. */
  age: i32;
  /** `networkBallSearchBytes` of working space. */
  work: usize;
  /** After its pairs, it has a word for each, to list those that touch. */
  balls: usize;
  ballCapacity: i32;
  /** The most room that this step has asked for, even if there was not so much. */
  mostBalls: i32;
  ballCount: i32;

  @inline ballsAt(index: i32): BallPair {
    return changetype<BallPair>(this.balls + <usize>index * offsetof<BallPair>());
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
