// 1,500 rough, spinning spheres poured on to an elastic cloth of 48 × 48 that is pinned all round.
import { walls } from './balls.js';
import { GRAIN_SETTINGS, grains, mean, overlaps, rmsSpeed } from './grains.js';
import { along, edgeLength, freeEdges, gridMesh, stretchMeter } from './sheets.js';

/** @import { Ball, Cloth, HammockScene } from '../types.js' */

/** Particles along a side. */
const SIDE = 48;
const PITCH = 0.05;
/** N/m. */
const STRUCTURAL_STIFFNESS = 2000;
const SHEAR_STIFFNESS = 200;
const BALL_DENSITY = 100;
/** Of the box around it all. */
const HALF = [1.2, 3, 1.2];
/** Those of the last second. */
const SCORED_SAMPLES = 6;

/** @returns {Cloth & { structural: number[][] }} */
function makeCloth() {
  const positions = new Float32Array(3 * SIDE * SIDE);
  const pinned = [];
  const middle = (SIDE - 1) / 2;
  for (let row = 0; row < SIDE; row++) {
    for (let column = 0; column < SIDE; column++) {
      const here = row * SIDE + column;
      positions.set([(column - middle) * PITCH, 0, (row - middle) * PITCH], 3 * here);
      const isOnBorder = [row, column].some((place) => place === 0 || place === SIDE - 1);
      if (isOnBorder) pinned.push(here);
    }
  }
  const mesh = gridMesh({ columns: SIDE, rows: SIDE });
  const structural = freeEdges(mesh.structural, pinned);
  const shear = freeEdges(mesh.shear, pinned);
  return {
    count: SIDE * SIDE,
    positions,
    structural,
    edges: [...structural, ...shear],
    compliance: [
      ...structural.map(() => 1 / STRUCTURAL_STIFFNESS),
      ...shear.map(() => 1 / SHEAR_STIFFNESS),
    ],
    triangles: mesh.triangles,
    pinned,
    mass: 0.002,
    thickness: 0.01,
  };
}

/**
 * The downward pull on the pins, in N, that Hooke's law gives for the springs' lengths. At rest it
 * is the weight that they carry. More means that the cloth is softer than it was asked to be.
 * @type {(cloth: Cloth, particles: Float32Array) => number}
 */
function loadOnPins({ positions, edges, compliance, pinned }, particles) {
  const pins = new Set(pinned);
  let load = 0;
  edges.forEach((edge, index) => {
    const [pin, other] = pins.has(edge[0]) ? edge : [edge[1], edge[0]];
    if (!pins.has(pin)) return;
    const length = edgeLength(particles, edge);
    const tension = (length - edgeLength(positions, edge)) / compliance[index];
    const drop = particles[3 * pin + 1] - particles[3 * other + 1];
    load += (tension * drop) / length;
  });
  return load;
}

/**
 * Whether a ball is under the particle that is nearest to it seen from above, and its deepest
 * overlap with any particle. A centre that is not a number counts as under.
 * @param {Float32Array} center
 * @param {number} reach The distance at which the ball touches a particle.
 * @param {Float32Array} particles
 * @returns {{ isUnder: boolean, depth: number }}
 */
function placeOnCloth([x, y, z], reach, particles) {
  let nearest = Infinity;
  let isUnder = true;
  let depth = 0;
  for (let at = 0; at < particles.length; at += 3) {
    const height = y - particles[at + 1];
    const squaredAcross = (x - particles[at]) ** 2 + (z - particles[at + 2]) ** 2;
    depth = Math.max(depth, reach - Math.sqrt(squaredAcross + height ** 2));
    if (squaredAcross < nearest) {
      nearest = squaredAcross;
      isUnder = height < 0;
    }
  }
  return { isUnder, depth };
}

/**
 * In N, of all that hangs from the pins.
 * @type {(balls: Ball[], cloth: Cloth) => number}
 */
function weightOf(balls, cloth) {
  const ballMass = balls.reduce((sum, { mass }) => sum + mass, 0);
  const clothMass = cloth.mass * (cloth.count - cloth.pinned.length);
  return -GRAIN_SETTINGS.gravity * (ballMass + clothMass);
}

/** @returns {HammockScene} */
export function build() {
  const cloth = makeCloth();
  const layout = {
    seed: 18,
    counts: [12, 11, 12],
    pitch: 0.13,
    jitter: 0.005,
    // The lattice starts at -half, which is just over the cloth.
    half: [0.78, -0.05, 0.78],
    rmsSpeed: 0.5,
  };
  const bodies = grains(1500, 0.05, layout, BALL_DENSITY);
  const clothStart = 3 * bodies.length;
  /** @type {number[]} */
  const sags = [];
  /** @type {number[]} */
  const loads = [];
  return {
    ...GRAIN_SETTINGS,
    kind: 'hammock',
    dim: 3,
    stride: 3,
    count: bodies.length + cloth.count,
    steps: 240,
    restitution: 0,
    half: HALF,
    walls: walls(HALF),
    // Rough walls would carry some of the load.
    wallFriction: 0,
    bodies,
    density: BALL_DENSITY,
    mostContacts: 20_000,
    cloth,
    sample(state) {
      const particles = state.subarray(clothStart);
      sags.push(-Math.min(...along(particles, 1)));
      loads.push(loadOnPins(cloth, particles));
    },
    score(state, world) {
      const particles = state.subarray(clothStart);
      const places = bodies.map(({ radius }, ball) =>
        placeOnCloth(state.subarray(3 * ball), radius + cloth.thickness, particles),
      );
      // The cloth is elastic, so here its stretch is no error.
      const stretch = stretchMeter(cloth.positions, cloth.structural);
      stretch.sample(particles);
      return {
        'fell through': places.filter(({ isUnder }) => isUnder).length,
        'sag m': mean(sags.slice(-SCORED_SAMPLES)),
        'load %': (100 * mean(loads.slice(-SCORED_SAMPLES))) / weightOf(bodies, cloth),
        ...stretch.score(particles),
        'sunk mm': 1000 * Math.max(...places.map(({ depth }) => depth)),
        'overlap/r': overlaps(state.subarray(0, clothStart), bodies).worst,
        'rms m/s': rmsSpeed(world),
      };
    },
  };
}
