// Divides a system's working memory.
import { Batch, Body } from './batches';
import { LEAST_CELLS, MOST_LEVELS } from './grid';
import { LEAST_REGION_SHIFT, PAIR_PADDING, REGION_BYTES, regionShiftFor } from './regions';
import { BallLimits, BallsRecord, WORLD } from './world';

/** The address of `bytes` more bytes, on a cache line of their own. */
function take(bytes: usize): usize {
  const address = WORLD.working;
  WORLD.working += (bytes + 127) & ~63;
  return address;
}

/** Makes `record` the running system, and returns how many bytes of working memory it needs. */
export function ballsWorkingBytes(record: BallsRecord): usize {
  memory.copy(changetype<usize>(WORLD), changetype<usize>(record), offsetof<BallsRecord>());
  const capacity = <usize>WORLD.capacity, isFlat = WORLD.dim == 2, column = capacity * 4;
  const regions = (capacity >> LEAST_REGION_SHIFT) + 2, pairsEach: usize = isFlat ? 6 : 10;
  WORLD.slots = isFlat ? BallLimits.flatSlots : BallLimits.solidSlots;
  WORLD.pairsEach = <i32>pairsEach;
  WORLD.batchBytes = WORLD.friction > 0 ? offsetof<Batch>() : offsetof<Batch>('frictionX');
  WORLD.balls = take(64 * capacity);
  WORLD.centerX = take(column);
  WORLD.centerY = take(column);
  WORLD.centerZ = take(column);
  WORLD.reach = take(column);
  WORLD.keys = take(column);
  WORLD.order = take(column);
  WORLD.stamps = take(column);
  const cellBytes = column * 4 + 4 * MOST_LEVELS * LEAST_CELLS;
  WORLD.cellStarts = take(cellBytes);
  WORLD.cellVisitors = take(cellBytes);
  // The last region's own pairs, with obstacles and between sizes, get four a ball and whatever the others leave.
  WORLD.pairColumn = pairsEach * (column + (4 << regionShiftFor(WORLD.capacity))) + regions * PAIR_PADDING + 4 * column + 4096;
  WORLD.pairs = take(3 * WORLD.pairColumn);
  WORLD.regions = take(regions * REGION_BYTES);
  WORLD.colorMasks = take(3 * column);
  WORLD.bodies = take((capacity + regions) * offsetof<Body>());
  WORLD.batches = take(((isFlat ? 5 : 8) * capacity / 4 + 128) * WORLD.batchBytes);
  WORLD.batchesEnd = WORLD.working - 128;
  WORLD.links = take(16 * (pairsEach + 1) * capacity + 65536);
  WORLD.linksEnd = WORLD.working - 64;
  WORLD.queueCapacity = 3 * WORLD.capacity + 512;
  WORLD.queue = take(16 * WORLD.queueCapacity);
  return WORLD.working - record.working;
}
