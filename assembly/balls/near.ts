// Finds the balls whose envelopes meet a sphere.
import { indexAt } from '../lanes/lists';
import {
  norm,
  uniformRow,
  readAcross,
  readRow,
  rowOf,
  setRow,
  square,
  times,
  Row,
} from '../lanes/rows';
import { obstacleAt, ObstacleRecord, Shape } from '../obstacles/obstacle';
import { cellOf, inCells, Level, levelAt } from './grid';
import { floatAt, setIndex, WORLD } from './world';

@unmanaged export class Sphere {
  x: f32;
  y: f32;
  z: f32;
  zero: f32;
  radius: f32;
}

/** What the next search looks round. */
export const SPHERE = changetype<Sphere>(memory.data(offsetof<Sphere>(), 16));
/** Two rows: the corners of its box, in cells. */
const CORNERS = memory.data(32, 16);

@inline export function centerOf(index: i32): Row {
  return readAcross(WORLD.envelopes + ((<usize>index) << 2), WORLD.column);
}

@inline export function reachOf(index: i32): f32 {
  return floatAt(WORLD.envelopes + 3 * WORLD.column, index);
}

export function aimAtEnvelope(index: i32): void {
  setRow(SPHERE, 0, centerOf(index));
  SPHERE.radius = reachOf(index);
}

/** False for an obstacle that no sphere holds. */
export function aimAtObstacle(index: i32): bool {
  const obstacle = obstacleAt(index);
  const shape = obstacle.shape;
  const half = <f32>0.5 * <f32>(shape == Shape.capsule);
  if (obstacle.side < 0 || shape == Shape.plane || shape == Shape.grid) return false;
  const start = readRow(changetype<usize>(obstacle) + offsetof<ObstacleRecord>('x'), 3);
  const size = readRow(changetype<usize>(obstacle) + offsetof<ObstacleRecord>('sizeX'), WORLD.dim);
  setRow(SPHERE, 0, shape == Shape.capsule ? start + times(size, half) : start);
  SPHERE.radius =
    (shape == Shape.box ? 0 : obstacle.radius) +
    (shape == Shape.sphere ? 0 : (1 - half) * norm(size));
  return true;
}

export function meetsSphere(index: i32): bool {
  const both = SPHERE.radius + reachOf(index);
  return square(centerOf(index) - rowOf(SPHERE, 0)) < both * both;
}

/**
 * An entry in a list of a ball's neighbours, or of the balls that have moved into a cell since the
 * sort.
 */
@unmanaged export class Link {
  other: i32;
  next: usize;
}

export type Visit = (context: i32, found: i32) => void;

function visitRange(first: i32, end: i32, visit: Visit, context: i32): void {
  for (const stamps = WORLD.keys + 2 * WORLD.column; first < end; first++) {
    if (!meetsSphere(first) || indexAt(stamps, first) == WORLD.stamp) continue;
    setIndex(stamps, first, WORLD.stamp);
    visit(context, first);
  }
}

function cellsAlong(axis: i32): i32 {
  return <i32>(floor<f32>(floatAt(CORNERS + 16, axis)) - floor<f32>(floatAt(CORNERS, axis))) + 1;
}

function findInLevel(level: Level, visit: Visit, context: i32): void {
  const range = uniformRow(SPHERE.radius + level.mostReach, WORLD.dim);
  const low = rowOf(SPHERE, 0) - range;
  setRow(CORNERS, 0, inCells(level, low));
  setRow(CORNERS, 16, inCells(level, low + times(range, 2)));
  const corner = cellOf(level, low);
  const width = cellsAlong(0);
  const height = cellsAlong(1);
  const depth = cellsAlong(2);
  if (<f64>width * <f64>height * <f64>depth >= <f64>(level.end - level.begin)) {
    visitRange(level.begin, level.end, visit, context);
    return;
  }
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      for (let x = 0; x < width; x++) {
        const cell =
          level.firstCell + ((corner + x + y * level.strideY + z * level.strideZ) & level.mask);
        visitRange(
          indexAt(WORLD.cellStarts, cell),
          indexAt(WORLD.cellStarts, cell + 1),
          visit,
          context,
        );
        for (
          let link = <usize>indexAt(WORLD.cellVisitors, cell);
          link != 0;
          link = changetype<Link>(link).next
        ) {
          visitRange(
            changetype<Link>(link).other,
            changetype<Link>(link).other + 1,
            visit,
            context,
          );
        }
      }
    }
  }
}

/** Visits, once each, the balls of the levels [first, end) that meet `SPHERE`. */
export function findNear(first: i32, end: i32, visit: Visit, context: i32): void {
  if (WORLD.stamp++ == 0) memory.fill(WORLD.keys + 2 * WORLD.column, 0, WORLD.column);
  for (; first < end; first++) findInLevel(levelAt(first), visit, context);
}
