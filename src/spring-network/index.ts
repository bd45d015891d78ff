export { SpringNetwork } from './network.js';
export type { SpringNetworkOptions } from './options.js';

export * from '../clock/clock.js';
export * from '../meshes/cloth.js';
export { meshSprings, type MeshSprings, type MeshSpringsOptions } from '../meshes/edges.js';
export * from '../meshes/normals.js';
export * from '../meshes/weld.js';
