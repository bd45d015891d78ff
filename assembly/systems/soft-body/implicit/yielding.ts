// An obstacle with a mass joins the unknowns when it is first near, for the rest of the step. It
// has two rows in each vector: how far the stage pushes it from its way, and how far that turns it.
// The second is scaled so that both have the obstacle's mass.
import { leverOf } from '../../../collision/obstacles/bounds';
import { pivotOf, poseAt } from '../../../collision/obstacles/motion';
import { moveObstacle, spinFrom } from '../../../collision/obstacles/reactions';
import { obstacleAt } from '../../../collision/obstacles/table';
import { maximum } from '../../../core/lanes/lanes';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  uniformRow,
  zeroRow,
} from '../../../core/lanes/rows';
import {
  addRowAt,
  rowAt,
  setRowAt,
  Solid,
  Vector,
  vectorOf,
  VERTEX,
  verticesEnd,
} from '../state/body';
import { Block, diagonalise } from './block';

/** Its own columns are the rotation vectors for a unit of each part of the second row. */
@unmanaged export class Yielder extends Block {
  center: Row;
  /** What the step has added so far, for each of its rows. */
  velocity: Row;
  spin: Row;
  obstacle: i32;
  /** Of its first row in a vector. */
  offset: usize;
  mass: f32;
  padding: i32;
}

const AGILITY = changetype<Block>(memory.data(offsetof<Block>(), 16));

@inline export function yielderAt(body: Solid, index: i32): Yielder {
  return changetype<Yielder>(body.yielders + <usize>index * offsetof<Yielder>());
}

@inline function velocityAt(yielder: Yielder, row: usize): usize {
  return changetype<usize>(yielder) + offsetof<Yielder>('velocity') + row;
}

/** 0 if the obstacle has not been touched in this step, or does not yield. */
function yielderOf(body: Solid, obstacle: i32): Yielder {
  for (let index = 0; index < body.yielderCount; index++)
    if (yielderAt(body, index).obstacle == obstacle) return yielderAt(body, index);
  return changetype<Yielder>(0);
}

/** The motion of the obstacle's matter at a point that its rows of a vector stand for. */
export function moveOfYielder(body: Solid, vector: Vector, yielder: Yielder, point: Row): Row {
  const rotation = yielder.times(rowAt(body, vector, yielder.offset + VERTEX));
  return rowAt(body, vector, yielder.offset) + cross(rotation, point - yielder.center);
}

/** What a push at a point comes to in the second row. */
export function spinOfImpulse(yielder: Yielder, point: Row, push: Row): Row {
  const torque = cross(point - yielder.center, push);
  return makeRow(inner(yielder.x, torque), inner(yielder.y, torque), inner(yielder.z, torque));
}

export function addAtYielder(
  body: Solid,
  vector: Vector,
  yielder: Yielder,
  point: Row,
  push: Row,
): void {
  addRowAt(body, vector, yielder.offset, push);
  addRowAt(body, vector, yielder.offset + VERTEX, spinOfImpulse(yielder, point, push));
}

function beginYielder(body: Solid, yielder: Yielder): void {
  const dt = <f32>body.dt;
  const lead = <f32>body.lead;
  const weight = yielder.mass / (dt * dt);
  const obstacle = obstacleAt(yielder.obstacle);
  yielder.center = pivotOf(obstacle, poseAt(obstacle, <f32>body.time));
  for (let row: usize = 0; row < 2 * VERTEX; row += VERTEX) {
    const at = yielder.offset + row;
    const velocity = load<Row>(velocityAt(yielder, row));
    const leading = velocity + times(rowAt(body, Vector.acceleration, at), lead);
    const coasting = times(velocity, lead) + times(leading, dt);
    setRowAt(body, Vector.weight, at, uniformRow(weight, 3));
    setRowAt(body, Vector.drift, at, times(velocity, lead));
    setRowAt(body, Vector.load, at, times(coasting, weight));
    setRowAt(body, Vector.lastMove, at, zeroRow());
    setRowAt(body, Vector.direction, at, coasting);
  }
}

