// The forces of an island's manifolds are kept as the first guess of its next support. Without them
// the load of a stack takes hundreds of sweeps to reach its foot.
import { cross, over, Row, times, zeroRow } from '../../../core/lanes/rows';
import { Manifold } from '../search/manifold';
import { Body } from '../state/body';
import { DieRecord, TraySizes } from '../state/records';
import { World } from '../state/world';
import { impulseOf, startWith, twistOf } from './compliance';

/** What one wall or die exerts on the die that keeps the record. */
@unmanaged class KeptForce {
  /** Its w names the partner: a die's index plus 1, or −1 less a wall's. 0 marks a free slot. */
  force: Row;
  /** About the die's centre. */
  torque: Row;
}

@inline function slotOf(world: World, die: Body, slot: i32): KeptForce {
  const record = changetype<usize>(world.batch.die(world.record.firstDie + die.index));
  return changetype<KeptForce>(
    record + offsetof<DieRecord>('keptForces') + <usize>slot * offsetof<KeptForce>(),
  );
}

/** The slot of a die that names `partner`, or −1. */
@inline function findSlot(world: World, die: Body, partner: f32): i32 {
  for (let slot = 0; slot < TraySizes.keptForces; slot++) {
    if (slotOf(world, die, slot).force.w == partner) return slot;
  }
  return -1;
}

@inline function nameOfBase(manifold: Manifold): f32 {
  const name: i32 = manifold.wall < 0 ? manifold.base.index + 1 : -1 - manifold.wall;
  return <f32>name;
}

/** Gives a prepared manifold the impulse of its last force over `span`. */
export function recallForce(world: World, manifold: Manifold, span: f32): void {
  let keeper = manifold.die;
  let slot = findSlot(world, keeper, nameOfBase(manifold));
  if (slot < 0 && manifold.wall < 0) {
    keeper = manifold.base;
    slot = findSlot(world, keeper, <f32>(manifold.die.index + 1));
  }
  if (slot < 0) return;
  const kept = slotOf(world, keeper, slot);
  const force = f32x4.replace_lane(kept.force, 3, 0);
  const torque =
    kept.torque - cross(keeper == manifold.die ? manifold.dieArm : manifold.baseArm, force);
  const factor = keeper == manifold.die ? span : -span;
  startWith(manifold, times(force, factor), times(torque, factor));
}

@inline export function forgetForces(world: World, die: Body): void {
  for (let slot = 0; slot < TraySizes.keptForces; slot++)
    slotOf(world, die, slot).force = zeroRow();
}

/** Keeps a solved manifold's force with either of its dice that has a free slot. */
export function keepForce(world: World, manifold: Manifold, span: f32): void {
  let keeper = manifold.die;
  let slot = findSlot(world, keeper, 0);
  if (slot < 0 && manifold.wall < 0) {
    keeper = manifold.base;
    slot = findSlot(world, keeper, 0);
  }
  if (slot < 0) return;
  const isDie = keeper == manifold.die;
  const force = over(
    impulseOf(manifold, manifold.normalImpulse, manifold.frictionImpulse),
    isDie ? span : -span,
  );
  const torque = over(
    twistOf(manifold, manifold.normalImpulse, manifold.frictionImpulse),
    isDie ? span : -span,
  );
  const kept = slotOf(world, keeper, slot);
  kept.force = f32x4.replace_lane(
    force,
    3,
    isDie ? nameOfBase(manifold) : <f32>(manifold.die.index + 1),
  );
  kept.torque = torque + cross(isDie ? manifold.dieArm : manifold.baseArm, force);
}
