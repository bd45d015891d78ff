// What stays the same for a bundle throughout a step.
import {
  choose,
  equal,
  keep,
  lengthSquared,
  less,
  maskBits,
  splat,
  squareRoot,
} from '../lanes/lanes';
import { SHORTEST } from '../springs/law';
import {
  Bundle,
  BundleDetail,
  ParticleGroup as Group,
  Network,
  nextLane,
  Patch,
  ROW,
} from './records';
import { gather, loadRow, storeVector } from './rows';

/** A spring this much stiffer than its ends' inertia is a rod in f32. */
const RIGID: f32 = 1e12;

function acrossScattered(detail: usize, row: usize): Wide {
  return gather(detail + BundleDetail.second, row) - gather(detail + BundleDetail.first, row);
}

function setGains(network: Network, bundle: usize, detail: usize, isProjected: bool): void {
  let gain = load<Wide>(detail, BundleDetail.stiffness);
  let dampingGain = load<Wide>(detail, BundleDetail.damping);
  const first = gather(detail + BundleDetail.first, Group.inverseMass);
  const second = gather(detail + BundleDetail.second, Group.inverseMass);
  if (IS_WIDE) store<u16>(bundle, <u16>(maskBits(equal(first, second)) == 15), Bundle.isEven);
  if (isProjected) {
    const give = (first + second) / splat<Wide>(network.relaxation);
    const canMove = less(splat<Wide>(0), give);
    const h = network.h;
    // A spring is met twice a substep, and each visit stands for half of what the warm start
    // leaves.
    const share: f32 = (1 - network.warmth) / (2 + 2 * network.echo);
    gain = gain * splat<Wide>(share * h * h);
    gain = choose(less(splat<Wide>(RIGID), gain * give), splat<Wide>(RIGID) / give, gain);
    dampingGain = dampingGain * splat<Wide>(share * h);
    // The second visit meets only what the first has left, so each leaves the root of what both
    // should.
    const firmness = (gain + dampingGain) * give;
    const root = squareRoot(splat<Wide>(1) + (firmness + firmness));
    const divisor = splat<Wide>(0.5) * (root + root * root);
    gain = keep(canMove, gain / divisor);
    dampingGain = dampingGain / divisor;
  } else {
    gain = gain * splat<Wide>(network.h);
    dampingGain = dampingGain * splat<Wide>(network.h) + gain * splat<Wide>(network.lag);
  }
  store<Wide>(bundle, gain, Bundle.gain);
  store<Wide>(detail, dampingGain, BundleDetail.dampingGain);
}

/** Ends that coincide are taken to lie along +x. */
export function prepareBundles(network: Network, patch: Patch): void {
  const shortest = splat<Wide>(SHORTEST);
  const squared = shortest * shortest;
  for (let bundle = patch.springs; bundle < patch.end; bundle += Bundle.byteLength) {
    let lane: usize = 0;
    do {
      const a = load<usize>(bundle, Bundle.first);
      const detail = load<usize>(bundle, Bundle.detail) + lane;
      let x: Wide;
      let y: Wide;
      let z: Wide;
      if (IS_WIDE && a) {
        const from = a + Group.start;
        const to = load<usize>(bundle, Bundle.second) + Group.start;
        x = loadRow(to, 0) - loadRow(from, 0);
        y = loadRow(to, 1) - loadRow(from, 1);
        z = loadRow(to, 2) - loadRow(from, 2);
      } else {
        x = acrossScattered(detail, Group.start);
        y = acrossScattered(detail, ROW + Group.start);
        z = acrossScattered(detail, 2 * ROW + Group.start);
      }
      storeVector(
        bundle + lane + Bundle.startSpan,
        choose(less(lengthSquared(x, y, z), squared), shortest, x),
        y,
        z,
      );
      if (network.isStale)
        setGains(
          network,
          bundle + lane,
          detail,
          network.projectsSprings != 0 || bundle >= patch.rods,
        );
    } while ((lane = nextLane(lane)));
  }
}
