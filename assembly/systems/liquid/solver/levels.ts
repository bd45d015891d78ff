// The equations of the grid, and coarser copies of them for multigrid. A level's unknowns are
// merged by cubes of two a side into those of the next (aggregation), which follows any shape.
//
// Each equation says: mass·x + leak·x + Σ weight·(x − a neighbour's x) = its right side. An unknown
// is a row, so up to four such problems are solved at once. It is known by its offset in the arrays
// of rows, and 0 is one that is always zero.
import { Row, uniformRow, zeroRow } from '../../../core/lanes/rows';
import { firstNode, GridNode, NODE_BYTES, nodeCount } from '../grid/nodes';
import { addSite, clearSites, findSite, isRed, Site } from '../grid/sites';
import { LIQUID } from '../state/record';

export const enum MultigridRoom {
  /** Unknowns of all levels, for each node. */
  unknownsEach = 2,
}

@unmanaged export class Stencil {
  /** Six words each: the neighbours, and their weights. */
  earlyLinks: Row;
  middleLinks: Row;
  lateLinks: Row;
  diagonal: f32;
  inverseDiagonal: f32;
  /** The unknown of the next level that it is part of, or 0. */
  parent: usize;
  leak: f32;

  @inline neighbourAt(side: i32): usize {
    return load<usize>(changetype<usize>(this) + <usize>(4 * side));
  }
  @inline weightAddress(side: i32): usize {
    return changetype<usize>(this) + <usize>(4 * side) + 24;
  }
  @inline weightAt(side: i32): f32 {
    return load<f32>(this.weightAddress(side));
  }
  @inline link(side: i32, neighbour: usize, weight: f32): void {
    store<usize>(changetype<usize>(this) + <usize>(4 * side), neighbour);
    store<f32>(this.weightAddress(side), weight);
  }
}

/** What only the making of levels needs of an unknown. */
@unmanaged export class Seat extends Site {
  mass: f32;
  /** Whether it has a neighbour. One that has none needs no coarser level. */
  isLinked: bool;
  padding: i32;
}

/** Its red unknowns come first, and its black ones from `middle`. */
@unmanaged export class Level {
  begin: usize;
  middle: usize;
  end: usize;
}

export const ROW: usize = sizeof<Row>();
const MOST_LEVELS = 24;
const LEVELS = memory.data(MOST_LEVELS * offsetof<Level>(), 16);
/** Summed weights are twice what the coarser grid would have by itself. */
const COARSENING: f32 = 0.5;

@inline export function levelAt(depth: i32): Level {
  return changetype<Level>(LEVELS + <usize>depth * offsetof<Level>());
}

@inline export function stencilOf(unknown: usize): Stencil {
  return changetype<Stencil>(LIQUID.stencils + unknown * (offsetof<Stencil>() / ROW));
}

@inline export function seatOf(unknown: usize): Seat {
  return changetype<Seat>(LIQUID.seats + unknown * (offsetof<Seat>() / ROW));
}

@inline function clearEquation(unknown: usize): void {
  const stencil = stencilOf(unknown);
  stencil.earlyLinks = stencil.middleLinks = stencil.lateLinks = zeroRow();
  stencil.parent = 0;
  stencil.leak = seatOf(unknown).mass = 0;
}

/** Gives an empty equation to each node whose `unknown` is not 0, and sets that. */
export function openEquations(): void {
  const level = levelAt(0);
  let reds: usize = 0;
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    reds += (<usize>(node.unknown != 0)) & (<usize>isRed(node.place));
  }
  let nextRed = (level.begin = ROW);
  let nextBlack = (level.middle = ROW + reds * ROW);
  for (let at = firstNode(), end = LIQUID.nodesEnd; at < end; at += NODE_BYTES) {
    const node = changetype<GridNode>(at);
    if (node.unknown == 0) continue;
    const red = isRed(node.place);
    node.unknown = select(nextRed, nextBlack, red);
    nextRed += select<usize>(ROW, 0, red);
    nextBlack += select<usize>(0, ROW, red);
    seatOf(node.unknown).place = node.place;
    clearEquation(node.unknown);
  }
  level.end = nextBlack;
}

/** Finds the diagonals, and returns how many unknowns have a neighbour. */
function closeLevel(level: Level): i32 {
  let linked = 0;
  for (let unknown = level.begin; unknown < level.end; unknown += ROW) {
    const stencil = stencilOf(unknown);
    const early = stencil.weightAt(0) + stencil.weightAt(1) + stencil.weightAt(2);
    const weights = early + (stencil.weightAt(3) + stencil.weightAt(4) + stencil.weightAt(5));
    stencil.diagonal = weights + stencil.leak + seatOf(unknown).mass;
    assert(stencil.diagonal > 0, 'an equation has a diagonal');
    stencil.inverseDiagonal = <f32>1 / stencil.diagonal;
    seatOf(unknown).isLinked = weights > 0;
    linked += <i32>(weights > 0);
  }
  return linked;
}

/** Gives parents of one colour to a level, from `next` on. Returns where they end. */
function findParents(fine: Level, shift: Row, red: bool, next: usize): usize {
  for (let unknown = fine.begin; unknown < fine.end; unknown += ROW) {
    const seat = seatOf(unknown);
    const place = f32x4.floor((seat.place + shift) * f32x4.splat(0.5));
    if (isRed(place) != red || !seat.isLinked) continue;
    let parent = findSite(place);
    if (parent == 0) {
      parent = changetype<usize>(seatOf(next));
      addSite(seatOf(next), place);
      clearEquation(next);
      next += ROW;
    }
    stencilOf(unknown).parent = (parent - LIQUID.seats) / (offsetof<Seat>() / ROW);
  }
  return next;
}

function sumEquations(fine: Level): void {
  const sides = 2 * LIQUID.dim;
  for (let unknown = fine.begin; unknown < fine.end; unknown += ROW) {
    const stencil = stencilOf(unknown);
    const parent = stencil.parent;
    if (parent == 0) continue;
    const coarse = stencilOf(parent);
    coarse.leak += COARSENING * stencil.leak;
    seatOf(parent).mass += seatOf(unknown).mass;
    for (let side = 0; side < sides; side++) {
      const other = stencilOf(stencil.neighbourAt(side)).parent;
      // It is written either way, since a branch would be wrong half the time.
      const isOuter = (other != parent) & (other != 0);
      const weight =
        coarse.weightAt(side) + COARSENING * stencil.weightAt(side) * <f32>(<i32>isOuter);
      coarse.link(side, select(other, coarse.neighbourAt(side), isOuter), weight);
    }
  }
}

/** Follows the writing of the equations. Returns how many levels there are. */
export function makeLevels(): i32 {
  // By the count of nodes, and not by the room for them, which must change no result.
  const room = <usize>(MultigridRoom.unknownsEach * (nodeCount() + 1)) * ROW;
  let depth = 0;
  for (; ; depth++) {
    const fine = levelAt(depth);
    const linked = closeLevel(fine);
    if (linked == 0 || depth + 1 == MOST_LEVELS || fine.end + <usize>linked * ROW > room) break;
    // With the same cubes at every level, two sides of the origin would never be merged.
    const shift = uniformRow(<f32>(depth & 1), LIQUID.dim);
    const coarse = levelAt(depth + 1);
    clearSites(linked >> 1);
    coarse.begin = fine.end;
    coarse.middle = findParents(fine, shift, true, coarse.begin);
    coarse.end = findParents(fine, shift, false, coarse.middle);
    sumEquations(fine);
  }
  return depth + 1;
}
