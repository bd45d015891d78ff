// Takes a ball's spin from the user's arrays into a slice and back, and turns the ball by it.
import { floatAt, setFloat } from '../../../core/lanes/lists';
import { makeRow, over, readRow, Row, square, times, writeRow } from '../../../core/lanes/rows';
import { compose, noRotation, rotationBy } from '../../../geometry/rotations/quaternions';
import { Ball, indexOfBall } from '../state/ball';
import { addSpin, bodyOf, lastSpinAt, ledgerOf, spinOf, twistOver } from '../state/body';
import { WORLD } from '../state/world';

@inline export function angularVelocityOf(item: i32): Row {
  return WORLD.dim == 3
    ? readRow(WORLD.angularVelocity + <usize>(12 * item), 3)
    : makeRow(0, 0, floatAt(WORLD.angularVelocity, item));
}

@inline export function setAngularVelocity(item: i32, value: Row): void {
  if (WORLD.dim == 3) writeRow(WORLD.angularVelocity + <usize>(12 * item), 3, value);
  else setFloat(WORLD.angularVelocity, item, value.z);
}

export function gatherSpin(ball: Ball): void {
  const spin = times(angularVelocityOf(ball.item), ball.radius);
  if (WORLD.dim == 3) lastSpinAt(indexOfBall(ball)).row = spin;
  else bodyOf(ball).last = f32x4(0, 0, 0, spin.z);
  ledgerOf(ball).meanSpin = times(spin, 0.5);
}

/** Turns the quaternion at `address` by `turn`, an axis × an angle, and gives it unit length. */
function turnQuaternion(address: usize, turn: Row): void {
  if (square(turn) == 0) return;
  const turned = compose(rotationBy(turn), v128.load(address));
  const squared = square(turned) + turned.w * turned.w;
  // A quaternion of zeros stands for no rotation.
  v128.store(address, squared > 0 ? over(turned, sqrt<f32>(squared)) : noRotation());
}

/** Turns a ball by an axis × an angle. */
@inline export function turnBall(item: i32, turn: Row): void {
  if (WORLD.dim == 3) turnQuaternion(WORLD.rotation + <usize>(16 * item), turn);
  else setFloat(WORLD.rotation, item, floatAt(WORLD.rotation, item) + turn.z);
}

export function writeSpin(ball: Ball): void {
  const ledger = ledgerOf(ball);
  const isTwisted = WORLD.twists != 0;
  if (isTwisted && !ball.isStepped) addSpin(ball, twistOver(ball, WORLD.now));
  const spin = spinOf(ball);
  turnBall(ball.item, times(ledger.meanSpin + times(spin, 0.5), WORLD.now / ball.radius));
  ledger.spinChange = spin - times(angularVelocityOf(ball.item), ball.radius);
  // A ball that nothing has touched keeps the user's bits.
  if (ball.isStepped || ball.turns > 0 || isTwisted)
    setAngularVelocity(ball.item, over(spin, ball.radius));
}
