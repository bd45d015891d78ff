// What each particle does by itself in a substep.
import { add, addProduct, divide, maximum, multiply, splat, subtract } from '../lanes/lanes';
import { acceleration, drift, kick } from '../verlet/law';
import { Detail, Group, groupAt, Network, nextLanes, Patch, ROW } from './records';

/** Drag over mass, in 1/s. */
@inline function dragRate(lanes: usize, toDetail: usize): Wide {
  return multiply(load<Wide>(lanes + toDetail, Detail.drag), load<Wide>(lanes, Group.inverseMass));
}

/** One axis of gravity, the outside force and drag. Gravity alone needs no detail. */
@inline function outside(at: usize, toDetail: usize, inverseMass: Wide, gravity: Wide, rate: Wide, velocity: Wide): Wide {
  if (!toDetail) return acceleration(splat<Wide>(0), inverseMass, gravity);
  return subtract(load<Wide>(at + toDetail, Detail.acceleration), multiply(rate, velocity));
}

@inline function detailIfNeeded(network: Network): usize {
  return network.hasForce | network.hasDrag ? network.toDetail : 0;
}

@inline function predictAxis(at: usize, toDetail: usize, inverseMass: Wide, gravity: Wide, rate: Wide, time: Wide, h: Wide): void {
  const shift = load<Wide>(at, Group.shift), velocity = load<Wide>(at, Group.velocity);
  store<Wide>(at, shift, Group.work);
  store<Wide>(at, drift(shift, kick(velocity, outside(at, toDetail, inverseMass, gravity, rate, velocity), time), h), Group.shift);
}

/** XPBD: moves each particle as if it had no springs. */
export function predict(network: Network, tile: Patch): void {
  const toDetail = detailIfNeeded(network), h = splat<Wide>(network.h), one = splat<Wide>(1);
  const gravityX = splat<Wide>(network.gravityX), gravityY = splat<Wide>(network.gravityY), gravityZ = splat<Wide>(network.gravityZ);
  let rate = one, time = h;
  for (let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); at < end; at = nextLanes(at)) {
    const inverseMass = load<Wide>(at, Group.inverseMass);
    if (toDetail) {
      rate = dragRate(at, toDetail);
      // Drag too strong for the substep leads to the terminal velocity, and not past it.
      time = divide(h, maximum(one, multiply(rate, h)));
    }
    predictAxis(at, toDetail, inverseMass, gravityX, rate, time, h);
    predictAxis(at + ROW, toDetail, inverseMass, gravityY, rate, time, h);
    predictAxis(at + 2 * ROW, toDetail, inverseMass, gravityZ, rate, time, h);
  }
}

@inline function recoverAxis(at: usize, inverseH: Wide): void {
  store<Wide>(at, multiply(subtract(load<Wide>(at, Group.shift), load<Wide>(at, Group.work)), inverseH), Group.velocity);
}

/** XPBD: the velocity is what the substep's travel took. */
export function recoverVelocities(network: Network, tile: Patch): void {
  const inverseH = splat<Wide>(1 / network.h);
  for (let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); at < end; at = nextLanes(at)) {
    recoverAxis(at, inverseH);
    recoverAxis(at + ROW, inverseH);
    recoverAxis(at + 2 * ROW, inverseH);
  }
}

/** Verlet: spends the springs' acceleration on a kick, and then drifts. */
export function kickAndDrift(network: Network, tile: Patch, kickTime: f32, driftTime: f32): void {
  const toDetail = detailIfNeeded(network), toAhead = network.hasDampers | network.hasDrag ? network.toDetail + Detail.ahead : 0;
  const zero = splat<Wide>(0), kickFor = splat<Wide>(kickTime), driftFor = splat<Wide>(driftTime);
  for (let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); lanes < end; lanes = nextLanes(lanes)) {
    const inverseMass = load<Wide>(lanes, Group.inverseMass), rate = toDetail ? dragRate(lanes, toDetail) : zero;
    for (let axis: usize = 0; axis < 12; axis += 4) {
      const at = lanes + 4 * axis, before = load<Wide>(at, Group.velocity);
      const gravity = splat<Wide>(load<f32>(changetype<usize>(network) + axis, offsetof<Network>('gravityX')));
      const total = add(load<Wide>(at, Group.work), outside(at, toDetail, inverseMass, gravity, rate, toAhead ? load<Wide>(at + toAhead) : zero));
      const velocity = kick(before, total, kickFor);
      store<Wide>(at, zero, Group.work);
      store<Wide>(at, velocity, Group.velocity);
      store<Wide>(at, drift(load<Wide>(at, Group.shift), velocity, driftFor), Group.shift);
      if (toAhead) store<Wide>(at + toAhead, before);
    }
  }
}

/**
 * Verlet: velocities lag positions by half a substep, which would make damping first order.
 * This carries them on by `lead` times their last change.
 */
export function lookAhead(network: Network, tile: Patch, lead: f32): void {
  if (!(network.hasDampers | network.hasDrag)) return;
  const toAhead = network.toDetail + Detail.ahead, share = splat<Wide>(lead);
  for (let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); lanes < end; lanes = nextLanes(lanes)) {
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const velocity = load<Wide>(at, Group.velocity);
      store<Wide>(at + toAhead, lead ? addProduct(velocity, share, subtract(velocity, load<Wide>(at + toAhead))) : velocity);
    }
  }
}
