// Sorts the balls into grid cells by counting, afresh for each slice, so that the result has no
// history. Each doubling of radius has a grid of its own, a level. A level's cells wrap round a
// table, so distance costs nothing.
import { maximum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { clampRow, readRow, rowOf, times, weighFloors, Row } from '../lanes/rows';
import { forRegions } from './regions';
import { extentOn } from './survey';
import { BallLimits, floatAt, setIndex, WORLD } from './world';

/** The least slack of an envelope, as a share of the ball's radius. */
export const SLACK_SHARE: f32 = 0.05;

@unmanaged export class Level {
  /** From a cell to the next in the table, along each axis. */
  strideX: i32;
  strideY: i32;
  strideZ: i32;
  mask: i32;
  firstCell: i32;
  /** Its balls, in sorted order. */
  begin: i32;
  end: i32;
  mostRadius: f32;
  mostReach: f32;
  cellsAMetre: f32;
}

const LEVELS = memory.data(64 * BallLimits.levels, 64);
/** Two rows. Farther out than this, an f32 cannot tell cells apart. */
const FARTHEST_CELLS = memory.data<f32>([-4e6, -4e6, -4e6, 0, 4e6, 4e6, 4e6, 0], 16);

@inline export function levelAt(index: i32): Level {
  return changetype<Level>(LEVELS + ((<usize>index) << 6));
}

/** For a ball by its index in the user's order. */
export function levelOf(id: i32): Level {
  let level = 0;
  for (
    let limit = WORLD.leastRadius;
    level < BallLimits.levels - 1 && floatAt(WORLD.radius, id) >= (limit *= 2);
  )
    level++;
  return levelAt(level);
}

/** A point, in cells. */
@inline export function inCells(level: Level, point: Row): Row {
  return clampRow(
    times(point, level.cellsAMetre),
    rowOf(FARTHEST_CELLS, 0),
    rowOf(FARTHEST_CELLS, 16),
  );
}

/** The place of a point's cell in its level's table. */
@inline export function cellOf(level: Level, point: Row): i32 {
  return weighFloors(inCells(level, point), changetype<usize>(level)) & level.mask;
}

function shapeLevel(level: Level, count: i32): void {
  level.mostReach = level.mostRadius * (1 + SLACK_SHARE) + WORLD.skin;
  const scale = (level.cellsAMetre = <f32>0.499 / level.mostReach);
  const isSolid = WORLD.dim == 3;
  const row = floor<f32>(extentOn(0) * scale + 3);
  const layer = row * floor<f32>(extentOn(1) * scale + 3);
  const total = isSolid ? layer * (extentOn(2) * scale + 3) : layer;
  let cells: i32 = BallLimits.leastCells;
  while (cells < 2 * count && <f32>cells < total) cells <<= 1;
  // Rows in their natural order keep neighbours close in memory. Where those would pile up,
  // irrational strides spread them.
  const isNatural = total <= <f32>cells;
  level.strideX = 1;
  level.strideY = <i32>(isNatural ? row : <f32>0.618034 * <f32>cells);
  level.strideZ = <i32>(isNatural ? layer : <f32>0.414214 * <f32>cells);
  level.mask = cells - 1;
}

/** Returns how many cells the levels have in all. */
function shapeLevels(): i32 {
  memory.fill(LEVELS, 0, 64 * BallLimits.levels);
  if (WORLD.mostRadius < 2 * WORLD.leastRadius) {
    levelAt(0).end = WORLD.count;
    levelAt(0).mostRadius = WORLD.mostRadius;
  } else {
    for (let id = 0; id < WORLD.count; id++) {
      const level = levelOf(id);
      level.end++;
      level.mostRadius = maximum(level.mostRadius, floatAt(WORLD.radius, id));
    }
  }
  let cells = 0;
  let index = 0;
  for (let begin = 0; begin < WORLD.count; index++) {
    const level = levelAt(index);
    const members = level.end;
    level.begin = begin;
    level.end = begin += members;
    // Empty cells on both sides let a search run off the table's ends.
    level.firstCell = cells + 4;
    shapeLevel(level, members);
    cells += level.mask + 9;
  }
  WORLD.levelCount = index;
  return cells;
}

function findCells(_region: i32, id: i32, end: i32): void {
  const dim = WORLD.dim;
  const keys = WORLD.keys;
  for (
    let at = WORLD.position + <usize>(4 * dim * id), level = levelAt(0);
    id < end;
    id++, at += 4 * dim
  ) {
    if (WORLD.levelCount > 1) level = levelOf(id);
    setIndex(keys, id, level.firstCell + cellOf(level, readRow(at, dim)));
  }
}

export function sortByCell(): void {
  const cells = shapeLevels();
  const starts = WORLD.cellStarts;
  const keys = WORLD.keys;
  const order = keys + WORLD.column;
  const count = WORLD.count;
  const sortedKeys = WORLD.envelopes + 4 * WORLD.column;
  memory.fill(starts, 0, (<usize>(cells + 1)) << 2);
  memory.fill(WORLD.cellVisitors, 0, (<usize>cells) << 2);
  forRegions(findCells);
  for (let id = 0; id < count; id++) {
    const key = indexAt(keys, id);
    setIndex(starts, key, indexAt(starts, key) + 1);
  }
  for (let cell = 0, total = 0; cell <= cells; cell++)
    setIndex(starts, cell, (total += indexAt(starts, cell)));
  for (let id = count - 1; id >= 0; id--) {
    const key = indexAt(keys, id);
    const place = indexAt(starts, key) - 1;
    setIndex(starts, key, place);
    setIndex(order, place, id);
    setIndex(sortedKeys, place, <i32>starts + 4 * key);
  }
}
