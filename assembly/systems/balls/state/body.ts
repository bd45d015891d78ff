// A ball as the solver sees it.
import { Contact } from '../../../collision/contacts/contact';
import { cross, makeRow, Row, square, times, withoutW, zeroRow } from '../../../core/lanes/rows';
import { inverseMassOf } from '../../../kernels/verlet/law';
import { Ball, freeAccelerationOf, indexOfBall, Mode } from './ball';
import { BallLimits, hasSpin, WORLD } from './world';

/**
 * What the solver reads and writes in every substep. It is a side of a contact, which touches it
 * against the normal.
 */
@unmanaged export class Body {
  /** With the impulses of this substep so far. In 2D its w is the spin. */
  velocity: Row;
  /** From where the slice began to move it. Its w is the inverse mass. */
  moved: Row;
  /** In 3D: angular velocity × radius. */
  spin: Row;
  /** Its velocity after the latest substep. In 2D its w is the spin. */
  last: Row;

  @inline get inverseMass(): f32 {
    return load<f32>(changetype<usize>(this), offsetof<Body>('moved') + 12);
  }

  @inline set inverseMass(value: f32) {
    store<f32>(changetype<usize>(this), value, offsetof<Body>('moved') + 12);
  }

  @inline get solvedSpin(): Row {
    return WORLD.dim == 3 ? this.spin : makeRow(0, 0, this.velocity.w);
  }

  @inline turn(change: Row): void {
    if (WORLD.dim == 3) this.spin += change;
    else this.velocity += f32x4(0, 0, 0, change.z);
  }

  @inline velocityAt(contact: Contact): Row {
    const velocity = withoutW(this.velocity);
    return hasSpin() ? velocity + cross(contact.normal, this.solvedSpin) : velocity;
  }

  @inline inverseMassAlong(contact: Contact, direction: Row): f32 {
    return this.inverseMass * easeAlong(contact, direction);
  }

  @inline push(contact: Contact, impulse: Row): void {
    const change = times(impulse, this.inverseMass);
    this.velocity += change;
    if (hasSpin()) this.turn(spinFromPush(contact.normal, change));
  }
}

/** How much more easily a ball's surface gives than its centre, since it turns too. */
@inline export function easeAlong(contact: Contact, direction: Row): f32 {
  return <f32>1 + WORLD.spinEase * square(cross(contact.normal, direction));
}

/** The spin that goes with a change of velocity, if that comes from a push against `normal`. */
@inline export function spinFromPush(normal: Row, change: Row): Row {
  return times(cross(change, normal), WORLD.spinEase);
}

/** The rest of what a slice knows of a ball that spins, or that the solver moves. */
@unmanaged export class Ledger {
  /** The velocity that it would have had at time 0, to be as it is now without its contacts. */
  unpushed: Row;
  /** Its mean spin over the slice, less half of its last. */
  meanSpin: Row;
  /** Where it was, and how it went, when the solver began to move it. Each has a bound in its w. */
  origin: Row;
  heading: Row;

  /**
   * Once the slice has been written back, what it has changed of the spin takes the mean's place.
   */
  @inline get spinChange(): Row {
    return this.meanSpin;
  }

  @inline set spinChange(change: Row) {
    this.meanSpin = change;
  }

  /** How far it may be from its course, and from the centre of its envelope. */
  @inline setBounds(leeway: f32, slack: f32): void {
    store<f32>(changetype<usize>(this), leeway * leeway, offsetof<Ledger>('heading') + 12);
    store<f32>(changetype<usize>(this), slack * slack, offsetof<Ledger>('origin') + 12);
  }

  @inline get squaredLeeway(): f32 {
    return load<f32>(changetype<usize>(this), offsetof<Ledger>('heading') + 12);
  }

  @inline get squaredSlack(): f32 {
    return load<f32>(changetype<usize>(this), offsetof<Ledger>('origin') + 12);
  }
}

/**
 * A row of a ball in 3D, in an array of its own. Every substep goes through all last spins, and
 * would otherwise bring each ledger into the cache.
 */
@unmanaged export class Spin {
  row: Row;
}

/** After the latest substep or impact. */
@inline export function lastSpinAt(index: i32): Spin {
  return changetype<Spin>(WORLD.lastSpins + <usize>index * sizeof<Row>());
}

/** As a ledger's `unpushed`. */
@inline export function unpushedSpinAt(index: i32): Spin {
  return changetype<Spin>(WORLD.unpushedSpins + <usize>index * sizeof<Row>());
}

/** Notes a change of spin that `relax` is to leave alone. */
function noteSpin(ball: Ball, spin: Row): void {
  if (WORLD.dim == 3) unpushedSpinAt(indexOfBall(ball)).row += spin;
  else ledgerOf(ball).unpushed += f32x4(0, 0, 0, spin.z);
}

