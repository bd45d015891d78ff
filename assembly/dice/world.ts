// One world in f64, as the second pass of a step works on it. It lives in the thread's scratch.
import { threadScratch } from '../pack/memory';
import { BodyArrays, DiceBatch, DiceColumn } from './batch';

/** A corner touches a wall within this fraction of the die's radius. */
const SLOP = 4e-6;

@unmanaged export class Body {
  x: f64;
  y: f64;
  angle: f64;
  vx: f64;
  vy: f64;
  spin: f64;
  ax: f64;
  ay: f64;
  alpha: f64;
  inverseMass: f64;
  inverseInertia: f64;
  halfX: f64;
  halfY: f64;
  /** From the centre to a corner. */
  radius: f64;
}

/** Where the parts of a world lie, from its start. */
export const enum Part { die = 128, box = 256, pose = 384, trialPose = 576, rows = 768, end = 2048 }

/** A set of contacts has the bit 4·wall + corner for each. */
@unmanaged export class World {
  restitution: f64;
  friction: f64;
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
  batch: DiceBatch;
  index: i32;
  touching: i32;
  /** The touching contacts that are still. */
  held: i32;
  isStruck: bool;
  rowsEnd: usize;

  @inline get die(): Body {
    return changetype<Body>(changetype<usize>(this) + Part.die);
  }

  @inline get box(): Body {
    return changetype<Body>(changetype<usize>(this) + Part.box);
  }

  /** From the box's centre to a wall. */
  @inline depthOf(wall: i32): f64 {
    return load<f64>(changetype<usize>(this.box) + (<usize>(wall & 1) << 3), offsetof<Body>('halfX'));
  }
}

@inline export function lengthOf(x: f64, y: f64): f64 {
  return sqrt(x * x + y * y);
}

@inline export function larger(a: f64, b: f64): f64 {
  return a < b ? b : a;
}

@inline export function smaller(a: f64, b: f64): f64 {
  return b < a ? b : a;
}

@inline function loadCoordinate(live: usize, columns: usize): f64 {
  const value = load<f32>(live);
  return <f64>value + (value == load<f32>(columns, DiceColumn.seen) ? <f64>load<f32>(columns) : 0);
}

@inline function storeCoordinate(live: usize, columns: usize, value: f64): void {
  const high = <f32>value;
  store<f32>(live, high);
  store<f32>(columns, high, DiceColumn.seen);
  store<f32>(columns, <f32>(value - high));
}

function loadBody(body: Body, batch: DiceBatch, arrays: BodyArrays, index: usize, columns: usize): void {
  const position = arrays.position + (index << 3), velocity = arrays.velocity + (index << 3);
  body.x = loadCoordinate(position, columns);
  body.y = loadCoordinate(position + 4, columns + 16);
  body.angle = loadCoordinate(arrays.angle + (index << 2), columns + 32);
  body.vx = load<f32>(velocity);
  body.vy = load<f32>(velocity, 4);
  body.spin = load<f32>(arrays.angularVelocity + (index << 2));
  body.inverseMass = 1 / <f64>load<f32>(columns, DiceColumn.mass);
  body.inverseInertia = 1 / <f64>load<f32>(columns, DiceColumn.inertia);
  body.halfX = load<f32>(columns, DiceColumn.halfX);
  body.halfY = load<f32>(columns, DiceColumn.halfY);
  body.radius = lengthOf(body.halfX, body.halfY);
  body.ax = body.inverseMass > 0 ? batch.gravityX : 0;
  body.ay = body.inverseMass > 0 ? batch.gravityY : 0;
  body.alpha = 0;
}

function storeBody(body: Body, arrays: BodyArrays, index: usize, columns: usize): void {
  const position = arrays.position + (index << 3), velocity = arrays.velocity + (index << 3);
  storeCoordinate(position, columns, body.x);
  storeCoordinate(position + 4, columns + 16, body.y);
  storeCoordinate(arrays.angle + (index << 2), columns + 32, body.angle);
  store<f32>(velocity, <f32>body.vx);
  store<f32>(velocity, <f32>body.vy, 4);
  store<f32>(arrays.angularVelocity + (index << 2), <f32>body.spin);
}

export function loadWorld(batch: DiceBatch, index: i32): World {
  const world = changetype<World>(threadScratch), box = world.box, columns = batch.columnsOf(index), force = batch.force + (<usize>index << 3);
  loadBody(world.die, batch, batch.dice, index, columns);
  loadBody(box, batch, batch.boxes, index, columns + DiceColumn.box);
  box.ax += load<f32>(force) * box.inverseMass;
  box.ay += load<f32>(force, 4) * box.inverseMass;
  box.alpha = load<f32>(batch.torque + (<usize>index << 2)) * box.inverseInertia;
  world.batch = batch;
  world.index = index;
  world.restitution = load<f32>(columns, DiceColumn.restitution);
  world.friction = load<f32>(columns, DiceColumn.friction);
  world.slop = SLOP * world.die.radius;
  world.time = 0;
  return world;
}

export function storeWorld(world: World): void {
  const batch = world.batch, columns = batch.columnsOf(world.index);
  storeBody(world.die, batch.dice, world.index, columns);
  storeBody(world.box, batch.boxes, world.index, columns + DiceColumn.box);
}

/** A coordinate after free flight. */
@inline export function flown(value: f64, rate: f64, acceleration: f64, time: f64): f64 {
  return value + (rate + 0.5 * time * acceleration) * time;
}

export function fly(body: Body, time: f64): void {
  body.x = flown(body.x, body.vx, body.ax, time);
  body.y = flown(body.y, body.vy, body.ay, time);
  body.angle = flown(body.angle, body.spin, body.alpha, time);
  body.vx += body.ax * time;
  body.vy += body.ay * time;
  body.spin += body.alpha * time;
}
