// One law serves forces and projections. Either way a spring acts on its ends along itself, by
// their inverse masses times gain·stretch + dampingGain·rate. A force changes their velocities by
// that, and a projection their positions.
import { dropWhereLess } from '../lanes/fours';
import { dot, lengthSquared, maximum, squareRoot } from '../lanes/lanes';
import { transposed } from '../lanes/transpose';
import { SHORTEST, tension } from '../springs/law';
import { Bundle, BundleDetail, BundleLayout, moveEnds } from './bundles';
import { ParticleLayout } from './particles';
import { NetworkPart, Patch } from './records';

/** Bundles from `from`, a `stride` at a time, until `to`. They need no detail. */
@inline function pullPlain(from: usize, to: usize, stride: isize, field: usize): void {
  const shortest = f32x4.splat(SHORTEST);
  for (let at = from; at != to; at += stride) {
    const bundle = changetype<Bundle>(at);
    const a = bundle.across(ParticleLayout.shift, 0);
    const b = bundle.across(ParticleLayout.shift, 1);
    const c = bundle.across(ParticleLayout.shift, 2);
    const d = bundle.across(ParticleLayout.shift, 3);
    const x = bundle.spanX + transposed(a, b, c, d, 0);
    const y = bundle.spanY + transposed(a, b, c, d, 1);
    const z = bundle.spanZ + transposed(a, b, c, d, 2);
    const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
    const pull = bundle.gain * (length - bundle.restLength);
    bundle.pulls += pull;
    const scale = pull / length;
    moveEnds(bundle, field, scale * x, scale * y, scale * z);
  }
}

function pullPlainForces(from: usize, to: usize): void {
  pullPlain(from, to, BundleLayout.stride, ParticleLayout.velocity);
}

function projectPlain(from: usize, to: usize, stride: isize): void {
  pullPlain(from, to, stride, ParticleLayout.shift);
}

/** The same with dampers, springs that go slack, and a share of the whole pull. */
function pullInDetail(
  part: NetworkPart,
  from: usize,
  to: usize,
  stride: isize,
  field: usize,
  isDamped: bool,
  share: f32,
): void {
  const shortest = f32x4.splat(SHORTEST);
  const toDetail = part.network.toDetail;
  for (let at = from; at != to; at += stride) {
    const bundle = changetype<Bundle>(at);
    const detail = changetype<BundleDetail>(at + toDetail);
    let a = bundle.across(ParticleLayout.shift, 0);
    let b = bundle.across(ParticleLayout.shift, 1);
    let c = bundle.across(ParticleLayout.shift, 2);
    let d = bundle.across(ParticleLayout.shift, 3);
    const movedX = transposed(a, b, c, d, 0);
    const movedY = transposed(a, b, c, d, 1);
    const movedZ = transposed(a, b, c, d, 2);
    const x = bundle.spanX + movedX;
    const y = bundle.spanY + movedY;
    const z = bundle.spanZ + movedZ;
    const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
    const stretch = length - bundle.restLength;
    let pull = bundle.gain * stretch;
    if (isDamped) {
      a = bundle.across(ParticleLayout.forDampers, 0);
      b = bundle.across(ParticleLayout.forDampers, 1);
      c = bundle.across(ParticleLayout.forDampers, 2);
      d = bundle.across(ParticleLayout.forDampers, 3);
      const notedX = transposed(a, b, c, d, 0);
      const notedY = transposed(a, b, c, d, 1);
      const notedZ = transposed(a, b, c, d, 2);
      let rate = dot(x, y, z, notedX, notedY, notedZ);
      // In a projection, dampers act on the travel since the substep began.
      if (field == ParticleLayout.shift) rate = dot(x, y, z, movedX, movedY, movedZ) - rate;
      pull = tension(bundle.gain, stretch, detail.dampingGain, rate / length);
    }
    pull = f32x4.splat(share) * dropWhereLess(stretch, detail.least, maximum(pull, detail.least));
    bundle.pulls += pull;
    const scale = pull / length;
    moveEnds(bundle, field, scale * x, scale * y, scale * z);
  }
}

/** Kicks the ends of a patch's springs. */
export function applyForces(part: NetworkPart, patch: Patch): void {
  // Verlet begins and ends a step with half a kick.
  const share: f32 = part.isVerlet && part.substep % part.substeps == 0 ? 0.5 : 1;
  const isDamped = part.hasDampers != 0;
  const springs = patch.springs;
  const rods = patch.rods;
  if (isDamped || part.hasTensionOnly || share != 1)
    pullInDetail(
      part,
      springs,
      rods,
      BundleLayout.stride,
      ParticleLayout.velocity,
      isDamped,
      share,
    );
  else pullPlainForces(springs, rods);
}

function project(part: NetworkPart, begin: usize, end: usize, isBack: bool, isDamped: bool): void {
  if (begin >= end) return;
  const stride: isize = isBack ? -BundleLayout.stride : BundleLayout.stride;
  const from = isBack ? end + stride : begin;
  const to = isBack ? begin + stride : end;
  if (isDamped || part.hasTensionOnly)
    pullInDetail(part, from, to, stride, ParticleLayout.shift, isDamped, 1);
  else projectPlain(from, to, stride);
}

/**
 * Projects a patch's constraints. A sweep forward must be followed by its mirror image: alone it
 * has complex eigenvalues, which feed an undamped cloth until it blows up.
 */
export function sweepForward(part: NetworkPart, patch: Patch): void {
  if (part.projectsSprings) project(part, patch.springs, patch.rods, false, part.hasDampers != 0);
  if (!part.isDirect) project(part, patch.rods, patch.end, false, false);
}

export function sweepBack(part: NetworkPart, patch: Patch): void {
  if (part.projectsSprings) {
    if (!part.isDirect) project(part, patch.rods, patch.end, true, false);
    project(part, patch.springs, patch.rods, true, part.hasDampers != 0);
  } else if (!part.isDirect) {
    project(part, patch.firstMirrored, patch.endMirrored, true, false);
  }
}
