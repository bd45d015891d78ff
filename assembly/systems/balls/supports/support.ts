// A support is a contact between a ball that the solver moves and a wall or an obstacle. It is
// rigid, and is solved after the pairs, so no load presses a ball into a surface.
import { Contact } from '../../../collision/contacts/contact';
import { anyObstacleYields } from '../../../collision/obstacles/table';
import { inner, Row, square, times } from '../../../core/lanes/rows';
import { Ball } from '../state/ball';
import { firstOf, forRegions, Region, regionAt, RegionTask } from '../state/regions';
import { hasSpin, WORLD } from '../state/world';

@unmanaged export class Support extends Contact {
  /** The next of the same ball, or the next that is free; 0 after the last. */
  next: Support;
  /** The gap is this, plus the ball's move along the normal, less the surface's since time 0. */
  level: f32;
  /** The angular impulse that has resisted the ball's rolling in this substep. */
  torque: Row;
  /** What the ball has received in this slice. The moment is about the ball's origin. */
  total: Row;
  moment: Row;
  /** The most force that it gives. */
  limit: f32;
  /** It curves or turns, so each substep measures it again. */
  isFollowed: bool;
  isEdge: bool;
  /** It gives all that it may, and so lets the ball sink in. */
  isOverloaded: bool;
  /** The latest substep left it to the events, as a bounce. */
  wasStruck: bool;

  @inline gapAt(moved: Row, time: f32): f32 {
    return this.level + inner(this.normal, moved - times(this.surfaceVelocity, time));
  }
}

/**
 * What a ball knows of the surfaces round it. Its supports stand for them all until it has gone
 * farther than `trusted`, as any obstacle sees it.
 */
@unmanaged export class Lookout {
  /** The ball's move when it looked, and the velocity of the obstacles there. */
  anchor: Row;
  frame: Row;
  time: f32;
  /** No obstacle's velocity differs from `frame` by more. */
  spread: f32;
  /** Negative if the supports do not stand for everything. */
  trusted: f32;
  first: Support;
  /** How far rounding may have moved the ball, and the overlap that is left alone. */
  rounding: f32;
  slop: f32;
  hasFollowed: bool;
  hasStrike: bool;

  /** Whether a ball that has `moved` at `time` is within `range` of where it looked. */
  @inline isWithin(range: f32, moved: Row, time: f32): bool {
    const seconds = time - this.time;
    const room = range - this.spread * seconds;
    return (room >= 0) & (square(moved - this.anchor - times(this.frame, seconds)) <= room * room);
  }

  /** Whether the supports stand for all surfaces, if the ball ends the substep so. */
  @inline covers(moved: Row): bool {
    return this.trusted == Infinity || this.isWithin(this.trusted, moved, WORLD.substepEnd);
  }
}

export const enum SupportLayout {
  supportBytes = 176,
  lookoutBytes = 64,
}

@inline export function isNull<T>(record: T): bool {
  return changetype<usize>(record) == 0;
}

@inline export function lookoutAt(index: i32): Lookout {
  return changetype<Lookout>(WORLD.lookouts + <usize>index * SupportLayout.lookoutBytes);
}

@inline function supportsOf(region: i32): usize {
  const entry = WORLD.supportsEach * firstOf(region) + WORLD.spareSupports * region;
  return WORLD.supports + <usize>entry * SupportLayout.supportBytes;
}

export function clearSupports(index: i32): void {
  assert(offsetof<Support>() <= <usize>SupportLayout.supportBytes, 'a support fits its stride');
  const region = regionAt(index);
  region.supports = supportsOf(index);
  region.supportsEnd = supportsOf(index + 1);
  region.freeSupport = 0;
}

/** Null if the region has none left. */
@inline export function takeSupport(region: Region): Support {
  const free = changetype<Support>(region.freeSupport);
  if (!isNull(free)) {
    region.freeSupport = changetype<usize>(free.next);
    return free;
  }
  if (region.supports == region.supportsEnd) return changetype<Support>(0);
  region.supports += SupportLayout.supportBytes;
  return changetype<Support>(region.supports - SupportLayout.supportBytes);
}

@inline export function freeSupport(region: Region, support: Support): void {
  support.next = changetype<Support>(region.freeSupport);
  region.freeSupport = changetype<usize>(support);
}

/**
 * Without spin, friction acts on a ball's centre. The obstacle takes it there too, so that the two
 * together keep their angular momentum.
 */
@inline export function armOf(ball: Ball): f32 {
  return hasSpin() ? ball.radius : 0;
}

/**
 * Like `forRegions`. An obstacle with a mass couples all its supports, which keeps them on one
 * thread.
 */
export function forSupports(task: RegionTask): void {
  if (!anyObstacleYields()) forRegions(task);
  else for (let region = 0; region < WORLD.regionCount; region++) task(region);
}
