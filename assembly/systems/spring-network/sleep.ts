// What a sleeping part looks at in each step, to learn whether anything could move it.
import { everyAxis } from '../../collision/obstacles/bounds';
import { keptAt } from '../../collision/obstacles/kept';
import { measureNearest } from '../../collision/obstacles/point';
import { addAngularReaction, addReaction } from '../../collision/obstacles/reactions';
import { Shape } from '../../collision/obstacles/shape';
import { SurfacePoint } from '../../collision/obstacles/surface';
import { obstacleAt, obstacleCount, TABLE } from '../../collision/obstacles/table';
import { lanesLess } from '../../core/lanes/fours';
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { firstDifference, indexAt } from '../../core/lanes/lists';
import { makeRow, Row, times, zeroRow } from '../../core/lanes/rows';
import { ContactScratch, listAround, scratchFor } from './contact/scratch';
import { NetworkPart } from './records';
import { readItem, writeItem } from './transfer';

/**
 * Whether the user has moved or pushed one of its particles, or an obstacle near it has changed.
 */
export function networkIsDisturbed(part: NetworkPart): bool {
  const network = part.network;
  const dim = network.dim;
  let low = everyAxis(Infinity);
  let high = everyAxis(-Infinity);
  let changes = zeroRow();
  for (let slot = part.firstSlot; slot < part.endSlot; slot++) {
    const item = indexAt(network.items, slot);
    if (item < 0) break;
    const position = readItem(network.position, item, dim);
    const moved = absolute<Row>(position - network.historyAt(slot).position);
    changes += moved + absolute<Row>(readItem(network.velocity, item, dim));
    low = minimum<Row>(low, position);
    high = maximum<Row>(high, position);
  }
  if (lanesLess(zeroRow(), changes)) return true;
  const list = scratchFor<usize>(ContactScratch.obstacles);
  for (let place = 0, listed = listAround(low, high, part.radius, list); place < listed; place++)
    if (networkHasChanged(indexAt(list, place))) return true;
  return false;
}

/** Call `findChanges` first. */
export function networkHasChanged(obstacle: i32): bool {
  return obstacleAt(obstacle).isChanged;
}

/**
 * A checksum of how far the part's particles are from the grids near it, whose values may be
 * written to at any time. It is an integer below 2²⁴, so a snapshot can keep it as a float.
 */
export function networkGridChecksum(part: NetworkPart): i32 {
  const network = part.network;
  const found = scratchFor<SurfacePoint>(ContactScratch.found);
  let sum: u32 = 0;
  for (let index = 0; index < obstacleCount(); index++) {
    if (obstacleAt(index).shape != Shape.grid) continue;
    for (
      let slot = part.firstSlot;
      slot < part.endSlot && indexAt(network.items, slot) >= 0;
      slot++
    ) {
      measureNearest(index, network.historyAt(slot).position, 0, network.dt, found);
      sum = rotl<u32>(sum, 5) * 0x9e3779b1 + reinterpret<u32>(found.distance + 0);
    }
  }
  return <i32>((sum ^ (sum >> 24)) & 0xffffff);
}

/** Gives an obstacle the force and torque that a sleeping part last put on it. */
export function networkLeanOn(
  index: i32,
  x: f32,
  y: f32,
  z: f32,
  aboutX: f32,
  aboutY: f32,
  aboutZ: f32,
): void {
  addReaction(index, keptAt(TABLE.nextPoses, index).position, times(makeRow(x, y, z), TABLE.dt));
  addAngularReaction(index, times(makeRow(aboutX, aboutY, aboutZ), TABLE.dt));
}

/** Stops a part that is falling asleep. */
export function networkStop(part: NetworkPart): void {
  const network = part.network;
  for (let slot = part.firstSlot; slot < part.endSlot && indexAt(network.items, slot) >= 0; slot++)
    writeItem(network.velocity, indexAt(network.items, slot), network.dim, zeroRow());
}

export function networkFirstDifference(first: usize, second: usize, begin: i32, end: i32): i32 {
  return firstDifference(first, second, begin, end);
}
