// Looks over the 16 gaps: which corners touch, and how long the others are sure to stay clear.
import { component, cornerComponent, normalX, normalY, poseOf, Vector } from './pose';
import { World } from './world';

/** A fast corner strikes at this fraction of the slop, so that one landing with it is well within the slop by then. */
const STRIKING_GAP = 1.0 / 16;
/** A corner that closes by less than this fraction of the slop in a step is rounding noise. */
const NOISE = 1e-3;
/** A die leans if just two corners are within this many slops of a wall, and not of the same wall. */
const LEANING_GAP = 256;

/** Bounds the acceleration of a corner in the box's frame: the relative one, and the Coriolis, centripetal and Euler terms. */
@inline function boundBend(world: World): f64 {
  const die = world.die, box = world.box, time = world.timeLeft;
  const pull = abs(die.ax - box.ax) + abs(die.ay - box.ay), alpha = abs(box.alpha);
  const speed = abs(die.vx - box.vx) + abs(die.vy - box.vy) + pull * time;
  const spin = abs(box.spin) + alpha * time, tumble = abs(die.spin - box.spin) + alpha * time;
  return pull + 2 * spin * speed + (spin * spin + alpha) * world.boxRadius + (tumble * tumble + alpha) * world.dieRadius;
}

/** Fills in the world's sets of contacts and its `clearTime`, for which gaps may bend `caution` times as much as in free flight. */
export function survey(world: World, caution: i32): void {
  const pose = poseOf(world), die = world.die, box = world.box, slop = world.slop, crawl = slop / world.batch.dt;
  world.bend = boundBend(world);
  world.stillSpeed = sqrt(2 * world.bend * slop) + crawl;
  world.touching = world.held = 0;
  world.isStruck = false;
  world.leastGap = 0;
  const halfBend = 0.5 * world.bend * caution;
  let time = world.timeLeft, nearCorners = 0, oddWalls = 0;
  for (let wall = 0; wall < 4; wall++) {
    const centreGap = world.depthOf(wall) - component(pose, Vector.centre, wall);
    const centreRate = (box.vx - die.vx) * normalX(pose, wall) + (box.vy - die.vy) * normalY(pose, wall) - box.spin * component(pose, Vector.centre, wall + 1);
    if (centreGap - (abs(centreRate) + halfBend * time) * time > world.dieRadius + LEANING_GAP * slop) continue;
    for (let corner = 0; corner < 4; corner++) {
      let gap = centreGap - cornerComponent(pose, corner, wall);
      const rate = centreRate + (die.spin - box.spin) * cornerComponent(pose, corner, wall + 1);
      if (gap < LEANING_GAP * slop) {
        nearCorners++;
        oddWalls ^= 1 << wall;
        if (gap < slop) {
          const contact = 4 * wall + corner, isStill = abs(rate) < world.stillSpeed;
          world.touching |= 1 << contact;
          if (gap < world.leastGap) {
            world.leastGap = gap;
            world.deepest = contact;
          }
          if (rate < -NOISE * crawl && (isStill || gap < STRIKING_GAP * slop)) world.isStruck = true;
          if (isStill) {
            world.held |= 1 << contact;
            continue;
          }
          gap = max(gap, 0);
        }
      }
      // The gap stays above this parabola, so its root is never late, and repeated it converges like Newton's method.
      if (gap + (rate - halfBend * time) * time < 0) {
        const root = sqrt(rate * rate + 4 * halfBend * gap);
        time = rate < 0 ? (2 * gap) / (root - rate) : (root + rate) / (2 * halfBend);
      }
    }
  }
  world.clearTime = time;
  // Friction can prop a leaning die for good, where it shows no side.
  world.friction = nearCorners == 2 && oddWalls && !world.batch.allowsLeaning ? 0 : box.material;
}
