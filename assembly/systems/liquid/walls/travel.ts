// Takes a particle through a substep among walls. The grid only steers the liquid round them; this
// is what lets nothing through. Beside a wall that is not flat, a particle goes in strides that are
// shorter than its distance from any, so it cannot step over one, however thin.
import { findPushes, halfSpaceAt, sumOfPushes } from '../../../collision/contacts/half-spaces';
import { inner, norm, over, Row, times } from '../../../core/lanes/rows';
import { LIQUID, LiquidParticle } from '../state/record';
import { followWall, inverseMassOf, pushWall } from './bodies';
import { findWalls } from './search';
import { wallAt } from './wall';

/** In radii: a stride leaves this much of the distance. */
const SPARE: f32 = 0.2;
/** After so many, the rest of the way is one stride. */
const MOST_STRIDES = 256;

/** How long it may go on before the walls must be found again. */
function strideTime(count: i32, velocity: Row, left: f32): f32 {
  let nearest: f32 = Infinity;
  let fastest: f32 = 0;
  let isFlat = true;
  for (let place = 0; place < count; place++) {
    const wall = wallAt(place);
    nearest = min(nearest, wall.distance);
    fastest = max(fastest, norm(velocity - wall.velocity));
    if (!wall.isFlat) isFlat = false;
  }
  const stride = max(nearest, LIQUID.radius) - SPARE * LIQUID.radius;
  return isFlat || fastest * left <= stride ? left : stride / fastest;
}

/** A particle that reaches a wall does not bounce. The two go on together along its normal. */
function strikeWalls(
  particle: LiquidParticle,
  count: i32,
  heading: Row,
  time: f32,
  seconds: f32,
): void {
  for (let place = 0; place < count; place++) {
    const wall = wallAt(place);
    const foot = particle.position - times(wall.normal, wall.distance);
    const gap = wall.distance - LIQUID.radius;
    if (inner(wall.velocity - heading, wall.normal) * seconds <= gap) continue;
    const closing = inner(wall.velocity - particle.velocity, wall.normal);
    if (closing <= 0) continue;
    const kick = closing / (inverseMassOf(wall, foot, time) * LIQUID.particleMass + 1);
    particle.velocity += times(wall.normal, kick);
    pushWall(wall, foot, times(wall.normal, -kick * LIQUID.particleMass), time);
    followWall(wall, foot, time);
  }
}

/** The shortest change of a move that keeps it clear, or with `isParting` that also gets it out. */
function detour(count: i32, heading: Row, seconds: f32, isParting: bool): Row {
  const deepest = isParting ? LIQUID.cell : <f32>0;
  for (let place = 0; place < count; place++) {
    const wall = wallAt(place);
    const space = halfSpaceAt(place);
    const closing = inner(wall.velocity - heading, wall.normal) * seconds;
    space.normal = wall.normal;
    space.least = closing + min(LIQUID.radius - wall.distance, deepest);
    space.give = 0;
  }
  findPushes(count);
  return sumOfPushes(count);
}

export function travelAmongWalls(particle: LiquidParticle, move: Row): void {
  let heading = over(move, LIQUID.substep);
  let left = LIQUID.substep;
  for (let stride = 1; left > 0; stride++) {
    const time = LIQUID.time + (LIQUID.substep - left);
    const count = findWalls(particle.position, LIQUID.radius + norm(heading) * left, time, left);
    const seconds = stride < MOST_STRIDES ? strideTime(count, heading, left) : left;
    strikeWalls(particle, count, heading, time, seconds);
    particle.position += times(heading, seconds) + detour(count, heading, seconds, true);
    left -= seconds;
    if (left > 0) heading += over(detour(count, heading, seconds, false), seconds);
  }
}
