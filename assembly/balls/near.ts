// Finds the balls whose envelopes meet a sphere.
import { lengthSquared } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { obstacleAt, Shape } from '../obstacles/obstacle';
import { cellAlong, Level, levelAt, wrapCell } from './grid';
import { floatAt, setIndex, WORLD } from './world';

@unmanaged export class Sphere {
  x: f32;
  y: f32;
  z: f32;
  radius: f32;

  setToEnvelope(index: i32): void {
    this.x = floatAt(WORLD.centerX, index);
    this.y = floatAt(WORLD.centerY, index);
    this.z = floatAt(WORLD.centerZ, index);
    this.radius = floatAt(WORLD.reach, index);
  }

  /** False for an obstacle that no sphere holds. */
  setToObstacle(index: i32): bool {
    const obstacle = obstacleAt(index), shape = obstacle.shape;
    if (obstacle.side < 0 || shape == Shape.plane || shape == Shape.grid) return false;
    const half: f32 = shape == Shape.capsule ? 0.5 : 0, sizeZ = WORLD.dim == 3 ? obstacle.sizeZ : 0;
    this.x = obstacle.x;
    this.y = obstacle.y;
    this.z = obstacle.z;
    this.radius = shape == Shape.box ? 0 : obstacle.radius;
    if (shape == Shape.sphere) return true;
    this.x += half * obstacle.sizeX;
    this.y += half * obstacle.sizeY;
    this.z += half * sizeZ;
    this.radius += (1 - half) * sqrt<f32>(lengthSquared<f32>(obstacle.sizeX, obstacle.sizeY, sizeZ));
    return true;
  }

  @inline meets(index: i32): bool {
    const both = this.radius + floatAt(WORLD.reach, index), z = floatAt(WORLD.centerZ, index) - this.z;
    return lengthSquared<f32>(floatAt(WORLD.centerX, index) - this.x, floatAt(WORLD.centerY, index) - this.y, z) < both * both;
  }
}

export const SPHERE = changetype<Sphere>(memory.data(offsetof<Sphere>(), 16));

/** An entry in a list of a ball's neighbours, or of the balls that have moved into a cell since the sort. */
@unmanaged export class Link {
  other: i32;
  next: usize;
}

export type Visit = (index: i32, context: i32) => void;

function visitRange(first: i32, end: i32, visit: Visit, context: i32): void {
  for (; first < end; first++) {
    if (!SPHERE.meets(first) || indexAt(WORLD.stamps, first) == WORLD.stamp) continue;
    setIndex(WORLD.stamps, first, WORLD.stamp);
    visit(first, context);
  }
}

function findInLevel(level: Level, visit: Visit, context: i32): void {
  const range = SPHERE.radius + level.mostReach, rangeZ = WORLD.dim == 3 ? range : 0;
  const lowX = cellAlong(level, SPHERE.x - range), lowY = cellAlong(level, SPHERE.y - range), lowZ = cellAlong(level, SPHERE.z - rangeZ);
  const width = cellAlong(level, SPHERE.x + range) - lowX + 1, highY = cellAlong(level, SPHERE.y + range), highZ = cellAlong(level, SPHERE.z + rangeZ);
  if (<f64>width * <f64>(highY - lowY + 1) * <f64>(highZ - lowZ + 1) >= <f64>(level.end - level.begin)) {
    visitRange(level.begin, level.end, visit, context);
    return;
  }
  const starts = WORLD.cellStarts + (<usize>level.firstCell << 2), visitors = WORLD.cellVisitors + (<usize>level.firstCell << 2);
  for (let z = lowZ; z <= highZ; z++) {
    for (let y = lowY; y <= highY; y++) {
      for (let cell = wrapCell(level, lowX, y, z), left = width; left > 0; cell = 0) {
        const end = min(cell + left, level.mask + 1);
        left -= end - cell;
        visitRange(indexAt(starts, cell), indexAt(starts, end), visit, context);
        for (; cell < end; cell++) {
          for (let link = <usize>indexAt(visitors, cell); link != 0; link = changetype<Link>(link).next) {
            visitRange(changetype<Link>(link).other, changetype<Link>(link).other + 1, visit, context);
          }
        }
      }
    }
  }
}

/** Visits, once each, the balls of the first `levels` levels that meet `SPHERE`. */
export function findNear(levels: i32, visit: Visit, context: i32): void {
  if (WORLD.stamp++ == 0) memory.fill(WORLD.stamps, 0, <usize>WORLD.count << 2);
  for (let index = 0; index < levels; index++) {
    if (levelAt(index).end > levelAt(index).begin) findInLevel(levelAt(index), visit, context);
  }
}
