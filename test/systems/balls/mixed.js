import { Balls } from 'carom';
import { lattice } from './support.js';

/** The system of the stored snapshot. Its options must never change. */
export const buildMixed = (pack, changes) =>
  new Balls(pack, {
    dim: 2,
    position: lattice({ dim: 2, count: 60, across: 8, pitch: 1, jitter: 0.08 }),
    radius: 0.4,
    mass: 2,
    restitution: 0.4,
    friction: 0.3,
    gravity: [0, -9.81],
    bounds: { min: [0, 0], max: [8, 20] },
    obstacles: [{ type: 'sphere', center: [4, -2.9], radius: 3 }],
    capacity: 64,
    ...changes,
  });
