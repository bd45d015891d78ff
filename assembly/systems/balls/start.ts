// Starts the contacts off with the forces that they held, once they have their lanes.
import { keep, less, maximum, minimum, splat } from '../../core/lanes/lanes';
import { Contact, Contacts, FIELD_BYTES } from './batches';
import {
  applyImpulses,
  axisOf,
  Exchange,
  firstExchange,
  inLane,
  nextExchange,
  nextLanes,
} from './exchange';
import { turnBodies } from './rolling';
import { hasSpin, resistsRolling, WORLD } from './world';

/** A contact springs back from this many times the overlap that its load explains. */
const SPRING_FACTOR: f32 = 2;

/** Of the two bodies together. */
@inline function inverseMassOf(batch: Contacts<Wide>): Wide {
  const first = inLane(batch, 0).a.moved + inLane(batch, 0).b.moved;
  const second = inLane(batch, 1).a.moved + inLane(batch, 1).b.moved;
  const third = inLane(batch, 2).a.moved + inLane(batch, 2).b.moved;
  const fourth = inLane(batch, 3).a.moved + inLane(batch, 3).b.moved;
  return axisOf(first, second, third, fourth, 3);
}

/**
 * The overlap that a contact's load does not explain would spring back as speed. It is hidden from
 * the solver, to be eased apart instead.
 */
@inline function splitOverlap(batch: Contacts<Wide>): void {
  const zero = splat<Wide>(0);
  const inverseMass = inverseMassOf(batch);
  const speed = batch.impulse * inverseMass + splat<Wide>(WORLD.weight * WORLD.substep);
  const explained = minimum(batch.give, speed * splat<Wide>(SPRING_FACTOR * WORLD.softness));
  const gap = batch.gap;
  batch.gap = maximum(gap, zero - explained);
  batch.excess = zero - explained - gap;
  batch.mass = keep<Wide>(less(zero, inverseMass), splat<Wide>(1) / inverseMass);
}

@inline function repeatImpulse(batch: Contacts<Wide>, exchange: Exchange): void {
  const zero = splat<Wide>(0);
  const spinEase = splat<Wide>(WORLD.spinEase);
  const nx = batch.normal.x;
  const ny = batch.normal.y;
  const nz = batch.normal.z;
  const x = WORLD.hasFriction ? batch.friction.x : zero;
  const y = WORLD.hasFriction ? batch.friction.y : zero;
  const z = WORLD.hasFriction ? batch.friction.z : zero;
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
    splitOverlap(changetype<Contacts<Wide>>(at));
    repeatImpulse(changetype<Contacts<Wide>>(at), exchange);
  }
  if (WORLD.dim == 2) applyImpulses(begin, end, false, true);
  else if (hasSpin()) applyImpulses(begin, end, true, true);
  else applyImpulses(begin, end, true, false);
  if (!resistsRolling()) return;
  for (let batch = begin; batch < end; batch += stride) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4)
      turnBodies(changetype<Contact>(lane), changetype<Contact>(lane).torque.row);
  }
}
