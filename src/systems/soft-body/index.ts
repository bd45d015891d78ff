export type { SoftBodyOptions } from './options.js';
export { SoftBody, type SoftBodyStep } from './soft-body.js';
