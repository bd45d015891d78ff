// One law serves forces and projections. Either way a spring acts on its ends along itself, by
// their inverse masses times gain·stretch + dampingGain·rate. A force changes their velocities by
// that, and a projection their positions.
import { dropWhereLess } from '../../core/lanes/fours';
import { dot, lengthSquared, maximum, squareRoot } from '../../core/lanes/lanes';
import { transposed } from '../../core/lanes/transpose';
import { threadScratch } from '../../core/pack/memory';
import { SHORTEST, tension } from '../../kernels/springs/law';
import { Bundle, BundleDetail, BundleLayout, BundleRun, moveEnds } from './bundles';
import { ParticleLayout } from './particles';
import { NetworkPart, Patch } from './records';

/** What a bundle of the current run is about to do. These lie in the thread's scratch. */
@unmanaged class PlannedPull {
  /** Second end − first end. */
  x: v128;
  y: v128;
  z: v128;
  length: v128;
  pull: v128;
}

/** Bundles from `at`, a `stride` at a time, until `end`. */
function measureRun(at: usize, end: usize, stride: isize): void {
  // Loaded, since V8 would build a constant again at every turn.
  const shortest = v128.load32_splat(memory.data<f32>([SHORTEST]));
  let entry = threadScratch;
  do {
    const bundle = changetype<Bundle>(at);
    const a = bundle.across(ParticleLayout.shift, 0);
    const b = bundle.across(ParticleLayout.shift, 1);
    const c = bundle.across(ParticleLayout.shift, 2);
    const d = bundle.across(ParticleLayout.shift, 3);
    const x = bundle.spanX + transposed(a, b, c, d, 0);
    const y = bundle.spanY + transposed(a, b, c, d, 1);
    const z = bundle.spanZ + transposed(a, b, c, d, 2);
    const planned = changetype<PlannedPull>(entry);
    planned.x = x;
    planned.y = y;
    planned.z = z;
    const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
    const pull = bundle.gain * (length - bundle.restLength);
    bundle.pulls += pull;
    planned.length = length;
    planned.pull = pull;
    entry += offsetof<PlannedPull>();
    at += stride;
  } while (at != end);
}

@inline function applyRun(
  at: usize,
  end: usize,
  stride: isize,
  field: usize,
  isEven: bool,
  shared: f32,
): void {
  const inverseMass = f32x4.splat(shared);
  let entry = threadScratch;
  do {
    const planned = changetype<PlannedPull>(entry);
    const scale = planned.pull / planned.length;
    const x = scale * planned.x;
    const y = scale * planned.y;
    const z = scale * planned.z;
    const bundle = changetype<Bundle>(at);
    if (isEven) moveEnds(bundle, field, x * inverseMass, y * inverseMass, z * inverseMass, true);
    else moveEnds(bundle, field, x, y, z, false);
    entry += offsetof<PlannedPull>();
    at += stride;
  } while (at != end);
}

/**
 * A run that needs no detail is measured in one loop and applied in another. A single loop would
 * wait for each root and division.
 */
@inline function pullPlain(
  from: usize,
  to: usize,
  stride: isize,
  field: usize,
  shared: f32,
): void {
  measureRun(from, to, stride);
  if (shared > 0) applyRun(from, to, stride, field, true, shared);
  else applyRun(from, to, stride, field, false, 0);
}

function pullPlainForces(patch: Patch): void {
  for (let at = patch.springRuns; at < patch.rodRuns; at += offsetof<BundleRun>()) {
    const run = changetype<BundleRun>(at);
    const shared = run.sharedInverseMass;
    pullPlain(run.begin, run.end, BundleLayout.stride, ParticleLayout.velocity, shared);
  }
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
    moveEnds(bundle, field, scale * x, scale * y, scale * z, false);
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
  else pullPlainForces(patch);
}

/** `begin` and `end` are addresses of runs. */
function project(part: NetworkPart, begin: usize, end: usize, isBack: bool, isDamped: bool): void {
  const runBytes = offsetof<BundleRun>();
  const stride: isize = isBack ? -BundleLayout.stride : BundleLayout.stride;
  for (let done: usize = 0; begin + done < end; done += runBytes) {
    const run = changetype<BundleRun>(isBack ? end - done - runBytes : begin + done);
    const from = isBack ? run.end + stride : run.begin;
    const to = isBack ? run.begin + stride : run.end;
    if (isDamped || part.hasTensionOnly)
      pullInDetail(part, from, to, stride, ParticleLayout.shift, isDamped, 1);
    else pullPlain(from, to, stride, ParticleLayout.shift, run.sharedInverseMass);
  }
}

/**
 * Projects a patch's constraints. A sweep forward must be followed by its mirror image: alone it
 * has complex eigenvalues, which feed an undamped cloth until it blows up.
 */
export function sweepForward(part: NetworkPart, patch: Patch): void {
  if (part.projectsSprings)
    project(part, patch.springRuns, patch.rodRuns, false, part.hasDampers != 0);
  if (!part.isDirect) project(part, patch.rodRuns, patch.endRuns, false, false);
}

export function sweepBack(part: NetworkPart, patch: Patch): void {
  if (part.projectsSprings) {
    if (!part.isDirect) project(part, patch.rodRuns, patch.endRuns, true, false);
    project(part, patch.springRuns, patch.rodRuns, true, part.hasDampers != 0);
  } else if (!part.isDirect) {
    project(part, patch.firstMirrored, patch.endMirrored, true, false);
  }
}
