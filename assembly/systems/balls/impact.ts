// One impact, by Newton's law of restitution and Coulomb's of friction.
import { coulombShare } from '../../collision/contacts/friction';
import { velocityChange } from '../../kernels/impact/law';
import { clamp, maximum, minimum } from '../../core/lanes/lanes';
import { floatAt } from '../../core/lanes/lists';
import { cross, inner, norm, over, Row, square, times, zeroRow } from '../../core/lanes/rows';
import { addReaction, strikeObstacle, yieldAlong } from '../../collision/obstacles/reactions';
import { frictionWith, obstacleAt, restitutionWith } from '../../collision/obstacles/table';
import { inverseMassOf } from '../../kernels/verlet/law';
import {
  Ball,
  bodyOf,
  catchUp,
  Flag,
  ledgerOf,
  owedTo,
  setOwed,
  travelUntil,
  velocityAt,
} from './ball';
import { obstacleOf } from './bounds';
import { isClosing, solverSlack } from './foresee';
import { holdPair, holdSurface } from './held';
import { armOf } from './patches';
import { report } from './report';
import { LANDING_SHARE, TOUCH } from './touch';
import { addWear, carry, stick, Wear } from './wear';
import { hasSpin, WORLD } from './world';

/** Of a surface's speed. With this, a ball is carried through half a turn before it is spent. */
const LEAD_SHARE: f32 = 0.02;

/** The impact that is being taken, between the two in `TOUCH`. */
@unmanaged class Impact {
  /** The change of velocity goes this way: along the normal, and leaning with friction. */
  direction: Row;
  /** How fast they close, with what they are owed. */
  speed: f32;
  restitution: f32;
  /** Gravity would end the bounce almost at once, so there is none. */
  isLanding: bool;
  /** The load on them would bring them together again within a slice. */
  isPressed: bool;
  /** It is a blow, and no mere settling. */
  isReported: bool;
}

const IMPACT = changetype<Impact>(memory.data(offsetof<Impact>(), 16));

/** `owed` is what the first is owed, less the second. */
@inline function beginImpact(owed: Row, restitution: f32): void {
  const normal = TOUCH.normal;
  const owedClosing = inner(owed, normal);
  const speed = maximum<f32>(0, TOUCH.closing + owedClosing);
  const landing = LANDING_SHARE * TOUCH.pressing * WORLD.span;
  // A rounded normal is too long more often than too short, which would heat a gas.
  const squared = <f64>normal.x * normal.x + <f64>normal.y * normal.y + <f64>normal.z * normal.z;
  IMPACT.direction = normal;
  IMPACT.speed = <f32>(speed / squared);
  IMPACT.isLanding = minimum<f32>(restitution, 1) * speed < landing;
  IMPACT.restitution = IMPACT.isLanding ? 0 : restitution;
  // What a supported ball is owed is half of what it gains in a slice.
  IMPACT.isPressed = restitution * speed < owedClosing * 2;
  IMPACT.isReported = speed > maximum<f32>(0, landing);
}

/** How the first one's surface slides over the second's. `spin` is the sum of their spins. */
@inline function slipOf(owed: Row, spin: Row): Row {
  const velocity = TOUCH.relative + owed + cross(spin, TOUCH.normal);
  return velocity - times(TOUCH.normal, inner(velocity, TOUCH.normal));
}

@inline function spinOf(ball: Ball): Row {
  return hasSpin() ? bodyOf(ball).spin : zeroRow();
}

/**
 * Friction leans the impulse towards the slip, as far as stops it. `slipShare` is the mass that
 * the pair has across the normal, as a share of that along it.
 */
function lean(slip: Row, friction: f32, slipShare: f32): void {
  const turn = (IMPACT.restitution + 1) * IMPACT.speed;
  if (!(turn > 1e-20)) return;
  const share = coulombShare<f32>(friction, turn, norm(slip) * slipShare);
  IMPACT.direction += times(slip, (share * slipShare) / turn);
}

/** Gives the obstacle that bears a ball, if any does, the momentum of so much of its velocity. */
function passToBearer(ball: Ball, velocity: Row): void {
  if (WORLD.obstacleCount > 0 && ledgerOf(ball).bearer >= 0)
    addReaction(ledgerOf(ball).bearer, ball.position, times(velocity, ball.mass));
}

/**
 * The ball falls again. On a slope, what it was owed already has gravity's pull for the rest of
 * the slice, which must not count twice. What was to bear it is spared the remainder.
 */
