// 5,000 rough, spinning discs of mixed sizes, tumbled in a turning square box.
import { SAMPLE_EVERY } from '../types.js';
import { walls } from './balls.js';
import { centreOfMass, GRAIN_SETTINGS, grains, mean, overlaps } from './grains.js';

const HALF = 5.2;
const TURN_RATE = 0.5;
/** Those of the last two seconds. */
const SCORED_SAMPLES = 12;

/** @returns {import('../types.js').BallScene} */
export function build() {
  const half = [HALF, HALF];
  const layout = { seed: 9, counts: [80, 63], pitch: 0.13, jitter: 0.005, half, rmsSpeed: 0.5 };
  const bodies = grains(5000, 0.05, layout);
  const lost = new Set();
  /** @type {Float32Array[]} */
  const samples = [];
  return {
    ...GRAIN_SETTINGS,
    dim: 2,
    stride: 2,
    count: bodies.length,
    steps: 360,
    half,
    walls: walls(half, 1),
    turnRate: TURN_RATE,
    bodies,
    sample(state) {
      samples.push(state.slice());
      const angle = TURN_RATE * GRAIN_SETTINGS.dt * SAMPLE_EVERY * samples.length;
      for (let at = 0; at < state.length; at += 2) {
        const across = Math.cos(angle) * state[at] + Math.sin(angle) * state[at + 1];
        const up = Math.cos(angle) * state[at + 1] - Math.sin(angle) * state[at];
        if (!(Math.max(Math.abs(across), Math.abs(up)) <= HALF)) lost.add(at);
      }
    },
    score() {
      const late = samples.slice(-SCORED_SAMPLES);
      const depths = late.map((state) => overlaps(state, bodies));
      return {
        'overlap/r': Math.max(...depths.map(({ worst }) => worst)),
        'mean overlap/r': mean(depths.map(({ typical }) => typical)),
        escaped: lost.size,
        'centre x': mean(late.map((state) => centreOfMass(state, bodies, 0))),
        'centre y': mean(late.map((state) => centreOfMass(state, bodies, 1))),
      };
    },
  };
}
