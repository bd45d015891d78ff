// One impact: Newton's law, Coulomb's, and what to do where impacts alone would never end.
import { coulombShare } from '../contact/friction';
import { velocityChange } from '../impact/law';
import { maximum, minimum } from '../lanes/lanes';
import { inner, norm, rowOf, setRow, square, writeRow, zeroRow, times } from '../lanes/rows';
import { inverseMassOf } from '../verlet/law';
import { Ball, catchUp, fallOf, Flag, owe, owedAt, PACE, WALL } from './ball';
import { isClosing, MOST_WEAR } from './foresee';
import { LANDING_SHARE, NORMAL, obstacleOf, RELATIVE, Touch } from './touch';
import { BallLimits, BallStatus, floatAt, GRAVITY, setFloat, setIndex, WORLD } from './world';

/**
 * The wear of any impact. One that comes within `SHORT_SHARE` of a radius of the last adds 1 −
 * restitution.
 */
const LEAST_WEAR: f32 = 1.0 / 512;
const SHORT_SHARE: f32 = 0.05;
const JAMMED_WEAR: f32 = 8;

@unmanaged class Impact {
  /** The change of velocity goes this way: along the normal, and leaning with friction. */
  x: f32;
  y: f32;
  z: f32;
  zero: f32;
  speed: f32;
  restitution: f32;
}

const IMPACT = changetype<Impact>(memory.data(offsetof<Impact>(), 16));

function report(a: Ball, b: Ball, second: i32, touch: Touch): void {
  const entry = WORLD.impactTotal++;
  const isSwapped = second >= 0 && b.id < a.id;
  if (entry >= WORLD.impactCapacity) return;
  setIndex(WORLD.impactA, entry, select(b.id, a.id, isSwapped));
  setIndex(
    WORLD.impactB,
    entry,
    second >= 0
      ? max(a.id, b.id)
      : max(second, -1 - BallLimits.facesEach - max(obstacleOf(second), 0)),
  );
  setFloat(WORLD.impactTime, entry, WORLD.elapsed + WORLD.now);
  setFloat(WORLD.impactSpeed, entry, IMPACT.speed);
  setFloat(
    WORLD.impactImpulse,
    entry,
    ((IMPACT.restitution + 1) * IMPACT.speed) /
      (inverseMassOf<f32>(a.mass) + inverseMassOf<f32>(b.mass)),
  );
  // Adding 0 turns −0 into 0.
  const normal = zeroRow() + times(rowOf(touch, NORMAL), isSwapped ? -1 : 1);
  writeRow(WORLD.impactNormal + <usize>(4 * entry * WORLD.dim), WORLD.dim, normal);
}

/** One ball's side of `IMPACT`. `side` is 1 for the first ball and −1 for the second. */
function strike(ball: Ball, other: Ball, side: i32): void {
  const flags = ball.flags;
  const time = WORLD.now - ball.since;
  const short = SHORT_SHARE * ball.radius;
  const isShort = square(rowOf(ball, PACE)) * time * time < short * short;
  if (ball != WALL) catchUp(ball);
  if (flags & Flag.immovable) return;
  ball.wear +=
    LEAST_WEAR +
    <f32>isShort * (1 - IMPACT.restitution) * (flags & Flag.wasJammed ? JAMMED_WEAR : 1);
  // In the ball's own frame, where a drift that the two share costs no precision.
  const amount = velocityChange<f32>(
    ball.mass,
    0,
    other.mass,
    <f32>-side * IMPACT.speed,
    IMPACT.restitution,
  );
  const change = rowOf(owedAt(ball), 0) + times(rowOf(IMPACT, 0), amount);
  if (flags & Flag.frozen) {
    setRow(owe(ball), 0, change);
    return;
  }
  setRow(ball, PACE, rowOf(ball, PACE) + change);
  ball.turns++;
  const isKnockedOff =
    inner(change, rowOf(WORLD, GRAVITY)) < <f32>-0.25 * WORLD.gravity * WORLD.fallSpeed;
  ball.flags = <u8>((flags & ~Flag.owed) | (<i32>isKnockedOff));
}

