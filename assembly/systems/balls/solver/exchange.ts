// Takes the motion of bodies into the lanes of a run of batches, and impulses back out. A run has
// one colour, so all of it can be read before any is written. Three short loops over it keep a
// processor busier than one long loop, in which each operation waits for the last.
//
// In 2D a body's spin rides in the w of its velocity, which halves the rows to read and write.
import { splat } from '../../../core/lanes/lanes';
import { indexAt } from '../../../core/lanes/lists';
import { Row } from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { threadScratch } from '../../../core/pack/memory';
import { Body } from '../state/body';
import { COLORS, colorsOf, LONE_COLOR, regionAt } from '../state/regions';
import { WORLD } from '../state/world';
import { Axes, FIELD_BYTES, PairContacts } from './batches';

/** The most batches in a run. Its records then stay in the nearest cache. */
const RUN_BATCHES: usize = 24;

/** What one loop passes to the next about a batch. They lie in the thread's scratch. */
@unmanaged export class Exchange {
  /** As the bodies now are. */
  @inline get gap(): Wide {
    return load<Wide>(changetype<usize>(this));
  }
  @inline set gap(value: Wide) {
    store<Wide>(changetype<usize>(this), value);
  }
  /** How fast the gap grows. */
  @inline get opening(): Wide {
    return load<Wide>(changetype<usize>(this), FIELD_BYTES);
  }
  @inline set opening(value: Wide) {
    store<Wide>(changetype<usize>(this), value, FIELD_BYTES);
  }
  /** The velocity of b's surface over a's. In 2D, x alone: the part along (normal.y, −normal.x). */
  @inline get slip(): Axes<Wide> {
    return changetype<Axes<Wide>>(changetype<usize>(this) + 2 * FIELD_BYTES);
  }
  /** To be given to b, and its opposite to a. */
  @inline get impulse(): Axes<Wide> {
    return changetype<Axes<Wide>>(changetype<usize>(this) + 5 * FIELD_BYTES);
  }
  /** `twistEase` × friction's impulse on b × the normal. It turns both the same way. */
  @inline get twist(): Axes<Wide> {
    return changetype<Axes<Wide>>(changetype<usize>(this) + 8 * FIELD_BYTES);
  }

  // Friction in 3D takes three loops, and these take the places of what it has used.

  /** The change of the impulse along the normal. */
  @inline get push(): Wide {
    return this.opening;
  }
  @inline set push(value: Wide) {
    this.opening = value;
  }
  /** The impulse that would stop the slip, and the share of it that friction can give. */
  @inline get sticking(): Axes<Wide> {
    return this.slip;
  }
  @inline get share(): Wide {
    return this.gap;
  }
  @inline set share(value: Wide) {
    this.gap = value;
  }
}

const EXCHANGE_BYTES: usize = 11 * FIELD_BYTES;
/** In 2D: what b gains, a loses, but for the spin. */
const OPPOSITE = memory.data<f32>([-1, -1, 0, 1], 16);

/** The next lanes of records that lie `stride` bytes apart. */
@inline export function nextLanes(at: usize, stride: usize): usize {
  if (IS_WIDE) return at + stride;
  else return (at & 12) == 12 ? at + stride - 12 : at + 4;
}

@inline export function firstExchange(): Exchange {
  return changetype<Exchange>(threadScratch);
}

@inline export function nextExchange(exchange: Exchange): Exchange {
  return changetype<Exchange>(nextLanes(changetype<usize>(exchange), EXCHANGE_BYTES));
}

/** Works on the batches [begin, end), which share no ball. */
export type RunTask = (begin: usize, end: usize) => void;

/** For a region whose batches have been filled. */
export function forRuns(index: i32, task: RunTask): void {
  const region = regionAt(index);
  let begin = region.batches;
  for (let color = 0; color < COLORS && begin < region.batchesEnd; color++) {
    const nextLane = <usize>indexAt(colorsOf(region), color);
    const colorEnd = nextLane & 12 ? (nextLane & ~12) + WORLD.batchBytes : nextLane;
    const runBytes = WORLD.batchBytes * (color == LONE_COLOR ? 1 : RUN_BATCHES);
    while (begin < colorEnd) {
      const end = min(begin + runBytes, colorEnd);
      task(begin, end);
      begin = end;
    }
  }
}