/** The obstacle's unknowns, which it is given if it has a mass and there is room; or else 0. */
export function enrolYielder(body: Solid, index: i32): Yielder {
  const obstacle = obstacleAt(index);
  if (obstacle.inverseMass == 0) return changetype<Yielder>(0);
  let yielder = yielderOf(body, index);
  if (changetype<usize>(yielder)) return yielder;
  if (body.yielderCount == body.mostYielders) {
    body.hasGivenUp = 1;
    return yielder;
  }
  yielder = yielderAt(body, body.yielderCount++);
  memory.fill(changetype<usize>(yielder), 0, offsetof<Yielder>());
  yielder.obstacle = index;
  yielder.offset = body.vectorBytes;
  yielder.mass = <f32>1 / obstacle.inverseMass;
  body.vectorBytes += 2 * VERTEX;
  for (let vector = 0; vector < Vector.count; vector++)
    memory.fill(vectorOf(body, vector) + yielder.offset, 0, 2 * VERTEX);

  // The columns are a root of the mass times the inverse of the inertia.
  const pose = poseAt(obstacle, <f32>body.time);
  AGILITY.x = spinFrom(obstacle, pose, makeRow(yielder.mass, 0, 0));
  AGILITY.y = spinFrom(obstacle, pose, makeRow(0, yielder.mass, 0));
  AGILITY.z = spinFrom(obstacle, pose, makeRow(0, 0, yielder.mass));
  diagonalise(AGILITY, yielder);
  yielder.x = times(yielder.x, sqrt(max<f32>(AGILITY.x.x, 0)));
  yielder.y = times(yielder.y, sqrt(max<f32>(AGILITY.y.y, 0)));
  yielder.z = times(yielder.z, sqrt(max<f32>(AGILITY.z.z, 0)));
  beginYielder(body, yielder);
  return yielder;
}

export function beginYielders(body: Solid): void {
  for (let index = 0; index < body.yielderCount; index++)
    beginYielder(body, yielderAt(body, index));
}

/** Moves the obstacles themselves. Their velocities stay here, since a stage may carry them on. */
export function endYielders(body: Solid): void {
  const dt = <f32>body.dt;
  for (let index = 0; index < body.yielderCount; index++) {
    const yielder = yielderAt(body, index);
    for (let row: usize = 0; row < 2 * VERTEX; row += VERTEX) {
      const at = yielder.offset + row;
      const move = rowAt(body, Vector.move, at);
      const velocity = over(move - rowAt(body, Vector.drift, at), dt);
      const gained = velocity - load<Row>(velocityAt(yielder, row));
      setRowAt(body, Vector.acceleration, at, over(gained, dt));
      store<Row>(velocityAt(yielder, row), velocity);
    }
    const shift = rowAt(body, Vector.move, yielder.offset);
    const turn = yielder.times(rowAt(body, Vector.move, yielder.offset + VERTEX));
    if (isFinite(square(shift) + square(turn))) moveObstacle(yielder.obstacle, shift, turn);
  }
}

/** Σ m·Δv²/2 over the obstacles, for `Vector.move`. */
export function joltOfYielders(body: Solid): f64 {
  let jolt: f64 = 0;
  for (let index = 0; index < body.yielderCount; index++) {
    const yielder = yielderAt(body, index);
    for (let row: usize = 0; row < 2 * VERTEX; row += VERTEX) {
      const at = yielder.offset + row;
      const after = over(
        rowAt(body, Vector.move, at) - rowAt(body, Vector.drift, at),
        <f32>body.dt,
      );
      jolt += <f64>(yielder.mass * square(after - load<Row>(velocityAt(yielder, row))));
    }
  }
  return jolt / 2;
}

/** No point of an obstacle is farther from its way after `Vector.move`. */
export function farthestYield(body: Solid): f32 {
  let farthest: f32 = 0;
  for (let index = 0; index < body.yielderCount; index++) {
    const yielder = yielderAt(body, index);
    const turn = yielder.times(rowAt(body, Vector.move, yielder.offset + VERTEX));
    const swing = norm(turn) * leverOf(obstacleAt(yielder.obstacle));
    farthest = maximum<f32>(farthest, norm(rowAt(body, Vector.move, yielder.offset)) + swing);
  }
  return farthest;
}

/** Half of the preconditioner for their rows, whose matrix is their weight. */
export function scaleYielders(body: Solid): void {
  for (let at = verticesEnd(body); at < body.vectorBytes; at += VERTEX) {
    const root = sqrt(rowAt(body, Vector.weight, at).x);
    setRowAt(body, Vector.direction, at, over(rowAt(body, Vector.direction, at), root));
  }
}

/** Between steps, the obstacles are the user's again. */
export function softBodyDismissYielders(body: Solid): void {
  body.yielderCount = 0;
  body.vectorBytes = verticesEnd(body);
}
