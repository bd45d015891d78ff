// The die as the box sees it. Walls 0 to 3 are +x, +y, −x and −y; corners 0 to 3 are (+, +), (−, +), (−, −) and (+, −).
import { storeCosines } from '../lanes/trigonometry';
import { flown, larger, Part, smaller, World } from './world';

/**
 * A pose is a few vectors, each stored as its four components along the walls' outward normals.
 * The component along a wall is the one for the next wall, and corners 2 and 3 are corners 0 and 1 reversed.
 */
export const enum Vector { corner = 0, centre = 64, worldX = 96, dieX = 128 }

@inline export function poseOf(world: World): usize {
  return changetype<usize>(world) + Part.pose;
}

@inline export function component(pose: usize, vector: Vector, wall: i32): f64 {
  return load<f64>(pose + vector + (<usize>(wall & 3) << 3));
}

/** From the die's centre to a corner. */
@inline export function cornerComponent(pose: usize, corner: i32, wall: i32): f64 {
  return component(pose + (<usize>(corner & 1) << 5), Vector.corner, wall + (corner & 2));
}

@inline export function normalX(pose: usize, wall: i32): f64 {
  return component(pose, Vector.worldX, wall);
}

@inline export function normalY(pose: usize, wall: i32): f64 {
  return component(pose, Vector.worldX, wall + 3);
}

@inline function storeVector(address: usize, x: f64, y: f64): void {
  store<f64>(address, x);
  store<f64>(address, y, 8);
  store<f64>(address, -x, 16);
  store<f64>(address, -y, 24);
}

/** Finds the pose that free flight reaches after `time`. */
export function findPose(world: World, pose: usize, time: f64): void {
  const die = world.die, box = world.box;
  storeCosines(pose + Vector.worldX, -flown(box.angle, box.spin, box.alpha, time));
  storeCosines(pose + Vector.dieX, flown(die.angle - box.angle, die.spin - box.spin, -box.alpha, time));
  const x = flown(die.x - box.x, die.vx - box.vx, die.ax - box.ax, time), y = flown(die.y - box.y, die.vy - box.vy, die.ay - box.ay, time);
  storeVector(pose + Vector.centre, x * normalX(pose, 0) + y * normalY(pose, 0), x * normalX(pose, 1) + y * normalY(pose, 1));
  const cos = component(pose, Vector.dieX, 0), sin = component(pose, Vector.dieX, 1), halfX = die.halfX, halfY = die.halfY;
  storeVector(pose + Vector.corner, halfX * cos - halfY * sin, halfX * sin + halfY * cos);
  storeVector(pose + Vector.corner + 32, -halfX * cos - halfY * sin, halfY * cos - halfX * sin);
}

/** How far the die's centre may be from the box's along an axis of the box. Below 0, the die does not fit at its angle. */
@inline export function playOf(world: World, axis: i32): f64 {
  const pose = poseOf(world);
  return world.depthOf(axis) - larger(abs(cornerComponent(pose, 0, axis)), abs(cornerComponent(pose, 1, axis)));
}

/** How far the die reaches through a wall. */
export function overlapOf(world: World): f64 {
  const pose = poseOf(world);
  return larger(abs(component(pose, Vector.centre, 0)) - playOf(world, 0), abs(component(pose, Vector.centre, 1)) - playOf(world, 1));
}

const NEWTON_STEPS = 16;
const LARGEST_TURN = 0.2;

/**
 * Turns the die until it fits, by Newton's method. If that fails it starts afresh from 0°, 45° and 90°,
 * one of which leads to a fit for any die that has one.
 */
function turnToFit(world: World): void {
  const pose = poseOf(world), die = world.die, box = world.box;
  for (let step = 1; step < 4 * NEWTON_STEPS; step++) {
    const axis = <i32>(playOf(world, 1) < playOf(world, 0)), play = playOf(world, axis);
    if (play >= -0.5 * world.slop) return;
    const corner = <i32>(abs(cornerComponent(pose, 0, axis)) < abs(cornerComponent(pose, 1, axis)));
    const slope = cornerComponent(pose, corner, axis + (cornerComponent(pose, corner, axis) > 0 ? 3 : 1)), tilt = die.angle - box.angle;
    let turn = larger(-LARGEST_TURN, smaller(LARGEST_TURN, play / slope));
    if (step % NEWTON_STEPS == 0) turn = Math.PI * (floor(tilt / Math.PI) + 0.25 * (step / NEWTON_STEPS - 1)) - tilt;
    if (die.inverseInertia == 0 && box.inverseInertia > 0) box.angle -= turn;
    else die.angle += turn;
    findPose(world, pose, 0);
  }
}

/** Finds the present pose. A die that is outside is put back by the shortest way, with no change of velocity. */
export function confine(world: World): void {
  const pose = poseOf(world);
  findPose(world, pose, 0);
  if (!(overlapOf(world) > world.slop)) return;
  turnToFit(world);
  const movesDie = world.die.inverseMass > 0, body = movesDie ? world.die : world.box;
  for (let wall = 0; wall < 4; wall++) {
    const excess = larger(0, component(pose, Vector.centre, wall) - larger(0, playOf(world, wall))) * (movesDie ? 1 : -1);
    body.x -= excess * normalX(pose, wall);
    body.y -= excess * normalY(pose, wall);
  }
  findPose(world, pose, 0);
}
