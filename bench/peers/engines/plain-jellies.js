// Soft bodies as a developer might write them: XPBD, with one pass over the tetrahedra and one over
// the contacts in each substep.
import { edgesOf } from '../scenes/sheets.js';
import { contactSolver } from './plain-jellies-contact.js';
import { elasticitySolver } from './plain-jellies-elasticity.js';
import { contactSearch } from './plain-jellies-search.js';
import { offsetsOf } from './support.js';

/** @import { JelliesScene, Options, ParticleWorld } from '../types.js' */
/**
 * Each array has three entries a vertex, so that one offset serves them all.
 * @typedef {object} Vertices
 * @property {Float64Array} x Positions.
 * @property {Float64Array} old Positions at the start of the substep.
 * @property {Float64Array} v Velocities.
 * @property {Float64Array} w Inverse masses.
 */

/** The share of its rate of stretch that an edge loses in a step. */
const DAMPING = 0.2;

/**
 * Returns a function that damps wobble, and leaves rigid motion alone.
 * @type {(tetrahedra: number[][], vertices: Vertices) => () => void}
 */
function damper(tetrahedra, { x, v, w }) {
  // Three faces have all six edges.
  const faces = tetrahedra.flatMap(([a, b, c, d]) => [
    [a, b, c],
    [a, b, d],
    [a, c, d],
  ]);
  const ends = offsetsOf(edgesOf(faces));
  return () => {
    for (let entry = 0; entry < ends.length; entry += 2) {
      const a = ends[entry];
      const b = ends[entry + 1];
      const dx = x[b] - x[a];
      const dy = x[b + 1] - x[a + 1];
      const dz = x[b + 2] - x[a + 2];
      const parting = (v[b] - v[a]) * dx + (v[b + 1] - v[a + 1]) * dy + (v[b + 2] - v[a + 2]) * dz;
      const squared = dx * dx + dy * dy + dz * dz;
      const impulse = (DAMPING * parting) / (squared * (w[a] + w[b]) + 1e-30);
      v[a] += w[a] * impulse * dx;
      v[a + 1] += w[a] * impulse * dy;
      v[a + 2] += w[a] * impulse * dz;
      v[b] -= w[b] * impulse * dx;
      v[b + 1] -= w[b] * impulse * dy;
      v[b + 2] -= w[b] * impulse * dz;
    }
  };
}

/** @type {(library: null, scene: JelliesScene, options: Options) => ParticleWorld} */
export function jellies(_, scene, { substeps = 10, middles = false }) {
  const { friction } = scene;
  const [halfX, halfY, halfZ] = scene.half;
  const dt = scene.dt / substeps;
  const gain = scene.gravity * dt;
  const x = Float64Array.from(scene.positions);
  const old = x.slice();
  const v = new Float64Array(x.length);
  const w = x.map((_, at) => 1 / scene.masses[Math.floor(at / 3)]);
  const vertices = { x, old, v, w };
  const search = contactSearch(scene, vertices, middles);
  const solveElasticity = elasticitySolver(scene, vertices, dt);
  const solveContacts = contactSolver(search, vertices, friction, dt);
  const damp = damper(scene.tetrahedra, vertices);

  function predict() {
    for (let at = 1; at < x.length; at += 3) v[at] += gain;
    for (let at = 0; at < x.length; at++) {
      old[at] = x[at];
      x[at] += dt * v[at];
    }
  }

  /**
   * Takes the offsets of a vertex's coordinate across the wall, and of its two along it.
   * @type {(across: number, alongA: number, alongB: number, limit: number) => void}
   */
  function putOnWall(across, alongA, alongB, limit) {
    const depth = Math.abs(x[across]) - limit;
    const slipA = x[alongA] - old[alongA];
    const slipB = x[alongB] - old[alongB];
    const slip = Math.sqrt(slipA * slipA + slipB * slipB) + 1e-30;
    const hold = Math.min(1, (friction * depth) / slip);
    x[across] = Math.sign(x[across]) * limit;
    x[alongA] -= hold * slipA;
    x[alongB] -= hold * slipB;
  }

  function keepInBin() {
    for (let at = 0; at < x.length; at += 3) {
      if (Math.abs(x[at]) > halfX) putOnWall(at, at + 1, at + 2, halfX);
      if (Math.abs(x[at + 2]) > halfZ) putOnWall(at + 2, at, at + 1, halfZ);
      if (Math.abs(x[at + 1]) > halfY) putOnWall(at + 1, at, at + 2, halfY);
    }
  }

  function updateVelocities() {
    const rate = 1 / dt;
    for (let at = 0; at < x.length; at++) v[at] = (x[at] - old[at]) * rate;
  }

  return {
    step() {
      const used = search.listCandidates();
      for (let done = 0; done < substeps; done++) {
        predict();
        solveElasticity();
        solveContacts(used);
        keepInBin();
        updateVelocities();
      }
      damp();
    },
    read: (out) => out.set(x),
    velocity: () => v,
  };
}
