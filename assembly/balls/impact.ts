// One impact: Newton's law, Coulomb's, and what to do where impacts alone would never end.
import { velocityChange } from '../impact/law';
import { dot, lengthSquared, maximum, minimum } from '../lanes/lanes';
import { inverseMassOf } from '../verlet/law';
import { leastClosing, MOST_WEAR } from './foresee';
import { coulombShare } from './solver';
import { catchUp, LANDING_SHARE, obstacleOf, Touch } from './touch';
import { Ball, ballAt, BallLimits, BallStatus, Flag, floatAt, partnerAt, setFloat, setIndex, WALL, WORLD } from './world';

/** The wear of any impact. One that comes within `SHORT_SHARE` of a radius of the last adds 1 − restitution. */
const LEAST_WEAR: f32 = 1.0 / 512;
const SHORT_SHARE: f32 = 0.05;

function report(a: Ball, b: Ball, second: i32, touch: Touch, speed: f32, impulse: f32): void {
  const entry = WORLD.impactTotal++;
  if (entry >= WORLD.impactCapacity) return;
  const isSwapped = second >= 0 && b.id < a.id, sign: f32 = select<f32>(-1, 1, isSwapped), dim = WORLD.dim;
  setIndex(WORLD.impactA, entry, select(b.id, a.id, isSwapped));
  setIndex(WORLD.impactB, entry, second >= 0 ? max(a.id, b.id) : second >= -BallLimits.facesEach ? second : -1 - BallLimits.facesEach - obstacleOf(second));
  setFloat(WORLD.impactTime, entry, WORLD.elapsed + WORLD.now);
  setFloat(WORLD.impactSpeed, entry, speed);
  setFloat(WORLD.impactImpulse, entry, impulse);
  // Adding 0 turns −0 into 0.
  for (let axis = 0; axis < dim; axis++) setFloat(WORLD.impactNormal, entry * dim + axis, sign * floatAt(changetype<usize>(touch) + offsetof<Touch>('x'), axis) + 0);
}

/** Brings a ball to the impact and wears it. */
function arrive(ball: Ball, loss: f32): void {
  if (ball == WALL) return;
  const time = WORLD.now - ball.since, short = SHORT_SHARE * ball.radius;
  const isShort = lengthSquared<f32>(ball.ux, ball.uy, ball.uz) * time * time < short * short;
  if (!(ball.flags & Flag.immovable)) ball.wear += LEAST_WEAR + <f32>isShort * (ball.flags & Flag.wasJammed ? 8 * loss : loss);
  catchUp(ball);
}

function changeVelocity(ball: Ball, x: f32, y: f32, z: f32): void {
  if (ball.flags & Flag.immovable) return;
  x += ball.owedX;
  y += ball.owedY;
  z += ball.owedZ;
  if (!(ball.flags & Flag.frozen)) {
    ball.ux += x;
    ball.uy += y;
    ball.uz += z;
    ball.turns++;
    // Knocked off what it rested on.
    if (dot<f32>(x, y, z, WORLD.gravityX, WORLD.gravityY, WORLD.gravityZ) < <f32>-0.25 * WORLD.gravity * WORLD.gravity * WORLD.span) ball.flags |= <u8>Flag.falls;
    x = y = z = 0;
  }
  ball.owedX = x;
  ball.owedY = y;
  ball.owedZ = z;
}

/** Until the slice ends `follower` moves as `leader` does. It keeps its own velocity, for the contact solver to settle. */
function carry(follower: Ball, leader: Ball): void {
  const fall = <f32>(<i32>(follower.flags & Flag.falls) - <i32>(leader.flags & Flag.falls)) * (WORLD.span - WORLD.now);
  follower.owedX += follower.ux - leader.ux + WORLD.gravityX * fall;
  follower.owedY += follower.uy - leader.uy + WORLD.gravityY * fall;
  follower.owedZ += follower.uz - leader.uz + WORLD.gravityZ * fall;
  follower.ux = leader.ux;
  follower.uy = leader.uy;
  follower.uz = leader.uz;
  follower.flags = <u8>((follower.flags & ~Flag.falls) | (leader.flags & Flag.falls) | Flag.frozen | Flag.carried);
  follower.wear = maximum(follower.wear, MOST_WEAR) + 1;
  follower.status = leader.status = <u8>BallStatus.stalled;
  follower.turns++;
}

