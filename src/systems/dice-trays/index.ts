export * from './dice-trays.js';
export * from './geometry.js';
export type * from './types.js';
