// Questions about trays, which leave their state as it is.
import { lesser } from '../../../core/lanes/lanes';
import { inner, square } from '../../../core/lanes/rows';
import { findSeparation } from '../search/separation';
import { depthIn } from '../search/walls';
import { DieStatus, TrayBatch } from '../state/records';
import { DEEPEST } from '../state/tolerances';
import { loadDie, loadWorld } from '../state/transfer';
import { bitOf, currentWorld, firstOf, withoutFirst } from '../state/world';

export const enum TrayMisfit {
  none,
  tooLarge,
  outside,
  overlapping,
}

/**
 * Finds the first die of a tray that does not fit where it is, and leaves its index in the batch.
 * Fixed pieces may overlap the walls and each other.
 */
export function traysMisfit(batch: TrayBatch, trayIndex: i32): TrayMisfit {
  const world = currentWorld();
  loadWorld(world, batch, trayIndex, 0, false);
  for (let index = 0; index < world.dieCount; index++) {
    const die = world.die(index);
    if (die.isFixed) continue;
    const tolerance = DEEPEST * die.gauge;
    batch.misfit = index;
    for (let axis = 0; axis < 3; axis++) {
      if (depthIn(world, die, axis) + depthIn(world, die, axis + 3) > tolerance)
        return TrayMisfit.tooLarge;
    }
    for (let wall = 0; wall < 6; wall++) {
      if (depthIn(world, die, wall) > tolerance) return TrayMisfit.outside;
    }
    for (let others = (bitOf(die) - 1) | world.fixed; others != 0; others = withoutFirst(others)) {
      const other = firstOf(world, others);
      const reach = die.radius + other.radius;
      if (square(die.position - other.position) > reach * reach) continue;
      batch.otherMisfit = other.index;
      const gap = findSeparation(world, die, other).gap;
      if (gap < -DEEPEST * lesser(die.gauge, other.gauge)) return TrayMisfit.overlapping;
    }
  }
  return TrayMisfit.none;
}

/** Leaves the totals in the batch. */
export function traysEnergy(batch: TrayBatch): void {
  const die = currentWorld().die(0);
  let kinetic = 0.0;
  let potential = 0.0;
  for (let trayIndex = 0; trayIndex < batch.trayCount; trayIndex++) {
    const tray = batch.tray(trayIndex);
    for (let index = tray.firstDie; index < tray.firstDie + tray.dieCount; index++) {
      if (batch.die(index).status == DieStatus.fixed) continue;
      loadDie(die, batch, tray, index);
      const mass: f64 = batch.die(index).mass;
      const inertia = <f64>tray.massUnit / die.inverseInertia;
      kinetic += 0.5 * (mass * square(die.velocity) + inertia * inner(die.spin, die.momentum));
      potential -= mass * inner(batch.gravity, tray.seenPosition + die.position);
    }
  }
  batch.kinetic = kinetic;
  batch.potential = potential;
}
