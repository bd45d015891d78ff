import {
  BallBatch,
  BallLimits,
  BallsRecord as Field,
  GridLimits,
} from '../../build/generated/bindings.js';
import type { Storage } from '../system/storage.js';

/** Sets aside the memory that a step works in, and tells the record of it. */
export function reserveWorkingMemory(
  storage: Storage,
  record: Uint32Array,
  dim: number,
  capacity: number,
  hasFriction: boolean,
): void {
  const column = 4 * capacity + 16;
  const regions = (capacity >> BallLimits.regionShift) + 2;
  const pairsEach = dim === 2 ? 7 : 11;
  const cells = 4 * column + 4 * GridLimits.levels * (GridLimits.leastCells + 16);
  // Pairs with obstacles and between sizes get four entries a ball.
  const pairColumn = (pairsEach + 4) * column + 4 * BallLimits.sparePairs * (regions + 4);
  const batchBytes = hasFriction ? BallBatch.byteLength : BallBatch.frictionX;
  const batchCapacity = Math.ceil((dim === 2 ? 1.25 : 2) * capacity) + 128;
  const linkBytes = 4 * pairColumn + 32768;
  const queueCapacity = 3 * capacity + 512;
  // In the record's order, from `balls` on.
  const parts = [
    64 * capacity,
    64 * (capacity + regions),
    5 * column,
    3 * column,
    3 * column,
    cells,
    cells,
    3 * pairColumn,
    BallLimits.regionBytes * regions,
    batchBytes * batchCapacity,
    linkBytes,
    16 * (queueCapacity + 2),
  ];
  record.set(
    [
      ...parts.map((bytes) => storage.bytes(bytes)),
      column,
      pairColumn,
      pairsEach,
      batchBytes,
      batchCapacity,
      linkBytes,
      queueCapacity,
    ],
    Field.balls >> 2,
  );
}
