// Takes the balls from the user's arrays into a slice, and back.
import { maximum, minimum } from '../lanes/lanes';
import { indexAt } from '../lanes/lists';
import {
  clampRow,
  isOutside,
  norm,
  uniformRow,
  readRow,
  rowOf,
  setRow,
  times,
  writeAcross,
  writeRow,
  zeroRow,
} from '../lanes/rows';
import { threadScratch } from '../pack/memory';
import { Ball, ballAt, bodyOf, fallOf, Flag, LAST, PACE, PLACE, SHIFT, travelOf } from './ball';
import { SLACK_SHARE } from './grid';
import { pairsEndOf, pairsOf, regionAt } from './regions';
import { surfaceCode } from './touch';
import { BallStatus, boundAt, floatAt, GRAVITY, LEAST, MOST, setIndex, WORLD } from './world';

/** Below this restitution, a jammed ball leaves its impacts to the contact solver. */
const BOUNCY: f32 = 0.9;
/** Rolling resistance is a share of this, whatever the system's own gravity. */
export const STANDARD_GRAVITY: f32 = 9.81;

@inline export function isFrozen(id: i32): bool {
  const status = indexAt(WORLD.status, id);
  return (
    status != BallStatus.free &&
    (status == BallStatus.stalled || floatAt(WORLD.restitution, id) < BOUNCY)
  );
}

/**
 * Fills in a region's balls and envelopes, and lists their pairs with the bounds. A ball too fast
 * for its envelope is paired with itself.
 */
export function gatherBalls(region: i32, index: i32, end: i32): void {
  const dim = WORLD.dim;
  const span = WORLD.span;
  const falls = <i32>(WORLD.gravity > 0);
  const skin = WORLD.skin;
  // An envelope has room for the speed that an impact may give its ball, which grows with 1 +
  // restitution.
  const usual = <f32>(2.0 / 3) * WORLD.meanSpeed * span;
  const listEnd = pairsEndOf(region);
  // The corners of the box in which no envelope reaches the bounds.
  const clear = threadScratch;
  const margin = uniformRow(WORLD.mostRadius * (1 + SLACK_SHARE) + skin, 3);
  setRow(clear, 0, rowOf(WORLD, LEAST) + margin);
  setRow(clear, 16, rowOf(WORLD, MOST) - margin);
  let list = (regionAt(region).pairs = pairsOf(region));
  for (; index < end; index++) {
    const id = indexAt(WORLD.keys + WORLD.column, index);
    const ball = ballAt(index);
    const offset = <usize>(4 * dim * id);
    const place = readRow(WORLD.position + offset, dim);
    const pace = readRow(WORLD.velocity + offset, dim);
    const radius = floatAt(WORLD.radius, id);
    const travel = (norm(pace) + WORLD.fallSpeed) * span;
    let flags = falls;
    let least = usual * (1 + floatAt(WORLD.restitution, id));
    if (indexAt(WORLD.status, id) != BallStatus.free) {
      flags |= Flag.wasJammed;
      if (isFrozen(id)) {
        flags |= Flag.frozen;
        least = SLACK_SHARE * radius;
      }
    }
    setRow(ball, PLACE, place);
    setRow(ball, PACE, pace);
    setRow(ball, offsetof<Ball>('since'), zeroRow());
    if (!IS_WIDE) ball.turns = 0;
    ball.radius = radius;
    ball.id = id;
    ball.flags = <u8>flags;
    ball.status = <u8>BallStatus.free;
    if (!((ball.mass = floatAt(WORLD.mass, id)) < Infinity))
      ball.flags = <u8>(Flag.immovable | Flag.frozen | Flag.wasJammed);
    const envelope = WORLD.envelopes + <usize>(4 * index);
    const reach = radius * (1 + SLACK_SHARE) + clampOne(travel, least, skin);
    writeAcross(envelope, WORLD.column, place);
    store<f32>(envelope + 3 * WORLD.column, reach);
    if (!(travel > skin) && !isOutside(place, rowOf(clear, 0), rowOf(clear, 16))) continue;
    for (let face = -1; face < 2 * dim && list < listEnd; face++) {
      store<i32>(list - WORLD.pairColumn, index);
      store<i32>(list, face < 0 ? index : surfaceCode(-1, face));
      list +=
        (<usize>(
          (face < 0
            ? travel > skin
            : (floatAt(changetype<usize>(ball), face >> 1) - boundAt(face)) * (face & 1 ? -1 : 1) <
              reach)
        )) << 2;
    }
  }
  regionAt(region).pairsEnd = list;
}

/** With lanes, since a single float's minimum is a branch, and this one cannot be predicted. */
@inline function clampOne(value: f32, low: f32, high: f32): f32 {
  if (IS_WIDE)
    return f32x4.extract_lane(
      minimum(maximum(f32x4.splat(value), f32x4.splat(low)), f32x4.splat(high)),
      0,
    );
  else return minimum(maximum(value, low), high);
}

/** Ends a region's paths, and writes them to the user's arrays. */
export function writeBack(_region: i32, index: i32, end: i32): void {
  const dim = WORLD.dim;
  const now = WORLD.now;
  const resistance = WORLD.rollingResistance * STANDARD_GRAVITY * now;
  const gravity = rowOf(WORLD, GRAVITY);
  for (const hasResistance = WORLD.rollingResistance > 0; index < end; index++) {
    const ball = ballAt(index);
    const offset = <usize>(4 * dim * ball.id);
    const time = now - ball.since;
    const fall = fallOf(ball) * time;
    let place = rowOf(ball, PLACE) + travelOf(ball, gravity, time, fall);
    let velocity = rowOf(ball, PACE) + times(gravity, fall);
    let status = 0;
    if (!(ball.flags & Flag.immovable)) {
      status = ball.status;
      if (ball.flags & Flag.owed) velocity = velocity + rowOf(bodyOf(ball), LAST);
      if (hasResistance) {
        // A steady deceleration, which stops the ball at most, takes off half the way that its loss
        // of speed would go.
        const lost = minimum<f32>(1, resistance / norm(velocity));
        place = place + times(velocity, <f32>-0.5 * lost * now);
        velocity = velocity + times(velocity, -lost);
      }
      if (WORLD.hasContacts)
        place = clampRow(
          place + rowOf(bodyOf(ball), SHIFT),
          rowOf(WORLD, LEAST),
          rowOf(WORLD, MOST),
        );
    }
    writeRow(WORLD.position + offset, dim, place);
    writeRow(WORLD.velocity + offset, dim, velocity);
    setIndex(WORLD.status, ball.id, status);
  }
}
