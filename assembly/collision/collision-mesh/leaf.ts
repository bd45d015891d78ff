// From a point to a leaf's four triangles at once. It is `closestOnTriangle` for four lanes, but
// gives the way from each in place of weights: a face's own normal has no rounding from the point.
import { clamp, dot, lengthSquared, minimum, squareRoot } from '../../core/lanes/lanes';
import { bitsAtMost, Quad, quadOf, whereLess } from '../../core/lanes/quads';
import { over, readAcross } from '../../core/lanes/rows';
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

/** Keeps the offset from an edge if it is the shortest so far. (x, y, z) is from its start. */
@inline function tryEdge(
  ways: Ways,
  isFirst: bool,
  x: Quad,
  y: Quad,
  z: Quad,
  spanX: Quad,
  spanY: Quad,
  spanZ: Quad,
): void {
  const along = dot<Quad>(x, y, z, spanX, spanY, spanZ) / lengthSquared<Quad>(spanX, spanY, spanZ);
  const share = clamp<Quad>(along, quadOf(0), quadOf(1));
  const offsetX = x - spanX * share;
  const offsetY = y - spanY * share;
  const offsetZ = z - spanZ * share;
  const squared = lengthSquared<Quad>(offsetX, offsetY, offsetZ);
  const least = ways.squared;
  ways.x = isFirst ? offsetX : whereLess(least, squared, ways.x, offsetX);
  ways.y = isFirst ? offsetY : whereLess(least, squared, ways.y, offsetY);
  ways.z = isFirst ? offsetZ : whereLess(least, squared, ways.z, offsetZ);
  ways.squared = isFirst ? squared : minimum<Quad>(least, squared);
}

/** Measures the leaf that has a triangle into a place, and returns the squared distances. */
export function measureLeaf(query: MeshQuery, triangle: i32, place: i32): Quad {
  const mesh = changetype<MeshTree>(query.mesh);
  const leaf = leafOf(mesh, triangle);
  const dim = mesh.dim;
  const ways = waysAt(place);
  const point = query.point;
  const zero = quadOf(0);
  if (dim == 3) {
    tryEdge(
      ways,
      true,
      quadOf(point.x) - leaf.ax,
      quadOf(point.y) - leaf.ay,
      quadOf(point.z) - leaf.az,
      leaf.cx - leaf.ax,
      leaf.cy - leaf.ay,
      leaf.cz - leaf.az,
    );
    tryEdge(
      ways,
      false,
      quadOf(point.x) - leaf.bx,
      quadOf(point.y) - leaf.by,
      quadOf(point.z) - leaf.bz,
      leaf.cx - leaf.bx,
      leaf.cy - leaf.by,
      leaf.cz - leaf.bz,
    );
  } else {
    ways.squared = quadOf(Infinity);
  }
  const x = quadOf(point.x) - leaf.ax;
  const y = quadOf(point.y) - leaf.ay;
  const z = quadOf(point.z) - leaf.az;
  const abX = leaf.bx - leaf.ax;
  const abY = leaf.by - leaf.ay;
  const abZ = leaf.bz - leaf.az;
  tryEdge(ways, false, x, y, z, abX, abY, abZ);

  const acX = dim == 3 ? leaf.cx - leaf.ax : zero;
  const acY = dim == 3 ? leaf.cy - leaf.ay : zero;
  const acZ = dim == 3 ? leaf.cz - leaf.az : quadOf(1);
  const areaX = abY * acZ - abZ * acY;
  const areaY = abZ * acX - abX * acZ;
  const areaZ = abX * acY - abY * acX;
  const area = squareRoot<Quad>(lengthSquared<Quad>(areaX, areaY, areaZ));
  const normalX = areaX / area;
  const normalY = areaY / area;
  const normalZ = areaZ / area;
  const height = dot<Quad>(x, y, z, normalX, normalY, normalZ);

  // The barycentric weights of the point's shadow on the plane, times `area`.
  const turnedX = normalY * z - normalZ * y;
  const turnedY = normalZ * x - normalX * z;
  const turnedZ = normalX * y - normalY * x;
  const onB = dot<Quad>(acX, acY, acZ, turnedX, turnedY, turnedZ);
  const onC = -dot<Quad>(abX, abY, abZ, turnedX, turnedY, turnedZ);
  const leastWeight = minimum<Quad>(minimum<Quad>(onB, onC), area - (onB + onC));

  // Within rounding of the face is on it.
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
  const squared = whereLess(allowed, beyond, ways.squared, height * height);
  // A triangle with no area is nowhere.
  ways.squared = minimum<Quad>(quadOf(Infinity), squared);
  ways.height = height;
  ways.firstTriangle = triangle & ~3;
  ways.edges = ~bitsAtMost(beyond, allowed);
  return ways.squared;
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
  hit.triangle = ways.firstTriangle + (entry & 3);
  hit.isBehind = isBehind & !query.isTwoSided;
  hit.isEdge = isEdge;
  hit.distance = select<f32>(length, abs(height), isEdge);
  hit.normal = over(readAcross(lane, sizeof<Quad>()), select<f32>(length, facing, isEdge));
}

/** Of the point over the plane of each triangle of the leaf in place 0. */
@inline export function heightsOfLeaf(): Quad {
  return waysAt(0).height;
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
