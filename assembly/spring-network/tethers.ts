// No particle can be farther from a pin than the rods between them are long. The rods imply it, but pass the news on
// by one link a sweep; a tether holds at once, whatever the load.
import { add, addProduct, anyLane, divide, keep, lengthSquared, less, multiply, splat, squareRoot, subtract } from '../lanes/lanes';
import { Detail, Group, groupAt, Network, Patch, ROW, Tether, timeLeft } from './records';
import { addScaled, gather, storeVector } from './rows';

/** A tether is watched if its particle is heading beyond this share of its length. One that is missed is left to the rods. */
const NEARLY_TAUT: f32 = 0.97;

@inline function listOf(network: Network, tile: Patch): usize {
  return network.tethers + <usize>tile.firstGroup * 2 * Tether.byteLength;
}

@inline function spanFromPin(lanes: usize, pins: usize, position: usize, axis: usize, dim: usize): Wide {
  return axis < dim ? subtract(load<Wide>(lanes + axis * ROW, Group.start), gather(pins, position + 4 * axis)) : splat<Wide>(0);
}

/** Lists the tile's rows of tethers that may be taut in this step. */
export function listTethers(network: Network, tile: Patch): void {
  const position = network.position, dim = <usize>network.dim, dt = splat<Wide>(network.dt), nearlyTaut = splat<Wide>(NEARLY_TAUT);
  let tether = listOf(network, tile);
  for (let group = groupAt(network, tile.firstGroup), end = groupAt(network, tile.endGroup); network.hasTethers && group < end; group += Group.byteLength) {
    for (let row: usize = 0; row < 2 * Detail.tetherBytes; row += Detail.tetherBytes) {
      const pins = group + network.toDetail + Detail.tethers + row;
      let isWatched = false;
      for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
        const lanes = group + lane, length = load<Wide>(pins + lane, ROW), near = multiply(length, nearlyTaut);
        const x = spanFromPin(lanes, pins + lane, position, 0, dim), y = spanFromPin(lanes, pins + lane, position, 1, dim);
        const z = spanFromPin(lanes, pins + lane, position, 2, dim);
        const reach = lengthSquared(addProduct(x, load<Wide>(lanes, Group.velocity), dt),
          addProduct(y, load<Wide>(lanes + ROW, Group.velocity), dt), addProduct(z, load<Wide>(lanes + 2 * ROW, Group.velocity), dt));
        if (anyLane(less(multiply(near, near), reach))) isWatched = true;
        storeVector(tether + lane + Tether.span, x, y, z);
        store<Wide>(tether + lane, length, Tether.length);
      }
      if (!isWatched) continue;
      store<usize>(tether, group, Tether.group);
      for (let axis: usize = 0; axis < dim; axis++) {
        for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
          store<Wide>(tether + axis * ROW + lane, gather(pins + lane, network.velocity + 4 * axis), Tether.pinVelocity);
        }
      }
      tether += Tether.byteLength;
    }
  }
  tile.tethersEnd = tether;
}

@inline function spanNow(tether: usize, lanes: usize, row: usize, left: Wide): Wide {
  return add(load<Wide>(tether + row, Tether.span), addProduct(load<Wide>(lanes + row, Group.shift), load<Wide>(tether + row, Tether.pinVelocity), left));
}

export function pullTethers(network: Network, tile: Patch): void {
  const left = splat<Wide>(timeLeft(network)), relaxation = splat<Wide>(network.relaxation);
  for (let tether = listOf(network, tile), end = tile.tethersEnd; tether < end; tether += Tether.byteLength) {
    for (let lane: usize = 0; lane < ROW; lane += sizeof<Wide>()) {
      const lanes = load<usize>(tether, Tether.group) + lane, at = tether + lane, most = load<Wide>(at, Tether.length);
      const x = spanNow(at, lanes, 0, left), y = spanNow(at, lanes, ROW, left), z = spanNow(at, lanes, 2 * ROW, left);
      const length = squareRoot(lengthSquared(x, y, z));
      addScaled(lanes + Group.shift, keep(less(most, length), divide(multiply(relaxation, subtract(most, length)), length)), x, y, z);
    }
  }
}
