// The length that a spring holds to within a step. It goes steadily from the user's last rest
// length to the present one, like a rope on a winch.
//
// A projection turns all of a rod's error into speed. That is right for the error that a load has
// made, which is how a rod bears it. Any other error would be energy from nowhere: one that the
// user has left, one that pins force, or one that softer rods had before the substeps grew briefer.
// Such an error is added to the rod's length as its ease, which is then reeled in slowly.
import { keepWhereLess, lanesLess, largestOfFour } from '../../../core/lanes/fours';
import { absolute, clamp, lesser, maximum } from '../../../core/lanes/lanes';
import { zeroRow } from '../../../core/lanes/rows';
import { Bundle, BundleDetail, BundleLayout, lengthsOf } from '../bundles';
import { Network, NetworkPart, Patch } from '../records';

/** A bundle has one, twice `toDetail` after it. */
@unmanaged export class BundleLengths {
  /** The user's, for the end of this step and of the last. */
  given: v128;
  lastGiven: v128;
  ease: v128;
  /** For the end of this attempt at a step. */
  nextEase: v128;
  /** In each substep. */
  change: v128;
}

/**
 * In s: how long ease takes to fall to 1/e. A rope that is a fifth too long is reeled in at its
 * length a second.
 */
const EASING_TIME: f32 = 0.2;
/** As a share of the length: less ease than this is dropped. */
const LEAST_EASE: f32 = 2e-5;

@inline function lengthsAt(network: Network, bundle: usize): BundleLengths {
  return changetype<BundleLengths>(bundle + 2 * network.toDetail);
}

/** The share of any ease that is left after the step. */
@inline export function easeLeft(network: Network): f32 {
  return EASING_TIME / (EASING_TIME + network.dt);
}

/**
 * Gives the springs the lengths that the last step left them, and finds the patch's `shrinking`.
 */
export function resumeLengths(part: NetworkPart, patch: Patch): void {
  let most = zeroRow();
  for (let at = patch.springs; at < patch.end; at += BundleLayout.stride) {
    const lengths = lengthsAt(part.network, at);
    changetype<Bundle>(at).restLength = lengths.lastGiven + lengths.ease;
    if (at >= patch.rods)
      most = maximum<v128>(
        most,
        keepWhereLess(zeroRow(), lengths.given, lengths.lastGiven / lengths.given),
      );
  }
  patch.shrinking = largestOfFour(most);
}

/** Turns what the rods may not keep of their errors into ease, and plans the step's changes. */
export function planLengths(part: NetworkPart, patch: Patch): void {
  const network = part.network;
  const zero = zeroRow();
  const eases = part.keptStrain < Infinity || part.keptShare < 1;
  const left = f32x4.splat(easeLeft(network));
  let willReel = 0;
  for (let at = patch.springs; at < patch.end; at += BundleLayout.stride) {
    const bundle = changetype<Bundle>(at);
    const lengths = lengthsAt(network, at);
    let ease = lengths.ease;
    if (eases && at >= patch.rods) {
      const detail = changetype<BundleDetail>(at + network.toDetail);
      const error = maximum<v128>(lengthsOf(bundle) - bundle.restLength, detail.least);
      const most = f32x4.splat(lesser(part.keptStrain, f32.MAX_SAFE_INTEGER)) * lengths.lastGiven;
      const kept = clamp<v128>(error, zero - most, most) * f32x4.splat(part.keptShare);
      ease += keepWhereLess(zero, bundle.gain, error - kept);
    }
    const next = keepWhereLess(
      f32x4.splat(LEAST_EASE) * lengths.given,
      absolute<v128>(ease),
      ease * left,
    );
    bundle.restLength = lengths.lastGiven + ease;
    lengths.nextEase = next;
    lengths.change = (lengths.given + next - bundle.restLength) / f32x4.splat(<f32>part.substeps);
    willReel |= lanesLess(zero, absolute<v128>(lengths.change) + absolute<v128>(next));
  }
  patch.willReel = willReel;
}

/** Sets the lengths for when `left` substeps remain. */
export function reel(part: NetworkPart, patch: Patch, left: i32): void {
  const substeps = f32x4.splat(<f32>left);
  for (let at = patch.springs; at < patch.end; at += BundleLayout.stride) {
    const lengths = lengthsAt(part.network, at);
    changetype<Bundle>(at).restLength =
      lengths.given + lengths.nextEase - lengths.change * substeps;
  }
}

export function saveLengths(part: NetworkPart, patch: Patch): void {
  for (let at = patch.springs; at < patch.end; at += BundleLayout.stride) {
    const lengths = lengthsAt(part.network, at);
    lengths.lastGiven = lengths.given;
    lengths.ease = lengths.nextEase;
    changetype<Bundle>(at).restLength = lengths.given + lengths.nextEase;
  }
}

/** What the user gave, for the end of the step. */
@inline export function givenLengthsOf(part: NetworkPart, bundle: Bundle): v128 {
  return part.isReeling
    ? lengthsAt(part.network, changetype<usize>(bundle)).given
    : bundle.restLength;
}
