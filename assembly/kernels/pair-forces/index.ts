export { PairForcesCall, PairLaw } from './call';
export { pairForces } from './forces';
