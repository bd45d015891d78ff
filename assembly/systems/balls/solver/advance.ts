// Ends a substep of the solver for one region's balls.
import { absolute, maximum } from '../../../core/lanes/lanes';
import { norm, Row, uniformRow, zeroRow } from '../../../core/lanes/rows';
import { Body, bodyAt, lastSpinAt } from '../state/body';
import { List, listEndOf, listOf, regionAt } from '../state/regions';
import { BallLimits, hasSpin, WORLD } from '../state/world';
import { findStrays, STRAY_SHARE } from './strays';

/**
 * Each body gains again what it gained in this substep. That applies gravity and every contact's
 * last impulse, which is the warm start of the next, without a pass over the contacts.
 * Returns a bound on their speeds.
 */
@inline function moveBodies(begin: usize, end: usize): f32 {
  const substep = uniformRow(WORLD.substep, 3);
  const bodies = WORLD.bodies;
  let fastest = zeroRow();
  for (let at = begin; at < end; at += 4) {
    const body = changetype<Body>(bodies + load<usize>(at) * BallLimits.recordBytes);
    const velocity = body.velocity;
    body.velocity = velocity + (velocity - body.last);
    body.last = velocity;
    body.moved += velocity * substep;
    fastest = maximum<Row>(fastest, absolute<Row>(velocity));
  }
  return norm(fastest);
}

/** The same for spin, where it does not ride in the velocity. */
@inline function turnBodiesAgain(begin: usize, end: usize): void {
  for (let at = begin; at < end; at += 4) {
    const body = bodyAt(load<i32>(at));
    const last = lastSpinAt(load<i32>(at));
    const spin = body.spin;
    body.spin = spin + (spin - last.row);
    last.row = spin;
  }
}

export function advanceBodies(index: i32): void {
  const region = regionAt(index);
  const begin = listOf(index, List.stepped);
  const end = listEndOf(index, List.stepped);
  const fastest = moveBodies(begin, end);
  region.fastest = fastest;
  if (hasSpin() && WORLD.dim == 3) turnBodiesAgain(begin, end);
  // A ball leaves its course no faster than its own speed and that of the course together.
  region.unchecked -= (fastest + region.fastestHeading) * WORLD.substep;
  if (region.unchecked >= 0) return;
  findStrays(index);
  region.unchecked = STRAY_SHARE * WORLD.leastRadius;
}
