// Questions about worlds, which change nothing in them.
import { DiceBatch } from './batch';
import { confine } from './confine';
import { currentWorld, loadWorld } from './world';

export const enum DiceMisfit { none, tooLarge, outside }

export function diceMisfit(batch: DiceBatch, index: i32): DiceMisfit {
  const world = currentWorld();
  loadWorld(world, batch, index);
  if (!confine(world)) return DiceMisfit.tooLarge;
  // A die that was set against a wall may be through it by as much as rounding to f32 moved it.
  let excess = 0.0;
  for (let place = 0; place < 6; place++) {
    const coordinate = world.coordinate(place), given: f64 = load<f32>(coordinate.address);
    excess += (abs(coordinate.value - given) - 2e-7 * (abs(given) + <f64>(place == 5))) * (place % 3 == 2 ? world.boxRadius : 1);
  }
  return excess > 0 ? DiceMisfit.outside : DiceMisfit.none;
}

/** Leaves the totals in the batch. */
export function diceEnergy(batch: DiceBatch): void {
  batch.kinetic = batch.potential = 0;
  for (let index = 0; index < batch.count; index++) {
    const world = currentWorld();
    loadWorld(world, batch, index);
    for (let place = 0; place < 6; place++) {
      const coordinate = world.coordinate(place);
      if (coordinate.inverseMass == 0) continue;
      batch.kinetic += (0.5 * coordinate.rate * coordinate.rate) / coordinate.inverseMass;
      batch.potential -= (coordinate.gravity * coordinate.value) / coordinate.inverseMass;
    }
  }
}
