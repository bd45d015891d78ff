// A surface's faces and edges in fours. Each four lie close together and share a leaf of a tree, so
// the tree is small, and a search measures them at once, one in each lane, with no branch.
import { lanesAtMost, lanesLess } from '../../core/lanes/fours';
import { clamp, dot, lengthSquared, maximum, minimum } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { Row } from '../../core/lanes/rows';
import { Triple } from '../../core/lanes/triples';

/** The head of a leaf's record. Its `Triple`s follow. */
@unmanaged export class Leaf {
  /** Four i32: the index of each lane's face or edge. A spare lane repeats the first. */
  items: Quad;
  /** One bit for each lane that is not spare. */
  lanes: i32;
  padding: i32;
  morePadding: i64;

  @inline itemAt(lane: i32): i32 {
    return indexAt(changetype<usize>(this), lane);
  }
  @inline tripleAt(place: usize): Triple {
    return changetype<Triple>(
      changetype<usize>(this) + offsetof<Leaf>() + place * offsetof<Triple>(),
    );
  }
}

@unmanaged export class FaceLeaf extends Leaf {
  @inline get a(): Triple {
    return this.tripleAt(0);
  }
  @inline get b(): Triple {
    return this.tripleAt(1);
  }
  @inline get c(): Triple {
    return this.tripleAt(2);
  }
  @inline get normal(): Triple {
    return this.tripleAt(3);
  }
}

@unmanaged export class EdgeLeaf extends Leaf {
  @inline get a(): Triple {
    return this.tripleAt(0);
  }
  /** From `a` to the other end. */
  @inline get span(): Triple {
    return this.tripleAt(1);
  }
}

export const FACE_LEAF_BYTES: usize = offsetof<Leaf>() + 4 * offsetof<Triple>();
export const EDGE_LEAF_BYTES: usize = offsetof<Leaf>() + 2 * offsetof<Triple>();

@inline function lanesBetween(a: Quad, b: Quad, c: Quad, low: f32, high: f32): i32 {
  const least = minimum<Quad>(a, minimum<Quad>(b, c));
  const most = maximum<Quad>(a, maximum<Quad>(b, c));
  return lanesAtMost(least, quadOf(high)) & lanesAtMost(quadOf(low), most);
}

/** One bit for each face whose box meets the given one. */
export function lanesInBox(leaf: FaceLeaf, low: Row, high: Row): i32 {
  const alongX = lanesBetween(leaf.a.x, leaf.b.x, leaf.c.x, low.x, high.x);
  const alongY = lanesBetween(leaf.a.y, leaf.b.y, leaf.c.y, low.y, high.y);
  const alongZ = lanesBetween(leaf.a.z, leaf.b.z, leaf.c.z, low.z, high.z);
  return leaf.lanes & alongX & alongY & alongZ;
}

/** Of a point over each face's plane. */
@inline export function heightsOver(leaf: FaceLeaf, point: Row): Quad {
  const a = leaf.a;
  return leaf.normal.dotAxes(quadOf(point.x) - a.x, quadOf(point.y) - a.y, quadOf(point.z) - a.z);
}

/** How far a box of moves can take a point towards each face's plane. */
@inline export function approachesTo(leaf: FaceLeaf, least: Row, most: Row): Quad {
  const normal = leaf.normal;
  const alongX = minimum<Quad>(normal.x * quadOf(least.x), normal.x * quadOf(most.x));
  const alongY = minimum<Quad>(normal.y * quadOf(least.y), normal.y * quadOf(most.y));
  const alongZ = minimum<Quad>(normal.z * quadOf(least.z), normal.z * quadOf(most.z));
  return -(alongX + alongY + alongZ);
}

/** The squared distance from a point to the side of each face that runs from `start` to `end`. */
@inline function squaredGapsToSide(start: Triple, end: Triple, point: Row): Quad {
  const spanX = end.x - start.x;
  const spanY = end.y - start.y;
  const spanZ = end.z - start.z;
  const x = quadOf(point.x) - start.x;
  const y = quadOf(point.y) - start.y;
  const z = quadOf(point.z) - start.z;
  const along = dot<Quad>(x, y, z, spanX, spanY, spanZ) / lengthSquared<Quad>(spanX, spanY, spanZ);
  const share = clamp<Quad>(along, quadOf(0), quadOf(1));
  return lengthSquared<Quad>(x - share * spanX, y - share * spanY, z - share * spanZ);
}