/** The JS back end has only the first lane. */
@inline export function inLane(batch: PairContacts<Wide>, lane: i32): PairContacts<f32> {
  return batch.lane(IS_WIDE ? lane : 0);
}

@inline function partOf(row: Row, axis: i32): f32 {
  return axis == 0 ? row.x : axis == 1 ? row.y : axis == 2 ? row.z : row.w;
}

/** One axis of each lane's row. It is short enough to be inlined in JS, which drops three rows. */
@inline export function axisOf(a: Row, b: Row, c: Row, d: Row, axis: i32): Wide {
  if (IS_WIDE) return transposed(a, b, c, d, axis);
  else return partOf(a, axis);
}

/** One lane's row. */
@inline export function rowInLane(x: Wide, y: Wide, z: Wide, w: Wide, lane: i32): Row {
  if (IS_WIDE) return transposed(x, y, z, w, lane);
  else return f32x4(x, y, z, w);
}

/** With `addsW`, its w is the sum of their spins in 2D. */
@inline function relativeVelocity(a: Body, b: Body, opposite: Row, addsW: bool): Row {
  return addsW ? b.velocity + a.velocity * opposite : b.velocity - a.velocity;
}

/**
 * Fills in the gap, the opening and the slip. Flags that are constants give each kind of system a
 * loop of its own.
 */
@inline export function readMotion(
  begin: usize,
  end: usize,
  isSolid: bool,
  isRough: bool,
  spins: bool,
): void {
  const stride = WORLD.batchBytes;
  const opposite = v128.load(OPPOSITE);
  let exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange)) {
    const batch = changetype<PairContacts<Wide>>(at);
    const nx = batch.normal.x;
    const ny = batch.normal.y;
    const nz = isSolid ? batch.normal.z : splat<Wide>(0);
    const a0 = inLane(batch, 0).a;
    const b0 = inLane(batch, 0).b;
    const a1 = inLane(batch, 1).a;
    const b1 = inLane(batch, 1).b;
    const a2 = inLane(batch, 2).a;
    const b2 = inLane(batch, 2).b;
    const a3 = inLane(batch, 3).a;
    const b3 = inLane(batch, 3).b;

    const moved0 = b0.moved - a0.moved;
    const moved1 = b1.moved - a1.moved;
    const moved2 = b2.moved - a2.moved;
    const moved3 = b3.moved - a3.moved;
    let opened = axisOf(moved0, moved1, moved2, moved3, 0) * nx;
    opened += axisOf(moved0, moved1, moved2, moved3, 1) * ny;
    if (isSolid) opened += axisOf(moved0, moved1, moved2, moved3, 2) * nz;
    exchange.gap = batch.gap + opened;

    const relative0 = relativeVelocity(a0, b0, opposite, spins && !isSolid);
    const relative1 = relativeVelocity(a1, b1, opposite, spins && !isSolid);
    const relative2 = relativeVelocity(a2, b2, opposite, spins && !isSolid);
    const relative3 = relativeVelocity(a3, b3, opposite, spins && !isSolid);
    let x = axisOf(relative0, relative1, relative2, relative3, 0);
    let y = axisOf(relative0, relative1, relative2, relative3, 1);
    if (!isSolid) {
      exchange.opening = x * nx + y * ny;
      let slip = x * ny - y * nx;
      if (spins) slip += axisOf(relative0, relative1, relative2, relative3, 3);
      if (isRough) exchange.slip.x = slip;
      continue;
    }
    let z = axisOf(relative0, relative1, relative2, relative3, 2);
    exchange.opening = x * nx + y * ny + z * nz;
    if (!isRough) continue;

    if (spins) {
      // Across the normal, the sum of the spins is how fast turning makes the surfaces slip.
      const spin0 = b0.spin + a0.spin;
      const spin1 = b1.spin + a1.spin;
      const spin2 = b2.spin + a2.spin;
      const spin3 = b3.spin + a3.spin;
      const spinX = axisOf(spin0, spin1, spin2, spin3, 0);
      const spinY = axisOf(spin0, spin1, spin2, spin3, 1);
      const spinZ = axisOf(spin0, spin1, spin2, spin3, 2);
      x += spinZ * ny - spinY * nz;
      y += spinX * nz - spinZ * nx;
      z += spinY * nx - spinX * ny;
    }
    exchange.slip.x = x;
    exchange.slip.y = y;
    exchange.slip.z = z;
  }
}

