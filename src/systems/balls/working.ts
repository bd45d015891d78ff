import {
  BatchSize,
  BallLimits,
  RegionSize,
  BallsRecord as Field,
  SupportLayout,
} from '../../../build/generated/bindings.js';
import { aligned } from '../../core/pack/arena.js';
import type { Storage } from '../../core/system/storage.js';
import { columnOf, createGrid } from './grid.js';
import type { Settings } from './options.js';
import { setWords } from './record.js';

const WORD = 4;
/** The lists of balls that each region keeps. */
const LISTS = 4;
/** Bytes in the queue for an event, and in the lists of neighbours for a pair. */
const EVENT_BYTES = 16;
const LINKS_BYTES = 24;

/**
 * Pairs within a level of the grid go to the regions' lists, and those between levels to the last.
 */
function planPairs(
  { dim, capacity }: Settings,
  regions: number,
): Record<'pairsEach' | 'sparePairs' | 'pairCount', number> {
  const pairsEach = Math.min(dim === 2 ? 7 : 11, Math.ceil(capacity / 2));
  const farEach = 4;
  const sparePairs = Math.min(256, 20 + 4 * Math.max(0, capacity - 14));
  const pairCount = (pairsEach + farEach) * capacity + sparePairs * regions;
  return { pairsEach, sparePairs, pairCount };
}

function batchBytesOf({ friction, resistsRolling }: Settings): number {
  if (resistsRolling) return BatchSize.rolling;
  return friction > 0 ? BatchSize.rough : BatchSize.smooth;
}

/** Sets aside the memory that a step works in, and tells the record of it. */
export function reserveWorkingMemory(
  storage: Storage,
  record: Uint32Array,
  settings: Settings,
): void {
  const { dim, capacity, hasObstacles, least, most } = settings;
  const column = columnOf(capacity);
  const regions = 2 + Math.min(BallLimits.regions, Math.floor(capacity / BallLimits.regionBalls));
  const { pairsEach, sparePairs, pairCount } = planPairs(settings, regions);
  const pairColumn = WORD * pairCount;
  const batchCapacity = Math.ceil((dim === 2 ? 1.25 : 2) * capacity) + Math.min(128, capacity + 4);
  const queueCapacity = 3 * capacity + Math.min(512, 8 * capacity + 16);
  const eventBytes =
    EVENT_BYTES * (queueCapacity + 2) +
    LINKS_BYTES * pairCount +
    Math.min(32768, 128 * capacity + 256);
  const hasSurfaces = hasObstacles || [...least, ...most].some(Number.isFinite);
  const supportsEach = hasSurfaces ? dim : 0;
  const spareSupports = hasSurfaces ? Math.min(256, 16 * capacity) : 0;
  const supportCount = supportsEach * capacity + spareSupports * (regions - 1);

  const parts: [Field, number][] = [
    [Field.balls, BallLimits.recordBytes * capacity],
    [Field.bodies, BallLimits.recordBytes * (capacity + regions)],
    [Field.ledgers, BallLimits.recordBytes * capacity],
    [Field.lastSpins, 4 * column],
    [Field.unpushedSpins, 4 * column],
    [Field.accelerations, 4 * column],
    [Field.hits, hasObstacles ? BallLimits.hitBytes * capacity : 0],
    [Field.leeways, column],
    [Field.lists, LISTS * column],
    [Field.colorMasks, 3 * column],
    [Field.pairs, 3 * pairColumn],
    [Field.regions, RegionSize.bytes * regions],
    [Field.batches, batchBytesOf(settings) * batchCapacity],
    [Field.lookouts, hasSurfaces ? SupportLayout.lookoutBytes * capacity : 0],
    [Field.supports, SupportLayout.supportBytes * supportCount],
    [Field.pool, eventBytes],
  ];
  let address = storage.bytes(parts.reduce((total, [, bytes]) => total + aligned(bytes), 0));
  for (const [field, bytes] of parts) {
    setWords(record, [[field, address]]);
    address += aligned(bytes);
  }
  setWords(record, [
    [Field.poolEnd, address],
    [Field.grid, createGrid(storage, capacity)],
    [Field.column, column],
    [Field.pairColumn, pairColumn],
    [Field.pairsEach, pairsEach],
    [Field.sparePairs, sparePairs],
    [Field.supportsEach, supportsEach],
    [Field.spareSupports, spareSupports],
    [Field.batchCapacity, batchCapacity],
    [Field.queueCapacity, queueCapacity],
  ]);
}
