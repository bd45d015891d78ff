// The network as a graph: its pieces, and each particle's nearest two pins along rods. Both are
// found afresh after a pin changes or a spring is cut.
import { maximum, minimum } from '../../../core/lanes/lanes';
import { floatAt, indexAt, setFloat, setIndex } from '../../../core/lanes/lists';
import { pieceAt } from '../falling';
import { Network } from '../records';

/** A spring, as one of its ends sees it. */
@unmanaged export class SpringLink {
  /** The slot of its other end. */
  other: i32;
  /** A rod's rest length. It is infinite for any other spring, and negative once cut. */
  length: f32;
  /** Two `LinkWing`s. */
  firstBase: i32;
  firstOpposite: i32;
  secondBase: i32;
  secondOpposite: i32;

  @inline wingAt(side: i32): LinkWing {
    const first = changetype<usize>(this) + offsetof<SpringLink>('firstBase');
    return changetype<LinkWing>(first + <usize>side * offsetof<LinkWing>());
  }
}

/** A triangle of rods beside a link. */
@unmanaged class LinkWing {
  /** The links to its third corner from the link's own end, or −1, and from its other end. */
  base: i32;
  opposite: i32;
}

/** An entry of a binary heap, which has the least length on top. */
@unmanaged class Waiting {
  slot: i32;
  length: f32;
}

@inline export function linkAt(network: Network, link: i32): SpringLink {
  return changetype<SpringLink>(network.links + <usize>link * offsetof<SpringLink>());
}

/** Places count from 1. */
@inline function waitingAt(queue: usize, place: i32): Waiting {
  return changetype<Waiting>(queue + <usize>place * offsetof<Waiting>());
}

@inline function setWaiting(queue: usize, place: i32, slot: i32, length: f32): void {
  waitingAt(queue, place).slot = slot;
  waitingAt(queue, place).length = length;
}

/** Adds to a heap, whose size becomes `size`. */
@inline function enqueue(queue: usize, size: i32, slot: i32, length: f32): void {
  let place = size;
  for (; place > 1 && length < waitingAt(queue, place >> 1).length; place >>= 1) {
    const above = waitingAt(queue, place >> 1);
    setWaiting(queue, place, above.slot, above.length);
  }
  setWaiting(queue, place, slot, length);
}

/** Takes the top from a heap, whose size becomes `size`. */
@inline function dequeue(queue: usize, size: i32): void {
  const slot = waitingAt(queue, size + 1).slot;
  const length = waitingAt(queue, size + 1).length;
  let place = 1;
  for (let child = 2; child <= size; child = 2 * place) {
    // Without a branch, which would be wrong half the time. The entry past the end is `length`.
    child += <i32>(waitingAt(queue, child + 1).length < waitingAt(queue, child).length);
    const below = waitingAt(queue, child);
    if (length <= below.length) break;
    setWaiting(queue, place, below.slot, below.length);
    place = child;
  }
  setWaiting(queue, place, slot, length);
}

@inline function isPin(network: Network, slot: i32): bool {
  return floatAt(network.inverseMasses, slot) == 0 && indexAt(network.items, slot) >= 0;
}

function findPieces(network: Network): void {
  const indices = network.pieceIndices;
  const stack = network.queue;
  for (let slot = 0; slot < network.slotCount; slot++) setIndex(indices, slot, -1);
  network.hasLoosePiece = false;
  for (let seed = 0, count = 0; seed < network.slotCount; seed++) {
    if (indexAt(indices, seed) >= 0 || indexAt(network.items, seed) < 0) continue;
    const piece = pieceAt(network, count);
    piece.isPinned = false;
    setIndex(indices, seed, count);
    setIndex(stack, 0, seed);
    for (let size = 1; size > 0;) {
      const slot = indexAt(stack, --size);
      if (isPin(network, slot)) piece.isPinned = true;
      const end = indexAt(network.linkStarts, slot + 1);
      for (let at = indexAt(network.linkStarts, slot); at < end; at++) {
        const link = linkAt(network, at);
        if (link.length < 0 || indexAt(indices, link.other) >= 0) continue;
        setIndex(indices, link.other, count);
        setIndex(stack, size++, link.other);
      }
    }
    if (!piece.isPinned) network.hasLoosePiece = true;
    count++;
  }
}

@inline function setEntry(
  network: Network,
  entry: i32,
  pin: i32,
  length: f32,
  parent: i32,
  link: i32,
): void {
  setIndex(network.tetherPins, entry, pin);
  setFloat(network.tetherLengths, entry, length);
  setIndex(network.tetherParents, entry, parent);
  setIndex(network.tetherLinks, entry, link);
}

