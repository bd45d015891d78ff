import { createPack, Liquid } from 'carom';
import { down, list, vectorOf } from '../balls/support.js';

export {
  down,
  DT,
  G,
  list,
  point,
  run,
  speedsOf,
  topSpeed,
  totalEnergy,
} from '../balls/support.js';
export { fill } from './scenes.js';

export const DENSITY = 1000;

/** Coarser in 3D, so that both take about as long. */
export const spacingIn = (dim) => (dim === 2 ? 0.02 : 0.04);

export const water = (dim, position, options, pack = createPack()) =>
  new Liquid(pack, { dim, position, spacing: spacingIn(dim), gravity: down(dim), ...options });

export const massOf = ({ count, spacing, dim }) => count * DENSITY * spacing ** dim;
export const placesOf = ({ position, count, dim }) =>
  list(count, (index) => vectorOf(position, index, dim));
export const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;
export const meanAlong = (liquid, axis) => mean(placesOf(liquid).map((place) => place[axis]));
export const rmsSpeed = (liquid) => Math.sqrt((2 * liquid.energy().kinetic) / massOf(liquid));

/** A container from `low` to `high`. */
export const tankOf = (low, high) => ({
  type: 'box',
  center: low.map((edge, axis) => (edge + high[axis]) / 2),
  halfExtents: low.map((edge, axis) => (high[axis] - edge) / 2),
  inside: true,
});
