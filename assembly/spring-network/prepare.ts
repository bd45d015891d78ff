// What stays the same for a bundle throughout a step.
import { add, addProduct, choose, divide, equal, keep, lengthSquared, less, maskBits, multiply, splat, squareRoot, subtract } from '../lanes/lanes';
import { SHORTEST } from '../springs/law';
import { Bundle, BundleDetail, ParticleGroup as Group, Network, nextLane, Patch, ROW } from './records';
import { gather, loadRow, storeVector } from './rows';

/** A spring this much stiffer than its ends' inertia is a rod in f32. */
const RIGID: f32 = 1e12;

function acrossScattered(detail: usize, row: usize): Wide {
  return subtract(gather(detail + BundleDetail.second, row), gather(detail + BundleDetail.first, row));
}

function setGains(network: Network, bundle: usize, detail: usize, isProjected: bool): void {
  let gain = load<Wide>(detail, BundleDetail.stiffness), dampingGain = load<Wide>(detail, BundleDetail.damping);
  const first = gather(detail + BundleDetail.first, Group.inverseMass), second = gather(detail + BundleDetail.second, Group.inverseMass);
  if (ASC_FEATURE_SIMD) store<u16>(bundle, <u16>(maskBits(equal(first, second)) == 15), Bundle.isEven);
  if (isProjected) {
    const give = divide(add(first, second), splat<Wide>(network.relaxation)), canMove = less(splat<Wide>(0), give), h = network.h;
    // A spring is met twice a substep, and each visit stands for half of what the warm start leaves.
    const share: f32 = (1 - network.warmth) / (2 + 2 * network.echo);
    gain = multiply(gain, splat<Wide>(share * h * h));
    gain = choose(less(splat<Wide>(RIGID), multiply(gain, give)), divide(splat<Wide>(RIGID), give), gain);
    dampingGain = multiply(dampingGain, splat<Wide>(share * h));
    // The second visit meets only what the first has left, so each leaves the root of what both should.
    const firmness = multiply(add(gain, dampingGain), give), root = squareRoot(add(splat<Wide>(1), add(firmness, firmness)));
    const divisor = multiply(splat<Wide>(0.5), addProduct(root, root, root));
    gain = keep(canMove, divide(gain, divisor));
    dampingGain = divide(dampingGain, divisor);
  } else {
    gain = multiply(gain, splat<Wide>(network.h));
    dampingGain = addProduct(multiply(dampingGain, splat<Wide>(network.h)), gain, splat<Wide>(network.lag));
  }
  store<Wide>(bundle, gain, Bundle.gain);
  store<Wide>(detail, dampingGain, BundleDetail.dampingGain);
}

/** Ends that coincide are taken to lie along +x. */
export function prepareBundles(network: Network, patch: Patch): void {
  const shortest = splat<Wide>(SHORTEST), squared = multiply(shortest, shortest);
  for (let bundle = patch.springs; bundle < patch.end; bundle += Bundle.byteLength) {
    let lane: usize = 0;
    do {
      const a = load<usize>(bundle, Bundle.first), detail = load<usize>(bundle, Bundle.detail) + lane;
      let x: Wide, y: Wide, z: Wide;
      if (ASC_FEATURE_SIMD && a) {
        const from = a + Group.start, to = load<usize>(bundle, Bundle.second) + Group.start;
        x = subtract(loadRow(to, 0), loadRow(from, 0));
        y = subtract(loadRow(to, 1), loadRow(from, 1));
        z = subtract(loadRow(to, 2), loadRow(from, 2));
      } else {
        x = acrossScattered(detail, Group.start);
        y = acrossScattered(detail, ROW + Group.start);
        z = acrossScattered(detail, 2 * ROW + Group.start);
      }
      storeVector(bundle + lane + Bundle.startSpan, choose(less(lengthSquared(x, y, z), squared), shortest, x), y, z);
      if (network.isStale) setGains(network, bundle + lane, detail, network.projectsSprings != 0 || bundle >= patch.rods);
    } while ((lane = nextLane(lane)));
  }
}
