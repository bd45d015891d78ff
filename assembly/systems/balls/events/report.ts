// Records an impact for the user.
import { setFloat, setIndex } from '../../../core/lanes/lists';
import { Row, times, writeRow, zeroRow } from '../../../core/lanes/rows';
import { Ball } from '../state/ball';
import { WORLD } from '../state/world';

/** `ball` has caught up. `other` is as in `impacts.b`, and `normal` points at it. */
export function report(ball: Ball, other: i32, normal: Row, speed: f32, impulse: f32): void {
  const entry = WORLD.impactTotal++;
  if (entry >= WORLD.impactCapacity) return;
  const isSwapped = other >= 0 && other < ball.item;
  const offset = <usize>(4 * entry * WORLD.dim);
  setIndex(WORLD.impactA, entry, select(other, ball.item, isSwapped));
  setIndex(WORLD.impactB, entry, select(ball.item, other, isSwapped));
  setFloat(WORLD.impactTime, entry, WORLD.impactDelay + WORLD.elapsed + WORLD.now);
  setFloat(WORLD.impactSpeed, entry, speed);
  setFloat(WORLD.impactImpulse, entry, impulse);
  writeRow(WORLD.impactPoint + offset, WORLD.dim, ball.position + times(normal, ball.radius));
  // Adding 0 turns −0 into 0.
  const sign = <f32>select(-1, 1, isSwapped);
  writeRow(WORLD.impactNormal + offset, WORLD.dim, zeroRow() + times(normal, sign));
}
