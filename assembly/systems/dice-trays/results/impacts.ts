// The list of a step's impacts. Each tray fills its own part, so the list does not depend on the
// threads.
import { clamp } from '../../../core/lanes/lanes';
import { readRow, times, writeRow } from '../../../core/lanes/rows';
import { Manifold } from '../search/manifold';
import { TrayBatch, TrayImpactColumn, TraySizes } from '../state/records';
import { World } from '../state/world';

@inline function entryOf(batch: TrayBatch, column: i32, entry: i32): usize {
  const room = <usize>batch.dieCount * TraySizes.impactsEachDie;
  const width: usize = column == TrayImpactColumn.point ? 12 : 4;
  return batch.impacts + 4 * room * <usize>column + width * <usize>entry;
}

export function recordImpact(world: World, manifold: Manifold, speed: f32, impulse: f32): void {
  if (!world.listsImpacts) return;
  const batch = world.batch;
  const tray = world.record;
  const count = tray.impactCount++;
  if (count >= tray.dieCount * TraySizes.impactsEachDie) return;
  const entry = tray.firstDie * TraySizes.impactsEachDie + count;
  const isWall = manifold.wall >= 0;
  const die = isWall ? manifold.die.index : min(manifold.die.index, manifold.base.index);
  const other = isWall ? -1 : tray.firstDie + max(manifold.die.index, manifold.base.index);
  const pressure = manifold.normalImpulse;
  const fromMiddle = times(manifold.frame.y, pressure.y) - times(manifold.frame.x, pressure.z);
  const centreOfPressure =
    manifold.die.position + manifold.dieArm + times(fromMiddle, manifold.radius / pressure.x);
  store<i32>(entryOf(batch, TrayImpactColumn.tray, entry), world.trayIndex);
  store<i32>(entryOf(batch, TrayImpactColumn.die, entry), tray.firstDie + die);
  store<i32>(entryOf(batch, TrayImpactColumn.other, entry), other);
  store<i32>(entryOf(batch, TrayImpactColumn.wall, entry), manifold.wall);
  store<f32>(
    entryOf(batch, TrayImpactColumn.time, entry),
    clamp<f32>(world.start + <f32>world.now, 0, batch.dt),
  );
  store<f32>(entryOf(batch, TrayImpactColumn.speed, entry), speed);
  store<f32>(entryOf(batch, TrayImpactColumn.impulse, entry), impulse * tray.massUnit);
  writeRow(entryOf(batch, TrayImpactColumn.point, entry), 3, world.origin + centreOfPressure);
}

@inline function moveEntry(batch: TrayBatch, from: i32, to: i32): void {
  for (let column = 0; column < TrayImpactColumn.point; column++) {
    store<i32>(entryOf(batch, column, to), load<i32>(entryOf(batch, column, from)));
  }
  writeRow(
    entryOf(batch, TrayImpactColumn.point, to),
    3,
    readRow(entryOf(batch, TrayImpactColumn.point, from), 3),
  );
}

/** Closes the gaps between the trays' parts of the list, and sums up what the trays report. */
export function joinReports(batch: TrayBatch): void {
  let count = 0;
  let dropped = 0;
  let hasGivenUp = 0;
  for (let index = 0; index < batch.trayCount; index++) {
    const tray = batch.tray(index);
    const kept = min(tray.impactCount, tray.dieCount * TraySizes.impactsEachDie);
    const first = tray.firstDie * TraySizes.impactsEachDie;
    for (let entry = 0; entry < kept; entry++) moveEntry(batch, first + entry, count++);
    dropped += tray.impactCount - kept;
    hasGivenUp |= tray.hasGivenUp;
  }
  batch.impactCount = count;
  batch.droppedImpacts = dropped;
  batch.hasGivenUp = hasGivenUp;
}
