export { neoHookean, type NeoHookeanArguments } from './neo-hookean.js';
export type { ElasticMaterial } from './material.js';
