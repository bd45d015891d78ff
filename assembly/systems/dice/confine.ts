// Puts back a die that is outside its box, with no change of velocity.
import { cornerComponent, findPose, normalX, normalY, poseOf } from './pose';
import { survey } from './survey';
import { World } from './world';

const STEPS_A_START = 16;
const LARGEST_TURN = 0.2;

/**
 * Finds the present pose and surveys it. While a corner is through a wall, slides the die back or,
 * if it does not fit at its angle, turns it by Newton's method. Failing that it starts afresh from
 * 0°, 45° and 90°, one of which leads to a fit for any die that has one. Returns false if none
 * does.
 */
export function confine(world: World): bool {
  const pose = poseOf(world);
  const die = world.die;
  const box = world.box;
  for (let step = 1; step < 4 * STEPS_A_START; step++) {
    findPose(world, pose, 0);
    survey(world, 1);
    if (world.leastGap >= -world.slop) return true;
    const wall = world.deepest >> 2;
    const corner = world.deepest;
    const play = world.depthOf(wall) - cornerComponent(pose, corner, wall);
    if (step % STEPS_A_START == 0) {
      const halfTurns = floor((die.angle - box.angle) / Math.PI);
      const restarts = step / STEPS_A_START - 1;
      die.angle = box.angle + Math.PI * (halfTurns + 0.25 * restarts);
    } else if (play < -0.25 * world.slop) {
      const lever = cornerComponent(pose, corner, wall + 1);
      const turn = max(-LARGEST_TURN, min(LARGEST_TURN, play / lever));
      if (die.inverseInertia == 0 && box.inverseInertia > 0) box.angle += turn;
      else die.angle -= turn;
      // A die that cannot turn is jammed in a box that cannot yield, which has no answer.
      if (die.inverseInertia + box.inverseInertia == 0) world.batch.hasGivenUp = 1;
    } else {
      const movesDie = die.inverseMass > 0;
      const body = movesDie ? die : box;
      const shift = movesDie ? world.leastGap : -world.leastGap;
      body.x += shift * normalX(pose, wall);
      body.y += shift * normalY(pose, wall);
    }
  }
  return false;
}
