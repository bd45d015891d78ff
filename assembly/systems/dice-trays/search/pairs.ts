// A die against another: the points of their manifold, and how long they stay clear.
import { absolute, clamp, lesser } from '../../../core/lanes/lanes';
import { axesBelow, cross, inner, norm, over, Row, square, times } from '../../../core/lanes/rows';
import { advance, Body } from '../state/body';
import { DEEPEST, MARGIN } from '../state/tolerances';
import {
  addPoint,
  bitOf,
  closeManifold,
  disturb,
  openManifold,
  Separation,
  WORKSPACE_BYTES,
  World,
} from '../state/world';
import { clearTime, findMotion, soonerOf, urgencyOf } from './clearance';
import { findSeparation } from './separation';

/** The cosine above which the plane of two edges is taken for the face that it nearly is. */
const NEARLY_FLAT: f32 = 0.9995;
/** As a share of the radius: a corner this near to a face's plane is one of its own. */
const ON_FACE: f32 = 1e-3;
const POLYGON_BYTES: usize = WORKSPACE_BYTES / 2;

/**
 * Of the faces at the die's corner that is furthest along `direction`, the one that faces it most.
 */
function faceTowards(die: Body, direction: Row): i32 {
  const shape = die.shape;
  const local = die.axes.applyTransposed(direction);
  let tip = shape.corners(0).row;
  for (let index = 1; index < shape.cornerCount; index++) {
    const corner = shape.corners(index).row;
    if (inner(corner - tip, local) > 0) tip = corner;
  }
  let best = 0;
  let bestFacing: f32 = -Infinity;
  for (let index = 0; index < shape.faceCount; index++) {
    const face = shape.faces(index);
    const facing = inner(face.normal.row, local);
    const hasTip = face.distance<f32>() - inner(face.normal.row, tip) < ON_FACE * shape.gauge;
    if (!hasTip || facing <= bestFacing) continue;
    best = index;
    bestFacing = facing;
  }
  return best;
}

/** Copies the part of a polygon that is behind a plane, and returns the end of the copy. */
function clip(from: usize, end: usize, to: usize, point: Row, outward: Row): usize {
  const full = to + POLYGON_BYTES - 16;
  let last = v128.load(end - 16);
  let lastHeight = inner(last - point, outward);
  for (; from < end && to < full; from += 16) {
    const corner = v128.load(from);
    const height = inner(corner - point, outward);
    if (height > 0 != lastHeight > 0) {
      v128.store(to, last + times(corner - last, lastHeight / (lastHeight - height)));
      to += 16;
    }
    if (!(height > 0)) {
      v128.store(to, corner);
      to += 16;
    }
    last = corner;
    lastHeight = height;
  }
  return to;
}

/** The points are the corners of the part of the die's nearest face that lies over the base's. */
function touchFace(world: World, die: Body, base: Body, face: i32): bool {
  const plane = base.shape.faces(face);
  const normal = base.axes.apply(plane.normal.row);
  const incident = faceTowards(die, -normal);
  const centre = die.position - base.position;
  let polygon = world.workspace;
  let spare = polygon + POLYGON_BYTES;
  let end = polygon;
  for (
    let entry = die.shape.loopStart(incident);
    entry < die.shape.loopStart(incident + 1);
    entry++
  ) {
    v128.store(end, centre + die.armTo(die.shape.loopCorner(entry)));
    end += 16;
  }
  const loopEnd = base.shape.loopStart(face + 1);
  let last = base.armTo(base.shape.loopCorner(loopEnd - 1));
  for (let entry = base.shape.loopStart(face); entry < loopEnd && end > polygon; entry++) {
    const corner = base.armTo(base.shape.loopCorner(entry));
    const clipped = spare;
    end = clip(polygon, end, clipped, corner, cross(corner - last, normal));
    spare = polygon;
    polygon = clipped;
    last = corner;
  }
  const manifold = openManifold(world, die, base, -1, normal);
  for (; polygon < end; polygon += 16) {
    const arm = v128.load(polygon);
    const gap = inner(arm, normal) - plane.distance<f32>() * base.size;
    if (gap < MARGIN * manifold.gauge) addPoint(world, manifold, base.position + arm, gap);
  }
  return closeManifold(world, manifold);
}

