export { springForces, SpringsCall } from './forces';
