// One pass that pushes overlapping pairs apart, in the order of the grid.
// That order sweeps a heap from one side to the other, which is what holds it best: with bands in
// turn, which threads could share, the worst overlap was half as much again.
import { floatAt, setFloat } from '../../core/lanes/lists';
import { makeRow, writeRow } from '../../core/lanes/rows';
import { readAnyItem, writeAnyItem } from '../../core/pack/items';
import { BLOCK } from '../../core/pack/memory';
import { isArray } from '../../core/pack/operand';
import { parallelFor } from '../../core/threads/team';
import { inverseMassOf } from '../verlet/law';
import { GRID, isDirect, layOutSearch, sortItems } from './call';
import { columnBytes, entryAt, sortedCenter } from './cells';
import { movedBytes, readMoved, SeparateCall, writeMoved } from './moved';
import { directSquared, isPeriodic } from './period';
import { pushPairs } from './push';
import { relayBytes, searchAll } from './search';

/** Pushes make new overlaps, so pairs that nearly touch are listed too. */
const MARGIN: f32 = 0.03;
const LEAST_SHARED_COPIES = 32768;

@inline function copyCenters(call: SeparateCall, dim: i32, begin: i32, end: i32): void {
  const x = GRID.x;
  const y = GRID.y;
  const z = GRID.z;
  const moved = call.moved;
  let index = begin;
  if (IS_WIDE && dim == 2) {
    for (; index + 4 <= end; index += 4) {
      const xs = v128.load(x + 4 * index);
      const ys = v128.load(y + 4 * index);
      v128.store(moved + 8 * index, v128.shuffle<f32>(xs, ys, 0, 4, 1, 5));
      v128.store(moved + 8 * index, v128.shuffle<f32>(xs, ys, 2, 6, 3, 7), 16);
    }
  }
  for (; index < end; index++) {
    const center = makeRow(floatAt(x, index), floatAt(y, index), dim == 3 ? floatAt(z, index) : 0);
    writeMoved(moved + <usize>index * movedBytes(dim), dim, center);
  }
}

function loadSpheres(context: usize, begin: i32, end: i32): void {
  const call = changetype<SeparateCall>(context);
  if (GRID.dim == 2) copyCenters(call, 2, begin, end);
  else copyCenters(call, 3, begin, end);
  if (!isArray(call.mass)) return;
  for (let index = begin; index < end; index++) {
    const mass = floatAt(call.mass.x, entryAt(GRID.entries, index).item);
    setFloat(call.inverseMasses, index, inverseMassOf(mass));
  }
}

@inline function storeInterleaved(call: SeparateCall, dim: i32, begin: i32, end: i32): void {
  const position = call.position.x;
  const entries = GRID.entries;
  const moved = call.moved;
  for (let index = begin; index < end; index++) {
    const center = readMoved(moved + <usize>index * movedBytes(dim), dim);
    writeRow(position + <usize>(4 * dim * entryAt(entries, index).item), dim, center);
  }
}

function storeAnyLayout(call: SeparateCall, begin: i32, end: i32): void {
  const dim = GRID.dim;
  const wraps = isPeriodic(call.period);
  for (let index = begin; index < end; index++) {
    const item = entryAt(GRID.entries, index).item;
    let center = readMoved(call.moved + <usize>index * movedBytes(dim), dim);
    // The copy was wrapped, and the caller's position is not.
    if (wraps) center = readAnyItem(call.position, item) + (center - sortedCenter(GRID, index));
    writeAnyItem(call.position, item, center);
  }
}

function storeSpheres(context: usize, begin: i32, end: i32): void {
  const call = changetype<SeparateCall>(context);
  if (!isDirect(call)) storeAnyLayout(call, begin, end);
  else if (GRID.dim == 2) storeInterleaved(call, 2, begin, end);
  else storeInterleaved(call, 3, begin, end);
}

export function separate(call: SeparateCall, count: i32): void {
  call.moved = layOutSearch(call, count, MARGIN);
  call.inverseMasses = call.moved + (movedBytes(GRID.dim) >> 2) * columnBytes(count);
  const relay = call.inverseMasses + (isArray(call.mass) ? columnBytes(count) : 0);
  call.workspaceBytes = <f64>(relay + relayBytes(call, count) - call.workspace);
  if (call.workspace == 0 || !sortItems(call, count)) return;

  const context = changetype<usize>(call);
  if (!isArray(call.mass) && load<f32>(call.mass.x) == Infinity) call.strength = 0;
  call.directSquared = directSquared(call.period);
  parallelFor(loadSpheres, context, GRID.sortedCount, BLOCK, LEAST_SHARED_COPIES);
  call.pairCount = searchAll(call, relay, pushPairs);
  parallelFor(storeSpheres, context, GRID.sortedCount, BLOCK, LEAST_SHARED_COPIES);
}
