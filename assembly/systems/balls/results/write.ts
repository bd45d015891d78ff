// Ends the balls' paths, and writes them to the user's arrays.
import { minimum } from '../../../core/lanes/lanes';
import { setIndex } from '../../../core/lanes/lists';
import { norm, Row, times, withoutW, writeRow } from '../../../core/lanes/rows';
import { BOUNCY } from '../events/handover';
import { Ball, ballAt, Mode, Pressure, travelUntil, velocityAt } from '../state/ball';
import { bodyAt, ledgerAt } from '../state/body';
import { fetchRotations } from '../state/fetch';
import { firstOf } from '../state/regions';
import { hasSpin, restitutionOf, WORLD } from '../state/world';
import { writeSpin } from './spin';

/** Rolling resistance is a share of this, whatever the system's own gravity. */
export const STANDARD_GRAVITY: f32 = 9.81;

/**
 * A bouncy ball is jammed only by a collapse of impacts, and until its heap is still. If it were
 * freed sooner it would collapse afresh in every slice, and if later a stack could not pass a blow.
 */
@inline function willJam(ball: Ball): bool {
  if (ball.pressure == Pressure.none || ball.mode == Mode.driven) return false;
  return ball.pressure == Pressure.shaken || restitutionOf(ball.item) < BOUNCY;
}

export function writeBack(region: i32): void {
  const begin = firstOf(region);
  const end = firstOf(region + 1);
  const dim = WORLD.dim;
  const now = WORLD.now;
  const resistance = WORLD.rollingResistance * STANDARD_GRAVITY * now;
  if (hasSpin() && dim == 3) fetchRotations(begin, end);
  const positions = WORLD.position;
  const velocities = WORLD.velocity;
  const mayJam = WORLD.hasStepped || WORLD.jammedMask != 0;
  let ball = ballAt(begin);
  for (let index = begin; index < end; index++, ball = ball.next) {
    const offset = <usize>(4 * dim * ball.item);
    let position: Row;
    let velocity: Row;
    if (ball.isStepped) {
      // A slice that ends early leaves part of a substep unused.
      const unused =
        ball.isWaiting && ball.since >= WORLD.substepStart ? <f32>0 : WORLD.substepEnd - now;
      velocity = withoutW(bodyAt(index).last);
      position = ledgerAt(index).origin + (bodyAt(index).moved - times(velocity, unused));
    } else {
      position = ball.position + travelUntil(ball, now);
      velocity = velocityAt(ball, now);
    }
    if (resistance > 0 && ball.mode != Mode.driven) {
      // A steady deceleration, which stops the ball at most, takes off half the way that its loss
      // of speed would go.
      const lost = minimum<f32>(1, resistance / norm(velocity));
      position -= times(velocity, lost * now * 0.5);
      velocity -= times(velocity, lost);
    }
    assert(isFinite(position.x + position.y + position.z), 'a position is finite');
    writeRow(positions + offset, dim, position);
    writeRow(velocities + offset, dim, velocity);
    if (mayJam) setIndex(WORLD.jammed, ball.item, <i32>willJam(ball));
    if (hasSpin()) writeSpin(ball);
  }
}
