// A closed surface to draw, where the grid is half full. Each cell that it crosses has one vertex,
// and each edge that it crosses a face (Gibson, "Constrained Elastic Surface Nets", 1998). A drop
// that is too small for the grid gets an octahedron, or in 2D a square, of its own volume.
import { NO_DIRECTION } from '../../core/lanes/lanes';
import { setFloat, setIndex } from '../../core/lanes/lists';
import {
  cross,
  makeRow,
  norm,
  over,
  readRow,
  Row,
  times,
  writeRow,
  zeroRow,
} from '../../core/lanes/rows';
import { depositParticles } from './grid/deposit';
import {
  directionOf,
  GridNode,
  hasRoomForCell,
  nodeAt,
  nodeCount,
  nodeOf,
  offsetOfCorner,
} from './grid/nodes';
import { findSite } from './grid/sites';
import {
  closeRecord,
  LIQUID,
  LiquidLacks,
  LiquidParticle,
  openRecord,
  particleAt,
} from './state/record';

export const enum SurfaceRoom {
  /** For each vertex of the capacity. */
  indicesEach = 8,
}

/** In cells: from the middle of a drop to its corners, in 2D and in 3D. */
const FLAT_DROP: f32 = 0.3536;
const SOLID_DROP: f32 = 0.4543;
/** For each corner of a cell. */
const LEVELS = memory.data(8 * 4, 16);

/** Above 0 in the liquid. */
@inline function levelOf(node: GridNode): f32 {
  return node.velocity.w - <f32>(LIQUID.corners >> 1);
}

function levelAt(place: Row): f32 {
  const node = findSite(place);
  return node != 0 ? levelOf(changetype<GridNode>(node)) : -(<f32>(LIQUID.corners >> 1));
}

@inline function vectorAt(array: usize, vertex: i32): usize {
  return array + <usize>(4 * LIQUID.dim * vertex);
}

/** Whether there is room for one more drop, which is more than a face needs. */
function hasRoom(): bool {
  const capacity = LIQUID.vertexCapacity;
  if (
    LIQUID.vertexCount + 6 > capacity ||
    LIQUID.indexCount + 24 > SurfaceRoom.indicesEach * capacity
  )
    LIQUID.lacks |= LiquidLacks.surface;
  return hasRoomForCell() && LIQUID.lacks == 0;
}

function addVertex(position: Row): i32 {
  writeRow(vectorAt(LIQUID.vertices, LIQUID.vertexCount), LIQUID.dim, position);
  writeRow(vectorAt(LIQUID.normals, LIQUID.vertexCount), LIQUID.dim, zeroRow());
  return LIQUID.vertexCount++;
}

/** The mean of the points at which the surface crosses a cell's edges. It is made once. */
function vertexOf(place: Row): i32 {
  const cell = nodeOf(place);
  if (cell.unknown != 0) return <i32>cell.unknown - 1;
  let sum = zeroRow();
  let count: f32 = 0;
  for (let corner = 0; corner < LIQUID.corners; corner++) {
    const level = levelAt(place + offsetOfCorner(corner));
    setFloat(LEVELS, corner, level);
    for (let axes = corner; axes != 0; axes &= axes - 1) {
      const below = load<f32>(LEVELS + <usize>(4 * (corner ^ (1 << ctz(axes)))));
      if (level > 0 == below > 0) continue;
      sum += offsetOfCorner(corner) + times(directionOf(2 * ctz(axes)), level / (level - below));
      count++;
    }
  }
  const vertex = addVertex(cell.position + times(sum, LIQUID.cell / count));
  cell.unknown = <usize>(vertex + 1);
  return vertex;
}

function addCorner(vertex: i32, outward: Row): void {
  const normal = vectorAt(LIQUID.normals, vertex);
  writeRow(normal, LIQUID.dim, readRow(normal, LIQUID.dim) + outward);
  setIndex(LIQUID.indices, LIQUID.indexCount++, vertex);
}

