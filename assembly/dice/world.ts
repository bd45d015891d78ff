// One world in f64, as the second pass of a step works on it. It lives in the thread's scratch.
import { threadScratch } from '../pack/memory';
import { DiceBatch, DiceColumn } from './batch';

/** A corner touches a wall within this fraction of the die's radius. */
const SLOP = 4e-6;

/** One of the six coordinates of q. */
@unmanaged export class Coordinate {
  value: f64;
  rate: f64;
  acceleration: f64;
  inverseMass: f64;
  trait: f64;
  gravity: f32;
  /** Its place in a plane. */
  offset: usize;
}

/** Three coordinates, by name. */
@unmanaged export class Body {
  x: f64; vx: f64; ax: f64; inverseMass: f64; halfX: f64; private xRest: f64;
  y: f64; vy: f64; ay: f64; private yInverseMass: f64; halfY: f64; private yRest: f64;
  angle: f64; spin: f64; alpha: f64; inverseInertia: f64; material: f64;
}

/** Where the parts of a world lie, from its start. */
export const enum Part { die = 128, box = 272, pose = 416, trialPose = 576, rows = 736, end = 2048 }

/** A set of contacts has the bit 4·wall + corner for each. */
@unmanaged export class World {
  /** From the centre to a corner. */
  dieRadius: f64;
  boxRadius: f64;
  slop: f64;
  /** Since the step began, and until the end of the current slice of it. */
  time: f64;
  timeLeft: f64;
  /** A bound on the second derivative of every gap in free flight. */
  bend: f64;
  /** A touching corner that is slower than this stays within about `slop` of its wall. */
  stillSpeed: f64;
  /** No corner, held ones aside, can reach a wall sooner. */
  clearTime: f64;
  /** The gap of the deepest contact, or 0 if none is below that. */
  leastGap: f64;
  /** The coefficient, or 0 while the die slips out of a lean. */
  friction: f64;
  batch: DiceBatch;
  index: i32;
  touching: i32;
  /** The touching contacts that are still. */
  held: i32;
  deepest: i32;
  isStruck: bool;
  rowsEnd: usize;

  @inline get die(): Body {
    return changetype<Body>(changetype<usize>(this) + Part.die);
  }

  @inline get box(): Body {
    return changetype<Body>(changetype<usize>(this) + Part.box);
  }

  @inline coordinate(index: i32): Coordinate {
    return changetype<Coordinate>(changetype<usize>(this.die) + <usize>index * offsetof<Coordinate>());
  }

  /** From the box's centre to a wall. */
  @inline depthOf(wall: i32): f64 {
    return wall & 1 ? this.box.halfY : this.box.halfX;
  }
}

@inline export function lengthOf(x: f64, y: f64): f64 {
  return sqrt(x * x + y * y);
}

export function loadWorld(batch: DiceBatch, index: i32): World {
  const world = changetype<World>(threadScratch), planeBytes = batch.arrayBytes * 6;
  for (let place = 0; place < 6; place++) {
    const axis = place < 3 ? place : place - 3, coordinate = world.coordinate(place);
    const offset = batch.arrayBytes * (place - (axis & 1)) + (axis < 2 ? 8 * index + 4 * axis : 4 * index);
    const values = batch.planes + offset, columns = batch.columnsOf(offset), inverseMass = load<f32>(columns, DiceColumn.inverseMass);
    coordinate.offset = offset;
    coordinate.value = <f64>load<f32>(values) + (load<f32>(values) == load<f32>(columns, DiceColumn.seen) ? load<f32>(columns, DiceColumn.low) : 0);
    coordinate.rate = load<f32>(values + planeBytes);
    coordinate.gravity = axis < 2 && inverseMass > 0 ? load<f32>(changetype<usize>(batch) + 4 * axis) : 0;
    coordinate.acceleration = <f64>load<f32>(values + 2 * planeBytes) * inverseMass + coordinate.gravity;
    coordinate.inverseMass = inverseMass;
    coordinate.trait = load<f32>(columns, DiceColumn.trait);
  }
  world.batch = batch;
  world.index = index;
  world.dieRadius = lengthOf(world.die.halfX, world.die.halfY);
  world.boxRadius = lengthOf(world.box.halfX, world.box.halfY);
  world.slop = SLOP * world.dieRadius;
  world.time = world.timeLeft = 0;
  return world;
}

export function storeWorld(world: World): void {
  const batch = world.batch;
  for (let place = 0; place < 6; place++) {
    const coordinate = world.coordinate(place), values = batch.planes + coordinate.offset, columns = batch.columnsOf(coordinate.offset);
    const high = <f32>coordinate.value;
    store<f32>(values, high);
    store<f32>(columns, high, DiceColumn.seen);
    store<f32>(columns, <f32>(coordinate.value - high), DiceColumn.low);
    store<f32>(values + batch.arrayBytes * 6, <f32>coordinate.rate);
  }
}

/** Where free flight takes a coordinate. */
@inline export function flown(coordinate: Coordinate, time: f64): f64 {
  return coordinate.value + (coordinate.rate + 0.5 * time * coordinate.acceleration) * time;
}

export function fly(world: World, time: f64): void {
  for (let place = 0; place < 6; place++) {
    const coordinate = world.coordinate(place);
    coordinate.value = flown(coordinate, time);
    coordinate.rate += coordinate.acceleration * time;
  }
  world.time += time;
  world.timeLeft -= time;
}
