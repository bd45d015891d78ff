// From a point to a leaf's four triangles at once. It is `closestOnTriangle` for four lanes, but
// gives the way from each in place of weights: a face's own normal has no rounding from the point.
import { clamp, dot, lengthSquared, minimum, squareRoot } from '../../core/lanes/lanes';
import { bitsAtMost, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { readAcross } from '../../core/lanes/rows';
import { MeshHit, meshHitAt, MeshQuery } from '../obstacles/mesh';
import { Scratch, scratchAt } from '../obstacles/scratch';
import { cornerOf, leafOf, MeshTree } from './tree';

/** The way to a point from each of four triangles. */
@unmanaged class Ways {
  /** From an edge, the offset. From a face, its unit normal. */
  x: Quad;
  y: Quad;
  z: Quad;
  /** The squared distance. */
  squared: Quad;
  /** Of the point over the plane. */
  height: Quad;
  /** One bit for each triangle whose nearest point is on an edge. */
  edges: i32;
  firstTriangle: i32;
}

const WAYS_BYTES: usize = 96;
/** The scratch has the ways of this many leaves. */
export const LEAVES_AT_ONCE = 8;

@inline function waysAt(place: i32): Ways {
  return changetype<Ways>(scratchAt<usize>(Scratch.meshWays) + <usize>place * WAYS_BYTES);
}

/**
 * The squared distance to an edge, or `least` if that is less. (x, y, z) is from its start. With
 * `hasWays`, it keeps the offset from the nearer.
 */
@inline function tryEdge(
  ways: Ways,
  hasWays: bool,
  least: Quad,
  x: Quad,
  y: Quad,
  z: Quad,
  spanX: Quad,
  spanY: Quad,
  spanZ: Quad,
): Quad {
  const along = dot<Quad>(x, y, z, spanX, spanY, spanZ) / lengthSquared<Quad>(spanX, spanY, spanZ);
  const share = clamp<Quad>(along, quadOf(0), quadOf(1));
  const offsetX = x - spanX * share;
  const offsetY = y - spanY * share;
  const offsetZ = z - spanZ * share;
  const squared = lengthSquared<Quad>(offsetX, offsetY, offsetZ);
  if (hasWays) {
    ways.x = whereLess(least, squared, ways.x, offsetX);
    ways.y = whereLess(least, squared, ways.y, offsetY);
    ways.z = whereLess(least, squared, ways.z, offsetZ);
  }
  return minimum<Quad>(least, squared);
}

/**
 * The squared distances to the triangles of the leaf that has `triangle`; Infinity to those with no
 * area. `hasWays` must be a constant. Without it, only the sign of `ways.height` is filled in.
 */
@inline function measure(query: MeshQuery, triangle: i32, ways: Ways, hasWays: bool): Quad {
  const mesh = changetype<MeshTree>(query.mesh);
  const leaf = leafOf(mesh, triangle);
  const dim = mesh.dim;
  const point = query.point;
  const zero = quadOf(0);
  const x = quadOf(point.x) - leaf.ax;
  const y = quadOf(point.y) - leaf.ay;
  const z = quadOf(point.z) - leaf.az;
  const abX = leaf.bx - leaf.ax;
  const abY = leaf.by - leaf.ay;
  const abZ = leaf.bz - leaf.az;
  let acX = zero;
  let acY = zero;
  let acZ = quadOf(1);
  let toRim = quadOf(Infinity);
  if (dim == 3) {
    acX = leaf.cx - leaf.ax;
    acY = leaf.cy - leaf.ay;
    acZ = leaf.cz - leaf.az;
    toRim = tryEdge(ways, hasWays, toRim, x, y, z, acX, acY, acZ);
    toRim = tryEdge(
      ways,
      hasWays,
      toRim,
      quadOf(point.x) - leaf.bx,
      quadOf(point.y) - leaf.by,
      quadOf(point.z) - leaf.bz,
      leaf.cx - leaf.bx,
      leaf.cy - leaf.by,
      leaf.cz - leaf.bz,
    );
  }
  toRim = tryEdge(ways, hasWays, toRim, x, y, z, abX, abY, abZ);

  const areaX = abY * acZ - abZ * acY;
  const areaY = abZ * acX - abX * acZ;
  const areaZ = abX * acY - abY * acX;
  const areaSquared = lengthSquared<Quad>(areaX, areaY, areaZ);
  // The barycentric weights of the point's shadow on the plane, times `areaSquared`.
  const turnedX = areaY * z - areaZ * y;
  const turnedY = areaZ * x - areaX * z;
  const turnedZ = areaX * y - areaY * x;
  const onB = dot<Quad>(acX, acY, acZ, turnedX, turnedY, turnedZ);
  const onC = -dot<Quad>(abX, abY, abZ, turnedX, turnedY, turnedZ);
  const leastWeight = minimum<Quad>(minimum<Quad>(onB, onC), areaSquared - (onB + onC));
  if (!hasWays) {
    const volume = dot<Quad>(x, y, z, areaX, areaY, areaZ);
    ways.height = volume;
    return dim == 3 ? whereLess(zero, leastWeight, (volume / areaSquared) * volume, toRim) : toRim;
  }

  const area = squareRoot<Quad>(areaSquared);
  const normalX = areaX / area;
  const normalY = areaY / area;
  const normalZ = areaZ / area;
  const height = dot<Quad>(x, y, z, normalX, normalY, normalZ);
  // Within rounding of the face is on it, or a point over a shared edge might be on neither side.
  const rise = dot<Quad>(ways.x, ways.y, ways.z, normalX, normalY, normalZ);
  const aside = lengthSquared<Quad>(
    ways.x - normalX * rise,
    ways.y - normalY * rise,
    ways.z - normalZ * rise,
  );
  const beyond = dim == 3 ? whereLess(leastWeight, zero, aside, zero) : aside;
  const allowed = quadOf(query.rounding * query.rounding);
  ways.x = whereLess(allowed, beyond, ways.x, normalX);
  ways.y = whereLess(allowed, beyond, ways.y, normalY);
  ways.z = whereLess(allowed, beyond, ways.z, normalZ);
  ways.squared = minimum<Quad>(
    quadOf(Infinity),
    whereLess(allowed, beyond, toRim, height * height),
  );
  ways.height = height;
  ways.firstTriangle = triangle & ~3;
  ways.edges = ~bitsAtMost(beyond, allowed);
  return ways.squared;
}

/** Measures the leaf that has a triangle into a place, and returns the squared distances. */
export function measureLeaf(query: MeshQuery, triangle: i32, place: i32): Quad {
  return measure(query, triangle, waysAt(place), true);
}

/** The squared distances alone, for searching. `sidesOfLeaf` may follow. */
export function distancesToLeaf(query: MeshQuery, triangle: i32): Quad {
  return measure(query, triangle, waysAt(0), false);
}

/** Negative for each triangle that the point is behind. */
@inline export function sidesOfLeaf(): Quad {
  return waysAt(0).height;
}

/** A measured triangle's entry is four times its leaf's place, plus its lane. */
@inline function laneOf(entry: i32): usize {
  return changetype<usize>(waysAt(entry >> 2)) + <usize>(4 * (entry & 3));
}

@inline export function squaredDistanceOf(entry: i32): f32 {
  return load<f32>(laneOf(entry), offsetof<Ways>('squared'));
}

@inline export function readHit(query: MeshQuery, entry: i32, hit: MeshHit): void {
  const ways = waysAt(entry >> 2);
  const lane = laneOf(entry);
  const height = load<f32>(lane, offsetof<Ways>('height'));
  const length = sqrt<f32>(squaredDistanceOf(entry));
  const isEdge = ((ways.edges >> (entry & 3)) & 1) != 0;
  const isBehind = height * query.side < 0;
  const facing = select<f32>(-query.side, query.side, isBehind);
  // A choice between floats would be a branch, and this one cannot be predicted.
  const edge = quadOf(<f32>(<i32>isEdge));
  const divisor = whereLess(quadOf(0), edge, quadOf(length), quadOf(facing));
  hit.triangle = ways.firstTriangle + (entry & 3);
  hit.isBehind = isBehind & !query.isTwoSided;
  hit.isEdge = isEdge;
  hit.distance = whereLess(quadOf(0), edge, quadOf(length), quadOf(abs(height))).x;
  hit.normal = readAcross(lane, sizeof<Quad>()) / divisor;
}

export function measureInto(query: MeshQuery, triangle: i32, hit: MeshHit): void {
  measureLeaf(query, triangle, 0);
  readHit(query, triangle & 3, hit);
}

export function measureTriangle(query: MeshQuery): i32 {
  const mesh = changetype<MeshTree>(query.mesh);
  query.cornerA = cornerOf(mesh, query.triangle, 0);
  query.cornerB = cornerOf(mesh, query.triangle, 1);
  query.cornerC = cornerOf(mesh, query.triangle, 2);
  measureInto(query, query.triangle, meshHitAt(0));
  return 1;
}
