// No particle can be farther from a pin than the rods between them are long. The rods imply it, but
// pass the news on by one link a sweep; a tether holds at once, whatever the load.
import { keepWhereLess, lanesLess } from '../../../core/lanes/fours';
import { greater, lengthSquared, lesser, maximum, squareRoot } from '../../../core/lanes/lanes';
import { floatAt, indexAt } from '../../../core/lanes/lists';
import { norm, Row, square, times, zeroRow } from '../../../core/lanes/rows';
import { squaresOf, transposed } from '../../../core/lanes/transpose';
import { Particle, particleIn } from '../particles';
import { Network, NetworkPart, Patch } from '../records';

/**
 * The tethers of one group to its nearest or second nearest pins, which may be taut in this step.
 */
@unmanaged export class Tether {
  length: v128;
  /** From where the pin ends the step to the particle's start. */
  spanX: v128;
  spanY: v128;
  spanZ: v128;
  pinVelocityX: v128;
  pinVelocityY: v128;
  pinVelocityZ: v128;
  group: usize;
  /** The address of its four `tetherPulls`. */
  pulls: usize;
  isPinMoving: i32;
  /** Fills the record up to a whole number of rows. */
  spare: i32;
}

/**
 * A tether is watched if its particle is, or is heading, beyond this share of its length. One that
 * is missed is left to the rods.
 */
const NEARLY_TAUT: f32 = 0.99;

/**
 * Rods that are drawn straight are whipped sideways without limit, the harder the stiffer they are.
 * So from this share of their length on, they count as forced if they will be in so many seconds.
 */
const NEARLY_FORCED: f32 = 0.9;
const FORESIGHT: f32 = 0.05;

@inline function listOf(network: Network, tile: Patch): usize {
  return network.tethers + <usize>(tile.firstSlot >> 1) * offsetof<Tether>();
}

/** Fills in the tether of the four entries from `entry` on, and tells whether to watch it. */
@inline function describe(
  network: Network,
  tether: Tether,
  group: usize,
  entry: i32,
  time: f32,
  scale: f32,
): bool {
  const length = load<v128>(network.tetherLengths + ((<usize>entry) << 2));
  if (!lanesLess(length, f32x4.splat(Infinity))) return false;
  const pinA = network.particleAt(indexAt(network.tetherPins, entry));
  const pinB = network.particleAt(indexAt(network.tetherPins, entry + 1));
  const pinC = network.particleAt(indexAt(network.tetherPins, entry + 2));
  const pinD = network.particleAt(indexAt(network.tetherPins, entry + 3));
  const a = particleIn(group, 0).start - pinA.start;
  const b = particleIn(group, 1).start - pinB.start;
  const c = particleIn(group, 2).start - pinC.start;
  const d = particleIn(group, 3).start - pinD.start;
  const ahead = squaresOf(
    a + times(particleIn(group, 0).velocity, time),
    b + times(particleIn(group, 1).velocity, time),
    c + times(particleIn(group, 2).velocity, time),
    d + times(particleIn(group, 3).velocity, time),
  );
  const near = length * f32x4.splat(NEARLY_TAUT * scale);
  if (!lanesLess(near * near, maximum(squaresOf(a, b, c, d), ahead))) return false;
  // A pin's own entry has no length, and is no tether.
  const isOwn = keepWhereLess(length, f32x4.splat(f32.MIN_NORMAL_VALUE), f32x4.splat(Infinity));
  tether.length = length + isOwn;
  tether.spanX = transposed(a, b, c, d, 0);
  tether.spanY = transposed(a, b, c, d, 1);
  tether.spanZ = transposed(a, b, c, d, 2);
  const x = transposed(pinA.velocity, pinB.velocity, pinC.velocity, pinD.velocity, 0);
  const y = transposed(pinA.velocity, pinB.velocity, pinC.velocity, pinD.velocity, 1);
  const z = transposed(pinA.velocity, pinB.velocity, pinC.velocity, pinD.velocity, 2);
  // An entry with no pin names its own slot, whose velocity is of no account.
  const far = f32x4.splat(Infinity);
  tether.pinVelocityX = x;
  tether.pinVelocityY = y;
  tether.pinVelocityZ = z;
  tether.isPinMoving = lanesLess(zeroRow(), keepWhereLess(length, far, lengthSquared(x, y, z)));
  tether.group = group;
  tether.pulls = network.tetherPulls + ((<usize>entry) << 2);
  return true;
}

