// Questions about worlds, which change nothing in them.
import { storeCosines } from '../lanes/trigonometry';
import { DiceBatch } from './batch';
import { findPose, normalX, normalY, overlapOf, playOf, poseOf, Vector } from './pose';
import { Body, loadWorld, smaller } from './world';

export const enum DiceMisfit { none, tooLarge, outside }

export function diceMisfit(batch: DiceBatch, index: i32): DiceMisfit {
  const world = loadWorld(batch, index), box = world.box;
  findPose(world, poseOf(world), 0);
  if (smaller(playOf(world, 0), playOf(world, 1)) < -0.5 * world.slop) return DiceMisfit.tooLarge;
  // A die that was set against a wall may be through it by as much as rounding to f32 moved it.
  const rounding = 2e-7 * (abs(box.x) + abs(box.y) + box.radius * (2 + abs(box.angle) + abs(world.die.angle)));
  return overlapOf(world) > world.slop + rounding ? DiceMisfit.outside : DiceMisfit.none;
}

/** The side of the die that faces most nearly against gravity, or without gravity towards the box's +y. */
export function diceSideUp(batch: DiceBatch, index: i32): i32 {
  const world = loadWorld(batch, index), pose = poseOf(world), hasGravity = batch.gravityX != 0 || batch.gravityY != 0;
  const upX: f64 = -batch.gravityX, upY: f64 = hasGravity ? -batch.gravityY : 1;
  storeCosines(pose + Vector.worldX, (hasGravity ? 0 : world.box.angle) - world.die.angle);
  const x = upX * normalX(pose, 0) + upY * normalY(pose, 0), y = upX * normalX(pose, 1) + upY * normalY(pose, 1);
  return abs(x) > abs(y) ? (x > 0 ? 0 : 2) : y > 0 ? 1 : 3;
}

function addEnergy(batch: DiceBatch, body: Body): void {
  if (body.inverseInertia > 0) batch.kinetic += (0.5 * body.spin * body.spin) / body.inverseInertia;
  if (body.inverseMass == 0) return;
  batch.kinetic += (0.5 * (body.vx * body.vx + body.vy * body.vy)) / body.inverseMass;
  batch.potential -= (batch.gravityX * body.x + batch.gravityY * body.y) / body.inverseMass;
}

/** Leaves the totals in the batch. */
export function diceEnergy(batch: DiceBatch): void {
  batch.kinetic = batch.potential = 0;
  for (let index = 0; index < batch.count; index++) {
    const world = loadWorld(batch, index);
    addEnergy(batch, world.die);
    addEnergy(batch, world.box);
  }
}
