// Goes down the tree with a list of the sources that have yet to act on each cell. Those that are
// far enough go into the cell's field, which its halves inherit with the rest of the list. A leaf
// ends with only near leaves, and sums over their bodies.
//
// A cell's result depends only on the cells above it, so threads may take any runs of leaves.
import { Row, square, zeroRow } from '../../core/lanes/rows';
import { Sizes, threadScratch } from '../../core/pack/memory';
import { Cell, CELL_BYTES, cellAt, PROBLEM } from './call';
import { addToField, addToValue, padded } from './far';
import { Field, FIELD_BYTES, shiftField, valueAt } from './field';
import { addNear } from './near';
import { rowAt } from './rows';
import { sift, Verdicts } from './sift';
import { MOST_DEPTH } from './tree';

/** Cells that are sifted at a time. */
const BATCH: usize = 64;
/** Near bodies that are gathered at a time. */
const MOST_GATHERED: usize = 512;
/** Sources that a cell may leave to its halves, in a shallow tree. */
const MOST_LEFT: usize = 1024;

// The thread's scratch. Each list has room for a few entries past its end.
const VERDICTS: usize = 0;
const POINT_FIELD: usize = 64;
const FAR: usize = POINT_FIELD + FIELD_BYTES;
const MIDDLING: usize = FAR + 8 * BATCH + 16;
const OPENED: usize = MIDDLING + 4 * BATCH + 16;
const NEAR: usize = OPENED + 4 * BATCH + 16;
const GATHERED: usize = NEAR + 4 * BATCH + 16;
/** Sources that wait to be sifted. Each batch adds at most its own number, of a deeper level. */
const WAITING: usize = GATHERED + 16 * MOST_GATHERED + 64;
/** For each level of the tree: a field, and the sources that are left. */
const LEVELS: usize = WAITING + 4 * (MOST_LEFT + BATCH * (MOST_DEPTH + 2));

@inline function levelBytes(): usize {
  const room = ((<usize>Sizes.threadScratch - LEVELS) / <usize>(PROBLEM.depth + 2)) & ~15;
  return min<usize>(room, FIELD_BYTES + 4 * MOST_LEFT);
}

@inline function addGathered(leaf: Cell, end: usize): void {
  const targets = rowAt(PROBLEM.bodies, leaf.begin);
  const forces = rowAt(PROBLEM.forces, leaf.begin);
  addNear(targets, forces, leaf.end - leaf.begin, threadScratch + GATHERED, end);
}

/** Copies near leaves' bodies into one run, since short loops are slow. Returns the run's end. */
function gatherNear(leaf: Cell, list: usize, listEnd: usize, end: usize): usize {
  const full = threadScratch + GATHERED + 16 * MOST_GATHERED;
  for (; list < listEnd; list += 4) {
    const source = cellAt(load<usize>(list));
    let from = rowAt(PROBLEM.bodies, source.begin);
    let stop = rowAt(PROBLEM.bodies, source.end);
    // Bodies at one point, however many, act as one.
    const isPoint = source.center.w == 0;
    if (isPoint) stop = from + 16;
    for (; from < stop; from += 64, end += 64) {
      if (end >= full) {
        addGathered(leaf, end);
        end = threadScratch + GATHERED;
      }
      v128.store(end, v128.load(from));
      v128.store(end, v128.load(from, 16), 16);
      v128.store(end, v128.load(from, 32), 32);
      v128.store(end, v128.load(from, 48), 48);
    }
    end -= from - stop;
    if (isPoint) store<f32>(end - 4, source.dipole.w);
  }
  return end;
}

function addMiddling(leaf: Cell, list: usize, end: usize): void {
  const field = changetype<Field>(threadScratch + POINT_FIELD);
  padded(list, end);
  for (let index = leaf.begin; index < leaf.end; index++) {
    field.value = v128.load(rowAt(PROBLEM.forces, index));
    addToValue(field, v128.load(rowAt(PROBLEM.bodies, index)), list, end);
    v128.store(rowAt(PROBLEM.forces, index), field.value);
  }
}

/** The error of a series is mostly at the rim of its leaf, as the sixth power of the distance. */
@inline function addField(leaf: Cell, field: Field, dim: i32): void {
  const center = leaf.center;
  const inverseSquare = <f32>1 / max(center.w * center.w, f32.MIN_NORMAL_VALUE);
  const everywhere = field.error * <f32>0.25;
  const atRim = field.error * <f32>4;
  let force = rowAt(PROBLEM.forces, leaf.begin);
  const end = rowAt(PROBLEM.bodies, leaf.end);
  for (let body = rowAt(PROBLEM.bodies, leaf.begin); body < end; body += 16, force += 16) {
    const offset = v128.load(body) - center;
    const outwards = square(offset) * inverseSquare;
    const error = everywhere + atRim * (outwards * outwards * outwards);
    const total = v128.load(force) + valueAt(field, dim, offset);
    v128.store(force, f32x4.replace_lane(total, 3, error));
  }
}

