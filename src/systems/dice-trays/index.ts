export * from './dice-trays.js';
export * from './shapes/geometry.js';
export type * from './types.js';