/**
 * Until the slice ends `follower` moves as `leader` does. It keeps its own velocity, for the
 * contact solver to settle.
 */
export function carry(follower: Ball, leader: Ball): void {
  const owed = owe(follower);
  const fall = (fallOf(follower) - fallOf(leader)) * (WORLD.span - WORLD.now);
  const lost = rowOf(follower, PACE) - rowOf(leader, PACE) + times(rowOf(WORLD, GRAVITY), fall);
  setRow(owed, 0, rowOf(owed, 0) + lost);
  setRow(follower, PACE, rowOf(leader, PACE));
  follower.flags = <u8>(
    ((follower.flags & ~Flag.falls) | (leader.flags & Flag.falls) | Flag.frozen | Flag.carried)
  );
  follower.wear = maximum(follower.wear, MOST_WEAR) + 1;
  follower.status = leader.status = <u8>BallStatus.stalled;
  follower.turns++;
}

/**
 * A free ball follows a frozen one, unless it is the heavier; any ball follows an immovable one.
 * Otherwise the faster follows the slower.
 */
function mustFollow(ball: Ball, other: Ball): bool {
  return (
    (other.flags & Flag.immovable) != 0 ||
    ((other.flags & ~ball.flags & Flag.frozen) != 0 && ball.mass <= other.mass)
  );
}

/** `touch` holds the pair as it is now. */
export function collide(a: Ball, b: Ball, second: i32, touch: Touch): void {
  const normal = rowOf(touch, NORMAL);
  const owed = rowOf(owedAt(a), 0) - rowOf(owedAt(b), 0);
  const owedClosing = inner(owed, normal);
  const restitution = minimum(
    floatAt(WORLD.restitution, a.id),
    floatAt(WORLD.restitution, second < 0 ? a.id : b.id),
  );
  const speed = maximum<f32>(0, touch.closing + owedClosing);
  const landing = LANDING_SHARE * touch.pressing * WORLD.span;
  const isLanding = restitution * speed < landing;
  // A rounded normal is too long more often than too short, which would heat a gas.
  IMPACT.speed = <f32>(
    (speed / (<f64>touch.x * touch.x + <f64>touch.y * touch.y + <f64>touch.z * touch.z))
  );
  IMPACT.restitution = isLanding ? 0 : restitution;
  setRow(IMPACT, 0, normal);
  if (WORLD.friction > 0 && speed > 1e-20) {
    // Friction leans the impulse towards the slip, as far as stops it.
    const turn = (IMPACT.restitution + 1) * speed;
    const slip = rowOf(touch, RELATIVE) + owed + times(normal, -speed);
    setRow(
      IMPACT,
      0,
      normal + times(slip, coulombShare<f32>(WORLD.friction, turn, norm(slip)) / turn),
    );
  }
  strike(a, b, 1);
  strike(b, a, -1);
  if (speed > maximum<f32>(0, landing)) report(a, b, second, touch);

  // What a supported ball is owed is half of what it gains in a slice, so this pair would be back
  // within one.
  if (restitution * speed < 2 * owedClosing || (isLanding && second >= 0)) {
    a.status = max(a.status, <u8>BallStatus.jammed);
    b.status = max(b.status, <u8>BallStatus.jammed);
  }
  if (isLanding) {
    a.turns += a.flags & Flag.falls;
    b.turns += b.flags & Flag.falls;
    a.flags &= <u8>~Flag.falls;
    b.flags &= <u8>~Flag.falls;
  }
  touch.closing = inner(rowOf(a, PACE) - rowOf(b, PACE), normal);
  if (
    maximum(a.wear, b.wear) > MOST_WEAR ||
    WORLD.eventsLeft < 0 ||
    ((a.flags | b.flags) & Flag.frozen && isClosing(touch, a, b))
  ) {
    const isFirst =
      mustFollow(a, b) || (!mustFollow(b, a) && square(rowOf(a, PACE)) > square(rowOf(b, PACE)));
    carry(isFirst ? a : b, isFirst ? b : a);
  }
}
