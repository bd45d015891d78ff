// 10,000 elastic spheres at 15% volume fraction.
import { RADIUS, gas } from './balls.js';

/** @returns {import('../types.js').BallScene} */
export const build = () =>
  gas(2, [20, 20, 25], Math.cbrt(((4 / 3) * Math.PI * RADIUS ** 3) / 0.15));
