// What stays the same for a bundle throughout a step, and what is measured at its end.
import { keepWhereLess, lanesLess, largestOfFour } from '../../core/lanes/fours';
import { absolute, lengthSquared, maximum, minimum, squareRoot } from '../../core/lanes/lanes';
import { zeroRow } from '../../core/lanes/rows';
import { transposed } from '../../core/lanes/transpose';
import { SHORTEST } from '../../kernels/springs/law';
import { Bundle, BundleDetail, BundleLayout, BundleRun, lengthsOf } from './bundles';
import { ParticleLayout } from './particles';
import { NetworkPart, Patch } from './records';
import { givenLengthsOf } from './rods/lengths';

/** A spring this much stiffer than its ends' inertia is a rod in f32. */
const RIGID: f32 = 1e12;

@inline function giveAt(bundle: Bundle, lane: i32): f32 {
  return bundle.firstAt(lane).inverseMass + bundle.secondAt(lane).inverseMass;
}

function setProjectedGains(part: NetworkPart, bundle: Bundle, detail: BundleDetail): void {
  const zero = zeroRow();
  const one = f32x4.splat(1);
  const h = part.h;
  const inverseMasses = f32x4(
    giveAt(bundle, 0),
    giveAt(bundle, 1),
    giveAt(bundle, 2),
    giveAt(bundle, 3),
  );
  const give = inverseMasses / f32x4.splat(part.relaxation);
  // A spring is met twice a substep, and each visit stands for half of what the warm start leaves.
  const share: f32 = (<f32>1 - part.warmth) / (<f32>2 + <f32>2 * part.echo);
  const gain = minimum(detail.stiffness * f32x4.splat(share * h * h), f32x4.splat(RIGID) / give);
  const dampingGain = detail.damping * f32x4.splat(share * h);
  // The second visit meets only what the first has left, so each leaves the root of what both
  // should.
  const firmness = (gain + dampingGain) * give;
  const root = squareRoot(one + (firmness + firmness));
  const divisor = f32x4.splat(0.5) * (root + root * root);
  bundle.gain = keepWhereLess(zero, give, gain / divisor);
  detail.dampingGain = keepWhereLess(zero, give, dampingGain / divisor);
}

@inline function haveInverseMass(bundle: Bundle, lane: i32, value: f32): bool {
  return bundle.firstAt(lane).inverseMass == value && bundle.secondAt(lane).inverseMass == value;
}

function sharedInverseMassOf(run: BundleRun): f32 {
  const shared = changetype<Bundle>(run.begin).firstAt(0).inverseMass;
  for (let at = run.begin; at < run.end; at += BundleLayout.stride) {
    for (let lane = 0; lane < 4; lane++)
      if (!haveInverseMass(changetype<Bundle>(at), lane, shared)) return 0;
  }
  return shared;
}

function setGains(part: NetworkPart, patch: Patch): void {
  const h = f32x4.splat(part.h);
  for (let at = patch.springs; at < patch.end; at += BundleLayout.stride) {
    const bundle = changetype<Bundle>(at);
    const detail = changetype<BundleDetail>(at + part.network.toDetail);
    if (part.projectsSprings || at >= patch.rods) {
      setProjectedGains(part, bundle, detail);
    } else {
      bundle.gain = detail.stiffness * h;
      detail.dampingGain = detail.damping * h + bundle.gain * f32x4.splat(part.lag);
    }
  }
  for (let at = patch.springRuns; at < patch.endRuns; at += offsetof<BundleRun>()) {
    const run = changetype<BundleRun>(at);
    run.sharedInverseMass = sharedInverseMassOf(run);
  }
}

/** Ends that coincide are taken to lie along +x. */
export function prepareBundles(part: NetworkPart, patch: Patch): void {
  const shortest = f32x4.splat(SHORTEST);
  const isFirst = part.substep == 0;
  for (let at = patch.springs, end = patch.end; at < end; at += BundleLayout.stride) {
    const bundle = changetype<Bundle>(at);
    const a = bundle.across(ParticleLayout.start, 0);
    const b = bundle.across(ParticleLayout.start, 1);
    const c = bundle.across(ParticleLayout.start, 2);
    const d = bundle.across(ParticleLayout.start, 3);
    const x = transposed(a, b, c, d, 0);
    const y = transposed(a, b, c, d, 1);
    const z = transposed(a, b, c, d, 2);
    bundle.spanX = x + keepWhereLess(lengthSquared(x, y, z), shortest * shortest, shortest);
    bundle.spanY = y;
    bundle.spanZ = z;
    if (isFirst) bundle.pulls = zeroRow();
  }
  if (isFirst && part.isStale) setGains(part, patch);
}

/** Finds the patch's worst rod, and whether anything is past breaking. */
export function measureBundles(part: NetworkPart, patch: Patch): void {
  const toDetail = part.network.toDetail;
  const canBreak = part.canBreak;
  const zero = zeroRow();
  let worst = zero;
  let worstLoad = zero;
  let overstrained = 0;
  for (let at = canBreak ? patch.springs : patch.rods; at < patch.end; at += BundleLayout.stride) {
    const bundle = changetype<Bundle>(at);
    const detail = changetype<BundleDetail>(at + toDetail);
    const length = lengthsOf(bundle);
    if (at >= patch.rods) {
      const given = givenLengthsOf(part, bundle);
      // A rod has no gain if it is cut, or has no free end.
      const scale = keepWhereLess(zero, minimum(bundle.gain, given), f32x4.splat(1) / given);
      worst = maximum(worst, absolute(maximum(length - given, detail.least)) * scale);
      const error = maximum(length - bundle.restLength, detail.least);
      worstLoad = maximum(worstLoad, absolute(error) * scale);
    }
    if (!canBreak) continue;
    detail.length = length;
    overstrained |= lanesLess(detail.longest, length);
  }
  patch.strain = largestOfFour(worst);
  patch.loadStrain = largestOfFour(worstLoad);
  patch.isOverstrained = overstrained;
}
