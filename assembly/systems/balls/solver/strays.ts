// A jam's contacts are chosen once a slice, on the assumption that each ball stays within its
// leeway of a straight course, and within its envelope. A ball that does not has strayed: the
// events then link it to all its neighbours, and take the impacts that the solver cannot see.
import { splat } from '../../../core/lanes/lanes';
import { floatAt } from '../../../core/lanes/lists';
import { square, times } from '../../../core/lanes/rows';
import { centerAt, reachAt } from '../../../kernels/spatial/grid';
import { GRID } from '../search/envelopes';
import { ballAt } from '../state/ball';
import { bodyAt, ledgerAt } from '../state/body';
import { enlist, List, listEndOf, listOf } from '../state/regions';
import { WORLD } from '../state/world';

/** In radii. A jammed ball is known to have strayed before it is twice this far past a bound. */
export const STRAY_SHARE: f32 = 0.04;
export const LEAST_LEEWAY: f32 = 0.02;
/** Of the way that it would go: another ball may slow it, or turn it aside. */
const TRAVEL_LEEWAY: f32 = 0.35;

@inline export function leewayOf(radius: Wide, speed: Wide): Wide {
  const drift = splat<Wide>(TRAVEL_LEEWAY) * speed + splat<Wide>(WORLD.fallSpeed * 0.25);
  return splat<Wide>(LEAST_LEEWAY) * radius + drift * splat<Wide>(WORLD.span);
}

/** Sets the bounds that `findStrays` holds a ball to. One that is linked has no course to keep. */
@inline export function setBounds(index: i32): void {
  const ball = ballAt(index);
  const ledger = ledgerAt(index);
  const inEnvelope = reachAt(GRID, index) - ball.radius;
  if (ball.isLinked) {
    ledger.setBounds(Infinity, inEnvelope);
  } else {
    const allowed = STRAY_SHARE * ball.radius;
    ledger.setBounds(floatAt(WORLD.leeways, index) + allowed, inEnvelope + allowed);
  }
}

/** After the bodies have moved, lists those that are out of bounds. */
export function findStrays(region: i32): void {
  const time = WORLD.substepEnd;
  const end = listEndOf(region, List.stepped);
  for (let at = listOf(region, List.stepped); at < end; at += 4) {
    const index = load<i32>(at);
    const ledger = ledgerAt(index);
    const moved = bodyAt(index).moved;
    const isOffCourse = square(moved - times(ledger.heading, time)) > ledger.squaredLeeway;
    const isOut = square(ledger.origin + moved - centerAt(GRID, index)) > ledger.squaredSlack;
    if (isOffCourse | isOut) enlist(region, List.strayed, index);
  }
}
