// Questions about worlds, which leave their state as it is.
import { storeCosines } from '../../core/lanes/trigonometry';
import { threadScratch } from '../../core/pack/memory';
import { advance } from './advance';
import { DiceBatch, DicePlane } from './batch';
import { confine } from './confine';
import { Axis, currentWorld, loadWorld } from './world';

export const enum DiceMisfit {
  none,
  tooLarge,
  outside,
}

/** For a batch that has not been stepped, whose dt is 0. */
export function diceMisfit(batch: DiceBatch, index: i32): DiceMisfit {
  const world = currentWorld();
  advance(batch, index & ~3, index + 1);
  loadWorld(world, batch, index & ~3, index);
  if (!confine(world)) return DiceMisfit.tooLarge;
  // A die that was set against a wall may be through it by as much as rounding to f32 moved it,
  // so `confine` may have moved it that far. The box's angle is allowed a radian more, for the
  // rounding of its size.
  let excess = 0.0;
  for (let place = 0; place < 6; place++) {
    const coordinate = world.coordinate(place);
    const given: f64 = load<f32>(coordinate.address);
    const magnitude = coordinate == world.ofBox(Axis.angle) ? abs(given) + 1 : abs(given);
    const unexplained = abs(coordinate.value - given) - 2e-7 * magnitude;
    excess += place % Axis.count == Axis.angle ? unexplained * world.boxRadius : unexplained;
  }
  return excess > 0 ? DiceMisfit.outside : DiceMisfit.none;
}

/**
 * The side of a die at `angle` that faces most nearly along (x, y). A tie goes counter-clockwise.
 */
export function diceSideFacing(angle: f64, x: f64, y: f64): i32 {
  storeCosines(threadScratch, angle);
  const cos = load<f64>(threadScratch);
  const sin = load<f64>(threadScratch, 8);
  const along = x * cos + y * sin;
  const across = y * cos - x * sin;
  if (across >= along && across > -along) return 1;
  if (across > along) return 2;
  return across < -along ? 3 : 0;
}

/** Leaves the totals in the batch. */
export function diceEnergy(batch: DiceBatch): void {
  const planeBytes = batch.arrayBytes * 6;
  let kinetic = 0.0;
  let potential = 0.0;
  for (let at = batch.planes; at < batch.planes + planeBytes; at += 4) {
    const rate: f64 = load<f32>(at + planeBytes * DicePlane.rate);
    const inverseMass: f64 = load<f32>(at + planeBytes * DicePlane.inverseMass);
    if (inverseMass == 0) continue;
    kinetic += (0.5 * rate * rate) / inverseMass;
    const gravity: f64 = load<f32>(at + planeBytes * DicePlane.gravity);
    potential -= (gravity * load<f32>(at)) / inverseMass;
  }
  batch.kinetic = kinetic;
  batch.potential = potential;
}
