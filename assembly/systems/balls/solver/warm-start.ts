// Once the contacts have their lanes, measures them and starts them off with the forces they held.
import {
  anyLane,
  keep,
  lengthSquared,
  less,
  maximum,
  minimum,
  NO_DIRECTION,
  splat,
  squareRoot,
} from '../../../core/lanes/lanes';
import { Mode } from '../state/ball';
import { ballOf } from '../state/body';
import { hasSpin, pairsRub, resistsRolling, WORLD } from '../state/world';
import { FIELD_BYTES, PairContact, PairContacts } from './batches';
import { driveLimit } from './drive';
import {
  applyImpulses,
  axisOf,
  Exchange,
  firstExchange,
  giveImpulse,
  givePush,
  inLane,
  nextExchange,
  nextLanes,
  relativeLast,
} from './exchange';
import { explainedOverlap } from './overlaps';
import { openRolling, turnBodies } from './rolling';

/** The angles, in radians, by which a normal leans towards where its pair is going. */
const LEAST_LEAN: f32 = 0.002;
const MOST_LEAN: f32 = 0.25;

/** 0 in the lanes whose contacts were not held. */
@inline function ifHeld(batch: PairContacts<Wide>, value: Wide): Wide {
  return keep<Wide>(less(splat<Wide>(0), batch.impulse), value);
}

/**
 * A normal serves a whole slice, in which one ball rolls around the other. That of the start would
 * make their load a couple against the rolling, so a held pair takes that of the middle.
 */
@inline function measurePairs(batch: PairContacts<Wide>): void {
  const first = relativeLast(inLane(batch, 0));
  const second = relativeLast(inLane(batch, 1));
  const third = relativeLast(inLane(batch, 2));
  const fourth = relativeLast(inLane(batch, 3));
  const velocityX = axisOf(first, second, third, fourth, 0);
  const velocityY = axisOf(first, second, third, fourth, 1);
  const velocityZ = axisOf(first, second, third, fourth, 2);
  const squaredSpeed = lengthSquared<Wide>(velocityX, velocityY, velocityZ);
  let x = batch.offset.x;
  let y = batch.offset.y;
  let z = batch.offset.z;
  const squared = lengthSquared<Wide>(x, y, z);
  const distance = squareRoot(squared);
  let length = distance;

  const halfSpan = ifHeld(batch, splat<Wide>(WORLD.span * 0.5));
  const leans = less(
    squared * splat<Wide>(LEAST_LEAN * LEAST_LEAN),
    squaredSpeed * halfSpan * halfSpan,
  );
  if (anyLane(leans)) {
    const mostLead = squareRoot(squared / squaredSpeed) * splat<Wide>(MOST_LEAN);
    const lead = keep<Wide>(leans, minimum(halfSpan, mostLead));
    x += velocityX * lead;
    y += velocityY * lead;
    z += velocityZ * lead;
    length = squareRoot(lengthSquared<Wide>(x, y, z));
  }
  // Two balls at one point get no normal, and are left to be eased apart.
  length = maximum(splat<Wide>(NO_DIRECTION), length);
  batch.normal.x = x / length;
  batch.normal.y = y / length;
  batch.normal.z = z / length;
  if (pairsRub()) {
    const share = minimum(splat<Wide>(1), distance / batch.bothRadii);
    batch.twistEase = splat<Wide>(WORLD.spinEase) * share;
  }
  batch.gap = distance - batch.bothRadii;
}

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
  const radius = ifHeld(batch, batch.radius);
  const load = batch.impulse * splat<Wide>(WORLD.substepRate);
  const acceleration = minimum(load, splat<Wide>(WORLD.mostLoad)) * inverseMass;
  const gap = maximum(batch.gap, zero - explainedOverlap<Wide>(acceleration, radius));
  const sinking = acceleration * splat<Wide>(WORLD.restingSoftness);
  const excess = maximum(zero, sinking - radius * splat<Wide>(RESTING_DEPTH));
  batch.gap = gap - excess * splat<Wide>(preloadShare());
  batch.total = zero;
  batch.limit = splat<Wide>(Infinity);
  batch.mass = keep<Wide>(less(zero, inverseMass), splat<Wide>(1) / inverseMass);
}

@inline function repeatImpulse(batch: PairContacts<Wide>, exchange: Exchange): void {
  if (pairsRub()) {
    const friction = batch.friction;
    giveImpulse(batch, exchange, batch.impulse, friction.x, friction.y, friction.z);
  } else {
    givePush(batch, exchange, batch.impulse, true);
  }
}

/** What drives a jam, and rolling friction. Most systems have neither. */
function startRareParts(contact: PairContact): void {
  if (contact.a == contact.b) return;
  const a = ballOf(contact.a);
  const b = ballOf(contact.b);
  if (a.mode == Mode.driven) contact.limit = driveLimit(b, a.velocity) * WORLD.substep;
  if (b.mode == Mode.driven) contact.limit = driveLimit(a, b.velocity) * WORLD.substep;
  if (!resistsRolling()) return;
  openRolling(contact, a.radius, b.radius);
  turnBodies(contact, contact.torque.row);
}

export function startRun(begin: usize, end: usize): void {
  const stride = WORLD.batchBytes;
  for (let at = begin; at < end; at = nextLanes(at, stride))
    measurePairs(changetype<PairContacts<Wide>>(at));
  let exchange = firstExchange();
  for (let at = begin; at < end; at = nextLanes(at, stride), exchange = nextExchange(exchange)) {
    weighPairs(changetype<PairContacts<Wide>>(at));
    repeatImpulse(changetype<PairContacts<Wide>>(at), exchange);
  }
  applyImpulses(begin, end, pairsRub() && hasSpin());
  if (!resistsRolling() && !WORLD.hasDriven) return;
  for (let batch = begin; batch < end; batch += stride) {
    for (let lane = batch; lane < batch + FIELD_BYTES; lane += 4)
      startRareParts(changetype<PairContact>(lane));
  }
}
