// One law serves forces and projections. Either way a spring acts on its ends along itself, by
// their inverse masses times gain·stretch + dampingGain·rate. A force changes their velocities by
// that, and a projection their positions.
import { dot, drop, lengthSquared, less, maximum, splat, squareRoot } from '../lanes/lanes';
import { threadScratch } from '../pack/memory';
import { SHORTEST, tension } from '../springs/law';
import {
  Bundle,
  BundleDetail,
  Detail,
  ParticleGroup as Group,
  Network,
  nextLane,
  Patch,
  ROW,
} from './records';
import { gather, loadRow, storeVector } from './rows';

// Each bundle of a run has an entry in the thread's scratch: its span, and then its pull for each
// metre of span.
const SCALE: usize = 3 * ROW;
const ENTRY_BYTES: usize = 4 * ROW;

/**
 * Second end − first end, for one axis of a vector. The ends are groups, or if `isScattered` rows
 * of addresses.
 */
@inline function across(isScattered: bool, a: usize, b: usize, vector: usize, axis: i32): Wide {
  if (isScattered)
    return gather(b, vector + <usize>axis * ROW) - gather(a, vector + <usize>axis * ROW);
  return loadRow(b + vector, axis) - loadRow(a + vector, axis);
}

/** Fills a run's entries. `rates` is the vector that dampers read, or 0. */
@inline function measureRun(
  isScattered: bool,
  bundle: usize,
  end: usize,
  rates: usize,
  isProjection: bool,
  share: f32,
): void {
  const shortest = splat<Wide>(SHORTEST);
  const shares = splat<Wide>(share);
  let entry = threadScratch;
  do {
    let lane: usize = 0;
    do {
      const lanes = bundle + lane;
      const detail = load<usize>(bundle, Bundle.detail) + lane;
      const a = isScattered ? detail + BundleDetail.first : load<usize>(bundle, Bundle.first);
      const b = isScattered ? detail + BundleDetail.second : load<usize>(bundle, Bundle.second);
      const movedX = across(isScattered, a, b, Group.shift, 0);
      const x = load<Wide>(lanes, Bundle.startSpan) + movedX;
      const movedY = across(isScattered, a, b, Group.shift, 1);
      const y = load<Wide>(lanes, Bundle.startSpan + 16) + movedY;
      const movedZ = across(isScattered, a, b, Group.shift, 2);
      const z = load<Wide>(lanes, Bundle.startSpan + 32) + movedZ;
      storeVector(entry + lane, x, y, z);
      const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
      const stretch = length - load<Wide>(lanes, Bundle.restLength);
      const gain = load<Wide>(lanes, Bundle.gain);
      let pull = gain * stretch;
      if (rates) {
        let rate = dot(
          x,
          y,
          z,
          across(isScattered, a, b, rates, 0),
          across(isScattered, a, b, rates, 1),
          across(isScattered, a, b, rates, 2),
        );
        // In a projection, dampers act on the travel since the substep began.
        if (isProjection) rate = dot(x, y, z, movedX, movedY, movedZ) - rate;
        pull = tension(gain, stretch, load<Wide>(detail, BundleDetail.dampingGain), rate / length);
      }
      const least = load<Wide>(detail, BundleDetail.least);
      pull = shares * drop(less(stretch, least), maximum(pull, least));
      store<Wide>(entry + lane, pull / length, SCALE);
    } while ((lane = nextLane(lane)));
    entry += ENTRY_BYTES;
  } while ((bundle += Bundle.byteLength) != end);
}

@inline function moveEnds<T>(
  x: T,
  y: T,
  z: T,
  scale: T,
  a: usize,
  b: usize,
  write: usize,
): void {
  const forA = scale * load<T>(a, Group.inverseMass);
  const forB = scale * load<T>(b, Group.inverseMass);
  a += write;
  b += write;
  store<T>(a, load<T>(a) + forA * x);
  store<T>(a, load<T>(a, ROW) + forA * y, ROW);
  store<T>(a, load<T>(a, 2 * ROW) + forA * z, 2 * ROW);
  store<T>(b, load<T>(b) - forB * x);
  store<T>(b, load<T>(b, ROW) - forB * y, ROW);
  store<T>(b, load<T>(b, 2 * ROW) - forB * z, 2 * ROW);
}

@inline function applyEntry<T>(entry: usize, a: usize, b: usize, write: usize): void {
  moveEnds<T>(
    load<T>(entry),
    load<T>(entry, ROW),
    load<T>(entry, 2 * ROW),
    load<T>(entry, SCALE),
    a,
    b,
    write,
  );
}

/**
 * A run is measured in one loop and applied in another: a single loop this long stalls behind its
 * root and its divisions.
 */
