// What each particle does by itself in a substep.
import { add, addProduct, divide, keep, less, maximum, multiply, splat, subtract } from '../lanes/lanes';
import { drift, kick } from '../verlet/law';
import { Detail, ParticleGroup as Group, groupAt, Network, nextLanes, Patch, ROW } from './records';
import { addScaled, loadRow, storeVector } from './rows';

/**
 * Notes what dampers and drag will read, since the forces change the velocity as they go. Verlet's velocities lag its
 * positions by half a substep, which would make damping first order, so they are carried on by `lead` times their last change.
 */
export function noteForDampers(network: Network, tile: Patch, lead: f32): void {
  const toDetail = network.toDetail, source: usize = network.projectsSprings ? Group.shift : Group.velocity, share = splat<Wide>(lead);
  for (let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); lanes < end; lanes = nextLanes(lanes)) {
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const value = load<Wide>(at + source);
      store<Wide>(at + toDetail, addProduct(value, share, subtract(value, load<Wide>(at, Group.memory))), Detail.forDampers);
      if (network.isVerlet) store<Wide>(at, value, Group.memory);
    }
  }
}

/** Kicks with gravity, the outside force and drag. */
function kickInDetail(network: Network, tile: Patch, time: f32): void {
  const toDetail = network.toDetail, one = splat<Wide>(1), toDragged = network.projectsSprings ? <usize>Group.velocity : toDetail + Detail.forDampers;
  for (let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); lanes < end; lanes = nextLanes(lanes)) {
    const rate = multiply(load<Wide>(lanes + toDetail, Detail.drag), load<Wide>(lanes, Group.inverseMass));
    // Drag too strong for the substep leads to the terminal velocity, and not past it.
    const kickFor = divide(splat<Wide>(time), maximum(one, multiply(rate, splat<Wide>(time))));
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const outside = subtract(load<Wide>(at + toDetail, Detail.acceleration), multiply(rate, load<Wide>(at + toDragged)));
      store<Wide>(at, kick(load<Wide>(at, Group.velocity), outside, kickFor), Group.velocity);
    }
  }
}

/** The springs have had their kick. A projection sets out from a share of the last one. */
export function kickAndDrift(network: Network, tile: Patch, kickTime: f32, driftTime: f32): void {
  if (network.hasForce | network.hasDrag) {
    kickInDetail(network, tile, kickTime);
    kickTime = 0;
  }
  const fallX = splat<Wide>(network.gravityX * kickTime), fallY = splat<Wide>(network.gravityY * kickTime);
  const fallZ = splat<Wide>(network.gravityZ * kickTime);
  const zero = splat<Wide>(0), time = splat<Wide>(driftTime), warmth = splat<Wide>(network.warmth), echo = splat<Wide>(network.echo / network.h);
  const willProject = !network.isVerlet;
  for (let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); at < end; at = nextLanes(at)) {
    const isFree = less(zero, load<Wide>(at, Group.inverseMass)), velocity = at + Group.velocity, memory = at + Group.memory;
    const lastX = loadRow(memory, 0), vx = addProduct(add(loadRow(velocity, 0), keep(isFree, fallX)), lastX, echo);
    const lastY = loadRow(memory, 1), vy = addProduct(add(loadRow(velocity, 1), keep(isFree, fallY)), lastY, echo);
    const lastZ = loadRow(memory, 2), vz = addProduct(add(loadRow(velocity, 2), keep(isFree, fallZ)), lastZ, echo);
    storeVector(velocity, vx, vy, vz);
    const x = drift(loadRow(at, 0), vx, time), y = drift(loadRow(at, 1), vy, time), z = drift(loadRow(at, 2), vz, time);
    storeVector(at, addProduct(x, lastX, warmth), addProduct(y, lastY, warmth), addProduct(z, lastZ, warmth));
    if (willProject) storeVector(memory, x, y, z);
  }
}

/** Changes the velocity by what the projection moved. Taking it from whole positions would lose its digits. */
export function react(network: Network, tile: Patch): void {
  const inverseH = splat<Wide>(1 / network.h);
  for (let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); at < end; at = nextLanes(at)) {
    const memory = at + Group.memory;
    const x = subtract(loadRow(at, 0), loadRow(memory, 0)), y = subtract(loadRow(at, 1), loadRow(memory, 1));
    const z = subtract(loadRow(at, 2), loadRow(memory, 2));
    storeVector(memory, x, y, z);
    addScaled(at + Group.velocity, inverseH, x, y, z);
  }
}