/** A free ball follows a frozen one, unless it is the heavier. Otherwise the faster follows the slower. */
function stall(a: Ball, b: Ball): void {
  let isFirst = lengthSquared<f32>(a.ux, a.uy, a.uz) > lengthSquared<f32>(b.ux, b.uy, b.uz);
  if (b.flags & Flag.frozen & ~a.flags && a.mass <= b.mass || b.flags & Flag.immovable) isFirst = true;
  if (a.flags & Flag.frozen & ~b.flags && b.mass <= a.mass || a.flags & Flag.immovable) isFirst = false;
  carry(isFirst ? a : b, isFirst ? b : a);
}

/** `touch` holds the pair as it is now. */
export function collide(first: i32, second: i32, touch: Touch): void {
  const a = ballAt(first), b = partnerAt(second), x = touch.x, y = touch.y, z = touch.z;
  let restitution = floatAt(WORLD.restitution, a.id);
  if (second >= 0) restitution = minimum(restitution, floatAt(WORLD.restitution, b.id));
  const owedX = a.owedX - b.owedX, owedY = a.owedY - b.owedY, owedZ = a.owedZ - b.owedZ, owed = dot<f32>(owedX, owedY, owedZ, x, y, z);
  const speed = maximum<f32>(0, touch.closing + owed), landing = LANDING_SHARE * touch.pressing * WORLD.span;
  const isLanding = restitution * speed < landing;
  // What a supported ball is owed is half of what it gains in a slice, so this pair would be back within one.
  const isPressed = restitution * speed < 2 * owed || (isLanding && second >= 0);
  arrive(a, 1 - restitution);
  arrive(b, 1 - restitution);
  if (isLanding) restitution = 0;

  // In b's frame, where a drift that the two share costs no precision.
  const changeA = velocityChange<f32>(a.mass, speed, b.mass, 0, restitution), changeB = velocityChange<f32>(b.mass, 0, a.mass, speed, restitution);
  let towardX = x, towardY = y, towardZ = z;
  if (WORLD.friction > 0 && speed > 0) {
    // Friction leans the impulse towards the slip, as far as stops it.
    const turn = (restitution + 1) * speed, slipX = touch.ux + owedX - speed * x, slipY = touch.uy + owedY - speed * y, slipZ = touch.uz + owedZ - speed * z;
    const lean = minimum<f32>(1e30, coulombShare<f32>(WORLD.friction, turn, slipX, slipY, slipZ) / turn);
    towardX += lean * slipX;
    towardY += lean * slipY;
    towardZ += lean * slipZ;
  }
  changeVelocity(a, changeA * towardX, changeA * towardY, changeA * towardZ);
  changeVelocity(b, changeB * towardX, changeB * towardY, changeB * towardZ);
  if (speed > maximum<f32>(0, landing)) report(a, b, second, touch, speed, (1 + restitution) * speed / (inverseMassOf<f32>(a.mass) + inverseMassOf<f32>(b.mass)));

  if (isPressed) {
    a.status = max(a.status, <u8>BallStatus.jammed);
    b.status = max(b.status, <u8>BallStatus.jammed);
  }
  if (isLanding) {
    const lander = a.flags & Flag.falls ? a : b;
    if (lander.flags & Flag.falls) lander.turns++;
    a.flags &= <u8>~Flag.falls;
    b.flags &= <u8>~Flag.falls;
  }
  const isWorn = maximum(a.wear, b.wear) > MOST_WEAR || WORLD.eventsLeft < 0;
  if (isWorn || ((a.flags | b.flags) & Flag.frozen && dot<f32>(a.ux - b.ux, a.uy - b.uy, a.uz - b.uz, x, y, z) > leastClosing(a, b))) stall(a, b);
}
