// The memory of a grid of balls. See assembly/kernels/spatial/grid.ts.
import { BallLimits, Grid, GridLimits } from '../../../build/generated/bindings.js';
import type { Storage } from '../../core/system/storage.js';
import { setWords } from './record.js';

const WORD = 4;

/** Bytes for a word a ball, and for a few lanes more. */
export const columnOf = (capacity: number): number => WORD * (capacity + 4);

/** Returns the address of its record. */
export function createGrid(storage: Storage, capacity: number): number {
  const column = columnOf(capacity);
  const levels = Math.min(GridLimits.levels, 1 + Math.floor(capacity / BallLimits.ballsEachLevel));
  const cellBytes = 4 * column + WORD * levels * (GridLimits.leastCells + 12);
  const record = storage.u32(Grid.byteLength / WORD);
  setWords(record, [
    [Grid.column, column],
    [Grid.levels, storage.bytes(GridLimits.levels * GridLimits.levelBytes)],
    [Grid.spheres, storage.bytes(5 * column)],
    [Grid.cells, storage.bytes(column)],
    [Grid.order, storage.bytes(column)],
    [Grid.stamps, storage.bytes(column)],
    [Grid.cellStarts, storage.bytes(cellBytes)],
    [Grid.cellVisitors, storage.bytes(cellBytes)],
  ]);
  return record.byteOffset;
}
