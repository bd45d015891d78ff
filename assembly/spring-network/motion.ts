// What each particle does by itself in a substep.
import { keep, less, maximum, splat } from '../lanes/lanes';
import { drift, kick } from '../verlet/law';
import { Detail, ParticleGroup as Group, groupAt, Network, nextLanes, Patch, ROW } from './records';
import { addScaled, loadRow, storeVector } from './rows';

/**
 * Notes what dampers and drag will read, since the forces change the velocity as they go. Verlet's
 * velocities lag its positions by half a substep, which would make damping first order, so they are
 * carried on by `lead` times their last change.
 */
export function noteForDampers(network: Network, tile: Patch, lead: f32): void {
  const toDetail = network.toDetail;
  const source: usize = network.projectsSprings ? Group.shift : Group.velocity;
  const share = splat<Wide>(lead);
  for (
    let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup);
    lanes < end;
    lanes = nextLanes(lanes)
  ) {
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const value = load<Wide>(at + source);
      store<Wide>(
        at + toDetail,
        value + share * (value - load<Wide>(at, Group.memory)),
        Detail.forDampers,
      );
      if (network.isVerlet) store<Wide>(at, value, Group.memory);
    }
  }
}

/** Kicks with gravity, the outside force and drag. */
function kickInDetail(network: Network, tile: Patch, time: f32): void {
  const toDetail = network.toDetail;
  const one = splat<Wide>(1);
  const toDragged = network.projectsSprings ? <usize>Group.velocity : toDetail + Detail.forDampers;
  for (
    let lanes = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup);
    lanes < end;
    lanes = nextLanes(lanes)
  ) {
    const rate = load<Wide>(lanes + toDetail, Detail.drag) * load<Wide>(lanes, Group.inverseMass);
    // Drag too strong for the substep leads to the terminal velocity, and not past it.
    const kickFor = splat<Wide>(time) / maximum(one, rate * splat<Wide>(time));
    for (let at = lanes; at < lanes + 3 * ROW; at += ROW) {
      const outside =
        load<Wide>(at + toDetail, Detail.acceleration) - rate * load<Wide>(at + toDragged);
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
  const fallX = splat<Wide>(network.gravityX * kickTime);
  const fallY = splat<Wide>(network.gravityY * kickTime);
  const fallZ = splat<Wide>(network.gravityZ * kickTime);
  const zero = splat<Wide>(0);
  const time = splat<Wide>(driftTime);
  const warmth = splat<Wide>(network.warmth);
  const echo = splat<Wide>(network.echo / network.h);
  const willProject = !network.isVerlet;
  for (
    let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup);
    at < end;
    at = nextLanes(at)
  ) {
    const isFree = less(zero, load<Wide>(at, Group.inverseMass));
    const velocity = at + Group.velocity;
    const memory = at + Group.memory;
    const lastX = loadRow(memory, 0);
    const vx = loadRow(velocity, 0) + keep(isFree, fallX) + lastX * echo;
    const lastY = loadRow(memory, 1);
    const vy = loadRow(velocity, 1) + keep(isFree, fallY) + lastY * echo;
    const lastZ = loadRow(memory, 2);
    const vz = loadRow(velocity, 2) + keep(isFree, fallZ) + lastZ * echo;
    storeVector(velocity, vx, vy, vz);
    const x = drift(loadRow(at, 0), vx, time);
    const y = drift(loadRow(at, 1), vy, time);
    const z = drift(loadRow(at, 2), vz, time);
    storeVector(at, x + lastX * warmth, y + lastY * warmth, z + lastZ * warmth);
    if (willProject) storeVector(memory, x, y, z);
  }
}

/**
 * Changes the velocity by what the projection moved. Taking it from whole positions would lose its
 * digits.
 */
export function react(network: Network, tile: Patch): void {
  const inverseH = splat<Wide>(1 / network.h);
  for (
    let at = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup);
    at < end;
    at = nextLanes(at)
  ) {
    const memory = at + Group.memory;
    const x = loadRow(at, 0) - loadRow(memory, 0);
    const y = loadRow(at, 1) - loadRow(memory, 1);
    const z = loadRow(at, 2) - loadRow(memory, 2);
    storeVector(memory, x, y, z);
    addScaled(at + Group.velocity, inverseH, x, y, z);
  }
}
