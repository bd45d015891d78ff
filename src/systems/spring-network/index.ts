export { SpringNetwork } from './network.js';
export type { SpringNetworkOptions } from './options.js';
