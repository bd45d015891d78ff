// Cloth as a developer might write it: Verlet, with one XPBD pass over the edges in each substep.
import { edgeLength } from '../scenes/sheets.js';

/** @import { ClothScene, Options, World } from '../types.js' */

/** In radii: how much further than touching the list of near pairs reaches. */
const SKIN = 2;
const MOST_PAIRS_A_PARTICLE = 64;

/** @type {(x: number, y: number, z: number) => number} */
const hashOfCell = (x, y, z) => x + Math.imul(y, 7919) + Math.imul(z, 1046527);

/**
 * Returns a function that lists the pairs within `reach`, as offsets into `x`, from a hashed grid.
 * @type {(x: Float64Array, reach: number, pairs: Int32Array) => () => number}
 */
function pairLister(x, reach, pairs) {
  const count = x.length / 3;
  const heads = new Int32Array(2 ** Math.ceil(Math.log2(4 * count)));
  const mask = heads.length - 1;
  const next = new Int32Array(count);
  return () => {
    heads.fill(-1);
    let used = 0;
    for (let particle = 0; particle < count; particle++) {
      const a = 3 * particle;
      const ax = x[a];
      const ay = x[a + 1];
      const az = x[a + 2];
      const cellX = Math.floor(ax / reach);
      const cellY = Math.floor(ay / reach);
      const cellZ = Math.floor(az / reach);
      for (let k = cellZ - 1; k <= cellZ + 1; k++) {
        for (let j = cellY - 1; j <= cellY + 1; j++) {
          for (let i = cellX - 1; i <= cellX + 1; i++) {
            for (let other = heads[hashOfCell(i, j, k) & mask]; other >= 0; other = next[other]) {
              const b = 3 * other;
              const dx = x[b] - ax;
              const dy = x[b + 1] - ay;
              const dz = x[b + 2] - az;
              if (dx * dx + dy * dy + dz * dz >= reach * reach || used === pairs.length) continue;
              pairs[used++] = a;
              pairs[used++] = b;
            }
          }
        }
      }
      const bucket = hashOfCell(cellX, cellY, cellZ) & mask;
      next[particle] = heads[bucket];
      heads[bucket] = particle;
    }
    return used;
  };
}

/** @type {(x: Float64Array, then: Float64Array, distance: number) => boolean} */
function hasAnyMoved(x, then, distance) {
  for (let at = 0; at < x.length; at += 3) {
    const dx = x[at] - then[at];
    const dy = x[at + 1] - then[at + 1];
    const dz = x[at + 2] - then[at + 2];
    if (dx * dx + dy * dy + dz * dz > distance * distance) return true;
  }
  return false;
}

/**
 * Returns a function that keeps particles apart. It lists the near pairs again once two may have
 * closed by the skin.
 * @type {(x: Float64Array, old: Float64Array, radius: number, friction: number) => () => void}
 */
function separator(x, old, radius, friction) {
  const reach = 2 * radius;
  const skin = SKIN * radius;
  const pairs = new Int32Array((2 * MOST_PAIRS_A_PARTICLE * x.length) / 3);
  const listPairs = pairLister(x, reach + skin, pairs);
  const listedAt = x.slice();
  let used = listPairs();
  return () => {
    if (hasAnyMoved(x, listedAt, skin / 2)) {
      listedAt.set(x);
      used = listPairs();
    }
    for (let entry = 0; entry < used; entry += 2) {
      const a = pairs[entry];
      const b = pairs[entry + 1];
      const dx = x[b] - x[a];
      const dy = x[b + 1] - x[a + 1];
      const dz = x[b + 2] - x[a + 2];
      const squared = dx * dx + dy * dy + dz * dz;
      if (squared >= reach * reach || squared === 0) continue;
      const distance = Math.sqrt(squared);
      const depth = reach - distance;
      // Friction takes back the pair's slip in this substep, up to friction * depth.
      let slipX = dx - old[b] + old[a];
      let slipY = dy - old[b + 1] + old[a + 1];
      let slipZ = dz - old[b + 2] + old[a + 2];
      const along = (slipX * dx + slipY * dy + slipZ * dz) / squared;
      slipX -= along * dx;
      slipY -= along * dy;
      slipZ -= along * dz;
      const slip = Math.sqrt(slipX * slipX + slipY * slipY + slipZ * slipZ + 1e-30);
      const push = depth / distance / 2;
      const hold = Math.min(1, (friction * depth) / slip) / 2;
      const moveX = push * dx - hold * slipX;
      const moveY = push * dy - hold * slipY;
      const moveZ = push * dz - hold * slipZ;
      x[a] -= moveX;
      x[a + 1] -= moveY;
      x[a + 2] -= moveZ;
      x[b] += moveX;
      x[b + 1] += moveY;
      x[b + 2] += moveZ;
    }
  };
}

