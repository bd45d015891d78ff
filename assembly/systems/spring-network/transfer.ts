// Between the user's arrays and the particles.
import { everyAxis } from '../../collision/obstacles/bounds';
import { dropWhereLess, lanesLess } from '../../core/lanes/fours';
import { absolute, maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, indexAt } from '../../core/lanes/lists';
import { readRow, Row, times, withoutW, writeRow, zeroRow } from '../../core/lanes/rows';
import { withW } from './particles';
import { Network, NetworkPart, Patch } from './records';

/**
 * Slower than this is rest. A velocity left to decay would reach denormal numbers, which are slow.
 */
const REST: f32 = 1e-15;

/**
 * The largest magnitude among `count` floats, as its bits, which sort NaN after Infinity.
 */
export function networkLargestBits(address: usize, count: i32): i32 {
  const end = address + ((<usize>count) << 2);
  let largest = 0;
  if (IS_WIDE) {
    let four = i32x4.splat(0);
    for (; address + 16 <= end; address += 16)
      four = i32x4.max_s(four, f32x4.abs(v128.load(address)));
    four = i32x4.max_s(four, v128.shuffle<i32>(four, four, 2, 3, 0, 1));
    largest = max(i32x4.extract_lane(four, 0), i32x4.extract_lane(four, 1));
  }
  for (; address < end; address += 4) largest = max(largest, load<i32>(address) & 0x7fffffff);
  return largest;
}

/** One particle's vector from one of the user's arrays. */
@inline export function readItem(array: usize, item: i32, dim: i32): Row {
  const address = array + ((<usize>(item * dim)) << 2);
  return dim == 1 ? v128.load32_zero(address) : readRow(address, dim);
}

@inline export function writeItem(array: usize, item: i32, dim: i32, row: Row): void {
  const address = array + ((<usize>(item * dim)) << 2);
  if (dim == 1) store<f32>(address, row.x);
  else writeRow(address, dim, row);
}

/** A slot that only fills a group stands where the one before it does, so it widens no box. */
function clearSlot(network: Network, slot: i32): void {
  const particle = network.particleAt(slot);
  const zero = zeroRow();
  particle.start = network.particleAt(slot - 1).start;
  particle.shift = zero;
  particle.velocity = zero;
  particle.memory = zero;
  particle.acceleration = zero;
}

/**
 * Sets all that a step reads of a tile's particles. A pin starts the step where its velocity says
 * that it came from. A particle that the user moved forgets its past.
 */
export function loadTile(part: NetworkPart, tile: Patch): void {
  const network = part.network;
  const dim = network.dim;
  const isDetailed = network.hasForce || part.hasDrag;
  const toMove = part.warmH * part.warmH;
  const zero = zeroRow();
  tile.wasMoved = false;
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot++) {
    store<u8>(network.touched + <usize>slot, 0);
    const item = indexAt(network.items, slot);
    if (item < 0) {
      clearSlot(network, slot);
      continue;
    }
    const particle = network.particleAt(slot);
    const history = network.historyAt(slot);
    const inverseMass = floatAt(network.inverseMasses, slot);
    const start = readItem(network.position, item, dim);
    const velocity = readItem(network.velocity, item, dim);
    let shift = history.leftOver;
    let memory = times(history.acceleration, toMove);
    if (inverseMass == 0) {
      shift = times(velocity, -network.dt);
      memory = zero;
    } else if (lanesLess(zero, absolute(start - history.position))) {
      shift = zero;
      memory = zero;
      tile.wasMoved = true;
    }
    particle.start = start;
    particle.shift = withW(shift, inverseMass);
    particle.velocity = withW(velocity, inverseMass);
    particle.memory = memory;
    if (!isDetailed) continue;
    const pushed = times(readItem(network.force, item, dim), inverseMass);
    particle.acceleration = inverseMass > 0 ? pushed + network.gravity : zero;
  }
}

/** Moves each free particle's `start` up to it, so that its shift is small again. */
export function rebaseTile(network: Network, tile: Patch): void {
  for (let slot = tile.firstSlot; slot < tile.endSlot; slot++) {
    const particle = network.particleAt(slot);
    if (particle.inverseMass == 0) continue;
    const position = particle.position;
    particle.shift -= position - particle.start;
    particle.start = position;
  }
}

/** Pins keep the position that they were given. */
export function saveTile(part: NetworkPart, tile: Patch): void {
  const network = part.network;
  const dim = network.dim;
  const rest = f32x4.splat(REST);
  const toAcceleration: f32 = part.isVerlet ? 0 : <f32>1 / (part.h * part.h);
  let low = everyAxis(Infinity);
  let high = everyAxis(-Infinity);
  let moves = zeroRow();
  let gains = zeroRow();
  for (let slot = tile.firstSlot, end = tile.endSlot; slot < end; slot++) {
    const item = indexAt(network.items, slot);
    if (item < 0) continue;
    const particle = network.particleAt(slot);
    const history = network.historyAt(slot);
    const shift = particle.inverseMass > 0 ? withoutW(particle.shift) : zeroRow();
    const position = particle.start + shift;
    const velocity = particle.velocity;
    const leftOver = shift - (position - particle.start);
    const move = position - history.position + (leftOver - history.leftOver);
    low = minimum<Row>(low, move);
    high = maximum<Row>(high, move);
    moves += move;
    gains += velocity - readItem(network.velocity, item, dim);
    history.position = position;
    history.leftOver = leftOver;
    history.acceleration = withoutW(times(particle.memory, toAcceleration));
    writeItem(network.position, item, dim, position);
    writeItem(network.velocity, item, dim, dropWhereLess(absolute(velocity), rest, velocity));
  }
  tile.lowestMove = low;
  tile.highestMove = high;
  tile.moves = moves;
  tile.gains = withoutW(gains);
}
