// What findPairs and separate share: from their arguments to a sorted grid.
import { indexAt, setFloat } from '../../core/lanes/lists';
import { writeRow } from '../../core/lanes/rows';
import { readAnyItem } from '../../core/pack/items';
import { isArray, loadAxis, Operand } from '../../core/pack/operand';
import { columnBytes, entryAt, layOutGrid, SphereGrid } from './cells';
import { isPeriodic, PeriodicCall, wrapped } from './period';
import { sortSpheres } from './sort';

@unmanaged export class SearchCall extends PeriodicCall {
  position: Operand;
  radius: Operand;
  indices: Operand;
  /** How many items the arrays hold, whether or not `indices` names them. */
  itemCount: i32;
  /** 1 if the pack has more threads than one. */
  isThreaded: i32;
  /** Memory for the call. With 0, the call only works out `workspaceBytes`. */
  workspace: usize;
  workspaceBytes: f64;
  /** How many pairs overlap, or −1 if `indices` names an item twice. */
  pairCount: f64;
}

export const GRID = changetype<SphereGrid>(memory.data(offsetof<SphereGrid>(), 64));

/** Whether the grid can read the caller's arrays as they are. */
export function isDirect(call: SearchCall): bool {
  const isInterleaved = call.dim > 1 && call.position.stride == <usize>(4 * call.dim);
  return isInterleaved && !isArray(call.indices) && !isPeriodic(call.period);
}

@inline function markBytes(call: SearchCall): usize {
  return isArray(call.indices) ? columnBytes(call.itemCount >> 5) : 0;
}

/** Lays out the grid and the copies that it reads. Returns where they end. */
export function layOutSearch(call: SearchCall, count: i32, margin: f32): usize {
  GRID.dim = max(call.dim, 2);
  GRID.count = count;
  GRID.position = call.position.x;
  GRID.radius = call.radius.x;
  GRID.radiusStride = call.radius.stride;
  GRID.margin = margin;
  let next = layOutGrid(GRID, call.workspace + markBytes(call), count);
  if (!isDirect(call)) {
    GRID.position = next;
    next += <usize>GRID.dim * columnBytes(count);
  }
  if (isArray(call.indices) && isArray(call.radius)) {
    GRID.radius = next;
    next += columnBytes(count);
  }
  return next;
}

function hasRepeatedIndex(call: SearchCall, count: i32): bool {
  const marks = call.workspace;
  const indices = call.indices.x;
  memory.fill(marks, 0, markBytes(call));
  for (let entry = 0; entry < count; entry++) {
    const item = indexAt(indices, entry);
    const word = marks + <usize>(4 * (item >> 5));
    if (load<i32>(word) & (1 << item)) return true;
    store<i32>(word, load<i32>(word) | (1 << item));
  }
  return false;
}

function copyItems(call: SearchCall, count: i32): void {
  const dim = GRID.dim;
  const position = call.position;
  const centers = GRID.position;
  const indices = isArray(call.indices) ? call.indices.x : 0;
  const copiesRadii = GRID.radius != call.radius.x;
  const wraps = isPeriodic(call.period);
  for (let entry = 0; entry < count; entry++) {
    const item = indices != 0 ? indexAt(indices, entry) : entry;
    let center = readAnyItem(position, item);
    if (wraps) center = wrapped(center, call.period);
    writeRow(centers + <usize>(4 * dim * entry), dim, center);
    if (copiesRadii) setFloat(GRID.radius, entry, loadAxis<f32>(call.radius, 0, item));
  }
}

/** Comes after `layOutSearch`. Each entry of `GRID` then names its item. False for bad indices. */
export function sortItems(call: SearchCall, count: i32): bool {
  const hasIndices = isArray(call.indices);
  if (hasIndices && hasRepeatedIndex(call, count)) {
    call.pairCount = -1;
    return false;
  }
  if (!isDirect(call)) copyItems(call, count);
  sortSpheres(GRID);
  const indices = call.indices.x;
  const entries = GRID.entries;
  for (let index = 0, end = hasIndices ? GRID.sortedCount : 0; index < end; index++) {
    const entry = entryAt(entries, index);
    entry.item = indexAt(indices, entry.item);
  }
  return true;
}
