// A die that lies still in a spinning box moves with it as one body, for as long as its contacts
// can supply the force that this takes. In substeps, the work would grow with the spin.
import { storeCosines } from '../../core/lanes/trigonometry';
import { gatherCone, isInCone, neededWrench } from './cone';
import { component, normalX, normalY, poseOf, Vector } from './pose';
import { fly, TRIAL_POSE_AT, World } from './world';

/** In radians. A force that is not looked at for this long strays by 0.1% of the die's weight. */
const LARGEST_TURN = 0.1;
/** In radians of its phase: a piece of the swing of a box that the die's weight turns. */
const LARGEST_SWING = 0.01;
const MOST_PIECES = 1024;

/** Rides for as much of the time that is left as it can, and says whether that was any. */
export function ride(world: World): bool {
  const die = world.die;
  const box = world.box;
  const pose = poseOf(world);
  const trial = changetype<usize>(world) + TRIAL_POSE_AT;
  const reducedMass = 1 / (die.inverseMass + box.inverseMass);
  const dieInertia = 1 / die.inverseInertia;
  // The die's place on the box's axes, and its free acceleration against the box on the world's.
  const centreX = component(pose, Vector.centre, 0);
  const centreY = component(pose, Vector.centre, 1);
  const pullX = die.ax - box.ax;
  const pullY = die.ay - box.ay;

  // The common spin keeps the angular momentum. `boxShare` is the box's share of the inertia.
  const distanceSquared = centreX * centreX + centreY * centreY;
  const boxShare = 1 / (1 + box.inverseInertia * (dieInertia + reducedMass * distanceSquared));
  const orbit = (die.x - box.x) * (die.vy - box.vy) - (die.y - box.y) * (die.vx - box.vx);
  const dieMomentum = dieInertia * die.spin + reducedMass * orbit;
  let spin = boxShare * (box.spin + box.inverseInertia * dieMomentum);
  let angle = box.angle;

  const swingByMoment = boxShare * box.inverseInertia * reducedMass;
  const swingRate = sqrt(swingByMoment * sqrt(distanceSquared) * (abs(pullX) + abs(pullY)));
  const left = world.timeLeft;
  const fastest = abs(spin) + abs(box.alpha) * left;
  const pieces = ceil(left * (fastest / LARGEST_TURN + swingRate / LARGEST_SWING));
  const count = max<f64>(1, min<f64>(MOST_PIECES, pieces));
  const piece = left / count;

  // Velocity Verlet on the common angle. The first turn of the loop only checks the start.
  const needed = neededWrench(world);
  const coneEnd = gatherCone(world);
  let alpha = 0.0;
  let ridden = -1.0;
  for (let time = 0.0; ridden < count; time = piece, ridden++) {
    const nextAngle = angle + (spin + 0.5 * alpha * time) * time;
    storeCosines(trial + Vector.worldX, -nextAngle);
    const alongX = pullX * normalX(trial, 0) + pullY * normalY(trial, 0);
    const alongY = pullX * normalX(trial, 1) + pullY * normalY(trial, 1);
    const nextAlpha = boxShare * box.alpha + swingByMoment * (centreX * alongY - centreY * alongX);
    const nextSpin = spin + 0.5 * (alpha + nextAlpha) * time;
    const spinSquared = nextSpin * nextSpin;
    needed.x = reducedMass * (-nextAlpha * centreY - spinSquared * centreX - alongX);
    needed.y = reducedMass * (nextAlpha * centreX - spinSquared * centreY - alongY);
    needed.torque = dieInertia * nextAlpha;
    if (!isInCone(world, coneEnd)) break;
    angle = nextAngle;
    spin = nextSpin;
    alpha = nextAlpha;
  }
  if (ridden < 1) return false;

  // Their centre of mass flies freely, and the two are then put in their places about it.
  const tilt = die.angle - box.angle;
  fly(world, ridden < count ? ridden * piece : left);
  storeCosines(trial + Vector.worldX, -angle);
  const offsetX = centreX * normalX(trial, 0) + centreY * normalX(trial, 1);
  const offsetY = centreX * normalY(trial, 0) + centreY * normalY(trial, 1);
  const shiftX = reducedMass * (offsetX - (die.x - box.x));
  const shiftY = reducedMass * (offsetY - (die.y - box.y));
  const impulseX = reducedMass * (-spin * offsetY - (die.vx - box.vx));
  const impulseY = reducedMass * (spin * offsetX - (die.vy - box.vy));
  die.x += shiftX * die.inverseMass;
  die.y += shiftY * die.inverseMass;
  box.x -= shiftX * box.inverseMass;
  box.y -= shiftY * box.inverseMass;
  die.vx += impulseX * die.inverseMass;
  die.vy += impulseY * die.inverseMass;
  box.vx -= impulseX * box.inverseMass;
  box.vy -= impulseY * box.inverseMass;
  box.angle = angle;
  die.angle = angle + tilt;
  die.spin = box.spin = spin;
  return true;
}
