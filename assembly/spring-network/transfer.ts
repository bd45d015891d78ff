// Between the user's arrays and the groups.
import { absolute, choose, drop, equal, keep, less, splat } from '../lanes/lanes';
import { acceleration } from '../verlet/law';
import {
  Detail,
  ParticleGroup as Group,
  groupAt,
  Network,
  nextLane,
  Patch,
  timeLeft,
} from './records';
import { loadQuarters, storeQuarters } from './rows';

/**
 * Slower than this is rest, in m/s. A velocity left to decay would reach denormal numbers, which
 * are slow.
 */
const REST: f32 = 1e-15;

/**
 * The largest magnitude among `count` floats, as its bits, which sort NaN after Infinity. `count`
 * is a multiple of four.
 */
export function networkLargestBits(address: usize, count: i32): i32 {
  const end = address + ((<usize>count) << 2);
  let largest = 0;
  if (IS_WIDE) {
    let four = i32x4.splat(0);
    for (; address < end; address += 16) four = i32x4.max_s(four, f32x4.abs(v128.load(address)));
    four = i32x4.max_s(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
    largest = max(i32x4.extract_lane(four, 0), i32x4.extract_lane(four, 1));
  }
  for (; address < end; address += 4) largest = max(largest, load<i32>(address) & 0x7fffffff);
  return largest;
}

/**
 * A pin starts the step where its velocity says that it came from. A particle that the user moved
 * forgets its past.
 */
export function loadTile(network: Network, tile: Patch): void {
  const itemBytes = (<usize>network.dim) << 2;
  const quarter = itemBytes * <usize>network.groupCount;
  const toDetail = network.toDetail;
  const position = network.position;
  const velocity = network.velocity;
  const isDetailed = network.hasForce | network.hasDrag;
  const zero = splat<Wide>(0);
  const back = splat<Wide>(-timeLeft(network));
  const toMove = splat<Wide>(network.h * network.h);
  for (let group = tile.firstGroup; group < tile.endGroup; group++) {
    let lane: usize = 0;
    do {
      const lanes = groupAt(network, group) + lane;
      const inverseMass = load<Wide>(lanes, Group.inverseMass);
      const isPinned = equal(inverseMass, zero);
      for (let axis: usize = 0; axis < itemBytes; axis += 4) {
        const at = lanes + 4 * axis;
        const item = <usize>group * itemBytes + (lane >> 2) * quarter + axis;
        const start = loadQuarters(position + item, quarter);
        const speed = loadQuarters(velocity + item, quarter);
        const goesOn = drop(isPinned, equal(start, load<Wide>(at, Group.start)));
        store<Wide>(at, start, Group.start);
        // Adding 0 turns −0 into +0, which the lanes that have nothing to add then leave as it is.
        store<Wide>(
          at,
          zero + choose(goesOn, load<Wide>(at, Group.shift), keep(isPinned, speed * back)),
          Group.shift,
        );
        store<Wide>(at, zero + speed, Group.velocity);
        store<Wide>(at, keep(goesOn, toMove * load<Wide>(at, Group.memory)), Group.memory);
        if (!isDetailed) continue;
        const force = loadQuarters(network.force + item, quarter);
        const gravity = splat<Wide>(
          load<f32>(changetype<usize>(network) + axis, offsetof<Network>('gravityX')),
        );
        store<Wide>(at + toDetail, acceleration(force, inverseMass, gravity), Detail.acceleration);
      }
    } while ((lane = nextLane(lane)));
  }
}

/** Pins keep the position that they were given. */
export function saveTile(network: Network, tile: Patch): void {
  const itemBytes = (<usize>network.dim) << 2;
  const quarter = itemBytes * <usize>network.groupCount;
  const position = network.position;
  const velocity = network.velocity;
  const zero = splat<Wide>(0);
  const rest = splat<Wide>(REST);
  const toAcceleration = splat<Wide>(network.isVerlet ? 0 : <f32>1 / (network.h * network.h));
  for (let group = tile.firstGroup; group < tile.endGroup; group++) {
    let lane: usize = 0;
    do {
      const lanes = groupAt(network, group) + lane;
      const isPinned = equal(load<Wide>(lanes, Group.inverseMass), zero);
      for (let axis: usize = 0; axis < itemBytes; axis += 4) {
        const at = lanes + 4 * axis;
        const item = <usize>group * itemBytes + (lane >> 2) * quarter + axis;
        const start = load<Wide>(at, Group.start);
        const shift = drop(isPinned, load<Wide>(at, Group.shift));
        const end = start + shift;
        const speed = load<Wide>(at, Group.velocity);
        store<Wide>(at, end, Group.start);
        store<Wide>(at, shift - (end - start), Group.shift);
        store<Wide>(at, toAcceleration * load<Wide>(at, Group.memory), Group.memory);
        storeQuarters(position + item, quarter, end);
        storeQuarters(velocity + item, quarter, drop(less(absolute(speed), rest), speed));
      }
    } while ((lane = nextLane(lane)));
  }
}
