// Begins and ends a stage. In f64, since both ends subtract nearly equal positions.
import { uniformRow } from '../../../core/lanes/rows';
import { parallelFor } from '../../../core/threads/team';
import {
  component,
  isExactPin,
  massAt,
  pieceWith,
  pinOf,
  setComponent,
  setRowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
  weightAt,
} from '../state/body';
import { findStartShape } from '../state/transfer';
import { beginYielders, endYielders } from './yielding';

/**
 * Beyond this, m/dt² would overflow in the solver, and no force could turn the vertex within the
 * step.
 */
const HEAVIEST: f64 = 1e30;
const LEAST_SHARED = 1000;
const LIGHTEST: f64 = 1e-30;
/** The kept factor is dropped when a vertex's weight has changed by more than this share. */
const WEIGHT_DRIFT: f32 = 0.3;

@inline function read(array: usize, offset: usize): f64 {
  return <f64>load<f32>(array + offset);
}

/**
 * Sets up the objective. `Vector.lastMove` gets the move in which only held vertices go anywhere,
 * and `Vector.direction` what the others are predicted to add. Nothing lasting is written.
 */
function beginVertices(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const dt = body.dt;
  const lead = body.lead;
  const width = (<usize>body.dim) << 2;
  for (let vertex = <usize>begin * VERTEX; vertex < <usize>end * VERTEX; vertex += VERTEX) {
    const pin = pinOf(body, vertex);
    const given = <f64>massAt(body, vertex);
    const inertia = given / (dt * dt);
    const isExact = isExactPin(body, pin);
    const isFree = given > 0 && inertia < HEAVIEST && !isExact;
    const spring = pin >= 0 && !isExact ? <f64>body.pinStiffness : 0;
    const weight = isFree ? <f32>(max(inertia, LIGHTEST) + spring) : 0;
    const keptWeight = load<f32>(vectorOf(body, Vector.keptWeight) + vertex);
    if (abs(weight - keptWeight) > WEIGHT_DRIFT * weight) body.isOutdated = 1;
    setRowAt(body, Vector.weight, vertex, uniformRow(weight, body.dim));
    findStartShape(body, vertex, pieceWith(body, vertex).begin);
    for (let axis: usize = 0; axis < width; axis += 4) {
      const at = vertex + axis;
      const x = component(body, Vector.origin, at) + component(body, Vector.fine, at);
      const velocity = component(body, Vector.velocity, at);
      const acceleration = component(body, Vector.acceleration, at);
      const toPin = pin >= 0 ? read(body.pinTargets, <usize>pin * width + axis) - x : 0;
      const force = component(body, Vector.force, at);
      const drift = lead * velocity;
      const coasting = drift + dt * (velocity + lead * acceleration);
      const heldMove = isExact ? body.pinShare * toPin : drift + dt * velocity;
      const loaded = inertia * coasting + given * read(body.gravity, axis) + force + spring * toPin;
      setComponent(body, Vector.drift, at, drift);
      setComponent(body, Vector.load, at, isFree ? loaded : 0);
      setComponent(body, Vector.lastMove, at, isFree ? 0 : heldMove);
      setComponent(body, Vector.direction, at, isFree ? coasting + dt * dt * acceleration : 0);
    }
  }
}

/** Applies `Vector.move`. A component that would overflow stays where it is, at rest. */
function endVertices(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const width = (<usize>body.dim) << 2;
  const rate = 1 / body.dt;
  for (let vertex = <usize>begin * VERTEX; vertex < <usize>end * VERTEX; vertex += VERTEX) {
    const isCoasting = !isExactPin(body, pinOf(body, vertex)) && weightAt(body, vertex) == 0;
    for (let at = vertex; at < vertex + width; at += 4) {
      const move = component(body, Vector.move, at);
      const x = component(body, Vector.origin, at) + component(body, Vector.fine, at) + move;
      const before = <f32>component(body, Vector.velocity, at);
      const velocity = isCoasting
        ? before
        : <f32>((move - component(body, Vector.drift, at)) * rate);
      const led = isCoasting ? 0 : body.lead * component(body, Vector.acceleration, at);
      const acceleration = <f32>((<f64>velocity - <f64>before - led) * rate);
      const position = <f32>x;
      const isFinite = position - position + (acceleration - acceleration) == 0;
      if (isFinite) setComponent(body, Vector.origin, at, position);
      setComponent(body, Vector.fine, at, isFinite ? x - <f64>position : 0);
      setComponent(body, Vector.velocity, at, isFinite ? velocity : 0);
      setComponent(body, Vector.acceleration, at, isFinite ? acceleration : 0);
      setComponent(body, Vector.move, at, 0);
    }
  }
}

/** Begins the stage that the record describes. */
export function softBodyBegin(body: Solid): void {
  body.isOutdated = 0;
  parallelFor(beginVertices, changetype<usize>(body), body.count, 4, LEAST_SHARED);
  beginYielders(body);
}

export function applyMove(body: Solid): void {
  endYielders(body);
  parallelFor(endVertices, changetype<usize>(body), body.count, 4, LEAST_SHARED);
}
