// Tells whether the obstacles round a sleeping surface are as they were. It sums up what can be
// measured of them, so any change counts, a grid's values and a mesh's vertices too.
import { lesser } from '../../core/lanes/lanes';
import { indexAt } from '../../core/lanes/lists';
import { Row, writeAcross } from '../../core/lanes/rows';
import { BLOCK, threadScratch } from '../../core/pack/memory';
import { measureProbes } from '../obstacles/batch';
import { everyAxis, speedWithin } from '../obstacles/bounds';
import { COLUMN, PROBE_DISTANCE, PROBE_X } from '../obstacles/probes';
import { Obstacle, obstacleAt, TABLE } from '../obstacles/table';
import { listObstacles } from '../obstacles/tree';
import { SurfaceScratch } from './obstacle-vertices';
import { rowIn, Surface } from './surface';

/** In slacks: an obstacle that is so far from every vertex touches no face either. */
const CLEAR: f32 = 16;
export const NOT_STILL: u32 = 0;

/** One step of FNV-1a on a whole word. A change in any one word changes the sum. */
@inline export function mixWord(sum: u32, word: u32): u32 {
  return rotl<u32>((sum ^ word) * 16777619, 13);
}

@inline export function mixRow(sum: u32, address: usize): u32 {
  return mixWord(
    mixWord(mixWord(sum, load<u32>(address)), load<u32>(address, 4)),
    load<u32>(address, 8),
  );
}

/**
 * Adds the obstacles near a surface, whose vertices are at `rows`, to a checksum. It is `NOT_STILL`
 * if one of them moves, or can be moved.
 */
export function mixObstacles(sum: u32, surface: Surface, rows: usize): u32 {
  const probes = threadScratch;
  const room = everyAxis(surface.slack);
  const list = threadScratch + SurfaceScratch.near;
  for (
    let entry = 0, count = listObstacles(surface.low - room, surface.high + room, list);
    entry < count;
    entry++
  ) {
    const index = indexAt(list, entry);
    const obstacle = obstacleAt(index);
    let own = mixWord(mixWord(sum, index), reinterpret<u32>(obstacle.friction));
    let nearest: f32 = Infinity;
    for (let vertex = surface.begin; vertex < surface.end;) {
      let length = 0;
      for (; length < BLOCK && vertex < surface.end; length++, vertex += sizeof<Row>())
        writeAcross(probes + PROBE_X + 4 * <usize>length, COLUMN, rowIn(rows, vertex));
      measureProbes(index, 0, probes, length, surface.slack);
      for (let probe = probes; probe < probes + 4 * <usize>length; probe += 4) {
        own = mixWord(own, load<u32>(probe, PROBE_DISTANCE));
        nearest = lesser(nearest, load<f32>(probe, PROBE_DISTANCE));
      }
    }
    if (nearest > CLEAR * surface.slack + speedWithin(index, surface.low, surface.high) * TABLE.dt)
      continue;
    if (obstacle.isMoving || obstacle.hasConveyor || obstacle.inverseMass > 0) return NOT_STILL;
    // A mesh is measured only close by, so its box stands for the rest.
    sum = mixRow(own, changetype<usize>(obstacle) + offsetof<Obstacle>('low'));
    sum = mixRow(sum, changetype<usize>(obstacle) + offsetof<Obstacle>('high'));
  }
  return sum | 1;
}
