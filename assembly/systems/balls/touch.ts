// How a ball stands to another ball or to a surface, at one time.
import { NO_DIRECTION } from '../../core/lanes/lanes';
import { inner, makeRow, norm, over, Row } from '../../core/lanes/rows';
import { Ball, fallOf, travelUntil, velocityAt } from './ball';
import { WORLD } from './world';

/** A bounce that gravity would end within twice this share of a slice is a landing. */
export const LANDING_SHARE: f32 = 0.0625;

@unmanaged export class Touch {
  /** Of unit length, from the first towards the second. */
  normal: Row;
  /** The first one's velocity less the second's, along their paths. */
  relative: Row;
  /** The question: when in the slice. */
  time: f32;
  /** Between the two surfaces; negative where they overlap. */
  gap: f32;
  /** Along the normal: their relative velocity, and the acceleration that gravity gives it. */
  closing: f32;
  pressing: f32;
}

/** Events are taken on one thread, so one record serves them all. */
export const TOUCH = changetype<Touch>(memory.data(offsetof<Touch>(), 16));

@inline function scramble(bits: i32): i32 {
  return (bits ^ (bits >>> 15)) * 0x2c1b3c6d + 1;
}

/** Two balls at one point part in a direction that depends on nothing but who they are. */
function partingDirection(a: Ball, b: Ball): Row {
  const x = scramble(a.item * 0x297a2d39 + b.item * 0x45d9f3b);
  const y = scramble(x);
  const direction = makeRow(<f32>(x | 1), <f32>y, WORLD.dim == 3 ? <f32>scramble(y) : 0);
  return over(direction, norm(direction));
}

/** From the offset between two balls, and its length. */
@inline export function normalBetween(a: Ball, b: Ball, offset: Row, length: f32): Row {
  return length > NO_DIRECTION ? over(offset, length) : partingDirection(a, b);
}

/** Fills in `TOUCH` for its time. */
export function measureTouch(a: Ball, b: Ball): void {
  const time = TOUCH.time;
  const offset = b.position - a.position + (travelUntil(b, time) - travelUntil(a, time));
  const length = norm(offset);
  const normal = normalBetween(a, b, offset, length);
  const relative = velocityAt(a, time) - velocityAt(b, time);
  TOUCH.normal = normal;
  TOUCH.relative = relative;
  TOUCH.gap = length - (a.radius + b.radius);
  TOUCH.closing = inner(relative, normal);
  TOUCH.pressing = (fallOf(a) - fallOf(b)) * inner(WORLD.gravity, normal);
}