/** b's velocity less a's, between two substeps. */
@inline export function relativeLast(contact: PairContacts<f32>): Row {
  return contact.b.last - contact.a.last;
}

/** Sets the impulse that `applyImpulses` is to give: `push` along the normal. */
@inline export function givePush(
  batch: PairContacts<Wide>,
  exchange: Exchange,
  push: Wide,
  isSolid: bool,
): void {
  exchange.impulse.x = push * batch.normal.x;
  exchange.impulse.y = push * batch.normal.y;
  if (isSolid) exchange.impulse.z = push * batch.normal.z;
}

/** The same with the friction (x, y, z) besides, and the twist that it makes. */
@inline export function giveImpulse(
  batch: PairContacts<Wide>,
  exchange: Exchange,
  push: Wide,
  x: Wide,
  y: Wide,
  z: Wide,
): void {
  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const nz = batch.normal.z;
  const spinEase = batch.twistEase;
  exchange.impulse.x = push * nx + x;
  exchange.impulse.y = push * ny + y;
  exchange.impulse.z = push * nz + z;
  exchange.twist.x = (y * nz - z * ny) * spinEase;
  exchange.twist.y = (z * nx - x * nz) * spinEase;
  exchange.twist.z = (x * ny - y * nx) * spinEase;
}

/** In every lane. */
@inline function inverseMassOf(body: Body): Row {
  return v128.load32_splat(changetype<usize>(body), offsetof<Body>('moved') + 12);
}

@inline function pushPair(
  contact: PairContacts<f32>,
  impulse: Row,
  twist: Row,
  opposite: Row,
  isSolid: bool,
  spins: bool,
): void {
  const a = contact.a;
  const b = contact.b;
  const inverseMassA = inverseMassOf(a);
  if (spins && !isSolid) a.velocity += impulse * opposite * inverseMassA;
  else a.velocity -= impulse * inverseMassA;
  if (spins && isSolid) a.spin += twist * inverseMassA;
  const inverseMassB = inverseMassOf(b);
  b.velocity += impulse * inverseMassB;
  if (spins && isSolid) b.spin += twist * inverseMassB;
}

/** The flags are constants. */
@inline function pushRun(begin: usize, end: usize, isSolid: bool, spins: bool): void {
  const stride = WORLD.batchBytes;
  const opposite = v128.load(OPPOSITE);
  const zero = splat<Wide>(0);
  let exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange)) {
    const batch = changetype<PairContacts<Wide>>(at);
    const x = exchange.impulse.x;
    const y = exchange.impulse.y;
    const z = isSolid ? exchange.impulse.z : zero;
    const twistX = spins && isSolid ? exchange.twist.x : zero;
    const twistY = spins && isSolid ? exchange.twist.y : zero;
    const twistZ = spins ? exchange.twist.z : zero;
    const w = isSolid ? zero : twistZ;
    const twist0 = rowInLane(twistX, twistY, twistZ, zero, 0);
    pushPair(batch.lane(0), rowInLane(x, y, z, w, 0), twist0, opposite, isSolid, spins);
    if (!IS_WIDE) continue;
    const twist1 = rowInLane(twistX, twistY, twistZ, zero, 1);
    pushPair(batch.lane(1), rowInLane(x, y, z, w, 1), twist1, opposite, isSolid, spins);
    const twist2 = rowInLane(twistX, twistY, twistZ, zero, 2);
    pushPair(batch.lane(2), rowInLane(x, y, z, w, 2), twist2, opposite, isSolid, spins);
    const twist3 = rowInLane(twistX, twistY, twistZ, zero, 3);
    pushPair(batch.lane(3), rowInLane(x, y, z, w, 3), twist3, opposite, isSolid, spins);
  }
}

/** Gives the bodies the impulse, and the twist if it `spins` them. */
export function applyImpulses(begin: usize, end: usize, spins: bool): void {
  if (WORLD.dim == 2) {
    if (spins) pushRun(begin, end, false, true);
    else pushRun(begin, end, false, false);
  } else if (spins) pushRun(begin, end, true, true);
  else pushRun(begin, end, true, false);
}
