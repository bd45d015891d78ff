// The grid: a node at each corner of every cell that has a particle in it.
//
// A node's sides are numbered −x, +x, −y, +y, −z, +z. Bits 0, 1 and 2 of a corner's number say
// whether it is at the high end of x, y and z.
import { clampRow, Row, times, uniformRow, zeroRow } from '../../../core/lanes/rows';
import { LIQUID, LiquidLacks, LiquidLimits, LiquidParticle, withW } from '../state/record';
import { addSite, clearSites, findSite, Site } from './sites';

export const enum Layer {
  /** What the pressure does not reach, and so falls freely. */
  spray,
  /** It has a pressure. Each higher number is one node farther out, and follows those within. */
  liquid,
}

@unmanaged export class GridNode extends Site {
  /** Of the cell whose low corner it is: its first particle, or 0, and then its corners. */
  firstParticle: LiquidParticle;
  /** Its offset in the solver's rows, or 0. */
  unknown: usize;
  /** A `Shore`, or 0. */
  shore: usize;
  earlyCorners: Row;
  lateCorners: Row;

  /** First the weighted sum of the particles' own, with the sum of the weights in w. */
  velocity: Row;
  /** What particles read: how far they go, with `leeway` in w; and their change of velocity. */
  move: Row;
  change: Row;
  /** What the pressure adds to `velocity`. */
  push: Row;

  /** Six words each: the neighbours, and how much of the face towards each is open. */
  earlyLinks: Row;
  middleLinks: Row;
  lateLinks: Row;
  /** The liquid round it: 1 deep in it, and ½ at a surface. */
  fill: f32;
  /** The same, as a share of the room that walls leave. */
  fullness: f32;
  /** No obstacle or other system comes nearer during the step. */
  clearance: f32;
  /** A `Layer`. */
  layer: u8;
  /** A wall may have liquid on both sides here. */
  maySplit: bool;
  padding: u16;

  @inline cornerAt(corner: i32): GridNode {
    const at = changetype<usize>(this) + <usize>(4 * corner);
    return load<GridNode>(at, offsetof<GridNode>('earlyCorners'));
  }
  @inline setCorner(corner: i32, node: GridNode): void {
    const at = changetype<usize>(this) + <usize>(4 * corner);
    store<GridNode>(at, node, offsetof<GridNode>('earlyCorners'));
  }
  @inline neighbourAt(side: i32): GridNode {
    return load<GridNode>(changetype<usize>(this) + <usize>(4 * side), NEIGHBOURS);
  }
  @inline setNeighbour(side: i32, node: GridNode): void {
    store<GridNode>(changetype<usize>(this) + <usize>(4 * side), node, NEIGHBOURS);
  }
  @inline openingAt(side: i32): f32 {
    return load<f32>(changetype<usize>(this) + <usize>(4 * side), OPENINGS);
  }
  @inline setOpening(side: i32, opening: f32): void {
    store<f32>(changetype<usize>(this) + <usize>(4 * side), opening, OPENINGS);
  }

  /**
   * The same as `clearance`, for particles: interpolated, it is a way that they can go untouched.
   */
  @inline get leeway(): f32 {
    return this.move.w;
  }
  @inline set leeway(way: f32) {
    this.move = withW(this.move, way);
  }
  @inline get isLiquid(): bool {
    return this.layer == Layer.liquid;
  }
  @inline get position(): Row {
    return times(this.place + gridOffset(), LIQUID.cell);
  }
}

/** Farther than anything goes, and its square is still finite. */
const UNBOUNDED: f32 = 1e18;
const NEIGHBOURS: usize = 128;
const OPENINGS: usize = NEIGHBOURS + 24;
export const NODE_BYTES: usize = offsetof<GridNode>();

/** In cells. It keeps nodes and faces off the round numbers at which users put walls. */
const GRID_OFFSET: f32 = 0.3183;

@inline function gridOffset(): Row {
  return uniformRow(GRID_OFFSET, LIQUID.dim);
}

/** For `gridPlaceOf`. */
@inline export function gridScale(): Row {
  return uniformRow(<f32>1 / LIQUID.cell, 3);
}

