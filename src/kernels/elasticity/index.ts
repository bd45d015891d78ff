export { neoHookean, type NeoHookeanArguments } from './neo-hookean.js';
export type { ElasticMaterial } from './material.js';
export { ElasticMesh, type ElasticMeshArguments, type ElasticMeshOptions } from './elastic-mesh.js';
