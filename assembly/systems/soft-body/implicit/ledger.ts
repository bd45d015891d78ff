// What a solved stage would do to the body's energy, before it is applied. A second-order step uses
// this to see that it has made none.
import { inner, over, readRow, Row, square, times } from '../../../core/lanes/rows';
import { massAt, rowAt, Solid, Vector, VERTEX, verticesEnd, weightAt, wordOf } from '../state/body';
import { CONTACT_BYTES, NO_OBSTACLE, SoftContact } from '../contact';
import { givenRow } from './reactions';
import { moveOfYielder } from './yielding';

@inline function velocityAfter(body: Solid, vertex: usize): Row {
  return over(rowAt(body, Vector.move, vertex) - rowAt(body, Vector.drift, vertex), <f32>body.dt);
}

/** The work of gravity, `force` and a pin's spring on a free vertex. */
function workOn(body: Solid, vertex: usize, mass: f32): f32 {
  const move = rowAt(body, Vector.move, vertex);
  let force = times(readRow(body.gravity, body.dim), mass) + givenRow(body, body.force, vertex);
  const pin = load<i32>(wordOf(body.pins, vertex));
  if (pin >= 0) {
    const target = readRow(body.pinTargets + 4 * <usize>(body.dim * pin), body.dim);
    const meanStretch = rowAt(body, Vector.origin, vertex) - target + times(move, 0.5);
    force -= times(meanStretch, body.pinStiffness);
  }
  return inner(force, move);
}

function surfaceVelocityOf(body: Solid, contact: SoftContact): Row {
  if (!changetype<usize>(contact.yielder)) return contact.surfaceVelocity;
  const moved = moveOfYielder(body, Vector.move, contact.yielder, contact.point);
  const drifted = moveOfYielder(body, Vector.drift, contact.yielder, contact.point);
  return contact.surfaceVelocity + over(moved - drifted, <f32>body.dt);
}

/**
 * Follows `softBodySettleForces`. Over the free vertices it sums the gain in kinetic energy, the
 * `jolt` Σ m·Δv²/2, the `outsideWork` of forces that have a potential, and the size of the loads.
 * `outsidePower` is that of the obstacles and the held vertices.
 */
export function softBodyAudit(body: Solid): void {
  let gain: f64 = 0;
  let jolt: f64 = 0;
  let work: f64 = 0;
  let power: f64 = 0;
  let loads: f64 = 0;
  for (let vertex: usize = 0, end = verticesEnd(body); vertex < end; vertex += VERTEX) {
    const velocity = velocityAfter(body, vertex);
    if (weightAt(body, vertex) == 0) {
      power -= <f64>inner(rowAt(body, Vector.pull, vertex), velocity);
      continue;
    }
    const mass = massAt(body, vertex);
    const before = givenRow(body, body.velocity, vertex);
    const loaded = f32x4.abs(rowAt(body, Vector.load, vertex));
    gain += <f64>(mass * inner(velocity - before, velocity + before));
    jolt += <f64>(mass * square(velocity - before));
    work += <f64>workOn(body, vertex, mass);
    loads += <f64>(loaded.x + loaded.y + loaded.z);
  }
  for (let at = body.contacts; at < body.contactsEnd; at += CONTACT_BYTES) {
    const contact = changetype<SoftContact>(at);
    if (contact.obstacle != NO_OBSTACLE)
      power += <f64>inner(contact.force, surfaceVelocityOf(body, contact));
  }
  body.kineticGain = gain / 2;
  body.jolt = jolt / 2;
  body.outsideWork = work;
  body.outsidePower = power;
  body.totalLoad = loads;
}
