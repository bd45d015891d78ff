// A dam break of 20,000 particles in 2D.
import { dam } from './dam.js';

/** @returns {import('../types.js').LiquidScene} */
export const build = () => dam(16, [100, 200]);
