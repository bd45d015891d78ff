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

/** What dampers act on. In a projection that is the travel since the substep began. */
const enum Dampers {
  none,
  onVelocity,
  onTravel,
}

/** What a bundle of the current run is about to do. These lie in the thread's scratch. */
@unmanaged class PlannedPull {
  /** Second end − first end. */
  x: v128;
  y: v128;
  z: v128;
  length: v128;
  pull: v128;
}

/** How fast a bundle's springs grow, times their lengths. `x`, `y` and `z` run along them. */
@inline function notedRateOf(bundle: Bundle, x: v128, y: v128, z: v128): v128 {
  const a = bundle.across(ParticleLayout.forDampers, 0);
  const b = bundle.across(ParticleLayout.forDampers, 1);
  const c = bundle.across(ParticleLayout.forDampers, 2);
  const d = bundle.across(ParticleLayout.forDampers, 3);
  const notedX = transposed(a, b, c, d, 0);
  const notedY = transposed(a, b, c, d, 1);
  return dot(x, y, z, notedX, notedY, transposed(a, b, c, d, 2));
}

/**
 * Plans a `share` of the pulls of the bundles from `at`, a `stride` at a time, until `end`.
 * `toDetail` is 0 if none has a damper or can go slack.
 */
@inline function measureRun(
  at: usize,
  end: usize,
  stride: isize,
  share: f32,
  toDetail: usize,
  dampers: Dampers,
): void {
  // Loaded, since V8 would build a constant again at every turn.
  const shortest = v128.load32_splat(memory.data<f32>([SHORTEST]));
  const shares = f32x4.splat(share);
  let entry = threadScratch;
  do {
    const bundle = changetype<Bundle>(at);
    const a = bundle.across(ParticleLayout.shift, 0);
    const b = bundle.across(ParticleLayout.shift, 1);
    const c = bundle.across(ParticleLayout.shift, 2);
    const d = bundle.across(ParticleLayout.shift, 3);
    const movedX = transposed(a, b, c, d, 0);
    const movedY = transposed(a, b, c, d, 1);
    const movedZ = transposed(a, b, c, d, 2);
    const x = bundle.spanX + movedX;
    const y = bundle.spanY + movedY;
    const z = bundle.spanZ + movedZ;
    const planned = changetype<PlannedPull>(entry);
    planned.x = x;
    planned.y = y;
    planned.z = z;
    const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
    const stretch = length - bundle.restLength;
    let pull = bundle.gain * stretch;
    if (toDetail) {
      const detail = changetype<BundleDetail>(at + toDetail);
      if (dampers != Dampers.none) {
        let rate = notedRateOf(bundle, x, y, z);
        if (dampers == Dampers.onTravel) rate = dot(x, y, z, movedX, movedY, movedZ) - rate;
        pull = tension(bundle.gain, stretch, detail.dampingGain, rate / length);
      }
      pull = dropWhereLess(stretch, detail.least, maximum(pull, detail.least));
    }
    if (share != 1) pull *= shares;
    bundle.pulls += pull;
    planned.length = length;
    planned.pull = pull;
    entry += offsetof<PlannedPull>();
    at += stride;
  } while (at != end);
}

/** A copy of that loop for rods and plain springs, with nothing in it that they do not need. */
function measurePlainRun(at: usize, end: usize, stride: isize): void {
  measureRun(at, end, stride, 1, 0, Dampers.none);
}

function measureAnyRun(
  part: NetworkPart,
  at: usize,
  end: usize,
  stride: isize,
  share: f32,
  dampers: Dampers,
): void {
  const isDetailed = dampers != Dampers.none || part.hasTensionOnly != 0;
  measureRun(at, end, stride, share, isDetailed ? part.network.toDetail : 0, dampers);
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
 * A run is measured in one loop and applied in another. A single loop would wait for each root and
 * division.
 */
@inline function pullRun(
  part: NetworkPart,
  run: BundleRun,
  isBack: bool,
  field: usize,
  share: f32,
  dampers: Dampers,
): void {
  const stride: isize = isBack ? -BundleLayout.stride : BundleLayout.stride;
  const from = isBack ? run.end + stride : run.begin;
  const to = isBack ? run.begin + stride : run.end;
  const isPlain = share == 1 && dampers == Dampers.none && !part.hasTensionOnly;
  if (isPlain) measurePlainRun(from, to, stride);
  else measureAnyRun(part, from, to, stride, share, dampers);
  const shared = run.sharedInverseMass;
  if (shared > 0) applyRun(from, to, stride, field, true, shared);
  else applyRun(from, to, stride, field, false, 0);
}

/** Kicks the ends of a patch's springs. */
export function applyForces(part: NetworkPart, patch: Patch): void {
  // Verlet begins and ends a step with half a kick.
  const share: f32 = part.isVerlet && part.substep % part.substeps == 0 ? 0.5 : 1;
  const dampers = part.hasDampers ? Dampers.onVelocity : Dampers.none;
  for (let at = patch.springRuns; at < patch.rodRuns; at += offsetof<BundleRun>())
    pullRun(part, changetype<BundleRun>(at), false, ParticleLayout.velocity, share, dampers);
}

/** `begin` and `end` are addresses of runs. */
function project(part: NetworkPart, begin: usize, end: usize, isBack: bool, isDamped: bool): void {
  const runBytes = offsetof<BundleRun>();
  const dampers = isDamped ? Dampers.onTravel : Dampers.none;
  for (let done: usize = 0; begin + done < end; done += runBytes) {
    const run = changetype<BundleRun>(isBack ? end - done - runBytes : begin + done);
    pullRun(part, run, isBack, ParticleLayout.shift, 1, dampers);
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
