// How a ball stands to another ball, at one time.
import { NO_DIRECTION } from '../../../core/lanes/lanes';
import { inner, norm, over, Row } from '../../../core/lanes/rows';
import { partingDirection } from '../../../geometry/primitives/parting';
import { accelerationOf, Ball, travelUntil, velocityAt } from '../state/ball';
import { WORLD } from '../state/world';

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

/** From the offset between two balls, and its length. */
@inline export function normalBetween(a: Ball, b: Ball, offset: Row, length: f32): Row {
  return length > NO_DIRECTION ? over(offset, length) : partingDirection(a.item, b.item, WORLD.dim);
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
  TOUCH.pressing = inner(accelerationOf(a) - accelerationOf(b), normal);
}
