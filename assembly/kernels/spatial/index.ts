export { SearchCall } from './call';
export { findPairs, FindPairsCall } from './find';
export { SeparateCall } from './moved';
export { separate } from './separate';
