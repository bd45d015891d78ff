// Between the user's arrays and the solver's vectors. In f64, since both ends subtract nearly equal
// positions.
import { indexAt } from '../../../core/lanes/lists';
import { parallelFor } from '../../../core/threads/team';
import { Solid, Vector, vectorOf, VERTEX } from '../state/body';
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

@inline export function read(array: usize, offset: usize): f64 {
  return <f64>load<f32>(array + offset);
}

@inline export function component(body: Solid, vector: Vector, at: usize): f64 {
  return read(vectorOf(body, vector), at);
}

@inline function setComponent(body: Solid, vector: Vector, at: usize, value: f64): void {
  store<f32>(vectorOf(body, vector) + at, <f32>value);
}

@inline export function isExactPin(body: Solid, pin: i32): bool {
  return pin >= 0 && (pin >= body.listedPins || body.pinStiffness == Infinity);
}

/**
 * Sets up the objective, and sums the energies that need no mesh. `Vector.lastMove` gets the move
 * in which only held vertices go anywhere, and `Vector.direction` what the others are predicted to
 * add. Nothing lasting is written.
 */
function beginVertices(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const dt = body.dt;
  const lead = body.lead;
  const width = (<usize>body.dim) << 2;
  const position = body.position;
  const rest = body.restPosition;
  let kinetic: f64 = 0;
  let potential: f64 = 0;
  let total: f64 = 0;
  for (let vertex = begin; vertex < end; vertex++) {
    const index = <usize>indexAt(body.order, vertex);
    const anchor = <usize>indexAt(body.anchors, vertex) * width;
    const pin = indexAt(body.pins, vertex);
    const given = read(body.mass, index << 2);
    const mass = given < Infinity ? given : 0;
    const inertia = given / (dt * dt);
    if (!(given >= 0)) body.isInvalid = 1;
    const isExact = isExactPin(body, pin);
    const isFree = given > 0 && inertia < HEAVIEST && !isExact;
    const spring = pin >= 0 && !isExact ? <f64>body.pinStiffness : 0;
    const weight = isFree ? <f32>(max(inertia, LIGHTEST) + spring) : 0;
    const row = <usize>vertex * VERTEX;
    const keptWeight = load<f32>(vectorOf(body, Vector.keptWeight) + row);
    if (abs(weight - keptWeight) > WEIGHT_DRIFT * weight) body.isOutdated = 1;
    for (let axis: usize = 0; axis < width; axis += 4) {
      const user = index * width + axis;
      const at = row + axis;
      const origin = load<f32>(position + user);
      const remainder = load<f32>(vectorOf(body, Vector.remainder) + at);
      const fine = origin + remainder == origin ? remainder : 0;
      const x = <f64>origin + <f64>fine;
      const pieceShift = read(position, anchor + axis) - read(rest, anchor + axis);
      store<f32>(vectorOf(body, Vector.origin) + at, origin);
      store<f32>(vectorOf(body, Vector.fine) + at, fine);
      store<f32>(vectorOf(body, Vector.weight) + at, weight);
      setComponent(body, Vector.startShape, at, x - read(rest, user) - pieceShift);

      const velocity = read(body.velocity, user);
      const acceleration = component(body, Vector.acceleration, at);
      const toPin = pin >= 0 ? read(body.pinTargets, <usize>pin * width + axis) - x : 0;
      const force = read(body.force, user);
      const gravity = mass * read(body.gravity, axis);
      const drift = lead * velocity;
      const coasting = drift + dt * (velocity + lead * acceleration);
      const heldMove = isExact ? body.pinShare * toPin : drift + dt * velocity;
      setComponent(body, Vector.drift, at, drift);
      setComponent(
        body,
        Vector.load,
        at,
        isFree ? inertia * coasting + gravity + force + spring * toPin : 0,
      );
      setComponent(body, Vector.lastMove, at, isFree ? 0 : heldMove);
      setComponent(body, Vector.direction, at, isFree ? coasting + dt * dt * acceleration : 0);
      kinetic += mass * velocity * velocity;
      potential += 0.5 * spring * toPin * toPin - gravity * x;
      total += x + velocity + toPin + force + gravity;
    }
  }
  body.kinetic = kinetic / 2;
  body.potential = potential;
  if (total - total != 0) body.isInvalid = 1;
}

/** Applies `Vector.move`. A component that would overflow stays where it is, at rest. */
function endVertices(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const width = (<usize>body.dim) << 2;
  const rate = 1 / body.dt;
  for (let vertex = begin; vertex < end; vertex++) {
    const index = <usize>indexAt(body.order, vertex);
    const pin = indexAt(body.pins, vertex);
    const isExact = isExactPin(body, pin);
    const hasArrived = isExact && body.pinShare == 1;
    for (let axis: usize = 0; axis < width; axis += 4) {
      const user = index * width + axis;
      const at = <usize>vertex * VERTEX + axis;
      const move = component(body, Vector.move, at);
      const x = hasArrived
        ? read(body.pinTargets, <usize>pin * width + axis)
        : component(body, Vector.origin, at) + component(body, Vector.fine, at) + move;
      const before = load<f32>(body.velocity + user);
      const isCoasting = !isExact && component(body, Vector.weight, at) == 0;
      const velocity = isCoasting
        ? before
        : <f32>((move - component(body, Vector.drift, at)) * rate);
      const led = isCoasting ? 0 : body.lead * component(body, Vector.acceleration, at);
      const acceleration = <f32>((<f64>velocity - <f64>before - led) * rate);
      const position = <f32>x;
      const isFinite = position - position + (acceleration - acceleration) == 0;
      if (isFinite || hasArrived) store<f32>(body.position + user, position);
      store<f32>(body.velocity + user, isFinite ? velocity : 0);
      setComponent(body, Vector.remainder, at, isFinite ? x - <f64>position : 0);
      store<f32>(vectorOf(body, Vector.acceleration) + at, isFinite ? acceleration : 0);
    }
  }
}

/**
 * Begins the stage that the record describes. `kinetic` and `potential` are whole only if one
 * thread does all the work, so ask for that with `isAlone`.
 */
export function softBodyBegin(body: Solid, isAlone: bool): void {
  body.isInvalid = body.isOutdated = 0;
  const leastShared = isAlone ? i32.MAX_VALUE : LEAST_SHARED;
  parallelFor(beginVertices, changetype<usize>(body), body.count, 4, leastShared);
  beginYielders(body);
}

export function applyMove(body: Solid): void {
  parallelFor(endVertices, changetype<usize>(body), body.count, 4, LEAST_SHARED);
  endYielders(body);
}
