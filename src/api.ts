// Everything public but `createPack`, which each entry point brings for its hosts.
export type * from './arguments/types.js';
export type { Pack, PackOptions } from './pack/types.js';
export type * from './obstacles/types.js';
export type * from './system/types.js';

export * from './collision-mesh/collision-mesh.js';
export * from './contact/contact.js';
export * from './obstacles/cast.js';
export * from './distances/project.js';
export * from './impact/impact.js';
export * from './impact/momentum.js';
export * from './impact/pairs.js';
export * from './spatial/find.js';
export * from './spatial/separate.js';
export type { SearchArguments } from './spatial/types.js';
export * from './springs/forces.js';
export * from './verlet/position.js';
export * from './verlet/velocity.js';

export * from './meshes/flat.js';
export * from './meshes/mass.js';
export * from './clock/clock.js';
export * from './meshes/cloth.js';
export { meshSprings, type MeshSprings, type MeshSpringsOptions } from './meshes/edges.js';
export * from './meshes/normals.js';
export * from './meshes/weld.js';
export { boxMesh, type BoxMeshOptions } from './meshes/box.js';
export { meshSurface, type MeshSurfaceOptions } from './meshes/surface.js';

export * from './cages/index.js';
export * from './elasticity/index.js';
export * from './balls/index.js';
export * from './dice/index.js';
export * from './dice-trays/index.js';
export * from './soft-body/index.js';
export * from './spring-network/index.js';