function pullRun(bundle: usize, end: usize, rates: usize, write: usize, share: f32): void {
  let entry = threadScratch;
  if (IS_WIDE && load<usize>(bundle, Bundle.first)) {
    measureRun(false, bundle, end, rates, write == Group.shift, share);
    do {
      applyEntry<v128>(
        entry,
        load<usize>(bundle, Bundle.first),
        load<usize>(bundle, Bundle.second),
        write,
      );
      entry += ENTRY_BYTES;
    } while ((bundle += Bundle.byteLength) != end);
    return;
  }
  measureRun(true, bundle, end, rates, write == Group.shift, share);
  do {
    const detail = load<usize>(bundle, Bundle.detail);
    for (let lane: usize = 0; lane < ROW; lane += 4) {
      applyEntry<f32>(
        entry + lane,
        load<usize>(detail + lane, BundleDetail.first),
        load<usize>(detail + lane, BundleDetail.second),
        write,
      );
    }
    entry += ENTRY_BYTES;
  } while ((bundle += Bundle.byteLength) != end);
}

/** The same for whole bundles that need no detail, with as few instructions as can be. */
function pullPlainRun(bundle: usize, end: usize, write: usize): void {
  const shortest = splat<Wide>(SHORTEST);
  do {
    const a = load<usize>(bundle, Bundle.first);
    const b = load<usize>(bundle, Bundle.second);
    const ax = loadRow(a, 0);
    const bx = loadRow(b, 0);
    const x = load<Wide>(bundle, Bundle.startSpan) + (bx - ax);
    const ay = loadRow(a, 1);
    const by = loadRow(b, 1);
    const y = load<Wide>(bundle, Bundle.startSpan + 16) + (by - ay);
    const az = loadRow(a, 2);
    const bz = loadRow(b, 2);
    const z = load<Wide>(bundle, Bundle.startSpan + 32) + (bz - az);
    const length = maximum(shortest, squareRoot(lengthSquared(x, y, z)));
    const scale =
      (load<Wide>(bundle, Bundle.gain) * (length - load<Wide>(bundle, Bundle.restLength))) / length;
    if (!load<u16>(bundle, Bundle.isEven)) {
      moveEnds<Wide>(x, y, z, scale, a, b, write);
      continue;
    }
    const each = scale * load<Wide>(a, Group.inverseMass);
    const dx = each * x;
    const dy = each * y;
    const dz = each * z;
    if (write == Group.shift) {
      storeVector(a, ax + dx, ay + dy, az + dz);
      storeVector(b, bx - dx, by - dy, bz - dz);
    } else {
      const va = a + Group.velocity;
      const vb = b + Group.velocity;
      storeVector(va, loadRow(va, 0) + dx, loadRow(va, 1) + dy, loadRow(va, 2) + dz);
      storeVector(vb, loadRow(vb, 0) - dx, loadRow(vb, 1) - dy, loadRow(vb, 2) - dz);
    }
  } while ((bundle += Bundle.byteLength) != end);
}

export const enum Sweep {
  forces,
  forward,
  backward,
}

/**
 * Applies a patch's forces, or projects its constraints. A sweep forward must be followed by its
 * mirror image: alone it has complex eigenvalues, which feed an undamped cloth until it blows up.
 */
export function sweep(network: Network, patch: Patch, kind: Sweep): void {
  const isBackward = kind == Sweep.backward;
  const write: usize = kind == Sweep.forces ? Group.velocity : Group.shift;
  const rates: usize = network.hasDampers ? network.toDetail + Detail.forDampers : 0;
  // Verlet begins and ends a step with half a kick.
  const share: f32 = network.isVerlet && network.substep % network.substeps == 0 ? 0.5 : 1;
  let from = patch.springs;
  let to = kind == Sweep.forces ? patch.rods : patch.end;
  if (kind != Sweep.forces && !network.projectsSprings) {
    from = isBackward ? patch.firstMirrored : patch.rods;
    if (isBackward) to = patch.endMirrored;
  }
  while (from < to) {
    const bytes = <usize>load<u16>(isBackward ? to - Bundle.byteLength : from, Bundle.runBytes);
    const run = isBackward ? to - bytes : from;
    if (isBackward) to -= bytes;
    else from += bytes;
    const ownRates = run < patch.rods ? rates : 0;
    if (
      IS_WIDE &&
      load<usize>(run, Bundle.first) &&
      !(ownRates | network.hasTensionOnly) &&
      share == 1
    )
      pullPlainRun(run, run + bytes, write);
    else pullRun(run, run + bytes, ownRates, write, share);
  }
}
