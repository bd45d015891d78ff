// Jolt. Only the multithread build has SIMD; it runs here with no worker threads.

export { cloth } from './jolt-cloth.js';
export { hammock } from './jolt-hammock.js';
export { rigid } from './jolt-rigid.js';
export { wardrobe } from './jolt-wardrobe.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */

/** @returns {Promise<typeof Jolt>} */
export const load = async () => (await import('jolt-physics/wasm-multithread')).default();
