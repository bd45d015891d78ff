// The die as the box sees it. Walls 0 to 3 are +x, +y, −x and −y; corners 0 to 3 are (+, +), (−,
// +), (−, −) and (+, −).
import { storeCosines } from '../../core/lanes/trigonometry';
import { Axis, flown, POSE_AT, World } from './world';

/**
 * A pose is a few vectors, each stored as its four components along the walls' outward normals.
 * The component along a wall is the one for the next wall, and corners 2 and 3 are corners 0 and 1
 * reversed.
 */
export const enum Vector {
  corner = 0,
  secondCorner = 32,
  centre = 64,
  worldX = 96,
  dieX = 128,
}

@inline export function poseOf(world: World): usize {
  return changetype<usize>(world) + POSE_AT;
}

@inline export function component(pose: usize, vector: Vector, wall: i32): f64 {
  return load<f64>(pose + vector + ((<usize>(wall & 3)) << 3));
}

/** From the die's centre to a corner. */
@inline export function cornerComponent(pose: usize, corner: i32, wall: i32): f64 {
  const stored = pose + <usize>(corner & 1) * Vector.secondCorner;
  const halfTurn = corner & 2;
  return component(stored, Vector.corner, wall + halfTurn);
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
@inline export function findPose(world: World, pose: usize, time: f64): void {
  world.argument = time;
  fillPose(world, pose);
}

function fillPose(world: World, pose: usize): void {
  const time = world.argument;
  const boxAngle = flown(world.ofBox(Axis.angle), time);
  const halfX = world.die.halfX;
  const halfY = world.die.halfY;
  storeCosines(pose + Vector.worldX, -boxAngle);
  storeCosines(pose + Vector.dieX, flown(world.ofDie(Axis.angle), time) - boxAngle);
  const x = flown(world.ofDie(Axis.x), time) - flown(world.ofBox(Axis.x), time);
  const y = flown(world.ofDie(Axis.y), time) - flown(world.ofBox(Axis.y), time);
  storeVector(
    pose + Vector.centre,
    x * normalX(pose, 0) + y * normalY(pose, 0),
    x * normalX(pose, 1) + y * normalY(pose, 1),
  );
  const cos = component(pose, Vector.dieX, 0);
  const sin = component(pose, Vector.dieX, 1);
  storeVector(pose + Vector.corner, halfX * cos - halfY * sin, halfX * sin + halfY * cos);
  storeVector(pose + Vector.secondCorner, -halfX * cos - halfY * sin, halfY * cos - halfX * sin);
}
