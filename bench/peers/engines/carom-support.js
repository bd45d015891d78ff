// What every scene in carom needs.

/** @import { Pack } from 'carom' */
/** @import { Options } from '../types.js' */
/** @typedef {typeof import('carom')} Carom */

/** @type {(carom: Carom, options: Options) => Pack} */
export const makePack = (carom, { threads = 1 }) => carom.createPack({ threads, backend: 'wasm' });

/** @type {(dim: number, gravity: number) => number[]} */
export const down = (dim, gravity) => [0, gravity, 0].slice(0, dim);

/** @type {(vectors: Float32Array, dim: number, item: number) => number[]} */
export const vectorOf = (vectors, dim, item) => [...vectors.subarray(dim * item, dim * (item + 1))];
