// Between the user's arrays and the solver's vectors. In f64, since both ends subtract nearly equal
// positions.
import { indexAt } from '../lanes/lists';
import { parallelFor } from '../threads/team';
import { Solid, Vector, vectorOf, VERTEX } from './body';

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
 * Sets up the objective, and sums the energies that need no mesh. `Vector.lastMove` gets the move
 * in which only held vertices go anywhere, and `Vector.direction` what the others are predicted to
 * add. Nothing lasting is written.
 */
function beginVertices(context: usize, begin: i32, end: i32): void {
  const body = changetype<Solid>(context);
  const dt = body.dt;
  const width = (<usize>body.dim) << 2;
  const position = body.position;
  const rest = body.restPosition;
  const pinStiffness = <f64>body.pinStiffness;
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
    const isFree = given > 0 && inertia < HEAVIEST && !(pin >= 0 && pinStiffness == Infinity);
    const spring = pin >= 0 && pinStiffness < Infinity ? pinStiffness : 0;
    const weight = isFree ? <f32>(max(inertia, LIGHTEST) + spring) : 0;
    const row = <usize>vertex * VERTEX;
    if (abs(weight - load<f32>(vectorOf(body, Vector.keptWeight) + row)) > WEIGHT_DRIFT * weight)
      body.isOutdated = 1;
    for (let axis: usize = 0; axis < width; axis += 4) {
      const user = index * width + axis;
      const at = row + axis;
      const origin = load<f32>(position + user);
      const remainder = load<f32>(vectorOf(body, Vector.remainder) + at);
      const fine = origin + remainder == origin ? remainder : 0;
      const x = <f64>origin + <f64>fine;
      const velocity = read(body.velocity, user);
      const toPin = pin >= 0 ? read(body.pinTargets, <usize>pin * width + axis) - x : 0;
      const force = read(body.force, user);
      const gravity = mass * read(body.gravity, axis);
      store<f32>(vectorOf(body, Vector.origin) + at, origin);
      store<f32>(vectorOf(body, Vector.fine) + at, fine);
      store<f32>(
        vectorOf(body, Vector.startShape) + at,
        <f32>(x - read(rest, user) - (read(position, anchor + axis) - read(rest, anchor + axis))),
      );
      store<f32>(vectorOf(body, Vector.weight) + at, weight);
      store<f32>(
        vectorOf(body, Vector.load) + at,
        isFree ? <f32>(inertia * dt * velocity + gravity + force + spring * toPin) : 0,
      );
      store<f32>(
        vectorOf(body, Vector.lastMove) + at,
        isFree ? 0 : <f32>(pin >= 0 && pinStiffness == Infinity ? toPin : dt * velocity),
      );
      store<f32>(
        vectorOf(body, Vector.direction) + at,
        isFree ? <f32>(dt * (velocity + dt * read(vectorOf(body, Vector.acceleration), at))) : 0,
      );
      kinetic += mass * velocity * velocity;
      potential += 0.5 * spring * toPin * toPin - gravity * x;
      total += x + velocity + toPin + force;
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
    const pin = body.pinStiffness == Infinity ? indexAt(body.pins, vertex) : -1;
    for (let axis: usize = 0; axis < width; axis += 4) {
      const user = index * width + axis;
      const at = <usize>vertex * VERTEX + axis;
      const move = read(vectorOf(body, Vector.move), at);
      const x =
        pin >= 0
          ? read(body.pinTargets, <usize>pin * width + axis)
          : read(vectorOf(body, Vector.origin), at) + read(vectorOf(body, Vector.fine), at) + move;
      const before = load<f32>(body.velocity + user);
      const isCoasting = pin < 0 && load<f32>(vectorOf(body, Vector.weight) + at) == 0;
      const velocity = isCoasting ? before : <f32>(move * rate);
      const acceleration = <f32>((<f64>velocity - <f64>before) * rate);
      const position = <f32>x;
      const isFinite = position - position + (acceleration - acceleration) == 0;
      if (isFinite || pin >= 0) store<f32>(body.position + user, position);
      store<f32>(body.velocity + user, isFinite ? velocity : 0);
      store<f32>(vectorOf(body, Vector.remainder) + at, isFinite ? <f32>(x - <f64>position) : 0);
      store<f32>(vectorOf(body, Vector.acceleration) + at, isFinite ? acceleration : 0);
    }
  }
}

/**
 * `kinetic` and `potential` are whole only if one thread does all the work, so ask for that with
 * `isAlone`.
 */
export function softBodyBegin(body: Solid, dt: f64, isAlone: bool): void {
  body.dt = dt;
  body.isInvalid = body.isOutdated = 0;
  parallelFor(
    beginVertices,
    changetype<usize>(body),
    body.count,
    4,
    isAlone ? i32.MAX_VALUE : LEAST_SHARED,
  );
}

export function softBodyEnd(body: Solid): void {
  parallelFor(endVertices, changetype<usize>(body), body.count, 4, LEAST_SHARED);
}
