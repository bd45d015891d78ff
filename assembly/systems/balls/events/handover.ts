// The one rule by which a ball passes from the events to the solver within a slice: when impacts
// get it nowhere. That is a landing, whose bounce would be over almost at once, or a collapse, in
// which endless impacts would fit in a finite time (McNamara and Young, 1992).
import { minimum } from '../../../core/lanes/lanes';
import { square, times, zeroRow } from '../../../core/lanes/rows';
import { Link } from '../../../kernels/spatial/near';
import { setBounds } from '../solver/strays';
import { Ball, ballAt, catchUp, freeAccelerationOf, Mode, Pressure } from '../state/ball';
import { bodyAt, loadBody } from '../state/body';
import { enlist, List, regionOf } from '../state/regions';
import { WORLD } from '../state/world';
import { firstLook } from '../supports/look';
import { lookoutAt, Support } from '../supports/support';
import { watchPair } from './links';

/** A bounce that would end within twice this share of a slice is a landing. */
export const LANDING_SHARE: f32 = 0.0625;
/** A ball with less restitution jams as soon as it is pressed against another. */
export const BOUNCY: f32 = 0.9;
/** A ball that has gone less far than this since its last impact, in radii, has got nowhere. */
const SHORT_SHARE: f32 = 0.05;
/** The wear of such an impact if it is inelastic. An elastic one wears by 1. */
const INELASTIC_WEAR: f32 = 255;
/** A ball collapses at this wear, which is six inelastic impacts. */
const WORN = 1536;
/** A jammed one may take four times as many, in each substep. */
const JAM_WORN = 4 * WORN;

/** For a ball that has not yet caught up. */
export function addWear(ball: Ball, restitution: f32): void {
  const time = WORLD.now - ball.since;
  const short = SHORT_SHARE * ball.radius;
  if (square(ball.velocity) * time * time >= short * short) return;
  const wear = <i32>(INELASTIC_WEAR * (<f32>1 - minimum<f32>(restitution, 1))) + 1;
  ball.wear += <u16>wear;
}

@inline function isWorn(ball: Ball): bool {
  return <i32>ball.wear >= (ball.mode == Mode.jammed ? JAM_WORN : WORN);
}

/** Has the solver keep a ball that it moves out of the surfaces, from the next substep on. */
export function watchSurfaces(index: i32): void {
  const ball = ballAt(index);
  if (ball.isStepped && !ball.isNearSurface) {
    enlist(regionOf(index), List.supported, index);
    lookoutAt(index).first = changetype<Support>(0);
  }
  ball.isNearSurface = true;
  if (ball.isStepped) lookoutAt(index).trusted = -1;
}

/**
 * The solver moves a ball that has caught up, from now on. Its path goes straight until the substep
 * ends, and what it would have gained meanwhile in `falling` seconds starts the next.
 */
function beginStepping(index: i32, falling: f32): void {
  const ball = ballAt(index);
  const region = regionOf(index);
  const left = WORLD.substepEnd - WORLD.now;
  loadBody(ball, ball.velocity + times(freeAccelerationOf(ball), falling));
  bodyAt(index).moved += times(ball.velocity, left);
  ball.mode = <u8>Mode.resting;
  ball.turns++;
  WORLD.hasStepped = true;
  enlist(region, List.stepped, index);
  setBounds(index);
  for (let link = ball.links; link != 0; link = changetype<Link>(link).next) {
    const other = changetype<Link>(link).other;
    if (!ballAt(other).isStepped) watchPair(index, other);
  }
  if (!ball.isNearSurface) return;
  enlist(region, List.supported, index);
  firstLook(region, index, zeroRow(), false);
}

/** For a ball that has caught up, and has landed on a surface or on a ball that is driven. */
export function land(index: i32): void {
  if (ballAt(index).mode == Mode.flying) beginStepping(index, WORLD.substepEnd - WORLD.now);
}

export function jam(index: i32): void {
  const ball = ballAt(index);
  if (ball.mode == Mode.driven) return;
  land(index);
  if (ball.mode != Mode.jammed) ball.wear = 0;
  ball.mode = <u8>Mode.jammed;
  ball.pressure = <u8>Pressure.shaken;
}

/** The last resort: the ball stands still until the substep ends, and keeps its velocity. */
export function wait(index: i32): void {
  const ball = ballAt(index);
  if (ball.mode == Mode.driven || ball.isWaiting) return;
  catchUp(ball);
  if (ball.mode == Mode.flying) beginStepping(index, 0);
  bodyAt(index).moved -= times(ball.velocity, WORLD.substepEnd - WORLD.now);
  ball.velocity = zeroRow();
  ball.isWaiting = true;
  ball.turns++;
}

/** After an impact. A jam would cost elastic balls their energy, so they only wait for room. */
export function handOverIfWorn(index: i32, restitution: f32): void {
  const ball = ballAt(index);
  if (!isWorn(ball) && WORLD.eventsLeft >= 0) return;
  if (restitution >= 1 || ball.mode == Mode.jammed || WORLD.eventsLeft < 0) wait(index);
  else jam(index);
}
