export { ManyBodyCall } from './call';
export { manyBodyForces } from './forces';

// Nothing calls these from outside. They are exported so that the optimiser does not merge them
// into their one caller, which would be too large for a JS engine to compile.
export { addToField, addToValue } from './far';
export { sift } from './sift';