/** The same for a change of velocity, which came against `normal`. */
export function noteKick(ball: Ball, normal: Row, change: Row): void {
  ledgerOf(ball).unpushed += change;
  noteSpin(ball, spinFromPush(normal, change));
}

@inline export function bodyAt(index: i32): Body {
  return changetype<Body>(WORLD.bodies + <usize>index * BallLimits.recordBytes);
}

@inline export function ledgerAt(index: i32): Ledger {
  return changetype<Ledger>(WORLD.ledgers + <usize>index * BallLimits.recordBytes);
}

@inline export function bodyOf(ball: Ball): Body {
  return changetype<Body>(changetype<usize>(ball) - WORLD.balls + WORLD.bodies);
}

@inline export function ledgerOf(ball: Ball): Ledger {
  return changetype<Ledger>(changetype<usize>(ball) - WORLD.balls + WORLD.ledgers);
}

@inline export function ballOf(body: Body): Ball {
  return changetype<Ball>(changetype<usize>(body) - WORLD.bodies + WORLD.balls);
}

@inline export function indexOfBody(body: Body): i32 {
  return <i32>((changetype<usize>(body) - WORLD.bodies) / BallLimits.recordBytes);
}

/** Between two passes of the solver, for a ball of any mode. */
@inline export function spinOf(ball: Ball): Row {
  if (!hasSpin()) return zeroRow();
  return WORLD.dim == 3 ? lastSpinAt(indexOfBall(ball)).row : makeRow(0, 0, bodyOf(ball).last.w);
}

/** Changes what `spinOf` gives. */
export function addSpin(ball: Ball, spin: Row): void {
  if (WORLD.dim == 3) lastSpinAt(indexOfBall(ball)).row += spin;
  else bodyOf(ball).last += f32x4(0, 0, 0, spin.z);
}

/** The spin that other systems give a ball in so many seconds. */
export function twistOver(ball: Ball, seconds: f32): Row {
  return times(load<Row>(WORLD.twists + <usize>ball.item * sizeof<Row>()), ball.radius * seconds);
}

/** The solver repeats what it finds in a body, so one substep's twist goes on as a torque. */
function twistBody(ball: Ball): void {
  addSpin(ball, twistOver(ball, WORLD.substepEnd));
  bodyOf(ball).turn(twistOver(ball, WORLD.substepEnd + WORLD.substep));
  noteSpin(ball, twistOver(ball, WORLD.span));
}

/** Starts a ball's body off with a velocity, and with the free acceleration of one substep. */
export function loadBody(ball: Ball, velocity: Row): void {
  const body = bodyOf(ball);
  const ledger = ledgerOf(ball);
  const spin = spinOf(ball);
  const isMovable = ball.mode != Mode.driven;
  body.last = WORLD.dim == 2 ? velocity + f32x4(0, 0, 0, spin.z) : velocity;
  body.velocity = body.last + times(freeAccelerationOf(ball), isMovable ? WORLD.substep : 0);
  body.spin = spin;
  body.moved = zeroRow();
  body.inverseMass = inverseMassOf<f32>(ball.mass);
  ledger.origin = ball.position;
  ledger.heading = velocity;
  ledger.unpushed = body.last - times(freeAccelerationOf(ball), WORLD.substepEnd);
  if (WORLD.dim == 3) unpushedSpinAt(indexOfBall(ball)).row = spin;
  if (WORLD.twists != 0) twistBody(ball);
}

function renewPath(ball: Ball): void {
  const body = bodyOf(ball);
  const velocity = withoutW(body.last);
  ball.position = withoutW(ledgerOf(ball).origin + (body.moved - times(velocity, WORLD.substep)));
  ball.velocity = velocity;
  ball.since = WORLD.substepStart;
  if (ball.mode == Mode.jammed || ball.isWaiting) ball.wear = 0;
  ball.isWaiting = false;
}

/** Gives a ball that the solver moves the path of this substep, unless it has it. */
@inline export function takePath(ball: Ball): void {
  if (ball.isStepped && ball.since < WORLD.substepStart) renewPath(ball);
}

/**
 * An impact changes the velocity of a ball that has caught up. It came against `normal`. The solver
 * repeats only its own impulses, so both of a body's velocities change alike.
 */
export function deflect(ball: Ball, normal: Row, change: Row): void {
  const body = bodyOf(ball);
  ball.velocity += change;
  ball.turns++;
  if (ball.isStepped) {
    body.velocity += change;
    body.last += change;
    body.moved += times(change, WORLD.substepEnd - WORLD.now);
    noteKick(ball, normal, change);
  }
  if (!hasSpin()) return;
  const ledger = ledgerOf(ball);
  const spin = spinFromPush(normal, change);
  ledger.meanSpin += times(spin, <f32>0.5 - WORLD.now / WORLD.span);
  if (ball.isStepped) body.turn(spin);
  addSpin(ball, spin);
}