function release(ball: Ball, owed: Row): void {
  const left = WORLD.span - WORLD.now;
  const pull = (inner(WORLD.gravity, owed) * left) / square(owed);
  const counted = times(owed, clamp<f32>(pull, 0, (left * 2) / WORLD.span));
  ball.velocity -= counted;
  ball.raise(Flag.falls);
  passToBearer(ball, counted - times(WORLD.gravity, left));
}

/**
 * One ball's side of `IMPACT`. `side` is 1 for the first and −1 for the second. Returns its change.
 */
function strike(ball: Ball, otherMass: f32, side: f32): Row {
  if (!ball.has(Flag.immovable)) addWear(ball, IMPACT.restitution, TOUCH.gap < ball.radius * -1e-3);
  catchUp(ball);
  if (ball.has(Flag.immovable)) return zeroRow();
  // In the ball's own frame, where a drift that the two share costs no precision.
  const amount = velocityChange<f32>(
    ball.mass,
    0,
    otherMass,
    -side * IMPACT.speed,
    IMPACT.restitution,
  );
  const change = times(IMPACT.direction, amount);
  if (hasSpin()) {
    const spinChange = times(cross(TOUCH.normal, change), side * WORLD.spinEase);
    bodyOf(ball).spin += spinChange;
    ledgerOf(ball).meanSpin += times(spinChange, <f32>1 - WORLD.now / WORLD.span);
  }
  const owed = owedTo(ball);
  const gained = owed + change;
  if (ball.has(Flag.jammed)) {
    setOwed(ball, gained);
    return change;
  }
  ball.velocity += gained;
  ball.turns++;
  ball.lower(Flag.owed);
  const isKnockedOff = inner(gained, WORLD.gravity) < WORLD.weight * WORLD.fallSpeed * -0.25;
  if (isKnockedOff && !ball.has(Flag.falls)) release(ball, owed);
  return change;
}

/**
 * The ball stops falling until the slice ends. Returns the velocity that it then misses along the
 * normal, which what it has landed on takes up. It is owed the rest.
 */
function land(ball: Ball): Row {
  if (!ball.has(Flag.falls)) return zeroRow();
  const missed = times(WORLD.gravity, WORLD.span - WORLD.now);
  const borne = times(TOUCH.normal, inner(missed, TOUCH.normal));
  setOwed(ball, owedTo(ball) + (missed - borne));
  ball.lower(Flag.falls);
  ball.turns++;
  return borne;
}

/**
 * What bears the other ball now bears this one too. A jam may be in the air, so there the two share
 * the momentum that the ball misses. That would make a stack of elastic balls chatter.
 */
function landOnBall(ball: Ball, other: Ball): void {
  if (!ball.has(Flag.falls)) return;
  const borne = land(ball);
  ledgerOf(ball).bearer = ledgerOf(other).bearer;
  if (!other.willJam || other.has(Flag.immovable)) {
    passToBearer(ball, borne);
    return;
  }
  const shared = times(borne, ball.mass / (ball.mass + other.mass));
  setOwed(ball, owedTo(ball) + shared);
  setOwed(other, owedTo(other) + shared);
}

@inline function isWornOut(ball: Ball): bool {
  return ball.wear > <f32>Wear.worn || WORLD.eventsLeft < 0;
}

/**
 * A free ball follows a jammed one, unless it is the heavier; any ball follows an immovable one,
 * or one that is stuck to a surface.
 */
function mustFollow(ball: Ball, other: Ball): bool {
  if (other.has(Flag.immovable) || other.wear >= <f32>Wear.stuck) return true;
  return other.has(Flag.jammed) && !ball.has(Flag.jammed) && ball.mass <= other.mass;
}

/** Where neither must follow the other, the faster follows the slower. */
function carryOne(a: Ball, b: Ball): void {
  const isFaster = square(a.velocity) > square(b.velocity);
  const isFirst = mustFollow(a, b) || (!mustFollow(b, a) && isFaster);
  const leader = isFirst ? b : a;
  carry(isFirst ? a : b, leader.velocity, leader.flags & Flag.falls);
  // A jam would cost elastic balls their energy. They only wait for room, unless they are driven.
  if (IMPACT.restitution == 1 && !leader.has(Flag.immovable)) return;
  a.willJam = true;
  b.willJam = true;
}

