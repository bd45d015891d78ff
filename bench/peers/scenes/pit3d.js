// 10,000 rough, spinning spheres of mixed sizes, dropped into a box about 20 balls deep.
import { escaped, walls } from './balls.js';
import { centreOfMass, GRAIN_SETTINGS, grains, overlaps, rmsSpeed } from './grains.js';

/** @returns {import('../types.js').BallScene} */
export function build() {
  const half = [1.105, 2.5, 1.105];
  const layout = { seed: 8, counts: [17, 35, 17], pitch: 0.13, jitter: 0.005, half, rmsSpeed: 0.5 };
  const bodies = grains(10_000, 0.05, layout);
  return {
    ...GRAIN_SETTINGS,
    dim: 3,
    stride: 3,
    count: bodies.length,
    steps: 300,
    half,
    walls: walls(half),
    bodies,
    mostContacts: 65_000,
    score(state, world) {
      const { worst, typical } = overlaps(state, bodies);
      return {
        'overlap/r': worst,
        'mean overlap/r': typical,
        'rms m/s': rmsSpeed(world),
        escaped: escaped(state, half),
        // Of the centre of mass over the floor. A soft pile is lower.
        'height m': centreOfMass(state, bodies, 1) + half[1],
      };
    },
  };
}
