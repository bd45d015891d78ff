// Which obstacles differ from what they were in the last step, for systems that sleep.
import { markWords, mix, mixFloat, mixRow } from '../../core/lanes/checksum';
import { keptAt } from './kept';
import { MeshHeader } from './mesh';
import { Shape } from './shape';
import { Obstacle, obstacleAt, TABLE } from './table';

/**
 * A checksum of all that the user gave, but for a grid's values. It holds no address, and is an
 * integer from 1 to 2²⁴, so a snapshot can keep it as a float.
 */
export function signatureOf(obstacle: Obstacle): f32 {
  const shape = obstacle.shape;
  let hash = mixRow(mixRow(shape, obstacle.position), obstacle.direction);
  hash = mixRow(mixRow(hash, obstacle.axisX), obstacle.axisY);
  hash = mixFloat(mixFloat(hash, obstacle.radius), obstacle.side);
  hash = mixFloat(mix(hash, <u32>obstacle.isSensor), obstacle.friction);
  hash = mix(mix(hash, obstacle.group), obstacle.mask);
  if (obstacle.hasConveyor) hash = mixRow(hash, obstacle.conveyor);
  if (shape == Shape.box || shape == Shape.grid) hash = mixRow(hash, obstacle.size);
  if (shape == Shape.mesh) {
    const mesh = changetype<MeshHeader>(obstacle.data);
    hash = mix(mix(hash, <u32>obstacle.isOneWay), mesh.checksum);
    hash = mixFloat(hash, mesh.grain);
  }
  return <f32>((mix(hash, hash >> 16) >> 8) + 1);
}

/**
 * Once a step, after `prepareObstacles`: sets each obstacle's `isChanged`. One with a mass always
 * is. A grid's values are too many to compare, so what sleeps near a grid has to measure it.
 */
export function findChanges(): void {
  for (let index = 0; index < TABLE.count; index++) {
    const obstacle = obstacleAt(index);
    const signature = signatureOf(obstacle);
    const isSame =
      obstacle.previous >= 0 && keptAt(TABLE.lastPoses, obstacle.previous).signature == signature;
    obstacle.isChanged = !isSame || obstacle.isMoving || obstacle.inverseMass > 0;
    keptAt(TABLE.nextPoses, index).signature = signature;
  }
}

/** A checksum of the table, with its grids' values. It is 0 if any obstacle has a mass. */
export function obstacleMark(): u32 {
  let mark: u32 = TABLE.count;
  for (let index = 0; index < TABLE.count; index++) {
    const obstacle = obstacleAt(index);
    if (obstacle.inverseMass > 0) return 0;
    mark = mix(mark, <u32>signatureOf(obstacle));
    const samples =
      obstacle.shape == Shape.grid ? obstacle.samplesX * obstacle.samplesY * obstacle.samplesZ : 0;
    mark = markWords(obstacle.data, samples, mark);
  }
  return mark | 1;
}
