// Takes a ball's spin from the user's arrays into a slice and back, and turns the ball by it.
import { floatAt, setFloat } from '../../../core/lanes/lists';
import {
  cross,
  inner,
  makeRow,
  over,
  readRow,
  Row,
  square,
  times,
  writeRow,
} from '../../../core/lanes/rows';
import { storeCosines } from '../../../core/lanes/trigonometry';
import { threadScratch } from '../../../core/pack/memory';
import { Ball } from '../state/ball';
import { bodyOf, ledgerOf, spinOf } from '../state/body';
import { WORLD } from '../state/world';

/** Up to this squared angle, three terms of a series are as good as an f32. */
const SMALL_TURN: f32 = 0.04;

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
  if (WORLD.dim == 3) ledgerOf(ball).lastSpin = spin;
  else bodyOf(ball).last = f32x4(0, 0, 0, spin.z);
  ledgerOf(ball).meanSpin = times(spin, 0.5);
}

/** Turns the quaternion at `address` by `turn`, an axis × an angle, and gives it unit length. */
function turnQuaternion(address: usize, turn: Row): void {
  const squared = square(turn);
  if (squared == 0) return;
  // The turn as a quaternion of any length: for a small angle, (axis × tan(angle / 2), 1).
  let axis = times(turn, (squared / 240 + <f32>1 / 24) * squared + 0.5);
  let scalar: f32 = 1;
  if (squared > SMALL_TURN) {
    const angle = sqrt<f32>(squared);
    storeCosines(threadScratch, <f64>angle / 2);
    scalar = <f32>load<f64>(threadScratch);
    axis = times(turn, <f32>load<f64>(threadScratch, 8) / angle);
  }
  const oldAxis = readRow(address, 3);
  const oldScalar = load<f32>(address, 12);
  const newAxis = times(oldAxis, scalar) + times(axis, oldScalar) + cross(axis, oldAxis);
  const newScalar = scalar * oldScalar - inner(axis, oldAxis);
  const length = sqrt<f32>(square(newAxis) + newScalar * newScalar);
  // A quaternion of zeros stands for no rotation.
  const isSound = length > 0 && length < Infinity;
  writeRow(address, 3, isSound ? over(newAxis, length) : makeRow(0, 0, 0));
  store<f32>(address, isSound ? newScalar / length : 1, 12);
}

/** Turns a ball by an axis × an angle. */
@inline export function turnBall(item: i32, turn: Row): void {
  if (WORLD.dim == 3) turnQuaternion(WORLD.rotation + <usize>(16 * item), turn);
  else setFloat(WORLD.rotation, item, floatAt(WORLD.rotation, item) + turn.z);
}

export function writeSpin(ball: Ball): void {
  const ledger = ledgerOf(ball);
  const spin = spinOf(ball);
  turnBall(ball.item, times(ledger.meanSpin + times(spin, 0.5), WORLD.now / ball.radius));
  ledger.spinChange = spin - times(angularVelocityOf(ball.item), ball.radius);
  // A ball that nothing has touched keeps the user's bits.
  if (ball.isStepped || ball.turns > 0) setAngularVelocity(ball.item, over(spin, ball.radius));
}
