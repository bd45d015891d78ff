export { SearchCall } from './call';
export { findPairs, FindPairsCall } from './find';
export { SeparateCall } from './push';
export { separate } from './separate';
