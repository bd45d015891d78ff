export { anyOutside } from '../../core/pack/range';
export { SearchCall } from './call';
export { findPairs, FindPairsCall } from './find';
export { SeparateCall } from './moved';
export { separate } from './separate';
export { PeriodicCall } from './period';
export { findNeighbors, FindNeighborsCall } from './neighbors';
