// The friction of one patch. It acts at the centre of pressure, as a force and a twist that share
// Coulomb's limit. The bearers' impulses follow it so as to keep their rates, which makes one pass
// exact for a single point.
import { coulombShare } from '../../../collision/contacts/friction';
import { maximum } from '../../../core/lanes/lanes';
import {
  cross,
  inner,
  makeRow,
  norm,
  over,
  Row,
  square,
  times,
  zeroRow,
} from '../../../core/lanes/rows';
import { transposed } from '../../../core/lanes/transpose';
import { combine } from '../../../geometry/rotations/matrices';
import { Patch } from '../search/manifold';
import { Bearing } from './normal';

const MOST_AIMS = 8;
/** The squared change, in radians, at which the direction of a sliding grip has been found. */
const AIMED: f32 = 2e-4;
/** In squared radii of the die: a patch that is narrower resists no twist. */
const NARROWEST: f32 = 1e-6;
/** Friction that presses its own contact can jam it (Painlevé). It may add 20 times to the load. */
const LEAST_RELIEF: f32 = 0.05;

/**
 * A sliding as the centre of pressure has it. `lean` is how much a twist moves that point along
 * each tangent, and then the patch's width, by which a twist costs as much as a force.
 */
@inline function atCentre(sliding: Row, lean: Row): Row {
  return sliding * makeRow(1, 1, 0) + times(lean, sliding.z);
}

/** The grip of a force and a twist at the centre of pressure. */
@inline function fromCentre(grip: Row, lean: Row): Row {
  return f32x4.replace_lane(grip, 2, inner(grip, lean));
}

/** The bearers' squared distances from the centre of pressure, each times its load. */
@inline function spreadOf(bearing: Bearing, centre: Row): f32 {
  const across = bearing.rates.y - f32x4.splat(centre.y);
  const along = bearing.rates.z - f32x4.splat(centre.z);
  return inner(bearing.loads, across * across + along * along);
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
  const spread = spreadOf(bearing, centre) / load;
  const isPoint = !(spread > NARROWEST);
  const lean = makeRow(-centre.y, -centre.z, isPoint ? 0 : sqrt<f32>(spread));

  // The sliding that each bearer's impulse brings. By symmetry, its rate answers a grip likewise.
  const first = patch.slidingByPush.apply(bearing.levers.x);
  const second = patch.slidingByPush.apply(bearing.levers.y);
  const third = patch.slidingByPush.apply(bearing.levers.z);
  // The load that each part of a grip takes off each bearer, and the sliding that is then left.
  const shedX = bearing.inverse.apply(transposed(first, second, third, zeroRow(), 0));
  const shedY = bearing.inverse.apply(transposed(first, second, third, zeroRow(), 1));
  const shedZ = bearing.inverse.apply(transposed(first, second, third, zeroRow(), 2));
  const slidingX = patch.slidingByGrip.x - combine(first, second, third, shedX);
  const slidingY = patch.slidingByGrip.y - combine(first, second, third, shedY);
  const slidingZ = patch.slidingByGrip.z - combine(first, second, third, shedZ);
  const masses = bearing.inverse.x + bearing.inverse.y + bearing.inverse.z;
  const loadByGrip = -combine(first, second, third, masses);

  // The same at the centre of pressure, where Coulomb's limit is a sphere.
  const x = atCentre(slidingX + times(slidingZ, lean.x), lean);
  const y = atCentre(slidingY + times(slidingZ, lean.y), lean);
  const z = isPoint ? makeRow(0, 0, x.x) : atCentre(times(slidingZ, lean.z), lean);
  const loading = atCentre(loadByGrip, lean);
  const needed = atCentre(combine(slidingX, slidingY, slidingZ, patch.grip) - slip, lean);
  const freeLoad = load - inner(loadByGrip, patch.grip);

  // With K the symmetric matrix (x, y, z), the grip that leaves a slip of −lag · grip solves
  // (K + lag) · grip = needed. By Cramer's rule, it lies along
  // stopping + lag · mixed + lag² · needed.
  const stopping = combine(cross(y, z), cross(z, x), cross(x, y), needed);
  const determinant = inner(x, cross(y, z));
  const stoppingSize = norm(stopping);
  const stoppingLoad = freeLoad * determinant + inner(loading, stopping);
  if (coulombShare<f32>(friction, stoppingLoad, stoppingSize) == 1)
    return fromCentre(over(stopping, determinant), lean);
  if (!(freeLoad > 0 && stoppingSize > 0)) return zeroRow();

  // Each guess at the direction gives a lag, and each lag a better direction.
  const mixed = times(needed, x.x + y.y + z.z) - combine(x, y, z, needed);
  const limit = friction * freeLoad;
  const neededByLimit = over(needed, limit);
  let direction = over(stopping, stoppingSize);
  for (let aim = 0; aim < MOST_AIMS; aim++) {
    const wanted = inner(direction, neededByLimit) * reliefOf(loading, direction, friction);
    const lag = maximum<f32>(0, wanted - inner(direction, combine(x, y, z, direction)));
    const lagging = stopping + times(mixed + times(needed, lag), lag);
    const length = norm(lagging);
    // A lag beyond f32 means a grip too small to matter.
    if (!(length > 0 && length < Infinity)) break;
    const last = direction;
    direction = over(lagging, length);
    if (square(direction - last) < AIMED) break;
  }
  return fromCentre(times(direction, limit / reliefOf(loading, direction, friction)), lean);
}

/** The load with no grip, as a share of the load with a full grip in this direction. */
@inline function reliefOf(loading: Row, direction: Row, friction: f32): f32 {
  return maximum<f32>(LEAST_RELIEF, <f32>1 - friction * inner(loading, direction));
}
