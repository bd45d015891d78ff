// A shore is what a node within a cell of a wall knows of it.
//
// The walls are looked for from a particle, and not from the node, which may be behind them. So a
// sheet of no thickness is as good as a rock: all that is behind its plane counts as solid, and the
// node sees no particle there.
import { findPushes, halfSpaceAt, sumOfPushes } from '../../../collision/contacts/half-spaces';
import { maximum } from '../../../core/lanes/lanes';
import { greatestAxis } from '../../../core/lanes/quads';
import { inner, norm, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { parallelFor, Task } from '../../../core/threads/team';
import {
  firstNode,
  GridNode,
  gridPlaceOf,
  gridScale,
  Layer,
  NODE_BYTES,
  weightAt,
} from '../grid/nodes';
import { LIQUID, LiquidLacks } from '../state/record';
import { combineShares, roomBefore } from './shares';
import { findBoundsNear, findWalls } from './search';
import { copyWall, Wall, WALL_BYTES, wallAt } from './wall';

export const SHORE_WALLS = 4;
/**
 * In cells: a node that is deeper behind a wall has too few particles to tell whether it is wet.
 */
const DEEPEST: f32 = 0.4;

@unmanaged export class Shore {
  /** A point in front of all its walls, as near to the node as may be. */
  view: Row;
  node: GridNode;
  wallCount: i32;
  /** The node's `fill` if it were deep in liquid. */
  room: f32;
  /** From the node to the wall that it is nearest to, or deepest behind. */
  distance: f32;

  /** Its walls follow it in the list. */
  @inline wallAt(place: i32): Wall {
    return changetype<Wall>(changetype<usize>(this) + WALLS + <usize>place * WALL_BYTES);
  }

  @inline fullnessOf(fill: f32): f32 {
    return this.distance > -DEEPEST * LIQUID.cell && this.room > 0 ? fill / this.room : 0;
  }

  /** The first wall that a point is behind, or 0. */
  wallBefore(point: Row): Wall {
    const offset = point - this.node.position;
    for (let place = 0; place < this.wallCount; place++) {
      const wall = this.wallAt(place);
      if (wall.distance + inner(offset, wall.normal) < 0) return wall;
    }
    return changetype<Wall>(0);
  }
}

export const enum ShoreSize {
  bytes = 416,
}

const WALLS: usize = offsetof<Shore>();
export const SHORE_BYTES: usize = ShoreSize.bytes;

/** 0 if the record then `lacks` room. */
export function addShore(node: GridNode): Shore {
  assert(WALLS + <usize>SHORE_WALLS * WALL_BYTES == SHORE_BYTES, 'a shore has room for its walls');
  if (LIQUID.shoresEnd == LIQUID.shores + <usize>LIQUID.shoreCapacity * SHORE_BYTES) {
    LIQUID.lacks |= LiquidLacks.shores;
    return changetype<Shore>(0);
  }
  const shore = changetype<Shore>((node.shore = LIQUID.shoresEnd));
  LIQUID.shoresEnd += SHORE_BYTES;
  shore.view = node.position;
  shore.node = node;
  shore.wallCount = 0;
  shore.room = 1;
  shore.distance = LIQUID.cell;
  return shore;
}

/** The cell that has the node as this corner. If it is missing, it has no particles. */
@inline function cellOf(node: GridNode, corner: i32): GridNode {
  for (let axes = corner; axes != 0; axes &= axes - 1) node = node.neighbourAt(2 * ctz(axes));
  return node;
}

function nearestParticleTo(node: GridNode): Row {
  const position = node.position;
  let nearest = position;
  let least: f32 = Infinity;
  for (let corner = 0; corner < LIQUID.corners; corner++) {
    let particle = cellOf(node, corner).firstParticle;
    for (; changetype<usize>(particle); particle = particle.next) {
      const distance = square(particle.position - position);
      if (distance < least) nearest = particle.position;
      least = min(least, distance);
    }
  }
  return nearest;
}

/** Takes the particles that are behind its walls back out of a node's sums. */
function hideParticles(shore: Shore): void {
  const node = shore.node;
  const scale = gridScale();
  for (let corner = 0; corner < LIQUID.corners; corner++) {
    let particle = cellOf(node, corner).firstParticle;
    for (; changetype<usize>(particle); particle = particle.next) {
      if (!changetype<usize>(shore.wallBefore(particle.position))) continue;
      const weight = weightAt(node, gridPlaceOf(particle.position, scale, LIQUID.dim));
      node.velocity -= times(particle.velocity, weight);
      store<bool>(particle.hiddenAt(corner), true);
    }
  }
}

/** Keeps the nearest of the walls that were found from `view`, as seen from the node. */
function keepWalls(shore: Shore, view: Row, count: i32): void {
  const offset = shore.node.position - view;
  for (let place = 0; place < count; place++)
    wallAt(place).distance += inner(offset, wallAt(place).normal);
  for (shore.wallCount = 0; count > 0 && shore.wallCount < SHORE_WALLS;) {
    let nearest = wallAt(0);
    for (let place = 1; place < count; place++)
      if (wallAt(place).distance < nearest.distance) nearest = wallAt(place);
    if (!(nearest.distance < LIQUID.cell)) break;
    copyWall(shore.wallAt(shore.wallCount++), nearest);
    nearest.distance = Infinity;
  }
}

/** The point that is nearest to the node, of those half a radius in front of its walls. */
function findView(shore: Shore): Row {
  for (let place = 0; place < shore.wallCount; place++) {
    const space = halfSpaceAt(place);
    space.normal = shore.wallAt(place).normal;
    space.least = LIQUID.radius * 0.5 - shore.wallAt(place).distance;
    space.give = 0;
  }
  findPushes(shore.wallCount);
  return shore.node.position + sumOfPushes(shore.wallCount);
}

/** Finds the walls that are within `reach` of the node. */
function lookFrom(shore: Shore, view: Row, reach: f32): void {
  keepWalls(shore, view, findWalls(view, reach + norm(shore.node.position - view), LIQUID.time, 0));
  shore.view = findView(shore);
}

function fillShore(shore: Shore): void {
  const node = shore.node;
  if (node.maySplit) {
    // First the view comes as near as it can, from where a curved wall is seen best.
    const particle = nearestParticleTo(node);
    if (!(node.clearance > norm(particle - node.position))) lookFrom(shore, particle, 0);
    lookFrom(shore, shore.view, LIQUID.cell);
    hideParticles(shore);
  } else if (node.clearance < LIQUID.cell) {
    lookFrom(shore, node.position, LIQUID.cell);
  } else {
    keepWalls(shore, node.position, findBoundsNear(node.position, LIQUID.cell));
  }
  let cosine: f32 = 0;
  for (let place = 0; place < shore.wallCount; place++) {
    const wall = shore.wallAt(place);
    if (place > 0) cosine = inner(wall.normal, shore.wallAt(0).normal);
    wall.area = zeroRow();
    const room = roomBefore(wall.distance / LIQUID.cell, LIQUID.radius / LIQUID.cell);
    shore.room = combineShares(shore.room, room, cosine);
    shore.distance = min(shore.distance, wall.distance);
  }
}

function fillShores(_: usize, begin: i32, end: i32): void {
  for (let index = begin; index < end; index++)
    fillShore(changetype<Shore>(LIQUID.shores + <usize>index * SHORE_BYTES));
}

/** Follows the survey of the nodes. It stops if the record `lacks` room. */
export function findShores(): void {
  const task: Task = fillShores;
  LIQUID.shoresEnd = LIQUID.shores;
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    const outside = greatestAxis(
      maximum<Row>(LIQUID.low - node.position, node.position - LIQUID.high),
    );
    if (min(node.clearance, -outside) < LIQUID.cell && !changetype<usize>(addShore(node))) return;
  }
  const count = <i32>((LIQUID.shoresEnd - LIQUID.shores) / SHORE_BYTES);
  parallelFor(task, 0, count, 16, LIQUID.partyCount > 0 ? i32.MAX_VALUE : 1024);
}

/**
 * A node's velocity is a mean over liquid that lies farther from the wall than the node does. This
 * is what is left of it at the node itself, so that a flow towards a wall heaps no particles there.
 */
export function velocityAlongShore(shore: Shore): Row {
  const half = LIQUID.cell * 0.5;
  let velocity = shore.node.velocity;
  for (let place = 0; place < shore.wallCount && shore.node.layer != Layer.spray; place++) {
    const wall = shore.wallAt(place);
    if (wall.distance >= half) continue;
    const stopped = half / (max<f32>(wall.distance, 0) + half);
    velocity -= times(wall.normal, stopped * inner(wall.normal, velocity - wall.velocity));
  }
  return velocity;
}