/**
 * Finds the tile's `forcing` and `comingForcing`, from each particle's nearest two pins. All tiles
 * must be loaded.
 */
export function measureForcing(network: Network, tile: Patch): void {
  tile.forcing = tile.comingForcing = 0;
  for (let slot = tile.firstSlot; network.tethers && slot < tile.endSlot; slot++) {
    const second = slot + network.slotCount;
    const way = floatAt(network.tetherLengths, slot) + floatAt(network.tetherLengths, second);
    if (way == 0 || way == Infinity) continue;
    const nearest = network.particleAt(indexAt(network.tetherPins, slot));
    const next = network.particleAt(indexAt(network.tetherPins, second));
    const span = nearest.start - next.start;
    if (square(span) < NEARLY_FORCED * NEARLY_FORCED * way * way) continue;
    const distance = norm(span);
    const parting = (distance - norm(span + nearest.shift - next.shift)) / network.dt;
    tile.forcing = greater(tile.forcing, distance / way);
    tile.comingForcing = greater(tile.comingForcing, (distance + parting * FORESIGHT) / way);
  }
}

/** Lists the tile's tethers that may be taut in the rest of the step. All tiles must be loaded. */
export function listTethers(part: NetworkPart, tile: Patch): void {
  const network = part.network;
  if (!network.tethers) return;
  const scale = lesser(part.firstTetherScale, part.tetherScale);
  let at = listOf(network, tile);
  for (let rank = 0; rank < 2; rank++) {
    for (let slot = tile.firstSlot; slot < tile.endSlot; slot += 4) {
      const entry = rank * network.slotCount + slot;
      if (part.substep == 0) store<v128>(network.tetherPulls + ((<usize>entry) << 2), zeroRow());
      const tether = changetype<Tether>(at);
      if (
        !part.isDirect &&
        describe(network, tether, network.groupOf(slot), entry, part.timeLeft, scale)
      )
        at += offsetof<Tether>();
    }
  }
  tile.tethersEnd = at;
}

@inline function putBack(particle: Particle, move: Row, rate: v128): void {
  particle.shift += move;
  particle.velocity += move * rate;
}

/** Puts each particle back by `share` of the way. `inverseTime` turns that move into velocity. */
export function pullTethers(part: NetworkPart, tile: Patch, share: f32, inverseTime: f32): void {
  const left = f32x4.splat(part.timeLeft);
  const early = part.timeLeft / part.network.dt;
  const lengthScale = f32x4.splat(
    part.tetherScale + early * (part.firstTetherScale - part.tetherScale),
  );
  const rate = f32x4.splat(inverseTime);
  const zero = zeroRow();
  for (let at = listOf(part.network, tile); at < tile.tethersEnd; at += offsetof<Tether>()) {
    const tether = changetype<Tether>(at);
    const group = tether.group;
    const a = particleIn(group, 0).shift;
    const b = particleIn(group, 1).shift;
    const c = particleIn(group, 2).shift;
    const d = particleIn(group, 3).shift;
    let x = tether.spanX + transposed(a, b, c, d, 0);
    let y = tether.spanY + transposed(a, b, c, d, 1);
    let z = tether.spanZ + transposed(a, b, c, d, 2);
    if (tether.isPinMoving) {
      x += tether.pinVelocityX * left;
      y += tether.pinVelocityY * left;
      z += tether.pinVelocityZ * left;
    }
    const most = tether.length * lengthScale;
    const squared = lengthSquared(x, y, z);
    if (!lanesLess(most * most, squared)) continue;
    const length = squareRoot(squared);
    const back = keepWhereLess(most, length, f32x4.splat(share) * (length - most));
    if (inverseTime > 0) store<v128>(tether.pulls, load<v128>(tether.pulls) + back);
    const scale = keepWhereLess(most, length, -back / length);
    x *= scale;
    y *= scale;
    z *= scale;
    putBack(particleIn(group, 0), transposed(x, y, z, zero, 0), rate);
    putBack(particleIn(group, 1), transposed(x, y, z, zero, 1), rate);
    putBack(particleIn(group, 2), transposed(x, y, z, zero, 2), rate);
    putBack(particleIn(group, 3), transposed(x, y, z, zero, 3), rate);
  }
}