/** A position in the grid's own coordinates. */
@inline export function gridPlaceOf(position: Row, scale: Row, dim: i32): Row {
  const farthest = uniformRow(<f32>LiquidLimits.farthestCell, 3);
  return clampRow(position * scale - uniformRow(GRID_OFFSET, dim), -farthest, farthest);
}

const DIRECTIONS = memory.data<f32>(
  [-1, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 1, 0, 0, 0, 0, -1, 0, 0, 0, 1, 0],
  16,
);

@inline export function directionOf(side: i32): Row {
  return load<Row>(<usize>side * sizeof<Row>(), DIRECTIONS);
}

const CORNERS = memory.data<f32>(
  [0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 1, 1, 0, 0, 0, 0, 1, 0, 1, 0, 1, 0, 0, 1, 1, 0, 1, 1, 1, 0],
  16,
);

@inline export function offsetOfCorner(corner: i32): Row {
  return load<Row>(<usize>corner * sizeof<Row>(), CORNERS);
}

/** The first of the list stands for every neighbour that is missing. It holds no liquid. */
@inline export function nowhere(): GridNode {
  return changetype<GridNode>(LIQUID.nodes);
}

@inline export function firstNode(): usize {
  return LIQUID.nodes + NODE_BYTES;
}

@inline export function nodeCount(): i32 {
  return <i32>((LIQUID.nodesEnd - firstNode()) / NODE_BYTES);
}

@inline export function nodeAt(index: i32): GridNode {
  return changetype<GridNode>(firstNode() + <usize>index * NODE_BYTES);
}

@inline function takeNode(): GridNode {
  const node = changetype<GridNode>(LIQUID.nodesEnd);
  LIQUID.nodesEnd += NODE_BYTES;
  assert(nodeCount() < LIQUID.nodeCapacity, 'a node has room');
  node.firstParticle = changetype<LiquidParticle>(0);
  node.unknown = node.shore = 0;
  node.velocity = node.move = node.push = zeroRow();
  node.fill = node.fullness = 0;
  node.clearance = UNBOUNDED;
  node.leeway = UNBOUNDED;
  node.maySplit = false;
  node.layer = <u8>Layer.spray;
  for (let side = 0; side < 6; side++) {
    node.setNeighbour(side, nowhere());
    node.setOpening(side, 1);
  }
  return node;
}

export function clearGrid(): void {
  clearSites(LIQUID.nodeCapacity);
  LIQUID.nodesEnd = LIQUID.nodes;
  takeNode();
}

/** Whether there is room for the corners of one more cell. If not, the record says so. */
@inline export function hasRoomForCell(): bool {
  const hasRoom =
    LIQUID.nodesEnd + 8 * NODE_BYTES <= LIQUID.nodes + <usize>LIQUID.nodeCapacity * NODE_BYTES;
  if (!hasRoom) LIQUID.lacks |= LiquidLacks.nodes;
  return hasRoom;
}

/** Finds it, or else makes it. */
export function nodeOf(place: Row): GridNode {
  const found = findSite(place);
  if (found != 0) return changetype<GridNode>(found);
  const node = takeNode();
  addSite(node, place);
  return node;
}

/** Gives a cell its corners, and links them along its edges. */
export function openCell(place: Row): GridNode {
  const cell = nodeOf(place);
  cell.setCorner(0, cell);
  for (let corner = 1, corners = LIQUID.corners; corner < corners; corner++) {
    // Most corners are known to a neighbour already, which saves a search.
    const highest = 31 - clz(corner);
    let node = cell.cornerAt(corner ^ (1 << highest)).neighbourAt(2 * highest + 1);
    if (node == nowhere()) node = nodeOf(place + offsetOfCorner(corner));
    cell.setCorner(corner, node);
    for (let axes = corner; axes != 0; axes &= axes - 1) {
      const axis = ctz(axes);
      const below = cell.cornerAt(corner ^ (1 << axis));
      below.setNeighbour(2 * axis + 1, node);
      node.setNeighbour(2 * axis, below);
    }
  }
  return cell;
}

/** How much a point counts at a node: 1 on it, and falling to 0 a cell away along each axis. */
@inline export function weightAt(node: GridNode, gridPlace: Row): f32 {
  const shares = f32x4.splat(1) - f32x4.abs(gridPlace - node.place);
  return shares.x * shares.y * shares.z;
}
