// A soft block that falls on a floor, by XPBD with ten substeps a frame, twice: as hand-written
// loops, and with kernels. Its edges and tetrahedra are in the order in which the mesh has them.

/** @import { Carom } from '../../support/cases.js' */
/** @import { Pack } from 'carom' */
/** @import { Engine } from './race.js' */

const SUBSTEPS = 10;
const DT = 1 / 60 / SUBSTEPS;
const GRAVITY = [0, -9.81, 0];
const EDGE_COMPLIANCE = 5e-5;

/** @type {(carom: Carom, side: number) => Record<string, any>} */
function block({ boxMesh }, side) {
  const { position, elements } = boxMesh({ shape: [side, side, side], min: [0, 0.2, 0] });
  const count = position.length / 3;
  const edges = new Map();
  for (let at = 0; at < elements.length; at++) {
    for (let other = at + 1; other % 4 !== 0; other++) {
      const ends = [elements[at], elements[other]].sort((a, b) => a - b);
      edges.set(ends[0] * count + ends[1], ends);
    }
  }
  const along = (/** @type {number[]} */ [a, b]) =>
    [0, 1, 2].map((axis) => position[3 * b + axis] - position[3 * a + axis]);
  const restVolume = new Float32Array(elements.length / 4).fill(0.8 / (elements.length / 4));
  const mass = new Float32Array(count);
  for (const vertex of elements) mass[vertex] += (1000 * restVolume[0]) / 4;
  const pairs = Uint32Array.from([...edges.values()].flat());
  const restLength = Float32Array.from(edges.values(), (ends) => Math.hypot(...along(ends)));
  return { position, elements, pairs, restLength, restVolume, mass };
}

/** @type {(position: Float32Array, previous: Float32Array) => void} */
function stopAtFloor(position, previous) {
  for (let at = 0; at < position.length; at += 3) {
    if (position[at + 1] >= 0) continue;
    position[at] = previous[at];
    position[at + 1] = 0;
    position[at + 2] = previous[at + 2];
  }
}

/** @type {(position: Float32Array) => number} */
const meanHeight = (position) =>
  position.reduce((sum, value, at) => sum + (at % 3 === 1 ? value : 0), 0) / (position.length / 3);

/** @type {(x: Float32Array, previous: Float32Array) => void} */
function plainFall(x, previous) {
  for (let at = 0; at < x.length; at += 3) {
    const px = x[at];
    const py = x[at + 1];
    const pz = x[at + 2];
    x[at] += px - previous[at];
    x[at + 1] += py - previous[at + 1] + GRAVITY[1] * DT * DT;
    x[at + 2] += pz - previous[at + 2];
    previous[at] = px;
    previous[at + 1] = py;
    previous[at + 2] = pz;
  }
}

/** @type {(x: Float32Array, w: Float32Array, pairs: Uint32Array, rest: Float32Array) => void} */
function plainEdges(x, w, pairs, rest) {
  for (let pair = 0; pair < rest.length; pair++) {
    const wa = w[pairs[2 * pair]];
    const wb = w[pairs[2 * pair + 1]];
    const a = 3 * pairs[2 * pair];
    const b = 3 * pairs[2 * pair + 1];
    const dx = x[b] - x[a];
    const dy = x[b + 1] - x[a + 1];
    const dz = x[b + 2] - x[a + 2];
    const length = Math.sqrt(dx * dx + dy * dy + dz * dz);
    const pull = (length - rest[pair]) / (length * (wa + wb + EDGE_COMPLIANCE / (DT * DT)));
    x[a] += wa * pull * dx;
    x[a + 1] += wa * pull * dy;
    x[a + 2] += wa * pull * dz;
    x[b] -= wb * pull * dx;
    x[b + 1] -= wb * pull * dy;
    x[b + 2] -= wb * pull * dz;
  }
}

