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
  findWithin: u32;
  measureTriangle: u32;
  castRay: u32;
  /** About the length of an edge. */
  grain: f32;
  /** It encloses a solid, so a point is inside at any depth. */
  isClosed: bool;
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
  reach: f32;
  /** Nearer than this, the direction from an edge to the point is only rounding. */
  rounding: f32;
  triangle: i32;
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
