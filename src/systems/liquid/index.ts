export { Liquid } from './liquid.js';
export type { LiquidOptions, LiquidReport, LiquidSurface, NewParticle } from './types.js';
