// The shortest way out of a closed mesh whose nearest face is buried in another of its parts.
//
// The nearest free point lies on one triangle, or on the crease where two cross, or where a third
// crosses that. Each triangle is lifted by a clearance, so that the winding number can be asked of
// its points, and is searched in that order.
import { maximum, minimum } from '../../core/lanes/lanes';
import { bitsAtMost, greatestAxis, quadOf } from '../../core/lanes/quads';
import {
  cross,
  inner,
  norm,
  over,
  Row,
  rowOf,
  square,
  times,
  zeroRow,
} from '../../core/lanes/rows';
import {
  closestOnTriangle,
  offsetFromSegment,
  pointOfTriangle,
} from '../../geometry/primitives/closest';
import {
  childIn,
  childrenInBox,
  leastLane,
  slotOf,
  squaredGaps,
  TreeNode,
} from '../../geometry/trees/node';
import { everyAxis } from '../obstacles/bounds';
import { MeshHit, meshHitAt, meshQuery, MeshQuery } from '../obstacles/mesh';
import { Scratch, scratchAt } from '../obstacles/scratch';
import { ROUNDING } from '../obstacles/surface';
import { distancesToLeaf, measureInto } from './leaf';
import { castRay } from './ray';
import { Burial, cornerOf, MeshTree, middleOf, normalOf } from './tree';
import { isSolidAt } from './winding';

@unmanaged class ExitSearch {
  from: Row;
  /** The nearest free point so far. */
  exit: Row;
  /** The lifted corners of the triangle that is being searched, and its normal out of the solid. */
  a: Row;
  b: Row;
  c: Row;
  normal: Row;
  /** From `from` to `exit`. */
  squared: f32;
  /** How far the line that is being searched has been lifted, and the one that has `exit`. */
  lift: f32;
  exitLift: f32;
  /** The triangle that is being searched, and the one that has `exit`, or −1. */
  host: i32;
  triangle: i32;
  /** `exit` is that triangle's nearest point. */
  isFoot: bool;
}

const SEARCH_BYTES: usize = 128;
/** The four bytes of a leaf. */
const ALL_BURIED: u32 = 0x01010101 * Burial.buried;
/** In clearances. A point that is tested keeps this far from its triangle's edges. */
const INSET: f32 = 4;
/** A walk that meets a face at a smaller sine steps past it as if at this one. */
const LEAST_SINE: f32 = 0.05;
/** Faces whose normals have a cosine under this lie back to back, and make no crease. */
const OPPOSED: f32 = -0.9999;

@inline function treeOfQuery(): MeshTree {
  return changetype<MeshTree>(meshQuery().mesh);
}

/** From this far off a face, rounding leaves no doubt of the side. Narrower gaps count as shut. */
export function clearanceOf(mesh: MeshTree): f32 {
  return <f32>4 * ROUNDING * greatestAxis(maximum<Row>(mesh.high, -mesh.low));
}

function openSearch(depth: usize, from: Row): ExitSearch {
  const search = changetype<ExitSearch>(
    scratchAt<usize>(Scratch.meshSearch) + depth * SEARCH_BYTES,
  );
  search.from = from;
  search.squared = f32.MAX_VALUE;
  search.triangle = -1;
  search.isFoot = false;
  return search;
}

@inline function isNearer(search: ExitSearch, point: Row): bool {
  return square(point - search.from) < search.squared;
}

/** Takes a point of the surface as the exit if it is free at `probe`, and says whether it is. */
function tryExit(search: ExitSearch, point: Row, probe: Row): bool {
  if (isSolidAt(meshQuery(), probe)) return false;
  search.exit = point;
  search.squared = square(point - search.from);
  search.exitLift = search.lift;
  search.triangle = search.host;
  search.isFoot = false;
  return true;
}

/**
 * Walks along a lifted line, from face to face, until it comes out of the solid. Each stretch is
 * tested in its middle, since at a face the winding number may go either way.
 */