/** `TOUCH` holds the two balls as they are now. */
export function collide(a: Ball, b: Ball): void {
  const owed = owedTo(a) - owedTo(b);
  beginImpact(
    owed,
    minimum(floatAt(WORLD.restitution, a.item), floatAt(WORLD.restitution, b.item)),
  );
  if (WORLD.friction > 0)
    lean(slipOf(owed, spinOf(a) + spinOf(b)), WORLD.friction, WORLD.slipShare);
  strike(a, b.mass, 1);
  strike(b, a.mass, -1);
  if (IMPACT.isReported) {
    const inverseMass = inverseMassOf<f32>(a.mass) + inverseMassOf<f32>(b.mass);
    const impulse = ((IMPACT.restitution + 1) * IMPACT.speed) / inverseMass;
    report(a, b.item, TOUCH.normal, IMPACT.speed, impulse);
  }
  if (IMPACT.isPressed || IMPACT.isLanding) {
    holdPair(a, b);
    if (a.has(Flag.dead)) a.willJam = true;
    if (b.has(Flag.dead)) b.willJam = true;
  }
  if (IMPACT.isLanding) {
    landOnBall(a, b);
    landOnBall(b, a);
  }
  TOUCH.closing = inner(a.velocity - b.velocity, TOUCH.normal);
  if (isWornOut(a) || isWornOut(b) || ((a.flags | b.flags) & Flag.jammed && isClosing(a, b)))
    carryOne(a, b);
}

/** A jammed or worn ball slides along the surface. When events run short, it sticks to it. */
function carryAlong(ball: Ball, surfaceVelocity: Row, isTurning: bool): void {
  const normal = TOUCH.normal;
  const closing = inner(ball.velocity - surfaceVelocity, normal);
  if (!isWornOut(ball) && !(ball.has(Flag.jammed) && closing > solverSlack(0))) return;
  // A surface that turns catches a ball up again at once, so each time the path leads it by more.
  const repeats = maximum<f32>(0, ball.wear - <f32>Wear.worn);
  const lead = isTurning ? LEAD_SHARE * repeats * norm(surfaceVelocity) : <f32>0;
  const sliding = ball.velocity - times(normal, closing + lead);
  if (ball.wear > <f32>Wear.spent) stick(ball, surfaceVelocity);
  else carry(ball, WORLD.eventsLeft < 0 ? surfaceVelocity : sliding, 0);
  if (IMPACT.restitution < 1 || square(surfaceVelocity) > 0) ball.willJam = true;
}

/**
 * `TOUCH` holds the normal and the gap. `code` names the surface as `impacts.b` does. Returns
 * whether an obstacle yielded.
 */
export function collideWithSurface(ball: Ball, code: i32, surfaceVelocity: Row): bool {
  const obstacle = obstacleOf(code);
  const normal = TOUCH.normal;
  const owed = owedTo(ball);
  const time = WORLD.elapsed + WORLD.now;
  const point = ball.position + travelUntil(ball, WORLD.now) + times(normal, armOf(ball));
  let restitution = floatAt(WORLD.restitution, ball.item);
  let friction = WORLD.friction;
  let yielding: f32 = 0;
  if (obstacle >= 0) {
    restitution = restitutionWith(obstacle, restitution);
    friction = frictionWith(obstacle, friction);
    yielding = yieldAlong(obstacle, point, normal, time);
  }
  TOUCH.relative = velocityAt(ball, WORLD.now) - surfaceVelocity;
  TOUCH.closing = inner(TOUCH.relative, normal);
  TOUCH.pressing = ball.has(Flag.falls) ? inner(WORLD.gravity, normal) : 0;
  beginImpact(owed, restitution);

  const inverseMass = <f32>1 / ball.mass;
  if (friction > 0) {
    const slip = slipOf(owed, spinOf(ball));
    let slipEase = inverseMass * (WORLD.spinEase + 1);
    if (yielding > 0 && square(slip) > 0)
      slipEase += yieldAlong(obstacle, point, over(slip, norm(slip)), time);
    lean(slip, friction, (inverseMass + yielding) / slipEase);
  }
  let impulse = times(strike(ball, <f32>1 / yielding, 1), -ball.mass);
  if (IMPACT.isReported) report(ball, code, normal, IMPACT.speed, inner(impulse, normal));
  if (IMPACT.isLanding) ledgerOf(ball).bearer = obstacle;
  if (IMPACT.isLanding && yielding == 0) impulse += times(land(ball), ball.mass);
  if (obstacle >= 0) addReaction(obstacle, point, impulse);
  if (yielding > 0) {
    strikeObstacle(obstacle, point, impulse, time);
    surfaceVelocity += times(normal, inner(impulse, normal) * yielding);
  }
  if (IMPACT.isPressed || IMPACT.isLanding) holdSurface(ball, normal);
  if (IMPACT.isLanding && yielding > 0) setOwed(ball, land(ball) + owedTo(ball));
  carryAlong(ball, surfaceVelocity, obstacle >= 0 && obstacleAt(obstacle).isTurning);
  return yielding > 0;
}
