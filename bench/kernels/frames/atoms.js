// A Lennard-Jones liquid in a periodic box, in reduced units, twice: as hand-written loops, and
// with kernels. Both keep a Verlet list, and make it again when an atom has moved half the skin.
import { seeded } from '../../../test/support/random.js';

/** @import { Carom } from '../../support/cases.js' */
/** @import { Pack } from 'carom' */
/** @import { Engine } from './race.js' */

const DENSITY = 0.8442;
const RANGE = 2.5;
const SKIN = 0.3;
const DT = 0.005;
const MOST_PAIRS_AN_ATOM = 48;

/** A face-centred cubic crystal of 4·cells³ atoms, hot enough to melt. */
function crystal(/** @type {number} */ cells) {
  const count = 4 * cells ** 3;
  const period = Math.cbrt(count / DENSITY);
  const random = seeded(5);
  const position = Float32Array.from({ length: 3 * count }, (_, entry) => {
    const [atom, axis] = [Math.floor(entry / 3), entry % 3];
    const cell = Math.floor((atom >> 2) / cells ** axis) % cells;
    const isShifted = atom % 4 < 3 && atom % 4 !== axis;
    return ((cell + (isShifted ? 0.75 : 0.25)) * period) / cells;
  });
  return { count, period, position, velocity: position.map(() => random(-2.08, 2.08)) };
}

/** @type {(position: Float32Array, listed: Float32Array) => boolean} */
function hasLeftSkin(position, listed) {
  for (let at = 0; at < position.length; at += 3) {
    const dx = position[at] - listed[at];
    const dy = position[at + 1] - listed[at + 1];
    const dz = position[at + 2] - listed[at + 2];
    if (dx * dx + dy * dy + dz * dz > (SKIN * SKIN) / 4) return true;
  }
  return false;
}

/** @type {(velocity: Float32Array) => number} */
const kineticEnergy = (velocity) => velocity.reduce((sum, speed) => sum + (speed * speed) / 2, 0);

/**
 * Wraps the positions, and lists each atom's later neighbours through a grid of linked cells.
 * @type {(x: Float32Array, period: number, first: Int32Array, list: Int32Array) => void}
 */
function plainList(x, period, first, list) {
  const count = x.length / 3;
  const cells = Math.floor(period / (RANGE + SKIN));
  const head = new Int32Array(cells ** 3).fill(-1);
  const next = new Int32Array(count);
  const half = period / 2;
  for (let at = 0; at < x.length; at++) x[at] -= period * Math.floor(x[at] / period);
  let entries = 0;
  for (let a = 0; a < count; a++) {
    const ax = x[3 * a];
    const ay = x[3 * a + 1];
    const az = x[3 * a + 2];
    const cellX = Math.floor((ax / period) * cells) % cells;
    const cellY = Math.floor((ay / period) * cells) % cells;
    const cellZ = Math.floor((az / period) * cells) % cells;
    first[a] = entries;
    for (let near = 0; near < 27; near++) {
      const nearX = (cellX + cells - 1 + (near % 3)) % cells;
      const nearY = (cellY + cells - 1 + (((near / 3) | 0) % 3)) % cells;
      const nearZ = (cellZ + cells - 1 + ((near / 9) | 0)) % cells;
      for (let b = head[nearX + cells * (nearY + cells * nearZ)]; b >= 0; b = next[b]) {
        let dx = x[3 * b] - ax;
        let dy = x[3 * b + 1] - ay;
        let dz = x[3 * b + 2] - az;
        dx -= dx > half ? period : dx < -half ? -period : 0;
        dy -= dy > half ? period : dy < -half ? -period : 0;
        dz -= dz > half ? period : dz < -half ? -period : 0;
        if (dx * dx + dy * dy + dz * dz < (RANGE + SKIN) ** 2) list[entries++] = 3 * b;
      }
    }
    const cell = cellX + cells * (cellY + cells * cellZ);
    next[a] = head[cell];
    head[cell] = a;
  }
  first[count] = entries;
}

/**
 * @type {(x: Float32Array, period: number, first: Int32Array, list: Int32Array, force:
 * Float32Array) => number}
 */
function plainForces(x, period, first, list, force) {
  const half = period / 2;
  const shift = RANGE ** -12 - RANGE ** -6;
  let energy = 0;
  for (let a = 0, entry = 0; a < x.length; a += 3) {
    const ax = x[a];
    const ay = x[a + 1];
    const az = x[a + 2];
    let fx = 0;
    let fy = 0;
    let fz = 0;
    for (const end = first[a / 3 + 1]; entry < end; entry++) {
      const b = list[entry];
      let dx = x[b] - ax;
      let dy = x[b + 1] - ay;
      let dz = x[b + 2] - az;
      dx -= dx > half ? period : dx < -half ? -period : 0;
      dy -= dy > half ? period : dy < -half ? -period : 0;
      dz -= dz > half ? period : dz < -half ? -period : 0;
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared >= RANGE * RANGE) continue;
      const second = 1 / squared;
      const sixth = second * second * second;
      const push = 24 * second * sixth * (2 * sixth - 1);
      energy += sixth * (sixth - 1) - shift;
      fx += push * dx;
      fy += push * dy;
      fz += push * dz;
      force[b] += push * dx;
      force[b + 1] += push * dy;
      force[b + 2] += push * dz;
    }
    force[a] -= fx;
    force[a + 1] -= fy;
    force[a + 2] -= fz;
  }
  return 4 * energy;
}

/** @type {(cells: number) => Engine} */
export function plainAtoms(cells) {
  const { count, period, position, velocity } = crystal(cells);
  const force = new Float32Array(3 * count);
  const listed = force.slice();
  const first = new Int32Array(count + 1);
  const list = new Int32Array(MOST_PAIRS_AN_ATOM * count);
  let energy = 0;
  function computeForce() {
    if (hasLeftSkin(position, listed)) {
      plainList(position, period, first, list);
      listed.set(position);
    }
    energy = plainForces(position, period, first, list, force.fill(0));
  }
  computeForce();
  return {
    frame() {
      for (let at = 0; at < force.length; at++) {
        velocity[at] += (force[at] * DT) / 2;
        position[at] += velocity[at] * DT;
      }
      computeForce();
      for (let at = 0; at < force.length; at++) velocity[at] += (force[at] * DT) / 2;
    },
    outcome: () => (energy + kineticEnergy(velocity)) / count,
  };
}

/** @type {(carom: Carom, pack: Pack, cells: number) => Engine} */
export function kernelAtoms({ findPairs, pairForces, velocityVerletStep }, pack, cells) {
  const { count, period, ...start } = crystal(cells);
  const dim = 3;
  const [position, velocity] = [pack.f32(start.position), pack.f32(start.velocity)];
  const force = pack.f32(3 * count);
  const listed = force.slice();
  const out = pack.u32(2 * MOST_PAIRS_AN_ATOM * count);
  const law = /** @type {const} */ ({ type: 'lennardJones', epsilon: 1, sigma: 1, range: RANGE });
  let pairs = out;
  let energy = 0;
  function computeForce() {
    if (hasLeftSkin(position, listed)) {
      const found = findPairs(pack, { dim, position, radius: (RANGE + SKIN) / 2, period, out });
      pairs = out.subarray(0, 2 * found);
      listed.set(position);
    }
    energy = pairForces(pack, { dim, position, pairs, period, force, law });
  }
  computeForce();
  return {
    frame: () => velocityVerletStep(pack, { dim, position, velocity, force, dt: DT, computeForce }),
    outcome: () => (energy + kineticEnergy(velocity)) / count,
  };
}
