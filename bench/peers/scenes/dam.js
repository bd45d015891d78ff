// Set-up and accuracy measures for the dam breaks: a column of water, twice as high as it is wide,
// falls into a closed, frictionless tank.
import { SAMPLE_EVERY } from '../types.js';
import { escaped, lattice, sumSquares } from './balls.js';
import { mean } from './grains.js';

/** @import { LiquidScene } from '../types.js' */

/** Of the column. */
const WIDTH = 2;
const DT = 1 / 60;
const GRAVITY = -9.81;
/** Those of the last second. */
const SCORED_SAMPLES = 6;
/** The steps at which the front is measured. Soon after, it meets the far wall. */
const FRONT_STEPS = [20, 40, 60];
/** The front is at this furthest particle, so that spray does not count. */
const FRONT_RANK = 20;

/**
 * Martin and Moyce (1952), figure 3, n² = 2, a = 2.25 in. Time is t √(2 g / a), and the front is in
 * column widths a. Their floor had friction and their gate took time, so a sound solver is 0 to 15%
 * ahead.
 */
const EXPERIMENT = [
  { time: 0.832, front: 1.217 },
  { time: 1.219, front: 1.474 },
  { time: 1.997, front: 2.292 },
  { time: 2.547, front: 2.995 },
  { time: 3.345, front: 4.134 },
];

/** @type {(seconds: number) => number} */
function frontInExperiment(seconds) {
  const time = seconds * Math.sqrt((-2 * GRAVITY) / WIDTH);
  const next = EXPERIMENT.findIndex((point) => point.time > time);
  const before = EXPERIMENT[next - 1];
  const after = EXPERIMENT[next];
  const share = (time - before.time) / (after.time - before.time);
  return WIDTH * (before.front + share * (after.front - before.front));
}

/**
 * From the wall that the column stood against.
 * @type {(state: Float32Array, half: number[], spacing: number) => number}
 */
function frontOf(state, half, spacing) {
  const ascending = state.filter((_, entry) => entry % half.length === 0).sort();
  return ascending[ascending.length - FRONT_RANK] + half[0] + spacing / 2;
}

/**
 * The volume that a renderer would draw. Unlike the height of the centre of mass, it does not
 * change as the water sloshes. Each particle is spread with linear weights over cells two spacings
 * wide, and what falls beyond a wall is folded back.
 * @type {(state: Float32Array, half: number[], spacing: number) => number}
 */
function volumeOf(state, half, spacing) {
  const dim = half.length;
  const cellWidth = 2 * spacing;
  const size = half.map((extent) => Math.round((2 * extent) / cellWidth));
  const fills = new Float64Array(size.reduce((a, b) => a * b));
  for (let at = 0; at < state.length; at += dim) {
    for (let corner = 0; corner < 2 ** dim; corner++) {
      let cell = 0;
      // A full cell holds two particles along each axis.
      let fill = 0.5 ** dim;
      for (let axis = dim - 1; axis >= 0; axis--) {
        const place = (state[at + axis] + half[axis]) / cellWidth - 0.5;
        const index = Math.floor(place) + ((corner >> axis) & 1);
        cell = cell * size[axis] + Math.max(0, Math.min(size[axis] - 1, index));
        fill *= 1 - Math.abs(place - index);
      }
      fills[cell] += fill;
    }
  }
  // A cell counts as empty up to a quarter full, and as full from three quarters.
  const wetCells = fills.reduce((sum, fill) => sum + Math.max(0, Math.min(1, 2 * fill - 0.5)), 0);
  return wetCells * cellWidth ** dim;
}

/**
 * dam2d and dam3d differ only in these arguments.
 * @param {number} seed
 * @param {number[]} counts Particles along each axis of the column.
 * @returns {LiquidScene}
 */
export function dam(seed, counts) {
  const dim = counts.length;
  const spacing = WIDTH / counts[0];
  const half = [2.4 * WIDTH, 2 * WIDTH];
  if (dim === 3) half.push((counts[2] * spacing) / 2);
  const layout = { seed, counts, pitch: spacing, jitter: 0.01 * spacing, half, rmsSpeed: 0 };
  const positions = Float32Array.from(lattice(layout).flatMap(({ position }) => position));
  const count = positions.length / dim;
  const startVolume = volumeOf(positions, half, spacing);
  /** @type {number[]} */
  const volumes = [];
  /** @type {number[]} */
  const leads = [];
  return {
    kind: 'liquid',
    dim,
    stride: dim,
    count,
    dt: DT,
    steps: 300,
    gravity: GRAVITY,
    positions,
    spacing,
    density: 1000,
    half,
    sample(state) {
      volumes.push(volumeOf(state, half, spacing) / startVolume);
      const step = SAMPLE_EVERY * volumes.length;
      if (FRONT_STEPS.includes(step))
        leads.push(frontOf(state, half, spacing) / frontInExperiment(step * DT) - 1);
    },
    score: (state, world) => ({
      'volume %': 100 * mean(volumes.slice(-SCORED_SAMPLES)),
      'least volume %': 100 * Math.min(...volumes),
      'front ahead %': leads.map((lead) => (100 * lead).toFixed(0)).join(' '),
      // Lower is not better: it shows how much of the slosh a solver has damped away.
      'rms m/s': Math.sqrt(sumSquares([[...world.velocity()]]) / count),
      escaped: escaped(state, half),
    }),
  };
}