/** Positive where a point is on the inner side of that side, as seen along the normal. */
@inline function insideOfSide(start: Triple, end: Triple, normal: Triple, point: Row): Quad {
  const spanX = end.x - start.x;
  const spanY = end.y - start.y;
  const spanZ = end.z - start.z;
  const x = quadOf(point.x) - start.x;
  const y = quadOf(point.y) - start.y;
  const z = quadOf(point.z) - start.z;
  return normal.dotAxes(spanY * z - spanZ * y, spanZ * x - spanX * z, spanX * y - spanY * x);
}

/**
 * The squared distance from a point to each face. This only ranks the faces: `closestOnFace` finds
 * the nearest point of one that is chosen. A segment has no inside, so its sides answer for it.
 */
export function squaredGapsToFaces(leaf: FaceLeaf, point: Row, heights: Quad): Quad {
  const normal = leaf.normal;
  let gaps = squaredGapsToSide(leaf.a, leaf.b, point);
  let inside = insideOfSide(leaf.a, leaf.b, normal, point);
  gaps = minimum<Quad>(gaps, squaredGapsToSide(leaf.b, leaf.c, point));
  inside = minimum<Quad>(inside, insideOfSide(leaf.b, leaf.c, normal, point));
  gaps = minimum<Quad>(gaps, squaredGapsToSide(leaf.c, leaf.a, point));
  inside = minimum<Quad>(inside, insideOfSide(leaf.c, leaf.a, normal, point));
  return whereLess(quadOf(0), inside, heights * heights, gaps);
}

/**
 * One bit for each edge that passes within `reach` of the one from `start` along `span`, between
 * the ends of both.
 */
@inline function lanesCrossing(leaf: EdgeLeaf, start: Row, span: Row, reach: f32): i32 {
  const other = leaf.span;
  const x = leaf.a.x - quadOf(start.x);
  const y = leaf.a.y - quadOf(start.y);
  const z = leaf.a.z - quadOf(start.z);
  const normalX = quadOf(span.y) * other.z - quadOf(span.z) * other.y;
  const normalY = quadOf(span.z) * other.x - quadOf(span.x) * other.z;
  const normalZ = quadOf(span.x) * other.y - quadOf(span.y) * other.x;
  const whole = lengthSquared<Quad>(normalX, normalY, normalZ);
  const gaps = dot<Quad>(x, y, z, normalX, normalY, normalZ);
  // Where the lines are nearest, each share times `whole`.
  const turnedX = normalY * z - normalZ * y;
  const turnedY = normalZ * x - normalX * z;
  const turnedZ = normalX * y - normalY * x;
  const onOwn = other.dotAxes(turnedX, turnedY, turnedZ);
  const onOther = dot<Quad>(
    quadOf(span.x),
    quadOf(span.y),
    quadOf(span.z),
    turnedX,
    turnedY,
    turnedZ,
  );
  const fromStarts = minimum<Quad>(onOwn, onOther);
  const fromEnds = minimum<Quad>(whole - onOwn, whole - onOther);
  const isBetween = lanesLess(quadOf(0), minimum<Quad>(fromStarts, fromEnds));
  return leaf.lanes & isBetween & lanesAtMost(gaps * gaps, quadOf(reach * reach) * whole);
}

/** The same for each edge of `own`, whose bits begin at four times its lane. */
@inline export function crossingsOf(own: EdgeLeaf, other: EdgeLeaf, reach: f32): i32 {
  let pairs = 0;
  for (let lane = 0; lane < 4; lane++) {
    const lanes = lanesCrossing(other, own.a.rowIn(lane), own.span.rowIn(lane), reach);
    pairs |= (lanes * ((own.lanes >> lane) & 1)) << (4 * lane);
  }
  return pairs;
}