/** The point is where the die's edge passes over the base's. */
function touchEdges(world: World, separation: Separation): bool {
  const base = separation.base;
  const die = separation.die;
  const baseEdge = base.shape.edges(world.baseEdge);
  const dieEdge = die.shape.edges(world.dieEdge);
  const baseStart = base.position + base.armTo(baseEdge.start.row);
  const baseSpan = base.armTo(baseEdge.span.row);
  const start = die.position + die.armTo(dieEdge.start.row);
  const span = die.armTo(dieEdge.span.row);
  const across = cross(baseSpan, separation.normal);
  const share = clamp<f32>(inner(baseStart - start, across) / inner(span, across), 0, 1);
  const position = start + times(span, share);
  const baseShare = clamp<f32>(inner(position - baseStart, baseSpan) / square(baseSpan), 0, 1);
  const manifold = openManifold(world, die, base, -1, separation.normal);
  // The lines may cross beyond the end of an edge.
  const apart = position - baseStart - times(baseSpan, baseShare);
  const aside = apart - times(separation.normal, inner(apart, separation.normal));
  if (norm(aside) < MARGIN * manifold.gauge) addPoint(world, manifold, position, separation.gap);
  return closeManifold(world, manifold);
}

/** Moves two bodies apart, with no change of velocity. */
function moveApart(world: World, separation: Separation, distance: f32): void {
  const die = separation.die;
  const base = separation.base;
  const dieShare: f32 = die.isFixed ? 0 : base.isFixed ? 1 : 0.5;
  die.position += times(separation.normal, dieShare * distance);
  base.position -= times(separation.normal, (<f32>1 - dieShare) * distance);
  separation.gap += distance;
  disturb(world, distance / lesser(die.gauge, base.gauge));
}

/** Adds the manifold of two dice if they have one. Says whether they belong to one island. */
@inline export function touchPair(world: World, die: Body, other: Body): bool {
  const reach = die.radius + other.radius + MARGIN * die.gauge;
  const offset = other.positionAfter(<f32>(world.now - other.time)) - die.position;
  return square(offset) < reach * reach && touchNearPair(world, die, other);
}

function touchNearPair(world: World, die: Body, other: Body): bool {
  const gauge = lesser(die.gauge, other.gauge);
  advance(other, world.now);
  const separation = findSeparation(world, die, other);
  die.separated |= bitOf(other);
  if (!(separation.gap < MARGIN * gauge)) return false;
  const excess = -separation.gap - DEEPEST * gauge;
  if (excess > 0) moveApart(world, separation, excess);
  const base = separation.base;
  const faceNormal = base.axes.apply(base.shape.faces(world.face).normal.row);
  const isOnFace = world.baseEdge < 0 || inner(faceNormal, separation.normal) > NEARLY_FLAT;
  if (isOnFace && touchFace(world, separation.die, base, world.face)) return true;
  if (world.baseEdge >= 0 && touchEdges(world, separation)) return true;
  return excess > 0;
}

/** The time, at most `limit`, for which two dice stay clear of each other. */
@inline export function pairTime(world: World, die: Body, other: Body, limit: f32): f32 {
  // Most pairs stay apart along some axis, which takes no square root to see.
  const elapsed = <f32>(world.now - other.time);
  const velocity = other.velocity + times(other.acceleration, elapsed) - die.velocity;
  const halfTravel = times(velocity, <f32>0.5 * limit);
  const sag = times(other.acceleration - die.acceleration, <f32>0.5 * limit * limit);
  const middle = other.positionAfter(elapsed) - die.position + halfTravel;
  const gaps = absolute<Row>(middle) - absolute<Row>(halfTravel) - absolute<Row>(sag);
  if (axesBelow(f32x4.splat(die.radius + other.radius), gaps) != 0) return limit;
  return nearPairTime(world, die, other, limit);
}

function nearPairTime(world: World, die: Body, other: Body, limit: f32): f32 {
  const elapsed = <f32>(world.now - other.time);
  const offset = other.positionAfter(elapsed) - die.position;
  const distance = norm(offset);
  const sphereGap = distance - die.radius - other.radius;
  let sphereTime: f32 = 0;
  if (sphereGap > 0) {
    const direction = over(offset, distance);
    const rate = inner(
      direction,
      other.velocity + times(other.acceleration, elapsed) - die.velocity,
    );
    const bend = <f32>0.5 * inner(direction, other.acceleration - die.acceleration);
    sphereTime = soonerOf(limit, urgencyOf<f32>(sphereGap, rate, bend));
    if (sphereTime == limit) return limit;
  }
  if ((die.separated & bitOf(other)) == 0 && (other.separated & bitOf(die)) == 0) {
    // Dice whose poses are not finite are never near.
    if (!(sphereGap > 0)) return limit;
    advance(other, world.now);
    findSeparation(world, die, other);
  }
  const separation = world.separationOf(die, other);
  const motion = findMotion(world, separation.die, separation.base);
  const centreGap = inner(separation.normal, motion.offset) - separation.distance;
  const gauge = lesser(die.gauge, other.gauge);
  const planeTime = clearTime(motion, separation.die, separation.normal, centreGap, gauge, limit);
  return planeTime > sphereTime ? planeTime : sphereTime;
}