/** @type {(x: Float32Array, w: Float32Array, corners: Uint32Array, rest: Float32Array) => void} */
function plainVolumes(x, w, corners, rest) {
  for (let element = 0; element < rest.length; element++) {
    const wa = w[corners[4 * element]];
    const wb = w[corners[4 * element + 1]];
    const wc = w[corners[4 * element + 2]];
    const wd = w[corners[4 * element + 3]];
    const a = 3 * corners[4 * element];
    const b = 3 * corners[4 * element + 1];
    const c = 3 * corners[4 * element + 2];
    const d = 3 * corners[4 * element + 3];
    const ux = x[b] - x[a];
    const uy = x[b + 1] - x[a + 1];
    const uz = x[b + 2] - x[a + 2];
    const vx = x[c] - x[a];
    const vy = x[c + 1] - x[a + 1];
    const vz = x[c + 2] - x[a + 2];
    const sx = x[d] - x[a];
    const sy = x[d + 1] - x[a + 1];
    const sz = x[d + 2] - x[a + 2];
    const bx = vy * sz - vz * sy;
    const by = vz * sx - vx * sz;
    const bz = vx * sy - vy * sx;
    const cx = sy * uz - sz * uy;
    const cy = sz * ux - sx * uz;
    const cz = sx * uy - sy * ux;
    const dx = uy * vz - uz * vy;
    const dy = uz * vx - ux * vz;
    const dz = ux * vy - uy * vx;
    const ax = -bx - cx - dx;
    const ay = -by - cy - dy;
    const az = -bz - cz - dz;
    const weight =
      wa * (ax * ax + ay * ay + az * az) +
      wb * (bx * bx + by * by + bz * bz) +
      wc * (cx * cx + cy * cy + cz * cz) +
      wd * (dx * dx + dy * dy + dz * dz);
    const push = (6 * rest[element] - (dx * sx + dy * sy + dz * sz)) / weight;
    x[a] += wa * push * ax;
    x[a + 1] += wa * push * ay;
    x[a + 2] += wa * push * az;
    x[b] += wb * push * bx;
    x[b + 1] += wb * push * by;
    x[b + 2] += wb * push * bz;
    x[c] += wc * push * cx;
    x[c + 1] += wc * push * cy;
    x[c + 2] += wc * push * cz;
    x[d] += wd * push * dx;
    x[d + 1] += wd * push * dy;
    x[d + 2] += wd * push * dz;
  }
}

/** @type {(carom: Carom, side: number) => Engine} */
export function plainJelly(carom, side) {
  const { position, elements, pairs, restLength, restVolume, mass } = block(carom, side);
  const previous = position.slice();
  const inverseMass = mass.map((/** @type {number} */ own) => 1 / own);
  return {
    frame() {
      for (let substep = 0; substep < SUBSTEPS; substep++) {
        plainFall(position, previous);
        stopAtFloor(position, previous);
        plainEdges(position, inverseMass, pairs, restLength);
        plainVolumes(position, inverseMass, elements, restVolume);
      }
    },
    outcome: () => meanHeight(position),
  };
}

/** @type {(carom: Carom, pack: Pack, side: number) => Engine} */
export function kernelJelly(carom, pack, side) {
  const { projectDistances, projectVolumes, verletStep } = carom;
  const body = block(carom, side);
  const [position, previous] = [pack.f32(body.position), pack.f32(body.position)];
  const [pairs, restLength] = [pack.u32(body.pairs), pack.f32(body.restLength)];
  const [elements, restVolume] = [pack.u32(body.elements), pack.f32(body.restVolume)];
  const shared = { dim: 3, position, mass: pack.f32(body.mass), dt: DT };
  const fall = { ...shared, previous, gravity: GRAVITY };
  const edges = { ...shared, pairs, restLength, compliance: EDGE_COMPLIANCE };
  const volumes = { ...shared, elements, restVolume };
  return {
    frame() {
      for (let substep = 0; substep < SUBSTEPS; substep++) {
        verletStep(pack, fall);
        stopAtFloor(position, previous);
        projectDistances(pack, edges);
        projectVolumes(pack, volumes);
      }
    },
    outcome: () => meanHeight(position),
  };
}