function walkOut(search: ExitSearch, start: Row, end: Row, lift: Row): void {
  const query = meshQuery();
  const clearance = clearanceOf(treeOfQuery());
  const length = norm(end - start);
  const direction = over(end - start, length);
  let crossing = start - lift;
  for (let gone: f32 = 0; gone < length && isNearer(search, crossing);) {
    const from = start + times(direction, gone);
    query.point = from;
    query.direction = direction;
    query.reach = length - gone;
    const isHit = castRay(query) > 0;
    const hit = meshHitAt(0);
    const stretch = isHit ? hit.distance : length - gone;
    if (stretch > clearance && tryExit(search, crossing, from + times(direction, stretch * 0.5)))
      return;
    if (!isHit) return;
    crossing = from + times(direction, stretch) - lift;
    gone += stretch + clearance / maximum<f32>(LEAST_SINE, -inner(hit.normal, direction));
  }
}

/** Searches a stretch of the surface, whose ends have been lifted by `lift`. */
function searchLine(search: ExitSearch, start: Row, end: Row, lift: Row): void {
  search.lift = norm(lift);
  const from = search.from + lift;
  const nearest = from - offsetFromSegment(from - start, end - start);
  if (!isNearer(search, nearest - lift) || tryExit(search, nearest - lift, nearest)) return;
  walkOut(search, nearest, start, lift);
  walkOut(search, nearest, end, lift);
}

@inline function hostCorner(search: ExitSearch, corner: i32): Row {
  return rowOf(search, offsetof<ExitSearch>('a') + sizeof<Row>() * (corner % 3));
}

/** Searches the crease in which another triangle crosses the host, if it does. */
function searchCrease(search: ExitSearch, other: i32): void {
  const mesh = treeOfQuery();
  const normal = times(normalOf(mesh, other), meshQuery().side);
  const cosine = inner(normal, search.normal);
  if (!(cosine > OPPOSED) || other == search.host) return;
  const otherLift = times(normal, clearanceOf(mesh));

  // Two of its edges cross the host's plane, or none.
  let start = zeroRow();
  let end = zeroRow();
  let crossings = 0;
  for (let corner = 0; corner < 3; corner++) {
    const from = cornerOf(mesh, other, corner) + otherLift;
    const to = cornerOf(mesh, other, (corner + 1) % 3) + otherLift;
    const before = inner(from - search.a, search.normal);
    const after = inner(to - search.a, search.normal);
    if (before > 0 == after > 0) continue;
    start = end;
    end = from + times(to - from, before / (before - after));
    crossings++;
  }
  if (crossings == 0) return;

  // Each edge of the host cuts off what lies beyond it.
  const upright = times(search.normal, meshQuery().side);
  for (let corner = 0; corner < 3; corner++) {
    const from = hostCorner(search, corner);
    const inward = cross(upright, hostCorner(search, corner + 1) - from);
    const before = inner(start - from, inward);
    const after = inner(end - from, inward);
    if (before < 0 && after < 0) return;
    if (before < 0) start += times(end - start, before / (before - after));
    else if (after < 0) end = start + times(end - start, before / (before - after));
  }
  const lift = times(normal + search.normal, clearanceOf(mesh) / (cosine + 1));
  searchLine(search, start, end, lift);
}

/** A point of a triangle, moved a little towards its middle and lifted. */
function probeOver(triangle: i32, point: Row, normal: Row): Row {
  const mesh = treeOfQuery();
  const clearance = clearanceOf(mesh);
  const inward = middleOf(mesh, triangle) - point;
  const share = minimum<f32>(1, (INSET * clearance) / norm(inward));
  return point + times(inward, share) + times(normal, clearance);
}

function searchTriangle(search: ExitSearch, triangle: i32): void {
  const mesh = treeOfQuery();
  const a = cornerOf(mesh, triangle, 0);
  const b = cornerOf(mesh, triangle, 1);
  const c = cornerOf(mesh, triangle, 2);
  const normal = times(normalOf(mesh, triangle), meshQuery().side);
  // A straight way out leaves by a face from behind.
  if (inner(search.from - a, normal) > clearanceOf(mesh)) return;
  const foot = pointOfTriangle(closestOnTriangle(search.from, a, b, c), a, b, c);
  if (!isNearer(search, foot)) return;
  search.host = triangle;
  if (tryExit(search, foot, probeOver(triangle, foot, normal))) {
    search.isFoot = true;
    return;
  }
  const lift = times(normal, clearanceOf(mesh));
  search.a = a + lift;
  search.b = b + lift;
  search.c = c + lift;
  search.normal = normal;
  if (mesh.dim == 2) searchLine(search, search.a, search.b, lift);
  else searchNode(search, mesh.root, true);
}