@inline function spanOf(from: i32, to: i32): Row {
  const dim = LIQUID.dim;
  const span =
    readRow(vectorAt(LIQUID.vertices, to), dim) - readRow(vectorAt(LIQUID.vertices, from), dim);
  return over(span, LIQUID.cell);
}

/** With the liquid on its left. */
function addSegment(a: i32, b: i32): void {
  const outward = cross(spanOf(a, b), makeRow(0, 0, 1));
  addCorner(a, outward);
  addCorner(b, outward);
}

/** Counter-clockwise from outside. */
function addTriangle(a: i32, b: i32, c: i32): void {
  const outward = cross(spanOf(a, b), spanOf(a, c));
  addCorner(a, outward);
  addCorner(b, outward);
  addCorner(c, outward);
}

/** Joins the cells round the edge that leads out of the liquid from a node. */
function addFace(node: GridNode, side: i32): void {
  const axis = side >> 1;
  const isRising = (side & 1) == 1;
  const low = isRising ? node.place : node.place + directionOf(side);
  const back = directionOf(2 * ((axis + 1) % LIQUID.dim));
  const own = vertexOf(low);
  const beside = vertexOf(low + back);
  if (LIQUID.dim == 2) {
    if (isRising == (axis == 0)) addSegment(beside, own);
    else addSegment(own, beside);
    return;
  }
  const aside = directionOf(2 * ((axis + 2) % 3));
  const opposite = vertexOf(low + back + aside);
  const other = vertexOf(low + aside);
  addTriangle(own, isRising ? beside : other, opposite);
  addTriangle(own, opposite, isRising ? other : beside);
}

function isDrop(particle: LiquidParticle): bool {
  for (let corner = 0; corner < LIQUID.corners; corner++)
    if (levelOf(changetype<GridNode>(particle.cell).cornerAt(corner)) > 0) return false;
  return true;
}

/** Its vertices are numbered as a node's sides are. */
function addDrop(center: Row): void {
  const first = LIQUID.vertexCount;
  const radius = LIQUID.cell * (LIQUID.dim == 2 ? FLAT_DROP : SOLID_DROP);
  for (let side = 0; side < 2 * LIQUID.dim; side++)
    addVertex(center + times(directionOf(side), radius));
  for (let corner = 0; corner < LIQUID.corners; corner++) {
    const x = first + (corner & 1);
    const y = first + 2 + ((corner >> 1) & 1);
    // Each step to the low side of an axis turns a face round.
    const isTurned = ((LIQUID.dim - popcnt(corner)) & 1) == 1;
    if (LIQUID.dim == 2) addSegment(isTurned ? y : x, isTurned ? x : y);
    else addTriangle(isTurned ? y : x, isTurned ? x : y, first + 4 + (corner >> 2));
  }
}

function findSurface(): void {
  LIQUID.vertexCount = LIQUID.indexCount = 0;
  depositParticles();
  for (let index = 0, count = LIQUID.lacks ? 0 : nodeCount(); index < count; index++) {
    const node = nodeAt(index);
    for (let side = 0; side < 2 * LIQUID.dim && levelOf(node) > 0; side++) {
      if (levelAt(node.place + directionOf(side)) > 0) continue;
      if (!hasRoom()) return;
      addFace(node, side);
    }
  }
  for (let index = 0; index < LIQUID.count && !LIQUID.lacks; index++)
    if (isDrop(particleAt(index)) && hasRoom()) addDrop(particleAt(index).position);
  for (let vertex = 0; vertex < LIQUID.vertexCount; vertex++) {
    const sum = readRow(vectorAt(LIQUID.normals, vertex), LIQUID.dim);
    const normal = norm(sum) > NO_DIRECTION ? over(sum, norm(sum)) : makeRow(0, 1, 0);
    writeRow(vectorAt(LIQUID.normals, vertex), LIQUID.dim, normal);
  }
}

/** Follows `liquidLoad`. If the record then `lacks` room, give it more and call again. */
export function liquidFindSurface(record: usize): void {
  openRecord(record);
  findSurface();
  closeRecord(record);
}
