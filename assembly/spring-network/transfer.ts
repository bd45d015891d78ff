// Between the user's arrays and the groups.
import { add, absolute, anyLane, choose, drop, equal, keep, less, multiply, splat, subtract } from '../lanes/lanes';
import { acceleration } from '../verlet/law';
import { Detail, Group, groupAt, Network, Patch, ROW } from './records';
import { loadQuarters, storeQuarters } from './rows';

/** Slower than this is rest, in m/s. A velocity left to decay would reach denormal numbers, which are slow. */
const REST: f32 = 1e-15;

export const enum Survey { zeros, finite, broken }

/** What `count` floats hold. `count` is a multiple of four. */
export function networkSurvey(address: usize, count: i32): Survey {
  let total = splat<Wide>(0), differences = total;
  for (const end = address + (<usize>count << 2); address < end; address += 4 * 4) {
    for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
      const value = load<Wide>(address + lane);
      total = add(total, absolute(value));
      differences = add(differences, subtract(value, value));
    }
  }
  const zero = splat<Wide>(0);
  return anyLane(drop(equal(differences, zero), equal(zero, zero))) ? Survey.broken : anyLane(less(zero, total)) ? Survey.finite : Survey.zeros;
}

/** A pin starts the step where its velocity says that it came from. A particle that the user moved loses its remainder. */
export function loadTile(network: Network, tile: Patch): void {
  const itemBytes = <usize>network.dim << 2, quarter = itemBytes * <usize>network.groupCount, toDetail = network.toDetail;
  const position = network.position, velocity = network.velocity, force = network.force, hasForce = network.hasForce, hasDrag = network.hasDrag;
  const zero = splat<Wide>(0), back = splat<Wide>(-network.dt);
  for (let group = tile.firstGroup; group < tile.endGroup; group++) {
    for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
      const lanes = groupAt(network, group) + lane, inverseMass = load<Wide>(lanes, Group.inverseMass), isPinned = equal(inverseMass, zero);
      for (let axis: usize = 0; axis < itemBytes; axis += 4) {
        const at = lanes + 4 * axis, item = <usize>group * itemBytes + (lane >> 2) * quarter + axis;
        const start = loadQuarters(position + item, quarter), speed = loadQuarters(velocity + item, quarter);
        const remainder = keep(equal(start, load<Wide>(at, Group.start)), load<Wide>(at, Group.shift));
        store<Wide>(at, start, Group.start);
        store<Wide>(at, add(zero, choose(isPinned, multiply(speed, back), remainder)), Group.shift);
        store<Wide>(at, speed, Group.velocity);
        if (!(hasForce | hasDrag)) continue;
        const gravity = splat<Wide>(load<f32>(changetype<usize>(network) + axis, offsetof<Network>('gravityX')));
        store<Wide>(at + toDetail, acceleration(loadQuarters(force + item, quarter), inverseMass, gravity), Detail.acceleration);
      }
    }
  }
}

/** Pins keep the position that they were given. */
export function saveTile(network: Network, tile: Patch): void {
  const itemBytes = <usize>network.dim << 2, quarter = itemBytes * <usize>network.groupCount;
  const position = network.position, velocity = network.velocity, zero = splat<Wide>(0), rest = splat<Wide>(REST);
  for (let group = tile.firstGroup; group < tile.endGroup; group++) {
    for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
      const lanes = groupAt(network, group) + lane, isPinned = equal(load<Wide>(lanes, Group.inverseMass), zero);
      for (let axis: usize = 0; axis < itemBytes; axis += 4) {
        const at = lanes + 4 * axis, item = <usize>group * itemBytes + (lane >> 2) * quarter + axis;
        const start = load<Wide>(at, Group.start), shift = drop(isPinned, load<Wide>(at, Group.shift)), end = add(start, shift);
        const speed = load<Wide>(at, Group.velocity);
        store<Wide>(at, end, Group.start);
        store<Wide>(at, subtract(shift, subtract(end, start)), Group.shift);
        storeQuarters(position + item, quarter, end);
        storeQuarters(velocity + item, quarter, drop(less(absolute(speed), rest), speed));
      }
    }
  }
}