/**
 * Whether a triangle has no free point at all. That depends only on the mesh, so it is found once,
 * and threads that find it at the same time write the same byte.
 */
function isBuried(triangle: i32): bool {
  const mesh = treeOfQuery();
  const burial = mesh.burials + <usize>triangle;
  if (load<u8>(burial) == Burial.unknown) {
    const search = openSearch(1, middleOf(mesh, triangle));
    searchTriangle(search, triangle);
    store<u8>(burial, search.triangle < 0 ? Burial.buried : Burial.exposed);
  }
  return load<u8>(burial) == Burial.buried;
}

/** One bit for each child whose box may have a triangle that crosses the host. */
function childrenAtHost(search: ExitSearch, node: TreeNode): i32 {
  const margin = everyAxis(clearanceOf(treeOfQuery()));
  const low = minimum<Row>(minimum<Row>(search.a, search.b), search.c);
  const high = maximum<Row>(maximum<Row>(search.a, search.b), search.c);
  return childrenInBox(node, low - margin, high + margin);
}

function searchLeaf(search: ExitSearch, first: i32, forCreases: bool): void {
  const query = meshQuery();
  if (!forCreases && load<u32>(treeOfQuery().burials + <usize>first) == ALL_BURIED) return;
  query.point = search.from;
  const distances = distancesToLeaf(query, first);
  for (let lanes = bitsAtMost(distances, quadOf(search.squared)); lanes; lanes &= lanes - 1) {
    const triangle = first + ctz(lanes);
    if (forCreases) searchCrease(search, triangle);
    else if (!isBuried(triangle)) searchTriangle(search, triangle);
  }
}

/** Searches the triangles under a node, or with `forCreases`, their creases with the host. */
function searchNode(search: ExitSearch, node: TreeNode, forCreases: bool): void {
  const from = search.from;
  const gaps = squaredGaps(node, quadOf(from.x), quadOf(from.y), quadOf(from.z));
  const lanes = forCreases ? childrenAtHost(search, node) : 15;
  for (let turn = 0, nearest = leastLane(gaps); turn < 4; turn++) {
    const lane = (nearest + turn) & 3;
    if (!(lanes & bitsAtMost(gaps, quadOf(search.squared)) & (1 << lane))) continue;
    const child = childIn(slotOf(node, lane));
    if (child > 0) searchNode(search, changetype<TreeNode>(child), forCreases);
    else searchLeaf(search, ~child, forCreases);
  }
}

/** Whether the solid ends at a hit's point. */
function isWayOut(query: MeshQuery, hit: MeshHit): bool {
  const foot = query.point - times(hit.normal, hit.distance);
  const outward = hit.isBehind ? -hit.normal : hit.normal;
  const probe = hit.isEdge
    ? foot + times(outward, clearanceOf(treeOfQuery()))
    : probeOver(hit.triangle, foot, outward);
  return !isSolidAt(query, probe);
}

/** Right at a face, the face knows better than the winding number which side a point is on. */
@inline function putBehind(hit: MeshHit): void {
  if (hit.isEdge || hit.distance > clearanceOf(treeOfQuery())) hit.isBehind = true;
}

/** For a point in the solid, replaces the hit of its nearest triangle by that of its way out. */
export function findWayOut(query: MeshQuery): void {
  const hit = meshHitAt(0);
  putBehind(hit);
  if (isWayOut(query, hit)) return;

  const point = query.point;
  const nearest = hit.triangle;
  const foot = point - times(hit.normal, hit.distance);
  const search = openSearch(0, point);
  searchNode(search, treeOfQuery().root, false);
  query.point = point;
  const depth = sqrt<f32>(search.squared);
  // A lift moves the end of a crease, the more the sharper the corner. One that is this near to the
  // nearest triangle's point is that point.
  const isAtFoot = norm(search.exit - foot) <= (<f32>2 * search.exitLift) / LEAST_SINE;
  const isCrease = search.triangle >= 0 && !search.isFoot && !isAtFoot;
  measureInto(query, isCrease || search.isFoot ? search.triangle : nearest, hit);
  putBehind(hit);
  if (!isCrease) return;
  hit.distance = depth;
  hit.normal = over(point - search.exit, depth);
  hit.isBehind = hit.isEdge = true;
}