/** Keeps a way from a pin if it is among the slot's best two, which lead to different pins. */
@inline function offer(
  network: Network,
  slot: i32,
  pin: i32,
  length: f32,
  parent: i32,
  link: i32,
): bool {
  const second = slot + network.slotCount;
  if (!(length < floatAt(network.tetherLengths, second))) return false;
  const nearestPin = indexAt(network.tetherPins, slot);
  const nearest = floatAt(network.tetherLengths, slot);
  if (length >= nearest) {
    if (pin == nearestPin) return false;
    setEntry(network, second, pin, length, parent, link);
    return true;
  }
  if (pin != nearestPin) {
    const nearestParent = indexAt(network.tetherParents, slot);
    const nearestLink = indexAt(network.tetherLinks, slot);
    setEntry(network, second, nearestPin, nearest, nearestParent, nearestLink);
  }
  setEntry(network, slot, pin, length, parent, link);
  return true;
}

/** A slot's entry for a pin, if that is among its first `finals`, or else −1. */
@inline function finalEntry(network: Network, slot: i32, pin: i32): i32 {
  const finals = load<u8>(network.touched + <usize>slot);
  if (finals > 0 && indexAt(network.tetherPins, slot) == pin) return slot;
  const second = slot + network.slotCount;
  return finals > 1 && indexAt(network.tetherPins, second) == pin ? second : -1;
}

/**
 * The farthest that corner c of a rigid triangle can be from a pin, if a and b are at most `toA`
 * and `toB` from it: its distance when all lie flat, with the pin beyond the side ab. It is
 * infinite if that line misses the side. In f64, since the pin may be thousands of sides away.
 */
@inline function acrossTriangle(toA: f64, toB: f64, ab: f64, ac: f64, bc: f64): f32 {
  // With a at the origin and b along x, each times 2·ab.
  const side = 2 * ab * ab;
  const pinX = toA * toA - toB * toB + ab * ab;
  const cornerX = ac * ac - bc * bc + ab * ab;
  const below = sqrt(2 * side * toA * toA - pinX * pinX);
  const above = sqrt(2 * side * ac * ac - cornerX * cornerX);
  const height = below + above;
  const crossing = pinX * above + cornerX * below;
  if (!(crossing > 0 && crossing < side * height)) return Infinity;
  return <f32>(sqrt((cornerX - pinX) * (cornerX - pinX) + height * height) / (2 * ab));
}

/** The shortest way from an entry's pin over one of its links, or across a triangle beside that. */
@inline function lengthBeyond(network: Network, entry: i32, link: SpringLink): f32 {
  const length = floatAt(network.tetherLengths, entry);
  const pin = indexAt(network.tetherPins, entry);
  let shortest = length + link.length;
  for (let side = 0; side < 2; side++) {
    const wing = link.wingAt(side);
    if (wing.base < 0) break;
    const base = linkAt(network, wing.base);
    const beside = finalEntry(network, base.other, pin);
    const opposite = linkAt(network, wing.opposite).length;
    if (beside < 0 || base.length < 0 || opposite < 0) continue;
    const besideLength = floatAt(network.tetherLengths, beside);
    const across = acrossTriangle(length, besideLength, base.length, link.length, opposite);
    shortest = minimum<f32>(shortest, across);
  }
  return maximum<f32>(length, shortest);
}

/** Dijkstra's search, from all pins at once. */
function findTethers(network: Network): void {
  const queue = network.queue;
  const slotCount = network.slotCount;
  // Until the next step, `touched` counts how many of each slot's two entries are final.
  const finals = network.touched;
  let size = 0;
  let count = 0;
  for (let slot = 0; slot < slotCount; slot++) {
    store<u8>(finals + <usize>slot, 0);
    // A pin's own entries can never be bettered.
    const length: f32 = isPin(network, slot) ? 0 : Infinity;
    setEntry(network, slot, slot, length, -1, -1);
    setEntry(network, slot + slotCount, slot, length, -1, -1);
    if (length == 0) enqueue(queue, ++size, slot, 0);
  }
  while (size > 0) {
    const slot = waitingAt(queue, 1).slot;
    const length = waitingAt(queue, 1).length;
    dequeue(queue, --size);
    const rank = <i32>load<u8>(finals + <usize>slot);
    const entry = slot + rank * slotCount;
    if (rank == 2 || floatAt(network.tetherLengths, entry) != length) continue;
    store<u8>(finals + <usize>slot, <u8>(rank + 1));
    const pin = indexAt(network.tetherPins, entry);
    if (pin != slot) setIndex(network.tetherOrder, count++, entry);
    const end = indexAt(network.linkStarts, slot + 1);
    for (let at = indexAt(network.linkStarts, slot); at < end; at++) {
      const link = linkAt(network, at);
      if (link.length < 0 || link.length == Infinity) continue;
      if (load<u8>(finals + <usize>link.other) == 2 || finalEntry(network, link.other, pin) >= 0)
        continue;
      const further = lengthBeyond(network, entry, link);
      if (offer(network, link.other, pin, further, entry, at))
        enqueue(queue, ++size, link.other, further);
    }
  }
  network.tetherCount = count;
}

export function networkFindPaths(network: Network): void {
  findPieces(network);
  if (network.tethers) findTethers(network);
}
