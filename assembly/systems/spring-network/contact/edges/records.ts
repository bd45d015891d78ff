// A network's edges, and what is known of the obstacles near them.
import { setIndex } from '../../../../core/lanes/lists';
import { Network, NetworkPart, Patch } from '../../records';
import { linkAt } from '../../rods/paths';

/** A link, or a side of one or two triangles, as one of its ends sees it. */
@unmanaged export class NetworkEdge {
  /** The slot of its other end. */
  other: i32;
  /** Two triangles, which may be the same. A link has the complement of its `SpringLink` twice. */
  first: i32;
  second: i32;
  /** How far it keeps from obstacles. */
  radius: f32;
}

/** One for each slot. */
@unmanaged export class EdgeWatch {
  /** The obstacle that was last nearby, or `Nearby.several`. */
  obstacle: i32;
  /** Its edges cannot touch that until the part's `travelled` has reached this. */
  safeUntil: f32;
  /** Whether they touched in this substep. */
  hasTouched: i32;
}

@inline export function watchAt(network: Network, slot: i32): EdgeWatch {
  return changetype<EdgeWatch>(network.edgeWatches + <usize>slot * offsetof<EdgeWatch>());
}

@inline export function edgeAt(network: Network, entry: i32): NetworkEdge {
  return changetype<NetworkEdge>(network.edges + <usize>entry * offsetof<NetworkEdge>());
}

@inline export function isWhole(network: Network, edge: NetworkEdge): bool {
  if (edge.first < 0) return linkAt(network, ~edge.first).length >= 0;
  return !network.isTorn(edge.first) || !network.isTorn(edge.second);
}

/** No watch outlasts a step, so they are no part of the state. */
export function forgetWatches(part: NetworkPart): void {
  const bytes = offsetof<EdgeWatch>();
  part.travelled = 0;
  memory.fill(
    part.network.edgeWatches + <usize>part.firstSlot * bytes,
    0,
    <usize>(part.endSlot - part.firstSlot) * bytes,
  );
}

@inline export function listForEdges(
  network: Network,
  tile: Patch,
  slot: i32,
  nearby: i32,
): void {
  const watch = watchAt(network, slot);
  if (watch.obstacle != nearby) watch.safeUntil = 0;
  watch.obstacle = nearby;
  assert(tile.nearbyEnd < tile.endSlot, 'a slot is listed once');
  setIndex(network.nearbySlots, tile.nearbyEnd++, slot);
}
