// Keeps each particle within its slack of its place in the pose, which travels there during the
// step. The limit is a frictionless wall: it takes away the speed that would go through it, and
// gives none.
import { clamp } from '../../core/lanes/lanes';
import { floatAt, indexAt } from '../../core/lanes/lists';
import { inner, norm, over, Row, square, times, withoutW } from '../../core/lanes/rows';
import { withW } from './particles';
import { ContactMode, Network, NetworkPart, Patch } from './records';
import { readItem } from './transfer';

/** One for each slot. */
@unmanaged export class PosedPlace {
  /** Where the step ends, with the slack in w. */
  place: Row;
  velocity: Row;
}

@inline function posedAt(network: Network, slot: i32): PosedPlace {
  return changetype<PosedPlace>(network.posed + <usize>slot * offsetof<PosedPlace>());
}

/** The tile's particles must be loaded. */
export function loadPose(network: Network, tile: Patch): void {
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const item = indexAt(network.items, slot);
    if (item < 0) continue;
    const place = readItem(network.pose, item, network.dim);
    const travel = place - readItem(network.lastPose, item, network.dim);
    // A place that was moved along with its particle is part of a teleport.
    const beside = travel - (network.particleAt(slot).start - network.historyAt(slot).position);
    const posed = posedAt(network, slot);
    posed.place = withW(place, floatAt(network.slacks, item));
    posed.velocity = over(square(beside) < square(travel) ? beside : travel, network.dt);
  }
}

export function keepToPose(part: NetworkPart, tile: Patch): void {
  const network = part.network;
  const left = part.timeLeft;
  const mode = part.contactMode;
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const particle = network.particleAt(slot);
    const posed = posedAt(network, slot);
    const slack = posed.place.w;
    const offset =
      withoutW(particle.start - posed.place + particle.shift) + times(posed.velocity, left);
    const velocity = withoutW(particle.velocity) - posed.velocity;
    // Verlet's last half kick moves nothing, so it looks a substep ahead.
    const ahead = mode == ContactMode.stopping ? offset + times(velocity, part.h) : offset;
    if (square(ahead) <= slack * slack || particle.inverseMass == 0) continue;
    const distance = norm(ahead);
    const outward = over(ahead, distance);
    const excess = distance - slack;
    if (mode != ContactMode.stopping) particle.shift -= times(outward, excess);
    if (mode != ContactMode.placing)
      particle.velocity -= times(outward, clamp<f32>(inner(velocity, outward), 0, excess / part.h));
    network.markTouched(slot);
  }
}
