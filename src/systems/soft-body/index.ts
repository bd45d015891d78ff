export type { SoftBodyOptions, SoftBodySolver } from './options.js';
export { SoftBody, type SoftBodyStep } from './soft-body.js';
