// What a solved stage would do to the body's energy, before it is applied. A second-order step uses
// this to see that it has made none.
import { NO_OBSTACLE } from '../../../collision/surfaces/records';
import { inner, over, readRow, Row, square, times } from '../../../core/lanes/rows';
import {
  massAt,
  outsideForceAt,
  pinOf,
  rowAt,
  Solid,
  targetOf,
  Vector,
  VERTEX,
  verticesEnd,
  weightAt,
} from '../state/body';
import { firstSpring, Spring, SPRING_BYTES, springsEnd } from './springs';
import { joltOfYielders } from './yielding';

@inline function velocityAfter(body: Solid, vertex: usize): Row {
  return over(rowAt(body, Vector.move, vertex) - rowAt(body, Vector.drift, vertex), <f32>body.dt);
}

/** The work of gravity, `force` and a pin's spring on a free vertex. */
function workOn(body: Solid, vertex: usize, mass: f32): f32 {
  const move = rowAt(body, Vector.move, vertex);
  let force = times(readRow(body.gravity, body.dim), mass) + outsideForceAt(body, vertex);
  const pin = pinOf(body, vertex);
  if (pin >= 0) {
    const meanStretch = rowAt(body, Vector.origin, vertex) - targetOf(body, pin) + times(move, 0.5);
    force -= times(meanStretch, body.pinStiffness);
  }
  return inner(force, move);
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
    const before = rowAt(body, Vector.velocity, vertex);
    const loaded = f32x4.abs(rowAt(body, Vector.load, vertex));
    gain += <f64>(mass * inner(velocity - before, velocity + before));
    jolt += <f64>(mass * square(velocity - before));
    work += <f64>workOn(body, vertex, mass);
    loads += <f64>(loaded.x + loaded.y + loaded.z);
  }
  for (let at = firstSpring(body); at < springsEnd(body); at += SPRING_BYTES) {
    const contact = changetype<Spring>(at);
    if (contact.obstacle != NO_OBSTACLE)
      power += <f64>inner(contact.force, contact.surfaceVelocity);
  }
  body.kineticGain = gain / 2;
  body.obstacleJolt = joltOfYielders(body);
  body.jolt = jolt / 2;
  body.outsideWork = work;
  body.outsidePower = power;
  body.totalLoad = loads;
}
