// No particle can be farther from a pin than the rods between them are long. The rods imply it, but
// pass the news on by one link a sweep; a tether holds at once, whatever the load.
import {
  anyLane,
  keep,
  lengthSquared,
  less,
  maskBits,
  maximum,
  splat,
  squareRoot,
} from '../lanes/lanes';
import {
  Detail,
  ParticleGroup as Group,
  groupAt,
  Network,
  nextLane,
  Patch,
  ROW,
  Tether,
  timeLeft,
} from './records';
import { addScaled, gather } from './rows';

/**
 * A tether is watched if its particle is, or is heading, beyond this share of its length. One that
 * is missed is left to the rods.
 */
const NEARLY_TAUT: f32 = 0.99;

@inline function listOf(network: Network, tile: Patch): usize {
  return network.tethers + <usize>tile.firstGroup * 2 * Tether.byteLength;
}

/** Lists the tile's rows of tethers that may be taut in this step. */
export function listTethers(network: Network, tile: Patch): void {
  if (!network.tethers) return;
  const position = network.position;
  const itemBytes = (<usize>network.dim) << 2;
  const dt = splat<Wide>(network.dt);
  const nearlyTaut = splat<Wide>(NEARLY_TAUT);
  let tether = listOf(network, tile);
  for (
    let group = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup);
    group < end;
    group += Group.byteLength
  ) {
    for (let row: usize = 0; row < 2 * Detail.tetherBytes; row += Detail.tetherBytes) {
      const pins = group + network.toDetail + Detail.tethers + row;
      let watched = 0;
      let lane: usize = 0;
      do {
        const length = load<Wide>(pins + lane, ROW);
        const near = length * nearlyTaut;
        let now = splat<Wide>(0);
        let reach = now;
        for (let axis: usize = 0; axis < itemBytes; axis += 4) {
          const at: usize = 4 * axis + lane;
          const span = load<Wide>(group + at, Group.start) - gather(pins + lane, position + axis);
          const ahead = span + load<Wide>(group + at, Group.velocity) * dt;
          now = now + span * span;
          reach = reach + ahead * ahead;
          store<Wide>(tether + at, span, Tether.span);
        }
        watched |= maskBits(less(near * near, maximum(now, reach)));
        store<Wide>(tether + lane, length, Tether.length);
      } while ((lane = nextLane(lane)));
      if (!watched) continue;
      store<usize>(tether, group, Tether.group);
      for (let at: usize = 0; at < 4 * itemBytes; at += sizeof<Wide>()) {
        store<Wide>(
          tether + at,
          gather(pins + (at & 12), network.velocity + ((at >> 4) << 2)),
          Tether.pinVelocity,
        );
      }
      tether += Tether.byteLength;
    }
  }
  tile.tethersEnd = tether;
}

@inline function spanNow(tether: usize, lanes: usize, row: usize, left: Wide): Wide {
  const moved =
    load<Wide>(lanes + row, Group.shift) + load<Wide>(tether + row, Tether.pinVelocity) * left;
  return load<Wide>(tether + row, Tether.span) + moved;
}

/** Puts each particle back by `share` of the way. `inverseTime` turns that move into velocity. */
export function pullTethers(network: Network, tile: Patch, share: f32, inverseTime: f32): void {
  const left = splat<Wide>(timeLeft(network));
  const shares = splat<Wide>(share);
  const rate = splat<Wide>(inverseTime);
  for (
    let tether = listOf(network, tile), end = tile.tethersEnd;
    tether < end;
    tether += Tether.byteLength
  ) {
    let lane: usize = 0;
    do {
      const lanes = load<usize>(tether, Tether.group) + lane;
      const at = tether + lane;
      const most = load<Wide>(at, Tether.length);
      const x = spanNow(at, lanes, 0, left);
      const y = spanNow(at, lanes, ROW, left);
      const z = spanNow(at, lanes, 2 * ROW, left);
      const length = squareRoot(lengthSquared(x, y, z));
      const isTaut = less(most, length);
      if (!anyLane(isTaut)) continue;
      const scale = keep(isTaut, (shares * (most - length)) / length);
      addScaled(lanes + Group.shift, scale, x, y, z);
      addScaled(lanes + Group.velocity, scale * rate, x, y, z);
    } while ((lane = nextLane(lane)));
  }
}
