export type { WorldSystem } from '../../collision/members/member.js';
export type { WorldImpacts } from './impacts.js';
export { World, type WorldOptions } from './world.js';
