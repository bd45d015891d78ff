import { coulombShare } from '../../../collision/contacts/friction';
import { greater } from '../../../core/lanes/lanes';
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
import { combine } from '../../../geometry/rotations/matrices';
import { Manifold } from '../search/manifold';
import { World } from '../state/world';
import { Modes, spreadOf } from './normal';

// The friction of one manifold. It acts at the centre of pressure, as a force and a twist that
// share Coulomb's limit: the ellipsoidal limit surface of Howe and Cutkosky ("Practical
// force-motion models for sliding manipulation", 1996). The active points' impulses follow it so as
// to keep their rates, which makes one pass exact for a single point.

const MOST_NEWTON_STEPS = 8;
/** Newton's method squares its error, so the step from this share of the limit is the last. */
const NEARLY: f32 = 0.03;
/** In squared radii: a contact that is narrower resists no twist. */
const NARROWEST: f32 = 1e-6;
/** Friction that presses its own contact can jam it (Painlevé). It may add 20 times to the load. */
const LEAST_RELIEF: f32 = 0.05;

/**
 * A slip as the centre of pressure has it. `twisting` is how much a twist moves that point along
 * each tangent, and then the contact's width, by which a twist costs as much as a force.
 */
@inline function atCentre(slip: Row, twisting: Row): Row {
  return slip * makeRow(1, 1, 0) + times(twisting, slip.z);
}

/** The friction impulse of a force and a twist at the centre of pressure. */
@inline function fromCentre(impulse: Row, twisting: Row): Row {
  return f32x4.replace_lane(impulse, 2, inner(impulse, twisting));
}

/**
 * Sets the friction impulse that stops the slip if Coulomb's law allows it, and else the largest
 * one that is opposite to the slip that is left. `slip` is that with the manifold's present
 * impulses, less its target. Says whether it stops.
 */
export function solveFriction(world: World, modes: Modes, manifold: Manifold, slip: Row): bool {
  const friction = world.friction;
  const before = manifold.frictionImpulse;
  const load = manifold.normalImpulse.x;
  manifold.frictionImpulse = zeroRow();
  if (!(load > 0)) return false;
  const centre = over(manifold.normalImpulse, load);
  const spread = spreadOf(manifold, centre) + world.bluntness * world.bluntness;
  const isPoint = !(spread > NARROWEST);
  const twisting = makeRow(-centre.y, -centre.z, isPoint ? 0 : sqrt<f32>(spread));

  // The slip that each mode brings. By symmetry, the mode's rate answers friction likewise.
  const first = manifold.coupling.apply(modes.levers.x);
  const second = manifold.coupling.apply(modes.levers.y);
  const third = manifold.coupling.apply(modes.levers.z);
  // How much of each mode a friction impulse takes away, and the slip that is then left.
  const firstShed = times(first, modes.masses.x);
  const secondShed = times(second, modes.masses.y);
  const thirdShed = times(third, modes.masses.z);
  const compliance = manifold.frictionCompliance;
  const slipX =
    compliance.x -
    (times(first, firstShed.x) + times(second, secondShed.x) + times(third, thirdShed.x));
  const slipY =
    compliance.y -
    (times(first, firstShed.y) + times(second, secondShed.y) + times(third, thirdShed.y));
  const slipZ =
    compliance.z -
    (times(first, firstShed.z) + times(second, secondShed.z) + times(third, thirdShed.z));
  const addedLoad = -(
    firstShed +
    times(secondShed, modes.levers.y.x) +
    times(thirdShed, modes.levers.z.x)
  );

  // The same at the centre of pressure, where Coulomb's limit is a sphere.
  const x = atCentre(slipX + times(slipZ, twisting.x), twisting);
  const y = atCentre(slipY + times(slipZ, twisting.y), twisting);
  const z = isPoint ? makeRow(0, 0, x.x) : atCentre(times(slipZ, twisting.z), twisting);
  const loading = atCentre(addedLoad, twisting);
  const needed = atCentre(combine(slipX, slipY, slipZ, before) - slip, twisting);
  const freeLoad = load - inner(addedLoad, before);

  // With K the symmetric matrix (x, y, z), the impulse that leaves a slip of −lag · impulse solves
  // (K + lag) · impulse = needed. By Cramer's rule, it lies along
  // stopping + lag · mixed + lag² · needed.
  const stopping = combine(cross(y, z), cross(z, x), cross(x, y), needed);
  const determinant = inner(x, cross(y, z));
  const stoppingSize = norm(stopping);
  const stoppingLoad = freeLoad * determinant + inner(loading, stopping);
  if (coulombShare<f32>(friction, stoppingLoad, stoppingSize) == 1) {
    manifold.frictionImpulse = fromCentre(over(stopping, determinant), twisting);
    return true;
  }
  if (!(freeLoad > 0 && stoppingSize > 0)) return false;

  // The lag is that at which the impulse has Coulomb's size. One over the size is nearly linear in
  // it, so Newton's method is quick (Moré and Sorensen, "Computing a trust region step", 1983).
  const trace = x.x + y.y + z.z;
  const minors = cross(y, z).x + cross(z, x).y + cross(x, y).z;
  const pressed = combine(x, y, z, needed);
  const mixed = times(needed, trace) - pressed;
  const relieving = times(loading, friction);
  const inverseLimit = <f32>1 / (friction * freeLoad);
  // It starts from the lag that would be right if K were alike in all directions.
  let lag = greater(
    0,
    relievedSize(needed, norm(needed), relieving) * inverseLimit -
      inner(needed, pressed) / square(needed),
  );
  for (let step = 0; step < MOST_NEWTON_STEPS; step++) {
    const along = stopping + times(mixed + times(needed, lag), lag);
    const alongSlope = mixed + times(needed, lag + lag);
    const divisor = determinant + lag * (minors + lag * (trace + lag));
    const divisorSlope = minors + lag * (trace + trace + <f32>3 * lag);
    const size = norm(along);
    const relieved = relievedSize(along, size, relieving);
    const excess = relieved * inverseLimit - divisor;
    const plainSlope = divisorSlope - (divisor * inner(along, alongSlope)) / square(along);
    const slope =
      divisorSlope -
      (divisor * (inner(along, alongSlope) / size - inner(relieving, alongSlope))) / relieved;
    lag = greater(0, lag + excess / greater(<f32>0.5 * plainSlope, slope));
    if (!(abs<f32>(excess) > NEARLY * divisor)) break;
  }
  let along = stopping + times(mixed + times(needed, lag), lag);
  // For a lag beyond f32, only the last term counts.
  if (!(square(along) < Infinity)) along = needed;
  const divisor = relievedSize(along, norm(along), relieving) * inverseLimit;
  if (divisor > 0) manifold.frictionImpulse = fromCentre(over(along, divisor), twisting);
  return false;
}

/** The size of a friction impulse, less the part of Coulomb's limit that its own load provides. */
@inline function relievedSize(impulse: Row, size: f32, relieving: Row): f32 {
  return greater(LEAST_RELIEF * size, size - inner(relieving, impulse));
}
