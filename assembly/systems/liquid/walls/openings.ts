// How much of the face between two nodes is open to the liquid. With these weights a slope is no
// staircase (Ng, Min and Gibou, "An efficient fluid-solid coupling algorithm", 2009).
import { across, inner, times, zeroRow } from '../../../core/lanes/rows';
import { directionOf, GridNode, Layer, nowhere } from '../grid/nodes';
import { LIQUID } from '../state/record';
import { areaBefore, combineShares } from './shares';
import { addShore, Shore, SHORE_BYTES } from './shore';
import { copyWall, Wall } from './wall';

@inline function shoreOf(node: GridNode): Shore {
  return changetype<Shore>(node.shore);
}

@inline function normalAlong(wall: Wall, axis: i32): f32 {
  return load<f32>(changetype<usize>(wall) + <usize>(4 * axis), offsetof<Wall>('normal'));
}

/** In cells, from a wall to the middle of one of its node's faces. */
@inline function distanceOfFace(wall: Wall, side: i32): f32 {
  const along = normalAlong(wall, side >> 1) * 0.5;
  return wall.distance / LIQUID.cell + (side & 1 ? along : -along);
}

function openingBy(shore: Shore, side: i32): f32 {
  const axis = side >> 1;
  let opening: f32 = 1;
  for (let place = 0; place < shore.wallCount; place++) {
    const wall = shore.wallAt(place);
    const first = normalAlong(wall, axis == 0 ? 1 : 0);
    const second = normalAlong(wall, axis == 2 ? 1 : 2);
    const area = areaBefore(distanceOfFace(wall, side), first, second);
    opening =
      place == 0 ? area : combineShares(opening, area, inner(wall.normal, shore.wallAt(0).normal));
  }
  return opening;
}

/** The wall that has the other node on its far side, among liquid of its own; or 0. */
function wallBetween(shore: Shore, other: GridNode): Wall {
  const hasWalls = other.shore != 0 && shoreOf(other).wallCount > 0;
  const wall = shore.wallBefore(hasWalls ? shoreOf(other).view : other.position);
  if (!changetype<usize>(wall) || !hasWalls) return wall;
  // Round a curve, each is behind the other's plane too.
  const opposite = shoreOf(other).wallBefore(shore.view);
  const isOpposed = changetype<usize>(opposite) && inner(opposite.normal, wall.normal) < 0;
  return isOpposed ? wall : changetype<Wall>(0);
}

/** A node that is over a cell from a thin wall has yet to be told of its other side. */
function showBackOf(wall: Wall, from: GridNode, node: GridNode): void {
  const shore = node.shore != 0 ? shoreOf(node) : addShore(node);
  if (!changetype<usize>(shore) || shore.wallCount > 0) return;
  const back = shore.wallAt(shore.wallCount++);
  copyWall(back, wall);
  back.normal = -wall.normal;
  back.distance = -wall.distance - inner(node.position - from.position, wall.normal);
  back.area = zeroRow();
}

/** Parts the nodes on the two sides of a thin wall, so that neither knows of the other. */
function partNodes(shore: Shore): void {
  const node = shore.node;
  for (let side = 0; side < 2 * LIQUID.dim; side++) {
    const other = node.neighbourAt(side);
    if (other == nowhere()) continue;
    const wall = wallBetween(shore, other);
    if (!changetype<usize>(wall)) continue;
    showBackOf(wall, node, other);
    node.setOpening(side, 0);
    other.setOpening(side ^ 1, 0);
    node.setNeighbour(side, nowhere());
    other.setNeighbour(side ^ 1, nowhere());
  }
}

/** The side of a node that looks most nearly away from a wall. */
function frontOf(wall: Wall): i32 {
  let front = 0;
  for (let side = 1; side < 2 * LIQUID.dim; side++)
    if (inner(wall.normal, directionOf(side)) > inner(wall.normal, directionOf(front)))
      front = side;
  return front;
}

/**
 * A node behind a wall is closed on most sides, and by itself would hold a drop up for ever. So it
 * is in the liquid only if the node in front of it is.
 */
function dryIfAlone(shore: Shore): void {
  let front = shore.node;
  for (let place = 0; place < shore.wallCount; place++)
    if (shore.wallAt(place).distance < 0) front = front.neighbourAt(frontOf(shore.wallAt(place)));
  if (!front.isLiquid) shore.node.layer = <u8>Layer.spray;
}

function openingOf(shore: Shore, side: i32): f32 {
  const node = shore.node;
  const other = node.neighbourAt(side);
  if (node.openingAt(side) == 0) return 0;
  // A tangent plane hides more than the curve that it stands for, so the wider view is taken.
  if (other.isLiquid)
    return other.shore == 0 ? 1 : max(openingBy(shore, side), openingBy(shoreOf(other), side ^ 1));
  // What is dry behind a wall is solid, and no air.
  const beyond = node.position + times(directionOf(side), LIQUID.cell);
  return changetype<usize>(shore.wallBefore(beyond)) ? 0 : openingBy(shore, side);
}

/** The wall that blocks a face most. */
function blockerOf(shore: Shore, side: i32): Wall {
  let blocker = shore.wallAt(0);
  for (let place = 1; place < shore.wallCount; place++)
    if (distanceOfFace(shore.wallAt(place), side) < distanceOfFace(blocker, side))
      blocker = shore.wallAt(place);
  return blocker;
}

/**
 * In a corner, two walls block parts of one face, and one has been given both. A wall has no area
 * along itself, so that part is the other's.
 */
function shareAreas(shore: Shore): void {
  for (let place = 0; place < shore.wallCount; place++) {
    const wall = shore.wallAt(place);
    for (let next = 1; next < shore.wallCount; next++) {
      const other = shore.wallAt((place + next) % shore.wallCount);
      const part = times(other.normal, inner(across(wall.area, wall.normal), other.normal));
      wall.area -= part;
      other.area += part;
    }
  }
}

/** Follows the nodes' classes. It stops if the record `lacks` room. */
export function findOpenings(): void {
  for (let at = LIQUID.shores, end = LIQUID.shoresEnd; at < end; at += SHORE_BYTES) {
    const shore = changetype<Shore>(at);
    if (shore.node.maySplit) partNodes(shore);
    if (shore.node.isLiquid) dryIfAlone(shore);
  }
  for (let at = LIQUID.shores; at < LIQUID.shoresEnd && !LIQUID.lacks; at += SHORE_BYTES) {
    const shore = changetype<Shore>(at);
    if (!shore.node.isLiquid || shore.wallCount == 0) continue;
    for (let side = 0; side < 2 * LIQUID.dim; side++) {
      const opening = openingOf(shore, side);
      shore.node.setOpening(side, opening);
      if (opening < 1) blockerOf(shore, side).area += times(directionOf(side), <f32>1 - opening);
    }
    shareAreas(shore);
  }
}
