// Between the user's arrays and the solver's vectors. In f64, since both ends subtract nearly equal positions.
import { indexAt } from '../lanes/lists';
import { Solid, Vector, VERTEX } from './body';

/** Beyond this, m/dt² would overflow in the solver, and no force could turn the vertex within the step. */
const HEAVIEST: f64 = 1e30;
const LIGHTEST: f64 = 1e-30;
/** The kept factor is dropped when a vertex's weight has changed by more than this share. */
const WEIGHT_DRIFT: f32 = 0.3;

export const enum Start { ready, outdated, invalid }

@inline function read(array: usize, offset: usize): f64 {
  return <f64>load<f32>(array + offset);
}

/**
 * Sets up the objective, and sums the energies that do not need the mesh. `Vector.lastMove` gets the move in which
 * only held vertices go anywhere, and `Vector.direction` what the others are predicted to add. Nothing lasting is written.
 */
export function beginStep(body: Solid, dt: f64): Start {
  const width = <usize>body.dim << 2, step = body.vectorBytes, position = body.position, rest = body.restPosition, pinStiffness = <f64>body.pinStiffness;
  let kinetic: f64 = 0, potential: f64 = 0, total: f64 = 0, reach: f32 = 0, start = Start.ready;
  for (let vertex = 0; vertex < body.count; vertex++) {
    const index = <usize>indexAt(body.order, vertex), anchor = <usize>indexAt(body.anchors, vertex) * width, pin = indexAt(body.pins, vertex);
    const given = read(body.mass, index << 2), mass = given < Infinity ? given : 0, inertia = given / (dt * dt);
    if (!(given >= 0)) return Start.invalid;
    const isFree = given > 0 && inertia < HEAVIEST && !(pin >= 0 && pinStiffness == Infinity);
    const spring = pin >= 0 && pinStiffness < Infinity ? pinStiffness : 0, weight = isFree ? <f32>(max(inertia, LIGHTEST) + spring) : 0;
    const row = body.vectors + <usize>vertex * VERTEX;
    if (abs(weight - load<f32>(row + step * Vector.keptWeight)) > WEIGHT_DRIFT * weight) start = Start.outdated;
    for (let axis: usize = 0; axis < width; axis += 4) {
      const user = index * width + axis, at = row + axis, origin = load<f32>(position + user), remainder = load<f32>(at + step * Vector.remainder);
      const fine = origin + remainder == origin ? remainder : 0, x = <f64>origin + <f64>fine, velocity = read(body.velocity, user);
      const toPin = pin >= 0 ? read(body.pinTargets, <usize>pin * width + axis) - x : 0, force = read(body.force, user), gravity = mass * read(body.gravity, axis);
      store<f32>(at + step * Vector.origin, origin);
      store<f32>(at + step * Vector.fine, fine);
      store<f32>(at + step * Vector.startShape, <f32>(x - read(rest, user) - (read(position, anchor + axis) - read(rest, anchor + axis))));
      store<f32>(at + step * Vector.weight, weight);
      store<f32>(at + step * Vector.load, isFree ? <f32>(inertia * dt * velocity + gravity + force + spring * toPin) : 0);
      store<f32>(at + step * Vector.lastMove, isFree ? 0 : <f32>(pin >= 0 && pinStiffness == Infinity ? toPin : dt * velocity));
      store<f32>(at + step * Vector.direction, isFree ? <f32>(dt * (velocity + dt * read(at, step * Vector.acceleration))) : 0);
      kinetic += mass * velocity * velocity;
      potential += 0.5 * spring * toPin * toPin - gravity * x;
      total += x + velocity + toPin + force;
      reach = max(reach, abs(origin));
    }
  }
  body.kinetic = kinetic / 2;
  body.potential = potential;
  body.reach = reach;
  return total - total == 0 ? start : Start.invalid;
}

/** Applies `Vector.move`. A component that would overflow stays where it is, at rest. */
export function endStep(body: Solid, dt: f64): void {
  const width = <usize>body.dim << 2, step = body.vectorBytes, rate = 1 / dt;
  for (let vertex = 0; vertex < body.count; vertex++) {
    const index = <usize>indexAt(body.order, vertex), pin = body.pinStiffness == Infinity ? indexAt(body.pins, vertex) : -1;
    for (let axis: usize = 0; axis < width; axis += 4) {
      const user = index * width + axis, at = body.vectors + <usize>vertex * VERTEX + axis, move = read(at, step * Vector.move);
      const x = pin >= 0 ? read(body.pinTargets, <usize>pin * width + axis) : read(at, step * Vector.origin) + read(at, step * Vector.fine) + move;
      const before = load<f32>(body.velocity + user), isCoasting = pin < 0 && load<f32>(at + step * Vector.weight) == 0;
      const velocity = isCoasting ? before : <f32>(move * rate), acceleration = <f32>((<f64>velocity - <f64>before) * rate), position = <f32>x;
      const isFinite = position - position + (acceleration - acceleration) == 0;
      if (isFinite || pin >= 0) store<f32>(body.position + user, position);
      store<f32>(body.velocity + user, isFinite ? velocity : 0);
      store<f32>(at + step * Vector.remainder, isFinite ? <f32>(x - <f64>position) : 0);
      store<f32>(at + step * Vector.acceleration, isFinite ? acceleration : 0);
    }
  }
}
