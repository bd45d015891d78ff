// How a mesh is asked about. Its code is the `collision-mesh` module, which is reached through the
// function table so that only its users download it. A 2D mesh's segments count as triangles here.
import { Row } from '../../core/lanes/rows';
import { Scratch, scratchAt } from './scratch';

/** What every mesh starts with. */
@unmanaged export class MeshHeader {
  /** Its box, in its own axes. */
  low: Row;
  high: Row;
  /** Places in the function table, of the functions below. */
  findNearest: u32;
  findNearSegment: u32;
  findWithin: u32;
  measureTriangle: u32;
  castRay: u32;
  holdsPoint: u32;
  /** For each triangle, its index among those that the user gave. */
  elements: usize;
  /** About the length of an edge. */
  grain: f32;
  /** −1 if a matrix has mirrored it, which turned its faces round. Else 1. */
  facing: f32;
  /** 1 if it is closed, −1 if it would be but that its faces look inward, and 0 if it has holes. */
  enclosure: f32;
  /** Of its vertices, so that a system can tell that it has been refitted. */
  checksum: u32;
}

/** The point of one triangle that is nearest to the query's. */
@unmanaged export class MeshHit {
  /** Unit, from the triangle towards the query's point. */
  normal: Row;
  /** 0 or more. */
  distance: f32;
  triangle: i32;
  isEdge: bool;
  /** The query's point is on the solid side of the triangle's plane. */
  isBehind: bool;
}

export const MESH_HIT_BYTES: usize = 32;
export const MOST_MESH_HITS = 384;

/** In the mesh's own axes. */
@unmanaged export class MeshQuery {
  point: Row;
  direction: Row;
  /** The corners of the triangle that was last measured. A segment has its end twice. */
  cornerA: Row;
  cornerB: Row;
  cornerC: Row;
  mesh: MeshHeader;
  /** 1, or −1 if the solid is in front of the faces. */
  side: f32;
  /** An open mesh that stops what comes from either side has nothing behind its faces. */
  isTwoSided: bool;
  /** 1 if the solid is what the mesh winds round, −1 if it is all else, 0 if only faces tell. */
  enclosure: f32;
  reach: f32;
  /** Nearer than this, the direction from an edge to the point is only rounding. */
  rounding: f32;
  triangle: i32;
  /** How far along a segment the hit was measured from, from 0 to 1. */
  share: f32;
}

@inline export function meshQuery(): MeshQuery {
  return scratchAt<MeshQuery>(Scratch.meshQuery);
}

/** The answers to this thread's last question. */
@inline export function meshHitAt(place: i32): MeshHit {
  return changetype<MeshHit>(scratchAt<usize>(Scratch.meshHits) + <usize>place * MESH_HIT_BYTES);
}

/**
 * The nearest triangle within reach, if any. Its `isBehind` says that the point is in the solid.
 * From inside a closed mesh, it is the shortest way out, however far.
 */
@inline export function findNearestTriangle(query: MeshQuery): bool {
  return call_indirect<i32>(query.mesh.findNearest, query) > 0;
}

/** Counts the triangles within reach. If there are more than fit, it keeps the nearest. */
@inline export function findTriangles(query: MeshQuery): i32 {
  return call_indirect<i32>(query.mesh.findWithin, query);
}

/** Measures `query.triangle`, and gives its corners. */
@inline export function measureTriangle(query: MeshQuery): void {
  call_indirect<i32>(query.mesh.measureTriangle, query);
}

/** The first triangle along `direction` within reach, from either side, if any. */
@inline export function findTriangleOnRay(query: MeshQuery): bool {
  return call_indirect<i32>(query.mesh.castRay, query) > 0;
}

/**
 * Where the segment from `point` along `direction` first crosses a triangle, or else where it is
 * nearest to an edge within reach, if anywhere. Its ends may be nearer to a face.
 */
@inline export function findTriangleNearSegment(query: MeshQuery): bool {
  return call_indirect<i32>(query.mesh.findNearSegment, query) > 0;
}

/** Whether the point is in the solid of a closed mesh. It leaves the hits alone. */
@inline export function isEnclosed(query: MeshQuery): bool {
  return query.enclosure != 0 && call_indirect<i32>(query.mesh.holdsPoint, query) > 0;
}

/** Makes a question be about the triangles as thin plates, with no solid behind them. */
@inline export function asPlates(query: MeshQuery): MeshQuery {
  query.isTwoSided = true;
  query.enclosure = 0;
  return query;
}
