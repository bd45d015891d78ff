// Finds the spheres of a grid that meet one other sphere.
import { indexAt, setIndex } from '../../core/lanes/lists';
import { Row, square, times, uniformRow } from '../../core/lanes/rows';
import { cellOf, centerAt, Grid, inCells, Level, levelAt, reachAt } from './grid';

@unmanaged export class Sphere {
  center: Row;
  radius: f32;
}

/** An entry in a linked list of spheres. */
@unmanaged export class Link {
  other: i32;
  next: usize;
}

export type Visit = (context: i32, found: i32) => void;

@inline export function meetsSphere(grid: Grid, index: i32, sphere: Sphere): bool {
  const both = sphere.radius + reachAt(grid, index);
  return square(centerAt(grid, index) - sphere.center) < both * both;
}

function visitRange(
  grid: Grid,
  sphere: Sphere,
  begin: i32,
  end: i32,
  visit: Visit,
  context: i32,
): void {
  for (let index = begin; index < end; index++) {
    if (!meetsSphere(grid, index, sphere) || indexAt(grid.stamps, index) == grid.stamp) continue;
    setIndex(grid.stamps, index, grid.stamp);
    visit(context, index);
  }
}

@inline function cellsBetween(low: f32, high: f32): i32 {
  return <i32>(floor<f32>(high) - floor<f32>(low)) + 1;
}

function findInLevel(grid: Grid, sphere: Sphere, level: Level, visit: Visit, context: i32): void {
  const range = uniformRow(sphere.radius + level.mostReach, grid.dim);
  const corner = sphere.center - range;
  const low = inCells(level, corner);
  const high = inCells(level, corner + times(range, 2));
  const width = cellsBetween(low.x, high.x);
  const height = cellsBetween(low.y, high.y);
  const depth = cellsBetween(low.z, high.z);
  if (<f64>width * <f64>height * <f64>depth >= <f64>(level.end - level.begin)) {
    visitRange(grid, sphere, level.begin, level.end, visit, context);
    return;
  }
  const cornerCell = cellOf(level, corner);
  for (let z = 0; z < depth; z++) {
    for (let y = 0; y < height; y++) {
      const lineStart = cornerCell + y * level.strideY + z * level.strideZ;
      for (let x = 0; x < width; x++) {
        const cell = level.firstCell + ((lineStart + x) & level.mask);
        const begin = indexAt(grid.cellStarts, cell);
        visitRange(grid, sphere, begin, indexAt(grid.cellStarts, cell + 1), visit, context);
        let link = changetype<Link>(indexAt(grid.cellVisitors, cell));
        while (changetype<usize>(link) != 0) {
          visitRange(grid, sphere, link.other, link.other + 1, visit, context);
          link = changetype<Link>(link.next);
        }
      }
    }
  }
}

/**
 * Visits, once each, the spheres of the levels [begin, end) that meet `sphere`. One thread only.
 */
export function findNear(
  grid: Grid,
  sphere: Sphere,
  begin: i32,
  end: i32,
  visit: Visit,
  context: i32,
): void {
  if (grid.stamp == 0) memory.fill(grid.stamps, 0, grid.column);
  grid.stamp++;
  for (let level = begin; level < end; level++)
    findInLevel(grid, sphere, levelAt(grid, level), visit, context);
}
