// The friction of one patch. It acts at the centre of pressure, as a force and a twist that share
// Coulomb's limit. The bearers' impulses follow it so as to keep their rates, which makes one pass
// exact for a single point.
import { coulombShare } from '../contact/friction';
import { maximum } from '../lanes/lanes';
import { inner, makeRow, norm, over, Row, square, times, zeroRow } from '../lanes/rows';
import { combine, innerWithEach, solve } from './algebra';
import { Bearing } from './bearers';
import { Patch } from './patch';

const MOST_AIMS = 8;
/** The squared change, in radians, at which the direction of a sliding grip has been found. */
const AIMED: f32 = 1e-5;
/** In squared radii of the die: a patch that is narrower resists no twist. */
const NARROWEST: f32 = 1e-6;
/** Friction that presses its own contact can jam it (Painlevé). It may add 20 times to the load. */
const LEAST_RELIEF: f32 = 0.05;

/** The push with which the bearers answer a grip. */
@inline function followerOf(bearing: Bearing, patch: Patch, grip: Row): Row {
  const rates = bearing.levers.applyTransposed(patch.pressingByGrip(grip));
  return -bearing.levers.apply(bearing.inverse.apply(rates));
}

/**
 * The grip that stops the slip if Coulomb's law allows it, and else the largest one that is
 * opposite to the slip that is left. `slip` is that with the patch's present push and grip, less
 * its target.
 */
export function findGrip(bearing: Bearing, patch: Patch, slip: Row, friction: f32): Row {
  const load = patch.push.x;
  if (!(load > 0)) return zeroRow();
  const centre = over(patch.push, load);
  const levers = bearing.levers;
  const distances = makeRow(
    square(levers.x - centre),
    square(levers.y - centre),
    square(levers.z - centre),
  );
  const spread = inner(bearing.loads, distances) / load;
  const isPoint = !(spread > NARROWEST);

  // Three grips of equal cost under the limit, and the slip and the load that each brings.
  const alongX = makeRow(1, 0, -centre.y);
  const alongY = makeRow(0, 1, -centre.z);
  const twist = makeRow(0, 0, isPoint ? 0 : sqrt<f32>(spread));
  const pushX = followerOf(bearing, patch, alongX);
  const pushY = followerOf(bearing, patch, alongY);
  const pushZ = followerOf(bearing, patch, twist);
  const x = innerWithEach(
    alongX,
    alongY,
    twist,
    patch.slidingByGrip.apply(alongX) + patch.slidingByPush.apply(pushX),
  );
  const y = innerWithEach(
    alongX,
    alongY,
    twist,
    patch.slidingByGrip.apply(alongY) + patch.slidingByPush.apply(pushY),
  );
  let z = innerWithEach(
    alongX,
    alongY,
    twist,
    patch.slidingByGrip.apply(twist) + patch.slidingByPush.apply(pushZ),
  );
  if (isPoint) z = makeRow(0, 0, x.x);
  const loading = makeRow(pushX.x, pushY.x, pushZ.x);

  const presentPush = followerOf(bearing, patch, patch.grip);
  const presentSlip =
    patch.slidingByGrip.apply(patch.grip) + patch.slidingByPush.apply(presentPush);
  const freeSlip = innerWithEach(alongX, alongY, twist, slip - presentSlip);
  const freeLoad = load - presentPush.x;

  let grip = solve(x, y, z, -freeSlip);
  const stopping = norm(grip);
  if (coulombShare<f32>(friction, freeLoad + inner(loading, grip), stopping) == 1) {
    return combine(alongX, alongY, twist, grip);
  }
  if (!(freeLoad > 0 && stopping > 0)) return zeroRow();

  // The slip that is left is −lag · grip. Each guess at the direction gives a lag, and each lag a
  // better direction.
  let direction = over(grip, stopping);
  for (let aim = 0, isAimed = false; ; aim++) {
    const relief = maximum<f32>(LEAST_RELIEF, <f32>1 - friction * inner(loading, direction));
    const size = (friction * freeLoad) / relief;
    grip = times(direction, size);
    if (isAimed || aim == MOST_AIMS) break;
    const lag = maximum<f32>(0, -inner(direction, freeSlip + combine(x, y, z, grip)) / size);
    const lagging = solve(
      x + makeRow(lag, 0, 0),
      y + makeRow(0, lag, 0),
      z + makeRow(0, 0, lag),
      -freeSlip,
    );
    const length = norm(lagging);
    // A lag beyond f32 means a grip too small to matter.
    if (!(length > 0)) break;
    isAimed = square(over(lagging, length) - direction) < AIMED;
    direction = over(lagging, length);
  }
  return combine(alongX, alongY, twist, grip);
}
