// The law itself, from each of a run of bodies to each of another.
import {
  anyLane,
  drop,
  either,
  equal,
  keep,
  LANES,
  less,
  minimum,
  splat,
} from '../../core/lanes/lanes';
import { PROBLEM } from './call';
import { divisorOf, dotIn } from './law';
import { addToRows, axisOf, splatOf } from './rows';

/**
 * For a `Wide` of targets. If `isHopeful`, which is for a falloff of 1 with no `maxDistance`, it
 * spares the root that only softening needs. It is then false, and adds nothing, if a pair needs
 * it.
 */
@inline function addPairs(
  dim: i32,
  falloff: f32,
  isHopeful: bool,
  targets: usize,
  forces: usize,
  count: i32,
  sources: usize,
  end: usize,
): bool {
  const zero = splat<Wide>(0);
  const nearSquared = splat<Wide>(PROBLEM.nearSquared);
  const softening = splat<Wide>(PROBLEM.softening);
  const farSquared = splat<Wide>(PROBLEM.maxDistance * PROBLEM.maxDistance);
  const x = axisOf(targets, 0);
  const y = axisOf(targets, 1);
  const z = axisOf(targets, 2);
  let forceX = zero;
  let forceY = zero;
  let forceZ = zero;
  let leastSquared = nearSquared;
  let at = sources;
  do {
    const dx = splatOf(at, 0) - x;
    const dy = splatOf(at, 1) - y;
    const dz = dim == 3 ? splatOf(at, 2) - z : zero;
    const squared = dotIn<Wide>(dim, dx, dy, dz, dx, dy, dz);
    const divisor = isHopeful ? squared : divisorOf<Wide>(squared, falloff, nearSquared, softening);
    let factor = splatOf(at, 3) / divisor;
    if (isHopeful) {
      const coincide = equal<Wide>(squared, zero);
      factor = drop<Wide>(coincide, factor);
      // A set mask is a NaN, which `minimum` passes over.
      leastSquared = minimum<Wide>(leastSquared, either<Wide>(coincide, squared));
    } else {
      // This divisor is never 0, so a source with no offset adds nothing.
      factor = keep<Wide>(less<Wide>(squared, farSquared), factor);
    }
    forceX += dx * factor;
    forceY += dy * factor;
    if (dim == 3) forceZ += dz * factor;
    at += 16;
  } while (at < end);
  if (isHopeful && anyLane<Wide>(less<Wide>(leastSquared, nearSquared))) return false;
  addToRows(forces, count, forceX, forceY, forceZ);
  return true;
}

function addHopefully(targets: usize, forces: usize, count: i32, sources: usize, end: usize): bool {
  if (PROBLEM.dim == 2) return addPairs(2, 1, true, targets, forces, count, sources, end);
  return addPairs(3, 1, true, targets, forces, count, sources, end);
}

function addCarefully(targets: usize, forces: usize, count: i32, sources: usize, end: usize): void {
  const dim = PROBLEM.dim;
  const falloff = PROBLEM.falloff;
  const isUsual = IS_WIDE && (falloff == 1 || falloff == 2);
  if (!isUsual) addPairs(dim, falloff, false, targets, forces, count, sources, end);
  else if (dim == 2 && falloff == 1) addPairs(2, 1, false, targets, forces, count, sources, end);
  else if (dim == 2) addPairs(2, 2, false, targets, forces, count, sources, end);
  else if (falloff == 1) addPairs(3, 1, false, targets, forces, count, sources, end);
  else addPairs(3, 2, false, targets, forces, count, sources, end);
}

/**
 * Adds to the rows from `forces` on what the bodies [sources, end) do to `count` bodies from
 * `targets` on. It reads up to three bodies past those.
 */
export function addNear(
  targets: usize,
  forces: usize,
  count: i32,
  sources: usize,
  end: usize,
): void {
  if (sources == end) return;
  // Both ways give the same bits. Where hope keeps failing, it is given up.
  let hopes = IS_WIDE && PROBLEM.falloff == 1 && PROBLEM.maxDistance == Infinity ? 2 : 0;
  for (; count > 0; count -= LANES, targets += 16 * LANES, forces += 16 * LANES) {
    if (IS_WIDE && hopes > 0 && addHopefully(targets, forces, count, sources, end)) continue;
    hopes--;
    addCarefully(targets, forces, count, sources, end);
  }
}
