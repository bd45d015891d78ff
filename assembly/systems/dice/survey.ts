// Looks over the 16 gaps: which corners touch, and how long the others are sure to stay clear.
import { component, cornerComponent, normalX, normalY, poseOf, Vector } from './pose';
import { World } from './world';

/**
 * A fast corner strikes at this fraction of the slop, so that one landing with it is well within
 * the slop by then.
 */
const STRIKING_GAP = 0.25;
/**
 * In slops a second: a speed that counts as still even in a world with no acceleration. A fraction
 * of it is mere rounding.
 */
const CRAWL = 60;
const NOISE = 1e-3;
/**
 * A die leans if just two corners are within this many slops of a wall, and those two walls meet.
 */
const LEANING_GAP = 256;

/**
 * Fills in the world's sets of contacts and its `clearTime`, for which gaps may bend `caution`
 * times as much as in free flight.
 */
export function survey(world: World, caution: i32): void {
  const pose = poseOf(world);
  const die = world.die;
  const box = world.box;
  const slop = world.slop;
  let time = world.timeLeft;
  let nearCorners = 0;
  let wallSum = 0;
  // Bounds on a corner's speed in the box's frame, and on its acceleration: the relative, Coriolis,
  // centripetal and Euler terms.
  const vx = box.vx - die.vx;
  const vy = box.vy - die.vy;
  const relativeSpin = die.spin - box.spin;
  const pull = abs(die.ax - box.ax) + abs(die.ay - box.ay);
  const alpha = abs(box.alpha);
  const speed = abs(vx) + abs(vy) + pull * time;
  const spin = abs(box.spin) + alpha * time;
  const tumble = abs(relativeSpin) + alpha * time;
  const coriolis = 2 * spin * speed;
  const boxSwing = (spin * spin + alpha) * world.boxRadius;
  const dieSwing = (tumble * tumble + alpha) * world.dieRadius;
  const bend = pull + coriolis + boxSwing + dieSwing;
  const halfBend = 0.5 * bend * caution;
  const cornerSpeed = speed + spin * world.boxRadius + tumble * world.dieRadius;
  const reach = (cornerSpeed + halfBend * time) * time + LEANING_GAP * slop;
  world.bend = bend;
  world.touching = world.held = 0;
  world.isStruck = false;
  world.leastGap = 0;
  let wall = 0;
  do {
    const centreGap = world.depthOf(wall) - component(pose, Vector.centre, wall);
    if (centreGap > reach + world.dieRadius) continue;
    let corner = 0;
    do {
      let gap = centreGap - cornerComponent(pose, corner, wall);
      if (gap > reach) continue;
      const rate =
        vx * normalX(pose, wall) +
        vy * normalY(pose, wall) -
        box.spin * component(pose, Vector.centre, wall + 1) +
        relativeSpin * cornerComponent(pose, corner, wall + 1);
      if (gap < LEANING_GAP * slop) {
        nearCorners++;
        wallSum += wall;
        if (gap < slop) {
          const crawl = CRAWL * slop;
          world.stillSpeed = sqrt(2 * bend * slop) + crawl;
          const contact = 4 * wall + corner;
          const isStill = abs(rate) < world.stillSpeed;
          world.touching |= 1 << contact;
          if (gap < world.leastGap) {
            world.leastGap = gap;
            world.deepest = contact;
          }
          if (rate < -NOISE * crawl && (isStill || gap < STRIKING_GAP * slop))
            world.isStruck = true;
          if (isStill) {
            world.held |= 1 << contact;
            continue;
          }
          gap = max(gap, 0);
        }
      }
      // The gap stays above this parabola, so its root is never late, and repeated it converges
      // like Newton's method.
      if (gap + (rate - halfBend * time) * time < 0) {
        const root = sqrt(rate * rate + 4 * halfBend * gap);
        time = rate < 0 ? (2 * gap) / (root - rate) : (root + rate) / (2 * halfBend);
      }
    } while (++corner < 4);
  } while (++wall < 4);
  world.clearTime = time;
  // Friction can prop a leaning die for good, where it shows no side.
  const doWallsMeet = wallSum % 2 != 0;
  const isLeaning = nearCorners == 2 && doWallsMeet;
  world.friction = isLeaning && !world.batch.allowsLeaning ? 0 : box.material;
}
