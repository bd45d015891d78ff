// Looks over the 16 gaps: which corners touch, and how long the others are sure to stay clear.
import { component, cornerComponent, normalX, normalY, poseOf, Vector } from './pose';
import { larger, lengthOf, World } from './world';

/** A fast corner strikes at this fraction of the slop, so that one landing with it is well within the slop by then. */
const STRIKING_GAP = 1.0 / 16;
/** A corner that closes by less than this fraction of the slop in a step is rounding noise. */
const NOISE = 1e-3;

/** Bounds the acceleration of a corner in the box's frame: the relative one, and the Coriolis, centripetal and Euler terms. */
@inline function boundBend(world: World): f64 {
  const die = world.die, box = world.box, time = world.timeLeft;
  const pull = lengthOf(die.ax - box.ax, die.ay - box.ay), alpha = abs(box.alpha);
  const speed = lengthOf(die.vx - box.vx, die.vy - box.vy) + pull * time;
  const spin = abs(box.spin) + alpha * time, tumble = abs(die.spin - box.spin) + alpha * time;
  return pull + 2 * spin * speed + (spin * spin + alpha) * world.boxRadius + (tumble * tumble + alpha) * world.dieRadius;
}

/** Fills in the world's sets of contacts and its `clearTime`, for which gaps may bend `caution` times as much as in free flight. */
export function survey(world: World, caution: i32): void {
  const pose = poseOf(world), die = world.die, box = world.box, slop = world.slop, crawl = slop / world.batch.dt;
  const freeBend = boundBend(world), halfBend = 0.5 * freeBend * caution, stillSpeed = sqrt(2 * freeBend * slop) + crawl;
  let time = world.timeLeft, touching = 0, held = 0, isStruck = false;
  world.leastGap = 0;
  for (let wall = 0; wall < 4; wall++) {
    const centreGap = world.depthOf(wall) - component(pose, Vector.centre, wall);
    const centreRate = (box.vx - die.vx) * normalX(pose, wall) + (box.vy - die.vy) * normalY(pose, wall) - box.spin * component(pose, Vector.centre, wall + 1);
    if (centreGap - (abs(centreRate) + halfBend * time) * time > world.dieRadius + slop) continue;
    for (let corner = 0; corner < 4; corner++) {
      let gap = centreGap - cornerComponent(pose, corner, wall);
      const rate = centreRate + (die.spin - box.spin) * cornerComponent(pose, corner, wall + 1);
      if (gap < slop) {
        const bit = 1 << (4 * wall + corner), isStill = abs(rate) < stillSpeed;
        touching |= bit;
        if (gap < world.leastGap) {
          world.leastGap = gap;
          world.deepest = 4 * wall + corner;
        }
        if (rate < -NOISE * crawl && (isStill || gap < STRIKING_GAP * slop)) isStruck = true;
        if (isStill) {
          held |= bit;
          continue;
        }
        gap = larger(gap, 0);
      }
      // The gap stays above this parabola, so its root is never late, and repeated it converges like Newton's method.
      if (gap + (rate - halfBend * time) * time < 0) {
        const root = sqrt(rate * rate + 4 * halfBend * gap);
        time = rate < 0 ? (2 * gap) / (root - rate) : (root + rate) / (2 * halfBend);
      }
    }
  }
  world.bend = freeBend;
  world.stillSpeed = stillSpeed;
  world.clearTime = time;
  world.touching = touching;
  world.held = held;
  world.isStruck = isStruck;
}
