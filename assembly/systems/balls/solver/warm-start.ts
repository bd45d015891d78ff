// Starts the contacts off with the forces that they held, once they have their lanes.
import { keep, less, maximum, minimum, splat } from '../../../core/lanes/lanes';
import { hasSpin, pairsRub, resistsRolling, WORLD } from '../state/world';
import { FIELD_BYTES, PairContact, PairContacts } from './batches';
import {
  applyImpulses,
  axisOf,
  Exchange,
  firstExchange,
  inLane,
  nextExchange,
  nextLanes,
} from './exchange';
import { explainedOverlap } from './overlaps';
import { turnBodies } from './rolling';

/** Of the two bodies together. */
@inline function inverseMassOfPairs(batch: PairContacts<Wide>): Wide {
  const first = inLane(batch, 0).a.moved + inLane(batch, 0).b.moved;
  const second = inLane(batch, 1).a.moved + inLane(batch, 1).b.moved;
  const third = inLane(batch, 2).a.moved + inLane(batch, 2).b.moved;
  const fourth = inLane(batch, 3).a.moved + inLane(batch, 3).b.moved;
  return axisOf(first, second, third, fourth, 3);
}

/** In radii, the overlap at which a contact bears any load that would press it farther. */
export const RESTING_DEPTH: f32 = 0.014;

/**
 * The held force is a slice old, and that delay would feed the slow swing of a tall heap. With this
 * share of it the delay adds up to half the contact's time of recovery, which damps more than that.
 */
@inline function preloadShare(): f32 {
  // Friction damps it by itself.
  return pairsRub() ? 1 : <f32>1 / (WORLD.span * WORLD.recoveryRate * 2 + 1);
}

/**
 * Sets the masses, and the gaps that the solver sees. What easing has left of an overlap that the
 * load does not explain is hidden from it. A load that would press the contact too far adds an
 * overlap that is not there, so the contact keeps its force and comes apart towards
 * `RESTING_DEPTH`. That is an augmented Lagrangian, whose multiplier is the held force.
 */
@inline function weighPairs(batch: PairContacts<Wide>): void {
  const zero = splat<Wide>(0);
  const inverseMass = inverseMassOfPairs(batch);
  const load = batch.impulse * splat<Wide>(WORLD.substepRate);
  const acceleration = minimum(load, splat<Wide>(WORLD.mostLoad)) * inverseMass;
  const gap = maximum(batch.gap, zero - explainedOverlap<Wide>(acceleration, batch.total));
  const sinking = acceleration * splat<Wide>(WORLD.restingSoftness);
  const excess = maximum(zero, sinking - batch.total * splat<Wide>(RESTING_DEPTH));
  batch.gap = gap - excess * splat<Wide>(preloadShare());
  batch.total = zero;
  batch.mass = keep<Wide>(less(zero, inverseMass), splat<Wide>(1) / inverseMass);
}

@inline function repeatImpulse(batch: PairContacts<Wide>, exchange: Exchange): void {
  const zero = splat<Wide>(0);
  const spinEase = pairsRub() ? batch.twistEase : zero;
  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const nz = batch.normal.z;
  const x = pairsRub() ? batch.friction.x : zero;
  const y = pairsRub() ? batch.friction.y : zero;
  const z = pairsRub() ? batch.friction.z : zero;
  exchange.impulse.x = batch.impulse * nx + x;
  exchange.impulse.y = batch.impulse * ny + y;
  exchange.impulse.z = batch.impulse * nz + z;
  exchange.twist.x = (y * nz - z * ny) * spinEase;
  exchange.twist.y = (z * nx - x * nz) * spinEase;
  exchange.twist.z = (x * ny - y * nx) * spinEase;
}

export function startRun(begin: usize, end: usize): void {
  const stride = WORLD.batchBytes;
  let exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange)) {
    weighPairs(changetype<PairContacts<Wide>>(at));
    repeatImpulse(changetype<PairContacts<Wide>>(at), exchange);
  }
  if (WORLD.dim == 2) applyImpulses(begin, end, false, true);
  else if (hasSpin()) applyImpulses(begin, end, true, true);
  else applyImpulses(begin, end, true, false);
  if (!resistsRolling()) return;
  for (let batch = begin; batch < end; batch += stride) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4)
      turnBodies(changetype<PairContact>(lane), changetype<PairContact>(lane).torque.row);
  }
}
