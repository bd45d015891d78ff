// A die or a tray during a step. Each has a clock of its own, and a constant force and torque.
import { cross, norm, Row, times } from '../../../core/lanes/rows';
import { Matrix, matrixAt, solve } from '../../../geometry/rotations/matrices';
import {
  compose,
  normalised,
  quaternionOf,
  renormalised,
  rotationBy,
  setAxes,
} from '../../../geometry/rotations/quaternions';
import { DieStatus } from './records';
import { DieShape } from './shape';

/** In radians: a piece of the wobble, whose phase is then right to about 1e-3. */
const WOBBLE_PIECE: f32 = 0.1;
const MOST_WOBBLE_PIECES: f32 = 4096;
const MIDPOINT_ITERATIONS = 5;

@unmanaged export class Body {
  /** From where the tray's centre was when the step began. All vectors are on the world's axes. */
  position: Row;
  velocity: Row;
  acceleration: Row;
  spin: Row;
  /** The angular momentum times `inverseInertia`, so for an isotropic shape the same as `spin`. */
  momentum: Row;
  /** The rate of `momentum`. */
  torque: Row;
  attitude: Row;
  private axisX: Row;
  private axisY: Row;
  private axisZ: Row;
  /** Its acceleration with no contact. That of a fixed body comes from the turning of the tray. */
  gravity: Row;
  /** The pose of a fixed body on the tray's axes. */
  homePosition: Row;
  homeAttitude: Row;
  /** What the solver has made of the velocity and the spin, and has added to the momentum. */
  solvedVelocity: Row;
  solvedSpin: Row;
  kick: Row;
  /** Since the step began: the time that the state is for, and that of the next visit. */
  time: f64;
  due: f64;
  inverseMass: f32;
  inverseInertia: f32;
  size: f32;
  radius: f32;
  gauge: f32;
  /** For how long it has been supported and slow. */
  calmTime: f32;
  /** For how long it has slipped, and how often it has been nudged: see rest/leaning.ts. */
  slipTime: f32;
  nudges: i32;
  shape: DieShape;
  status: DieStatus;
  /** In its tray. */
  index: i32;
  /** A bit for each die whose separation from this one the current visit has found. */
  separated: u32;
  heldPoints: i32;
  isSlow: bool;
  isSlipping: bool;
  isIsotropic: bool;

  /** The rotation matrix. */
  @inline get axes(): Matrix {
    return matrixAt(this, offsetof<Body>('axisX'));
  }

  @inline velocityAt(point: Row): Row {
    return this.velocity + cross(this.spin, point - this.position);
  }

  @inline positionAfter(time: f32): Row {
    return this.position + times(this.velocity + times(this.acceleration, <f32>0.5 * time), time);
  }

  /** A direction on the body's own axes, times its size: its product with a corner is a length. */
  @inline gradientOf(direction: Row): Row {
    return times(this.axes.applyTransposed(direction), this.size);
  }

  /** Whether it moves with the tray, whatever strikes it. */
  @inline get isFixed(): bool {
    return this.status >= DieStatus.kept;
  }

  /** From the centre to a point of the shape. */
  @inline armTo(point: Row): Row {
    return this.axes.apply(times(point, this.size));
  }
}

export const BODY_BYTES: usize = (offsetof<Body>() + 15) & ~15;

function deviationOf(body: Body, momentum: Row): Row {
  return body.axes.apply(body.shape.deviation.apply(body.axes.applyTransposed(momentum)));
}

@inline export function spinOf(body: Body, momentum: Row): Row {
  if (body.isIsotropic) return momentum;
  return momentum + deviationOf(body, momentum);
}

export function momentumOf(body: Body, spin: Row): Row {
  if (body.isIsotropic) return spin;
  const deviation = body.shape.deviation;
  const x = deviation.x + f32x4(1, 0, 0, 0);
  const y = deviation.y + f32x4(0, 1, 0, 0);
  const z = deviation.z + f32x4(0, 0, 1, 0);
  return body.axes.apply(solve(x, y, z, body.axes.applyTransposed(spin)));
}

/** The angular acceleration, by Euler's equations. */
@inline export function spinRateOf(body: Body): Row {
  if (body.isIsotropic) return body.torque;
  return spinOf(body, body.torque - cross(body.spin, body.momentum));
}

/**
 * The part of a free rotation that comes from the inertia's deviation, on the body's own axes. It
 * uses the implicit midpoint rule, which keeps both the energy and the angular momentum.
 */
function wobbleOf(body: Body, worldMomentum: Row, time: f32): Row {
  const deviation = body.shape.deviation;
  let momentum = body.axes.applyTransposed(worldMomentum);
  const rate = norm(deviation.apply(momentum)) + norm(body.spin);
  const wanted = ceil<f32>((rate * time) / WOBBLE_PIECE);
  const pieces = wanted < MOST_WOBBLE_PIECES ? wanted : MOST_WOBBLE_PIECES;
  const halfPiece = (<f32>0.5 * time) / pieces;
  let wobble = f32x4(0, 0, 0, 1);
  for (let piece: f32 = 0; piece < pieces; piece++) {
    let halfTurn = times(deviation.apply(momentum), halfPiece);
    let middle = momentum;
    for (let iteration = 0; iteration < MIDPOINT_ITERATIONS; iteration++) {
      middle = momentum + cross(middle, halfTurn);
      halfTurn = times(deviation.apply(middle), halfPiece);
    }
    momentum += times(cross(middle, halfTurn), 2);
    wobble = normalised(compose(wobble, quaternionOf(halfTurn, 1)));
  }
  return wobble;
}

/** A free rotation is a steady turn about the momentum, and a wobble. The two commute. */
function flyFor(body: Body, time: f32): void {
  body.position = body.positionAfter(time);
  body.velocity += times(body.acceleration, time);
  const meanMomentum = body.momentum + times(body.torque, <f32>0.5 * time);
  let attitude = body.attitude;
  if (!body.isIsotropic) attitude = compose(attitude, wobbleOf(body, meanMomentum, time));
  attitude = renormalised(compose(rotationBy(times(meanMomentum, time)), attitude));
  body.attitude = attitude;
  setAxes(body.axes, attitude);
  body.momentum += times(body.torque, time);
  body.spin = spinOf(body, body.momentum);
  if (body.isSlow) body.calmTime += time;
  if (body.isSlipping) body.slipTime += time;
}

/** Brings a body's clock to `time`. */
@inline export function advance(body: Body, time: f64): void {
  if (time > body.time && body.status < DieStatus.asleep) flyFor(body, <f32>(time - body.time));
  body.time = time;
}
