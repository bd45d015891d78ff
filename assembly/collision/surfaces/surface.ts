// The boundary of one deforming solid, as the search for contacts sees it: rows of vertices, and
// faces. Its outward normals tell which side is which, so it needs no thickness, and two may be
// built flush. In 2D a face is a segment, and there are no edges.
import { maximum, minimum, NO_DIRECTION } from '../../core/lanes/lanes';
import { cross, inner, makeRow, norm, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { closestOnSegment, closestOnTriangle } from '../../geometry/primitives/closest';
import {
  buildItemTree,
  fitItemTree,
  hideItem,
  ItemTree,
  openItemTree,
  setItemBox,
} from '../../geometry/proximity/items';
import { setItem } from '../../geometry/trees/build';

@unmanaged export class SurfaceFace {
  /** Outward, of unit length. */
  normal: Row;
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
  faceTree: ItemTree;
  edgeTree: ItemTree;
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

/** Builds the trees, once, from the rest shape. */
export function buildSurface(surface: Surface): void {
  const rest = surface.restPosition;
  openItemTree(surface.faceTree, surface.faceCount);
  for (let index = 0; index < surface.faceCount; index++) {
    const face = faceAt(surface, index);
    const sum = rowIn(rest, face.a) + rowIn(rest, face.b) + rowIn(rest, face.c);
    setItem(surface.faceTree, index, sum);
  }
  buildItemTree(surface.faceTree);
  openItemTree(surface.edgeTree, surface.edgeCount);
  for (let index = 0; index < surface.edgeCount; index++) {
    const edge = edgeAt(surface, index);
    setItem(surface.edgeTree, index, rowIn(rest, edge.a) + rowIn(rest, edge.b));
  }
  buildItemTree(surface.edgeTree);
}

@inline export function addToRow(address: usize, row: Row): void {
  store<Row>(address, load<Row>(address) + row);
}

function fitFaces(surface: Surface): void {
  const normals = surface.normal;
  memory.fill(normals + surface.begin, 0, surface.end - surface.begin);
  for (let index = 0; index < surface.faceCount; index++) {
    const face = faceAt(surface, index);
    const normal = normalIn(surface.position, face);
    face.normal = normal;
    addToRow(normals + face.a, normal);
    addToRow(normals + face.b, normal);
    if (face.c != face.b) addToRow(normals + face.c, normal);
    const a = placeOf(surface, face.a);
    const b = placeOf(surface, face.b);
    const c = placeOf(surface, face.c);
    const low = minimum<Row>(a, minimum<Row>(b, c));
    setItemBox(surface.faceTree, index, low, maximum<Row>(a, maximum<Row>(b, c)));
  }
  fitItemTree(surface.faceTree);
  for (let vertex = surface.begin; vertex < surface.end; vertex += sizeof<Row>())
    store<Row>(normals + vertex, unit(rowIn(normals, vertex)));
}

@inline export function isRidge(surface: Surface, edge: SurfaceEdge): bool {
  const left = edge.left.normal;
  const right = edge.right.normal;
  if (inner(left, right) > <f32>1 - (FLAT * FLAT) / 2) return false;
  return inner(cross(left, right), placeOf(surface, edge.b) - placeOf(surface, edge.a)) > 0;
}

/** The tree holds the ridges alone. Where other edges cross, a vertex is nearly as deep. */
function fitEdges(surface: Surface): void {
  for (let index = 0; index < surface.edgeCount; index++) {
    const edge = edgeAt(surface, index);
    const a = placeOf(surface, edge.a);
    const b = placeOf(surface, edge.b);
    if (isRidge(surface, edge))
      setItemBox(surface.edgeTree, index, minimum<Row>(a, b), maximum<Row>(a, b));
    else hideItem(surface.edgeTree, index);
  }
  fitItemTree(surface.edgeTree);
}

/** Makes the normals and the trees fit `position`. An inner vertex has a normal of zero. */
export function fitSurface(surface: Surface): void {
  if (surface.isFitted) return;
  surface.isFitted = 1;
  fitFaces(surface);
  fitEdges(surface);
}
