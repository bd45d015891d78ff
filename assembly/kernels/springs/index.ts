export { SpringsCall } from './call';
export { springForces } from './forces';
