// The working memory for open triangles, which src/systems/spring-network/faces.ts lays out.
import { Row } from '../../../../core/lanes/rows';
import { ItemTree } from '../../../../geometry/proximity/items';
import { TreeNode } from '../../../../geometry/trees/node';

@inline export function flagAt(flags: usize, vertex: i32): i32 {
  return load<u8>(flags + <usize>vertex);
}

@inline export function raiseFlag(flags: usize, vertex: i32): void {
  store<u8>(flags + <usize>vertex, 1);
}

/** A vertex (a) and a triangle, or two edges. */
@unmanaged export class SurfacePair {
  /** The last direction that parted the first from the second. Its w is the distance to keep. */
  parting: Row;
  a: i32;
  b: i32;
  c: i32;
  d: i32;

  /** `flags` has a byte a vertex, which is 0 or 1. */
  @inline hasAny(flags: usize): i32 {
    const first = flagAt(flags, this.a) | flagAt(flags, this.b);
    return first | flagAt(flags, this.c) | flagAt(flags, this.d);
  }
}

export const PAIR_BYTES: usize = offsetof<SurfacePair>();

@unmanaged export class SurfacePairs {
  pairs: usize;
  capacity: i32;
  count: i32;
  /** The most room that this step has asked for, even if there was not so much. */
  needed: i32;
  /** Those from here on were found by the last search. */
  firstNew: i32;
  areEdges: i32;
  touchingCount: i32;

  /** After its pairs, it has a word for each, to list those that touch. */
  @inline get touching(): usize {
    return this.pairs + <usize>this.capacity * PAIR_BYTES;
  }

  @inline at(index: i32): SurfacePair {
    return changetype<SurfacePair>(this.pairs + <usize>index * PAIR_BYTES);
  }
}

/** Four vertices, edges or triangles that lie together in the fabric, a lane each. */
@unmanaged export class FeatureGroup {
  /** The boxes round their paths, laid out as a `TreeNode`'s are. */
  lowX: v128;
  lowY: v128;
  lowZ: v128;
  highX: v128;
  highY: v128;
  highZ: v128;
  /**
   * Four i32 each. A feature with fewer corners has its last one again. A lane that is spare or
   * torn has the vertex after the last, whose box is empty.
   */
  first: v128;
  second: v128;
  third: v128;
  /** A bit for each lane that has a corner with a new path. */
  renewed: i32;
  /** These fill the record up to a whole number of rows. */
  spare: i32;
  padding: i64;

  @inline get boxes(): TreeNode {
    return changetype<TreeNode>(this);
  }

  @inline cornerOf(lane: i32, corner: i32): i32 {
    const at = changetype<usize>(this) + <usize>(4 * lane + 16 * corner);
    return load<i32>(at, offsetof<FeatureGroup>('first'));
  }
}

/** All the vertices, or the open triangles, or their edges. */
@unmanaged export class Features {
  groups: usize;
  groupCount: i32;
  /** Its items are the groups. */
  tree: ItemTree;

  @inline groupAt(index: i32): FeatureGroup {
    return changetype<FeatureGroup>(this.groups + <usize>index * offsetof<FeatureGroup>());
  }
}

@unmanaged export class OpenFaces {
  /**
   * The vertices' mean move in this substep, and before it. Paths leave both out, so a cloth that
   * flies or falls as one keeps to them.
   */
  meanMove: Row;
  carried: Row;
  vertices: Features;
  edges: Features;
  triangles: Features;
  trianglePairs: SurfacePairs;
  edgePairs: SurfacePairs;
  /** Rows, one a vertex: its path's move in a substep, its start in this one, and its end. */
  pathMoves: usize;
  pathStarts: usize;
  pathEnds: usize;
  /** The box round that path, with one row more. */
  lows: usize;
  highs: usize;
  /** A byte a vertex, and one more: whether its path is new. */
  renewed: usize;
  /** A byte a vertex: whether it has moved by much since its pairs were last gone through. */
  jolted: usize;
  /** Room for `listItems` of any tree. */
  listed: usize;
  /** How far a vertex may stray from its path, and how long the usual path should be. */
  skin: f32;
  longestPath: f32;
  /** The substeps that the paths cover, or 0 before a step's first, and how many have begun. */
  horizon: i32;
  age: i32;
}
