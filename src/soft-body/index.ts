export { boxMesh, type BoxMeshOptions } from '../meshes/box.js';
export { meshSurface, type MeshSurfaceOptions } from '../meshes/surface.js';
export type { SoftBodyOptions } from './options.js';
export { SoftBody, type SoftBodyStep } from './soft-body.js';
