export { ManyBodyCall } from './call';
export { manyBodyForces } from './forces';