/** @type {(x: Float64Array, old: Float64Array, height: number, friction: number) => void} */
function keepAboveFloor(x, old, height, friction) {
  for (let at = 0; at < x.length; at += 3) {
    const depth = height - x[at + 1];
    if (depth <= 0) continue;
    const slipX = x[at] - old[at];
    const slipZ = x[at + 2] - old[at + 2];
    const hold = Math.min(1, (friction * depth) / Math.sqrt(slipX * slipX + slipZ * slipZ + 1e-30));
    x[at] -= hold * slipX;
    x[at + 1] = height;
    x[at + 2] -= hold * slipZ;
  }
}

/** @type {(x: Float64Array, center: number[], radius: number) => void} */
function keepOutOfSphere(x, [centerX, centerY, centerZ], radius) {
  for (let at = 0; at < x.length; at += 3) {
    const dx = x[at] - centerX;
    const dy = x[at + 1] - centerY;
    const dz = x[at + 2] - centerZ;
    const squared = dx * dx + dy * dy + dz * dz;
    if (squared >= radius * radius) continue;
    const scale = radius / Math.sqrt(squared);
    x[at] = centerX + scale * dx;
    x[at + 1] = centerY + scale * dy;
    x[at + 2] = centerZ + scale * dz;
  }
}

/**
 * For particles of one mass.
 * @type {(library: null, scene: ClothScene, options: Options) => World}
 */
export function cloth(_, scene, { substeps = 10 }) {
  const { sphere, thickness, friction = 0 } = scene;
  const dt = scene.dt / substeps;
  const x = Float64Array.from(scene.positions);
  const old = x.slice();
  const ends = Uint32Array.from(scene.edges.flat());
  const restLengths = Float64Array.from(scene.edges, (edge) => edgeLength(scene.positions, edge));
  const weights = Float64Array.from({ length: scene.count }, (_, particle) =>
    scene.pinned.includes(particle) ? 0 : 1,
  );
  const softness = Float64Array.from(
    scene.compliance,
    (compliance) => (compliance * scene.mass) / dt ** 2,
  );
  const drop = scene.gravity * dt ** 2;
  const separate = scene.selfCollision ? separator(x, old, thickness, friction) : undefined;

  function substep() {
    for (let at = 0; at < x.length; at++) {
      const now = x[at];
      x[at] += now - old[at];
      old[at] = now;
    }
    for (let particle = 0; particle < weights.length; particle++)
      x[3 * particle + 1] += drop * weights[particle];
    for (let edge = 0; edge < restLengths.length; edge++) {
      const a = 3 * ends[2 * edge];
      const b = 3 * ends[2 * edge + 1];
      const weightA = weights[ends[2 * edge]];
      const weightB = weights[ends[2 * edge + 1]];
      const dx = x[b] - x[a];
      const dy = x[b + 1] - x[a + 1];
      const dz = x[b + 2] - x[a + 2];
      const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
      const share = (length - restLengths[edge]) / (length * (weightA + weightB + softness[edge]));
      x[a] += weightA * share * dx;
      x[a + 1] += weightA * share * dy;
      x[a + 2] += weightA * share * dz;
      x[b] -= weightB * share * dx;
      x[b + 1] -= weightB * share * dy;
      x[b + 2] -= weightB * share * dz;
    }
    separate?.();
    if (sphere) keepOutOfSphere(x, sphere.center, sphere.radius + thickness);
    else keepAboveFloor(x, old, thickness, friction);
  }

  return {
    step() {
      for (let done = 0; done < substeps; done++) substep();
    },
    read: (out) => out.set(x),
  };
}
