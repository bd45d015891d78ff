// One world in f64, as the third pass of a step works on it. It lives in the thread's scratch.
import { LANES } from '../../core/lanes/lanes';
import { threadScratch } from '../../core/pack/memory';
import { entryOf, Log, LOG_BYTES, PAIR_LOGS, RUN } from './advance';
import { DiceBatch, DicePlane } from './batch';

/** A corner touches a wall within this fraction of the die's radius. */
const SLOP = 4e-6;

/** One of the six coordinates of q. */
@unmanaged export class Coordinate {
  value: f64;
  rate: f64;
  acceleration: f64;
  inverseMass: f64;
  trait: f64;
  /** Of its entry in the plane of values. */
  address: usize;
  /** The die's are its flags. */
  force: f32;

  @inline get next(): Coordinate {
    return changetype<Coordinate>(changetype<usize>(this) + offsetof<Coordinate>());
  }
}

/** Three coordinates, by name. `material` is the die's restitution, or the box's friction. */
@unmanaged export class Body {
  x: f64;
  vx: f64;
  ax: f64;
  inverseMass: f64;
  halfX: f64;
  private xRest: f64;
  y: f64;
  vy: f64;
  ay: f64;
  private yInverseMass: f64;
  halfY: f64;
  private yRest: f64;
  angle: f64;
  spin: f64;
  alpha: f64;
  inverseInertia: f64;
  material: f64;
}

export const enum Axis {
  x,
  y,
  angle,
  count,
}

// Where the parts of a world lie, from its start.
const BODY_BYTES: usize = Axis.count * offsetof<Coordinate>();
/** The five vectors of pose.ts, of four f64 each. */
const POSE_BYTES: usize = 160;
const DIE_AT: usize = (offsetof<World>() + 15) & ~15;
const BOX_AT: usize = DIE_AT + BODY_BYTES;
export const POSE_AT: usize = BOX_AT + BODY_BYTES;
export const TRIAL_POSE_AT: usize = POSE_AT + POSE_BYTES;
export const CONSTRAINTS_AT: usize = TRIAL_POSE_AT + POSE_BYTES;
/** With room for three constraints a wall. */
export const WORLD_BYTES: usize = 2048;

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
  /** The sizes of the impulses of the solver's current sweep, summed. */
  pushed: f64;
  /**
   * Floats go to and from functions through these, since JS engines allocate for one that crosses a
   * call.
   */
  argument: f64;
  result: f64;
  batch: DiceBatch;
  index: i32;
  touching: i32;
  /** The touching contacts that are still. */
  held: i32;
  deepest: i32;
  isStruck: bool;
  constraintsEnd: usize;

  @inline get die(): Body {
    return changetype<Body>(changetype<usize>(this) + DIE_AT);
  }

  @inline get box(): Body {
    return changetype<Body>(changetype<usize>(this) + BOX_AT);
  }

  @inline coordinate(index: i32): Coordinate {
    return changetype<Coordinate>(
      changetype<usize>(this.die) + <usize>index * offsetof<Coordinate>(),
    );
  }

  @inline ofDie(axis: Axis): Coordinate {
    return this.coordinate(axis);
  }

  @inline ofBox(axis: Axis): Coordinate {
    return this.coordinate(Axis.count + axis);
  }

  /** From the box's centre to a wall. */
  @inline depthOf(wall: i32): f64 {
    return this.ofBox(wall & 1).trait;
  }
}

@inline function lengthOf(x: f64, y: f64): f64 {
  return sqrt(x * x + y * y);
}

// Without threads the world has a fixed address, which makes the JS back end smaller and faster.
const LONE_WORLD = memory.data(<i32>WORLD_BYTES, 16);

@inline export function currentWorld(): World {
  return changetype<World>(ASC_FEATURE_THREADS ? threadScratch : LONE_WORLD);
}

@inline function read(address: usize, plane: DicePlane, planeBytes: usize): f32 {
  return load<f32>(address + planeBytes * plane);
}

/** `address` is of its entry in the plane of values, and `log` of its lane in the flight's log. */
@inline function loadCoordinate(
  coordinate: Coordinate,
  address: usize,
  log: usize,
  planeBytes: usize,
): void {
  coordinate.address = address;
  coordinate.value = <f64>load<f32>(entryOf(log, Log.value)) + load<f32>(entryOf(log, Log.low));
  coordinate.rate = load<f32>(entryOf(log, Log.rate));
  coordinate.inverseMass = read(address, DicePlane.inverseMass, planeBytes);
  coordinate.force = read(address, DicePlane.force, planeBytes);
  coordinate.acceleration = read(address, DicePlane.gravity, planeBytes);
  coordinate.trait = read(address, DicePlane.trait, planeBytes);
}

/** Loads one axis of both bodies. `item` counts the coordinates of the run's logs. */
@inline function loadAxis(
  world: World,
  axis: Axis,
  address: usize,
  item: usize,
  planeBytes: usize,
): void {
  const log = threadScratch + PAIR_LOGS + (item / LANES) * LOG_BYTES + (item % LANES) * 4;
  const ofBox = world.ofBox(axis);
  loadCoordinate(world.ofDie(axis), address, log, planeBytes);
  loadCoordinate(ofBox, address + planeBytes / 2, entryOf(log, Log.box), planeBytes);
  ofBox.acceleration += ofBox.force * ofBox.inverseMass;
}

/** Loads a world as it was before the flight of the run that starts at `begin`. */
export function loadWorld(world: World, batch: DiceBatch, begin: i32, index: i32): void {
  const planeBytes = batch.arrayBytes * 6;
  const pair = batch.planes + 8 * index;
  const angle = batch.planes + batch.arrayBytes * 2 + 4 * index;
  const place = index - begin;
  loadAxis(world, Axis.x, pair, 2 * place, planeBytes);
  loadAxis(world, Axis.y, pair + 4, 2 * place + 1, planeBytes);
  loadAxis(world, Axis.angle, angle, 2 * RUN + place, planeBytes);
  world.batch = batch;
  world.index = index;
  world.dieRadius = lengthOf(world.die.halfX, world.die.halfY);
  world.boxRadius = lengthOf(world.box.halfX, world.box.halfY);
  world.slop = SLOP * world.dieRadius;
  world.time = world.timeLeft = 0;
}

export function storeWorld(world: World): void {
  const planeBytes = world.batch.arrayBytes * 6;
  let coordinate = world.coordinate(0);
  do {
    const address = coordinate.address;
    const high = <f32>coordinate.value;
    store<f32>(address, high);
    store<f32>(address + planeBytes * DicePlane.rate, <f32>coordinate.rate);
    store<f32>(address + planeBytes * DicePlane.force, coordinate.force);
    store<f32>(address + planeBytes * DicePlane.low, <f32>(coordinate.value - high));
    store<f32>(address + planeBytes * DicePlane.seen, high);
  } while ((coordinate = coordinate.next) != world.coordinate(6));
}

/** Where free flight takes a coordinate. */
@inline export function flown(coordinate: Coordinate, time: f64): f64 {
  return coordinate.value + (coordinate.rate + 0.5 * time * coordinate.acceleration) * time;
}

@inline export function fly(world: World, time: f64): void {
  let coordinate = world.coordinate(0);
  do {
    coordinate.value = flown(coordinate, time);
    coordinate.rate += coordinate.acceleration * time;
  } while ((coordinate = coordinate.next) != world.coordinate(6));
  world.time += time;
  world.timeLeft -= time;
}
