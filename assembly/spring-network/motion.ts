// What each particle does by itself in a substep.
import { add, addProduct, divide, keep, less, maximum, multiply, splat, subtract } from '../lanes/lanes';
import { drift, kick } from '../verlet/law';
import { Detail, Group, groupAt, Network, nextLanes, Patch, ROW } from './records';

/** Adds gravity, the outside force and drag to the springs' acceleration, and notes what dampers will want to know. */
function addOutside(network: Network, tile: Patch): void {
  const toDetail = network.toDetail, h = splat<Wide>(network.h), one = splat<Wide>(1), isVerlet = network.isVerlet;
  for (let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); lanes < end; lanes = nextLanes(lanes)) {
    const rate = multiply(load<Wide>(lanes + toDetail, Detail.drag), load<Wide>(lanes, Group.inverseMass));
    // Drag too strong for the substep leads to the terminal velocity, and not past it.
    const share = divide(one, maximum(one, multiply(rate, h)));
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const velocity = load<Wide>(at, Group.velocity), dragged = isVerlet ? load<Wide>(at + toDetail, Detail.forDampers) : velocity;
      const outside = subtract(load<Wide>(at + toDetail, Detail.acceleration), multiply(rate, dragged));
      store<Wide>(at, multiply(share, add(load<Wide>(at, Group.work), outside)), Group.work);
      store<Wide>(at + toDetail, isVerlet ? velocity : load<Wide>(at, Group.shift), Detail.forDampers);
    }
  }
}

/** Whether gravity is not all that acts from outside, or dampers need notes. */
@inline export function needsDetail(network: Network): bool {
  return (network.hasForce | network.hasDrag | (network.hasDampers & (network.isVerlet | network.projectsSprings))) != 0;
}

@inline function moveAxis(at: usize, gravity: Wide, kickTime: Wide, driftTime: Wide, warmTime: Wide, willProject: bool): void {
  const velocity = kick(load<Wide>(at, Group.velocity), add(load<Wide>(at, Group.work), gravity), kickTime);
  const shift = drift(load<Wide>(at, Group.shift), velocity, driftTime);
  store<Wide>(at, velocity, Group.velocity);
  store<Wide>(at, willProject ? shift : splat<Wide>(0), Group.work);
  store<Wide>(at, willProject ? addProduct(shift, load<Wide>(at, Group.reaction), warmTime) : shift, Group.shift);
}

/** Spends the acceleration on a kick, and then drifts. A projection sets out from a share of the last one. */
export function kickAndDrift(network: Network, tile: Patch, kickTime: f32, driftTime: f32): void {
  const isDetailed = needsDetail(network), willProject = network.isVerlet == 0, zero = splat<Wide>(0);
  if (isDetailed) addOutside(network, tile);
  const gravityX = splat<Wide>(isDetailed ? 0 : network.gravityX), gravityY = splat<Wide>(isDetailed ? 0 : network.gravityY);
  const gravityZ = splat<Wide>(isDetailed ? 0 : network.gravityZ);
  const kickFor = splat<Wide>(kickTime), driftFor = splat<Wide>(driftTime), warmFor = splat<Wide>(network.warmth * driftTime * driftTime);
  for (let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); at < end; at = nextLanes(at)) {
    const isFree = less(zero, load<Wide>(at, Group.inverseMass));
    moveAxis(at, keep(isFree, gravityX), kickFor, driftFor, warmFor, willProject);
    moveAxis(at + ROW, keep(isFree, gravityY), kickFor, driftFor, warmFor, willProject);
    moveAxis(at + 2 * ROW, keep(isFree, gravityZ), kickFor, driftFor, warmFor, willProject);
  }
}

@inline function reactAxis(at: usize, inverseH: Wide, zero: Wide): void {
  const change = multiply(subtract(load<Wide>(at, Group.shift), load<Wide>(at, Group.work)), inverseH);
  store<Wide>(at, add(load<Wide>(at, Group.velocity), change), Group.velocity);
  store<Wide>(at, multiply(change, inverseH), Group.reaction);
  store<Wide>(at, zero, Group.work);
}

/** Changes the velocity by what the projection moved. Taking it from whole positions would lose its digits. */
export function react(network: Network, tile: Patch): void {
  const inverseH = splat<Wide>(1 / network.h), zero = splat<Wide>(0);
  for (let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); at < end; at = nextLanes(at)) {
    reactAxis(at, inverseH, zero);
    reactAxis(at + ROW, inverseH, zero);
    reactAxis(at + 2 * ROW, inverseH, zero);
  }
}

/**
 * Verlet's velocities lag its positions by half a substep, which would make damping first order.
 * This carries them on by `lead` times their last change.
 */
export function lookAhead(network: Network, tile: Patch, lead: f32): void {
  const toDetail = network.toDetail, share = splat<Wide>(lead);
  for (let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); lanes < end; lanes = nextLanes(lanes)) {
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const velocity = load<Wide>(at, Group.velocity), change = subtract(velocity, load<Wide>(at + toDetail, Detail.forDampers));
      store<Wide>(at + toDetail, lead ? addProduct(velocity, share, change) : velocity, Detail.forDampers);
    }
  }
}
