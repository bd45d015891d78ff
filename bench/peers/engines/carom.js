// carom, through its public API and with default settings.

export { cloth } from './carom-cloth.js';
export { hammock } from './carom-hammock.js';
export { liquid } from './carom-liquid.js';
export { rigid, trays } from './carom-rigid.js';
export { jellies, soft } from './carom-soft.js';
export { wardrobe } from './carom-wardrobe.js';

/** @import { Carom } from './carom-support.js' */

// By path, since this folder is a package of its own.
// The cast keeps the type checker out of the bundle.
/** @returns {Promise<Carom>} */
export const load = () => import(/** @type {string} */ ('../../../build/dist/node.js'));
