// A radial law over a list of pairs. It works on copies that give each item a whole row, since a
// row takes one load and one store where three floats take two of each.
//
// Threads must not add to one row. So a long list is cut into parts, each with copies of its own,
// whose forces are added up in order at the end. The cut depends only on the counts, so the bits do
// too.
import { zeroRow } from '../../core/lanes/rows';
import { itemAt, readItem, shapeOf, VectorShape, writeItem } from '../../core/pack/items';
import { PAIR_BYTES } from '../../core/pack/pairs';
import { parallelFor } from '../../core/threads/team';
import { addBatch, BATCH, FORCE, RECORD_BYTES } from './batch';
import { PairForcesCall, PairLaw } from './call';
import { writeKnots } from './law';

const MOST_PARTS = 8;
/**
 * A part has at least this many pairs for each item, to repay its own copies, and so many in all.
 */
const LEAST_PAIRS_AN_ITEM = 8;
const LEAST_PAIRS_A_PART = 8192;

@inline function energyOf(call: PairForcesCall, part: i32): usize {
  return call.workspace + <usize>(part + 1) * call.partBytes - 8;
}

@inline function fillRecords(call: PairForcesCall, shape: VectorShape, record: usize): void {
  const position = call.position;
  const first = position.x;
  for (let item: usize = 0, end = <usize>call.itemCount; item < end; item++) {
    const place = readItem(position, shape, itemAt(position, shape, first, item));
    // Infinity becomes NaN, so that there is one kind of bad value to look for.
    v128.store(record, place + (place - place));
    v128.store(record, zeroRow(), FORCE);
    record += RECORD_BYTES;
  }
}

function addParts(context: usize, begin: i32, end: i32): void {
  const call = changetype<PairForcesCall>(context);
  for (let part = begin; part < end; part++) {
    const records = call.workspace + <usize>part * call.partBytes;
    const stop = min((part + 1) * call.pairsEachPart, call.pairCount);
    if (shapeOf(call) == VectorShape.interleaved3)
      fillRecords(call, VectorShape.interleaved3, records);
    else fillRecords(call, VectorShape.any, records);
    let energy: f64 = 0;
    for (let pair = part * call.pairsEachPart; pair < stop; pair += BATCH) {
      const ends = call.pairs.x + <usize>pair * PAIR_BYTES;
      energy += addBatch(call, records, ends, min(BATCH, stop - pair));
    }
    store<f64>(energyOf(call, part), energy);
  }
}

@inline function sumParts(call: PairForcesCall, shape: VectorShape): void {
  const force = call.force;
  const first = force.x;
  const parts = call.workspace;
  const partBytes = call.partBytes;
  const partsEnd = parts + <usize>call.partCount * partBytes;
  for (let item: usize = 0, end = <usize>call.itemCount; item < end; item++) {
    const at = itemAt(force, shape, first, item);
    let total = readItem(force, shape, at);
    for (let part = parts; part < partsEnd; part += partBytes)
      total += v128.load(part + item * RECORD_BYTES, FORCE);
    writeItem(force, shape, at, total);
  }
}

/** Returns how many bytes the workspace has. */
function layOut(call: PairForcesCall, count: i32): f64 {
  const leastEach = max(<f64>LEAST_PAIRS_AN_ITEM * <f64>call.itemCount, LEAST_PAIRS_A_PART);
  let partCount = 1;
  while (partCount < MOST_PARTS && <f64>(2 * partCount) * leastEach <= <f64>count) partCount *= 2;
  call.pairCount = count;
  call.partCount = partCount;
  call.pairsEachPart = (count / partCount / BATCH + 1) * BATCH;
  // A cache line more, so that threads share none.
  call.partBytes = <usize>((call.itemCount & ~1) + 4) * RECORD_BYTES;
  call.knots = call.workspace + <usize>partCount * call.partBytes;
  return <f64>partCount * RECORD_BYTES * <f64>(call.itemCount + 4) + 16 * <f64>call.valueCount;
}

export function pairForces(call: PairForcesCall, count: i32): void {
  call.workspaceBytes = layOut(call, count);
  call.energy = 0;
  if (call.workspace == 0 || count == 0) return;
  if (call.law == PairLaw.table) writeKnots(call.knots, call.values, call.valueCount);
  parallelFor(addParts, changetype<usize>(call), call.partCount, 1, 2);
  if (shapeOf(call) == VectorShape.interleaved3) sumParts(call, VectorShape.interleaved3);
  else sumParts(call, VectorShape.any);
  for (let part = 0; part < call.partCount; part++) call.energy += load<f64>(energyOf(call, part));
}
