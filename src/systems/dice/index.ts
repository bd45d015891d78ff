export * from './dice-boxes.js';
export type * from './types.js';
