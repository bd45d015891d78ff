// 10,000 elastic discs at 30% area fraction.
import { RADIUS, gas } from './balls.js';

/** @returns {import('../types.js').BallScene} */
export const build = () => gas(1, [100, 100], Math.sqrt((Math.PI * RADIUS ** 2) / 0.3));
