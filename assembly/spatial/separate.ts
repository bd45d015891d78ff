// Searches for overlapping pairs and pushes them apart, in an order that threads can share.
// A level's table is cut into bands so wide that a pair reaches into the next band at most. All
// even bands can then be worked on at once, and then all odd ones.
import { checkedInverse } from '../distances/law';
import { floatAt, setFloat } from '../lanes/lists';
import { makeRow, writeRow } from '../lanes/rows';
import { readAnyItem, writeAnyItem } from '../pack/items';
import { BLOCK } from '../pack/memory';
import { isArray } from '../pack/operand';
import { parallelFor } from '../threads/team';
import { searchBeyondLevels } from './beyond';
import { GRID, isDirect, layOutSearch, sortItems } from './call';
import { columnBytes, entryAt, Level, levelAt, sortedCenter, startOf } from './cells';
import { isPeriodic } from './period';
import { movedBytes, pushPairs, readMoved, SeparateCall, writeMoved } from './push';
import { flush, openSink } from './sink';
import { searchLevel } from './within';

const MOST_BANDS = 256;
/** A batch has about as many pairs as this many spheres in a heap. */
const BAND_SPHERES = 640;
const LEAST_SHARED_BANDS = 4;
const LEAST_SHARED_COPIES = 32768;

/** The even or the odd bands of one level. */
@unmanaged class Bands {
  call: SeparateCall;
  level: Level;
  cellsEach: i32;
  parity: i32;
}

const BANDS = changetype<Bands>(memory.data(offsetof<Bands>(), 64));
/** An f64 for each band. */
const PAIR_COUNTS = memory.data(8 * MOST_BANDS, 64);

function separateBands(context: usize, begin: i32, end: i32): void {
  const bands = changetype<Bands>(context);
  const level = bands.level;
  for (let turn = begin; turn < end; turn++) {
    const band = 2 * turn + bands.parity;
    const first = startOf(GRID, level, band * bands.cellsEach);
    const stop = startOf(GRID, level, (band + 1) * bands.cellsEach);
    const sink = openSink(pushPairs, changetype<usize>(bands.call));
    for (let index = first; index < stop; index += BLOCK)
      searchLevel(GRID, sink, level, index, min(index + BLOCK, stop));
    flush(sink);
    store<f64>(PAIR_COUNTS + 8 * band, sink.total);
  }
}

function separateLevel(call: SeparateCall, level: Level): void {
  const wantedBands = min((level.end - level.begin) / BAND_SPHERES + 1, MOST_BANDS);
  const farthest = (GRID.dim == 3 ? level.strideZ : 0) + level.strideY + level.split + 1;
  // In a folded table a pair may reach anywhere.
  const leastCells = level.isFolded ? level.cellCount : farthest;
  BANDS.call = call;
  BANDS.level = level;
  BANDS.cellsEach = max(level.cellCount / wantedBands + 1, leastCells);
  const bands = (level.cellCount - 1) / BANDS.cellsEach + 1;
  for (let parity = 0; parity < 2; parity++) {
    BANDS.parity = parity;
    const turns = (bands + 1 - parity) / 2;
    parallelFor(separateBands, changetype<usize>(BANDS), turns, 1, LEAST_SHARED_BANDS);
  }
  for (let band = 0; band < bands; band++) call.pairCount += load<f64>(PAIR_COUNTS + 8 * band);
}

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
    setFloat(call.inverseMasses, index, checkedInverse(mass));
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
  call.moved = layOutSearch(call, count);
  call.inverseMasses = call.moved + (movedBytes(GRID.dim) >> 2) * columnBytes(count);
  const end = call.inverseMasses + (isArray(call.mass) ? columnBytes(count) : 0);
  call.workspaceBytes = <f64>(end - call.workspace);
  if (call.workspace == 0 || !sortItems(call, count)) return;

  const context = changetype<usize>(call);
  if (!isArray(call.mass) && load<f32>(call.mass.x) == Infinity) call.strength = 0;
  parallelFor(loadSpheres, context, GRID.sortedCount, BLOCK, LEAST_SHARED_COPIES);
  call.pairCount = 0;
  for (let index = 0; index < GRID.levelCount; index++) separateLevel(call, levelAt(GRID, index));
  const sink = openSink(pushPairs, context);
  searchBeyondLevels(GRID, sink, call.period, 0, GRID.sortedCount);
  flush(sink);
  call.pairCount += sink.total;
  parallelFor(storeSpheres, context, GRID.sortedCount, BLOCK, LEAST_SHARED_COPIES);
}
