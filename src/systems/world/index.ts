export type { WorldSystem } from '../../core/system/types.js';
export type { WorldImpacts, WorldOptions } from './types.js';
export { World } from './world.js';
