// Sorts the balls into grid cells by counting, afresh for each slice, so that the result has no history.
// Each doubling of radius has a grid of its own, a level. A level's cells wrap round a table, so distance costs nothing.
import { clamp, lengthSquared, maximum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import { firstOf } from './regions';
import { highestOn, lowestOn } from './survey';
import { ballAt, BallStatus, Flag, floatAt, setFloat, setIndex, WORLD } from './world';

export const MOST_LEVELS = 16;
/** In a smaller table, the cells round one cell could wrap onto each other. */
export const LEAST_CELLS = 256;
/** The least slack of an envelope, as a share of the ball's radius. */
export const SLACK_SHARE: f32 = 0.1;
/** Below this restitution, a jammed ball leaves its impacts to the contact solver. */
const BOUNCY: f32 = 0.9;

@unmanaged export class Level {
  /** Its balls, in sorted order. */
  begin: i32;
  end: i32;
  mostRadius: f32;
  mostReach: f32;
  cellsAMetre: f32;
  firstCell: i32;
  mask: i32;
  strideY: i32;
  strideZ: i32;
  /** Puts the low corner of the balls' box in the table's first cell. */
  offset: i32;
}

const LEVELS = memory.data(64 * MOST_LEVELS, 64);

@inline export function levelAt(index: i32): Level {
  return changetype<Level>(LEVELS + (<usize>index << 6));
}

@inline export function levelOf(radius: f32): Level {
  let level = 0;
  for (let limit = <f32>2 * WORLD.leastRadius; level < WORLD.levelCount - 1 && radius >= limit; limit *= 2) level++;
  return levelAt(level);
}

@inline export function cellAlong(level: Level, coordinate: f32): i32 {
  return <i32>floor<f32>(clamp<f32>(coordinate * level.cellsAMetre, -1e9, 1e9));
}

/** A cell's place in its level's table. */
@inline export function wrapCell(level: Level, x: i32, y: i32, z: i32): i32 {
  return (x + y * level.strideY + z * level.strideZ + level.offset) & level.mask;
}

function shapeLevel(level: Level, count: i32): void {
  level.mostReach = level.mostRadius * (1 + SLACK_SHARE) + WORLD.skin;
  level.cellsAMetre = <f32>0.499 / level.mostReach;
  const isSolid = WORLD.dim == 3;
  const x = cellAlong(level, lowestOn(0)), y = cellAlong(level, lowestOn(1)), z = isSolid ? cellAlong(level, lowestOn(2)) : 0;
  const row = <f64>(cellAlong(level, highestOn(0)) - x + 3), layer = row * <f64>(cellAlong(level, highestOn(1)) - y + 3);
  const total = isSolid ? layer * <f64>(cellAlong(level, highestOn(2)) - z + 3) : layer;
  let cells = LEAST_CELLS;
  while (cells < 2 * count && <f64>cells < total) cells <<= 1;
  // Rows in their natural order keep neighbours close in memory. Where those would pile up, irrational strides spread them.
  const isNatural = total <= <f64>cells || 8 * (isSolid ? layer : row) <= <f64>cells && total <= 2 * <f64>cells;
  level.strideY = <i32>(isNatural ? row : 0.618034 * <f64>cells);
  level.strideZ = isSolid ? <i32>(isNatural ? layer : 0.414214 * <f64>cells) : 0;
  level.mask = cells - 1;
  level.offset = 1 - x - y * level.strideY - z * level.strideZ;
}

/** Returns how many cells the levels have in all. */
function shapeLevels(): i32 {
  const count = WORLD.count;
  memory.fill(LEVELS, 0, 64 * MOST_LEVELS);
  let levels = 1;
  for (let limit = <f32>2 * WORLD.leastRadius; levels < MOST_LEVELS && WORLD.mostRadius >= limit; limit *= 2) levels++;
  WORLD.levelCount = levels;
  if (levels == 1) {
    levelAt(0).end = count;
    levelAt(0).mostRadius = WORLD.mostRadius;
  }
  for (let id = 0; levels > 1 && id < count; id++) {
    const radius = floatAt(WORLD.radius, id), level = levelOf(radius);
    level.end++;
    level.mostRadius = maximum(level.mostRadius, radius);
  }
  let cells = 0;
  for (let index = 0, begin = 0; index < levels; index++) {
    const level = levelAt(index), members = level.end;
    level.begin = begin;
    level.end = begin += members;
    level.firstCell = cells;
    if (members == 0) continue;
    shapeLevel(level, members);
    cells += level.mask + 1;
  }
  return cells;
}

export function findCells(region: i32): void {
  const dim = WORLD.dim, keys = WORLD.keys, isMixed = WORLD.levelCount > 1;
  for (let id = firstOf(region), end = firstOf(region + 1), at = WORLD.position + <usize>(4 * dim * id); id < end; id++, at += 4 * dim) {
    const level = isMixed ? levelOf(floatAt(WORLD.radius, id)) : levelAt(0), z = dim == 3 ? cellAlong(level, load<f32>(at, 8)) : 0;
    setIndex(keys, id, level.firstCell + wrapCell(level, cellAlong(level, load<f32>(at)), cellAlong(level, load<f32>(at, 4)), z));
  }
}

export function beginGrid(): i32 {
  const cells = shapeLevels();
  memory.fill(WORLD.cellStarts, 0, <usize>(cells + 1) << 2);
  memory.fill(WORLD.cellVisitors, 0, <usize>cells << 2);
  return cells;
}

export function sortByCell(cells: i32): void {
  const starts = WORLD.cellStarts, keys = WORLD.keys, order = WORLD.order, count = WORLD.count;
  for (let id = 0; id < count; id++) {
    const key = indexAt(keys, id);
    setIndex(starts, key, indexAt(starts, key) + 1);
  }
  for (let cell = 0, total = 0; cell <= cells; cell++) setIndex(starts, cell, total += indexAt(starts, cell));
  for (let id = count - 1; id >= 0; id--) {
    const key = indexAt(keys, id), place = indexAt(starts, key) - 1;
    setIndex(starts, key, place);
    setIndex(order, place, id);
  }
}

@inline export function isFrozen(id: i32): bool {
  const status = indexAt(WORLD.status, id);
  return status != BallStatus.free && (status == BallStatus.stalled || floatAt(WORLD.restitution, id) < BOUNCY);
}

/** Fills in the working records and envelopes of one region. */
export function gatherBalls(region: i32): void {
  const dim = WORLD.dim, span = WORLD.span, falls = WORLD.gravity > 0 ? Flag.falls : 0;
  const leastSlack = WORLD.leastSlack, skin = WORLD.skin, drop = WORLD.gravity * span * span;
  for (let index = firstOf(region), end = firstOf(region + 1); index < end; index++) {
    const id = indexAt(WORLD.order, index), ball = ballAt(index), radius = floatAt(WORLD.radius, id), mass = floatAt(WORLD.mass, id);
    const position = WORLD.position + <usize>(4 * dim * id), velocity = WORLD.velocity + <usize>(4 * dim * id);
    const x = load<f32>(position), y = load<f32>(position, 4), z = dim == 3 ? load<f32>(position, 8) : 0;
    const ux = load<f32>(velocity), uy = load<f32>(velocity, 4), uz = dim == 3 ? load<f32>(velocity, 8) : 0;
    let flags = falls;
    if (indexAt(WORLD.status, id) != BallStatus.free) flags |= Flag.wasJammed | (isFrozen(id) ? Flag.frozen : 0);
    if (mass == Infinity) flags = Flag.immovable | Flag.frozen | Flag.wasJammed;
    ball.x = x;
    ball.y = y;
    ball.z = z;
    ball.radius = radius;
    ball.ux = ux;
    ball.uy = uy;
    ball.uz = uz;
    ball.since = ball.owedX = ball.owedY = ball.owedZ = ball.wear = 0;
    ball.mass = mass;
    ball.id = id;
    ball.links = 0;
    ball.turns = 0;
    ball.flags = <u8>flags;
    ball.status = <u8>BallStatus.free;
    const travel = sqrt<f32>(lengthSquared<f32>(ux, uy, uz)) * span + drop;
    setFloat(WORLD.centerX, index, x);
    setFloat(WORLD.centerY, index, y);
    setFloat(WORLD.centerZ, index, z);
    setFloat(WORLD.reach, index, radius * (1 + SLACK_SHARE) + min(skin, max(travel, flags & Flag.frozen ? drop : leastSlack)));
  }
}