/**
 * Lets the sources [list, listEnd) act on a cell whose field is at `level`. Returns the end of
 * those that are left for its halves, which follow the field.
 */
function meetSources(cell: Cell, level: usize, list: usize, listEnd: usize): usize {
  const field = changetype<Field>(level);
  const verdicts = changetype<Verdicts>(threadScratch + VERDICTS);
  const isLeaf = cell.halves == 0;
  const waiting = threadScratch + WAITING;
  const leftLimit = level + levelBytes() - 16;
  let waitingEnd = waiting;
  // A source that was too near the cell's parent, and is not small, is opened without a look.
  const hasRoom = level + FIELD_BYTES + 2 * (listEnd - list) <= leftLimit;
  const width: f32 = hasRoom ? cell.center.w * <f32>0.7 : Infinity;
  for (; list < listEnd; list += 4) {
    const source = load<usize>(list);
    const halves = cellAt(source).halves;
    const isOpened = <usize>(cellAt(source).width > width);
    store<usize>(waitingEnd, source + ((halves - source) & -isOpened));
    store<usize>(waitingEnd, halves + CELL_BYTES, 4);
    waitingEnd += 4 + 4 * isOpened;
  }
  let gathered = threadScratch + GATHERED;
  verdicts.far = threadScratch + FAR;
  verdicts.near = level + FIELD_BYTES;
  verdicts.error = 0;
  while (waitingEnd > waiting) {
    const batch = waitingEnd - min(waitingEnd - waiting, 4 * BATCH);
    // A source that is not opened here is opened further down, so a full list only costs time.
    const mostLeft = verdicts.near + (waitingEnd - waiting) + (waitingEnd - batch);
    verdicts.middling = threadScratch + MIDDLING;
    verdicts.opened = threadScratch + OPENED;
    if (isLeaf) verdicts.near = threadScratch + NEAR;
    sift(verdicts, cell, isLeaf || mostLeft <= leftLimit, batch, padded(batch, waitingEnd));

    waitingEnd = batch;
    for (let at = threadScratch + OPENED, end = verdicts.opened; at < end; at += 4) {
      const halves = cellAt(load<usize>(at)).halves;
      store<usize>(waitingEnd, halves);
      store<usize>(waitingEnd, halves + CELL_BYTES, 4);
      waitingEnd += 8;
    }
    assert(waitingEnd + 12 <= threadScratch + LEVELS);
    assert(isLeaf || verdicts.near <= leftLimit);
    if (waitingEnd == waiting || verdicts.far >= threadScratch + FAR + 4 * BATCH) {
      addToField(field, cell.center, threadScratch + FAR, verdicts.far);
      verdicts.far = threadScratch + FAR;
    }
    if (verdicts.middling > threadScratch + MIDDLING)
      addMiddling(cell, threadScratch + MIDDLING, verdicts.middling);
    if (isLeaf) gathered = gatherNear(cell, threadScratch + NEAR, verdicts.near, gathered);
  }
  field.error += verdicts.error;
  if (isLeaf) addGathered(cell, gathered);
  return verdicts.near;
}

/** For the leaves under `cell` that begin within [begin, end). `above` is its parent's level. */
function descend(
  cell: Cell,
  offset: Row,
  above: usize,
  sourcesEnd: usize,
  begin: i32,
  end: i32,
): void {
  const isLeaf = cell.halves == 0;
  if (cell.begin >= end || (isLeaf ? cell.begin < begin : cell.end <= begin)) return;
  const level = above + levelBytes();
  const field = changetype<Field>(level);
  shiftField(field, changetype<Field>(above), offset);
  const leftEnd = meetSources(cell, level, above + FIELD_BYTES, sourcesEnd);
  if (isLeaf) {
    if (PROBLEM.dim == 2) addField(cell, field, 2);
    else addField(cell, field, 3);
    return;
  }
  for (let half = cell.halves; half <= cell.halves + CELL_BYTES; half += CELL_BYTES)
    descend(cellAt(half), cellAt(half).center - cell.center, level, leftEnd, begin, end);
}

/** A `Task` over the bodies. It adds to their rows of `PROBLEM.forces`. */
export function walk(_context: usize, begin: i32, end: i32): void {
  const top = threadScratch + LEVELS;
  memory.fill(top, 0, FIELD_BYTES);
  store<Cell>(top + FIELD_BYTES, PROBLEM.root);
  descend(PROBLEM.root, zeroRow(), top, top + FIELD_BYTES + 4, begin, end);
}
