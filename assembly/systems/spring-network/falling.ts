// XPBD kicks and then drifts, which gets a steady acceleration's velocity right, but travels too
// far by half a substep of the velocity gained. A piece that is held by nothing is moved back by
// that, as a whole, so it falls by exactly g·t²/2 and no rod or momentum is changed.
import { indexAt } from '../../core/lanes/lists';
import { Row, times, withoutW, zeroRow } from '../../core/lanes/rows';
import { Network, NetworkPart } from './records';
import { readItem } from './transfer';

/** Particles that whole springs join. */
@unmanaged export class NetworkPiece {
  momentumGained: Row;
  mass: f32;
  isPinned: i32;
  hasTouched: i32;
  /** Fills the record up to a whole number of rows. */
  spare: i32;
}

@inline export function pieceAt(network: Network, index: i32): NetworkPiece {
  return changetype<NetworkPiece>(network.pieces + <usize>index * offsetof<NetworkPiece>());
}

@inline function pieceOf(network: Network, slot: i32): NetworkPiece {
  return pieceAt(network, indexAt(network.pieceIndices, slot));
}

export function correctFreeFall(part: NetworkPart): void {
  const network = part.network;
  let end = part.endSlot;
  while (end > part.firstSlot && indexAt(network.items, end - 1) < 0) end--;
  for (let slot = part.firstSlot; slot < end; slot++) {
    const piece = pieceOf(network, slot);
    piece.momentumGained = zeroRow();
    piece.mass = 0;
    piece.hasTouched = false;
  }
  for (let slot = part.firstSlot; slot < end; slot++) {
    const piece = pieceOf(network, slot);
    if (load<u8>(network.touched + <usize>slot)) piece.hasTouched = true;
    if (piece.isPinned || piece.hasTouched) continue;
    const particle = network.particleAt(slot);
    const before = readItem(network.velocity, indexAt(network.items, slot), network.dim);
    const mass = <f32>1 / particle.inverseMass;
    piece.momentumGained += times(withoutW(particle.velocity) - before, mass);
    piece.mass += mass;
  }
  for (let slot = part.firstSlot; slot < end; slot++) {
    const piece = pieceOf(network, slot);
    if (piece.isPinned || piece.hasTouched) continue;
    const particle = network.particleAt(slot);
    particle.shift -= times(piece.momentumGained, part.h / 2 / piece.mass);
  }
}
