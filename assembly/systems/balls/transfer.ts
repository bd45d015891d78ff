// Takes the balls from the user's arrays into a slice, and back.
import { maximum, minimum } from '../../core/lanes/lanes';
import { floatAt, indexAt, setIndex } from '../../core/lanes/lists';
import {
  clampRow,
  isOutside,
  norm,
  readRow,
  times,
  uniformRow,
  writeRow,
} from '../../core/lanes/rows';
import { ballAt, Flag, ledgerAt, owedTo, travelUntil, velocityAt } from './ball';
import { GRID, leadOf, setEnvelope, SLACK_SHARE } from './envelopes';
import { fetchRotations } from './fetch';
import { watchNearObstacles } from './nearby';
import { regionAt, watchedOf } from './regions';
import { gatherSpin, writeSpin } from './spin';
import { hasSpin, WORLD } from './world';

/** A ball with less restitution jams as soon as it is pressed against another. */
const BOUNCY: f32 = 0.9;
/** Rolling resistance is a share of this, whatever the system's own gravity. */
export const STANDARD_GRAVITY: f32 = 9.81;

/** With lanes, since a single float's minimum is a branch, and this one cannot be predicted. */
@inline function clampOne(value: f32, low: f32, high: f32): f32 {
  if (IS_WIDE) return minimum(maximum(f32x4.splat(value), f32x4.splat(low)), f32x4.splat(high)).x;
  else return minimum(maximum(value, low), high);
}

/** Fills in a region's balls and envelopes, and lists those that are fast or near a surface. */
export function gatherBalls(region: i32, begin: i32, end: i32): void {
  const dim = WORLD.dim;
  const span = WORLD.span;
  const skin = WORLD.skin;
  const falls = WORLD.weight > 0 ? Flag.falls : 0;
  // An envelope has room for the speed that an impact may give its ball.
  const usualTravel = WORLD.meanSpeed * span * (<f32>4 / 3);
  // The corners of the box in which no envelope reaches the bounds.
  const margin = uniformRow(WORLD.mostRadius * (SLACK_SHARE + 1) + skin, 3);
  const clearLeast = WORLD.least + margin;
  const clearMost = WORLD.most - margin;
  let watched = watchedOf(region);
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index);
    const item = indexAt(WORLD.order, index);
    const offset = <usize>(4 * dim * item);
    const velocity = readRow(WORLD.velocity + offset, dim);
    const radius = floatAt(WORLD.radius, item);
    const mass = floatAt(WORLD.mass, item);
    const center = readRow(GRID.position + offset, dim);
    const behind = <f32>1 - leadOf(item);
    const travel = (norm(velocity) * behind + WORLD.fallSpeed) * span;
    let least = usualTravel * behind;
    let flags = falls;
    if (floatAt(WORLD.restitution, item) < BOUNCY) flags |= Flag.dead;
    if (indexAt(WORLD.heldCount, item) > 0) flags |= Flag.holds;
    if (indexAt(WORLD.jammed, item) != 0) {
      flags |= Flag.jammed;
      least = 0;
    }
    if (mass == Infinity) flags = Flag.immovable | Flag.jammed;
    if (isOutside(center, clearLeast, clearMost)) flags |= Flag.nearBounds;
    if (travel > skin || flags & Flag.nearBounds) flags |= Flag.watched;
    ball.position = readRow(WORLD.position + offset, dim);
    ball.velocity = velocity;
    ball.since = 0;
    ball.wear = 0;
    ball.links = 0;
    ball.turns = 0;
    ball.radius = radius;
    ball.mass = mass;
    ball.item = item;
    ball.flags = <u16>flags;
    ball.willJam = false;
    ball.isLinked = (flags & Flag.jammed) == 0;
    setEnvelope(index, center, radius * (SLACK_SHARE + 1) + clampOne(travel, least, skin));
    if (flags & Flag.watched) {
      store<i32>(watched, index);
      watched += 4;
    }
  }
  regionAt(region).watchedEnd = watched;
  if (WORLD.obstacleCount > 0) watchNearObstacles(region, begin, end);
  if (hasSpin()) for (let index = begin; index < end; index++) gatherSpin(ballAt(index));
}

/** Ends a region's paths, and writes them to the user's arrays. */
export function writeBack(_region: i32, begin: i32, end: i32): void {
  const dim = WORLD.dim;
  const now = WORLD.now;
  const resistance = WORLD.rollingResistance * STANDARD_GRAVITY * now;
  if (hasSpin() && dim == 3) fetchRotations(begin, end);
  for (let index = begin; index < end; index++) {
    const ball = ballAt(index);
    const offset = <usize>(4 * dim * ball.item);
    const isMovable = !ball.has(Flag.immovable);
    let position = ball.position + travelUntil(ball, now);
    let velocity = velocityAt(ball, now);
    if (isMovable) {
      if (ball.has(Flag.owed)) velocity += owedTo(ball);
      if (resistance > 0) {
        // A steady deceleration, which stops the ball at most, takes off half the way that its loss
        // of speed would go.
        const lost = minimum<f32>(1, resistance / norm(velocity));
        position -= times(velocity, lost * now * 0.5);
        velocity -= times(velocity, lost);
      }
      if (WORLD.hasContacts)
        position = clampRow(position + ledgerAt(index).shift, WORLD.least, WORLD.most);
    }
    writeRow(WORLD.position + offset, dim, position);
    writeRow(WORLD.velocity + offset, dim, velocity);
    setIndex(WORLD.jammed, ball.item, <i32>(ball.willJam & isMovable));
    if (hasSpin()) writeSpin(ball, ball.turns > 0 || ball.has(Flag.owed));
  }
}
