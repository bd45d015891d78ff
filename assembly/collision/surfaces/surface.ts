// The boundary of one deforming solid, as the search for contacts sees it: rows of vertices, and
// faces. Its outward normals tell which side is which, so it needs no thickness, and two may be
// built flush. In 2D a face is a segment, and there are no edges.
import { NO_DIRECTION } from '../../core/lanes/lanes';
import { cross, inner, makeRow, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { closestOnSegment, closestOnTriangle } from '../../geometry/primitives/closest';
import { ItemTree } from '../../geometry/proximity/items';
import { EDGE_LEAF_BYTES, EdgeLeaf, FACE_LEAF_BYTES, FaceLeaf } from './leaves';

@unmanaged export class SurfaceFace {
  /** Outward, of unit length. */
  normal: Row;
  /** A point within it. */
  middle: Row;
  /** Counter-clockwise from outside. A segment has the solid on its left, and its end twice. */
  a: usize;
  b: usize;
  c: usize;
  /** The other corner of its element. */
  inner: usize;
  /** Its sides from a, from b and from c, or 0 for one that another face answers for. */
  edgeA: SurfaceEdge;
  edgeB: SurfaceEdge;
  edgeC: SurfaceEdge;
  padding: i32;
}

@unmanaged export class SurfaceEdge {
  a: usize;
  b: usize;
  /** The left one goes from `a` to `b`. */
  left: SurfaceFace;
  right: SurfaceFace;
}

/**
 * A vertex is known by its byte offset in each list of rows. Several surfaces may share the lists.
 */
@unmanaged export class Surface {
  /** The owner keeps these up: the box of the vertices, and that of the moves that they face. */
  low: Row;
  high: Row;
  leastMove: Row;
  mostMove: Row;
  /** While it stays in this box, the search knows every surface that it can meet. */
  roomLow: Row;
  roomHigh: Row;

  /** Rows that the owner fills in before a search: where each vertex is, and its `move` there. */
  position: usize;
  moved: usize;
  /** Rows that contacts read and change. A `move` may be from any place that stays fixed. */
  move: usize;
  velocity: usize;
  /** 0 for a vertex that is held. */
  inverseMass: usize;
  restPosition: usize;
  /** Rows of the search's own. It measures obstacles from `position` + `lift`: see lifts.ts. */
  lift: usize;
  sighted: usize;
  normal: usize;
  /** Its vertices, inner ones too. */
  begin: usize;
  end: usize;

  faces: usize;
  faceCount: i32;
  edges: usize;
  edgeCount: i32;
  /** Their items are the leaves of leaves.ts. */
  faceTree: ItemTree;
  edgeTree: ItemTree;
  faceLeaves: usize;
  edgeLeaves: usize;
  /** Room for `listItems` of either tree. */
  listed: usize;

  /** Tells it from the others of a search, from step to step. */
  id: i32;
  friction: f32;
  /** A small share of an edge. Contacts are found this much before they are needed. */
  slack: f32;
  /** No overlap with another surface is deeper; Infinity if that is not known. */
  sunk: f32;
  /** How fast an overlap is undone. */
  partingSpeed: f32;
  /** Its owner has put it where it is, so nothing is known of how it got there. */
  isPlaced: i32;
  /** When obstacles were last searched from the rows `sighted`, or −1 if no open mesh was near. */
  sightedTime: f32;
  /** It takes no part in a search, and keeps its grips. */
  isAsleep: i32;
  /** Its normals and trees fit `position`. */
  isFitted: i32;
}

/**
 * A corner or an edge is foremost along a direction if no face rises from it by more than this
 * sine. An edge is a ridge if its faces fall away by more.
 */
export const FLAT: f32 = 0.2;
/** In slacks: how far beside a face a point still counts as over it. This seals the joins. */
export const OVERHANG: f32 = 0.15;
/** Edges that cross at a smaller sine are left to their ends. */
const PARALLEL: f32 = 0.02;

@inline export function rowIn(rows: usize, vertex: usize): Row {
  return load<Row>(rows + vertex);
}

@inline export function placeOf(surface: Surface, vertex: usize): Row {
  return rowIn(surface.position, vertex);
}

@inline export function faceAt(surface: Surface, index: i32): SurfaceFace {
  return changetype<SurfaceFace>(surface.faces + <usize>index * offsetof<SurfaceFace>());
}

@inline export function edgeAt(surface: Surface, index: i32): SurfaceEdge {
  return changetype<SurfaceEdge>(surface.edges + <usize>index * offsetof<SurfaceEdge>());
}

@inline export function faceLeafAt(surface: Surface, index: i32): FaceLeaf {
  return changetype<FaceLeaf>(surface.faceLeaves + <usize>index * FACE_LEAF_BYTES);
}

@inline export function edgeLeafAt(surface: Surface, index: i32): EdgeLeaf {
  return changetype<EdgeLeaf>(surface.edgeLeaves + <usize>index * EDGE_LEAF_BYTES);
}

/** Zero for a row of no length. */
@inline export function unit(row: Row): Row {
  const length = norm(row);
  return length > NO_DIRECTION ? times(row, <f32>1 / length) : zeroRow();
}

/** An outward normal, of any length, of a face whose vertices are at these rows. */
@inline export function outwardIn(rows: usize, face: SurfaceFace): Row {
  const a = rowIn(rows, face.a);
  const toC = face.c == face.b ? makeRow(0, 0, 1) : rowIn(rows, face.c) - a;
  return cross(rowIn(rows, face.b) - a, toC);
}

@inline export function normalIn(rows: usize, face: SurfaceFace): Row {
  return unit(outwardIn(rows, face));
}

/** The weights of a face's point that is nearest to `point`. A segment's third is 0. */
@inline export function closestOnFace(rows: usize, face: SurfaceFace, point: Row): Row {
  const a = rowIn(rows, face.a);
  const b = rowIn(rows, face.b);
  if (face.c != face.b) return closestOnTriangle(point, a, b, rowIn(rows, face.c));
  const share = closestOnSegment(point - a, b - a);
  return makeRow(<f32>1 - share, share, 0);
}

/** To `point` from the point of a face that has these weights. */
@inline export function offsetFromFace(
  rows: usize,
  face: SurfaceFace,
  weights: Row,
  point: Row,
): Row {
  const a = rowIn(rows, face.a);
  const toB = times(rowIn(rows, face.b) - a, weights.y);
  return point - a - toB - times(rowIn(rows, face.c) - a, weights.z);
}

/** How far behind a face a point is surely in its solid: half of its element. */
@inline export function depthOf(surface: Surface, face: SurfaceFace): f32 {
  return inner(face.normal, placeOf(surface, face.a) - placeOf(surface, face.inner)) * 0.5;
}

/** `span` leads from the edge's `a` to its `b`. */
@inline export function isForemost(edge: SurfaceEdge, span: Row, direction: Row): bool {
  const sideways = cross(span, direction);
  const rise = max(inner(edge.left.normal, sideways), -inner(edge.right.normal, sideways));
  return rise < FLAT * norm(span);
}

/** The unit normal of two lines, on the outer side of `edge`. Zero if they are parallel. */
@inline export function normalAcross(edge: SurfaceEdge, own: Row, other: Row): Row {
  const normal = cross(own, other);
  if (!(square(normal) > PARALLEL * PARALLEL * square(own) * square(other))) return zeroRow();
  return unit(inner(normal, edge.left.normal + edge.right.normal) < 0 ? -normal : normal);
}

@inline export function addToRow(address: usize, row: Row): void {
  store<Row>(address, load<Row>(address) + row);
}
