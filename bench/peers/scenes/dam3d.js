// A dam break of 20,000 particles in 3D.
import { dam } from './dam.js';

/** @returns {import('../types.js').LiquidScene} */
export const build = () => dam(17, [25, 50, 16]);
