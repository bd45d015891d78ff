// Everything public but `createPack`, which each entry point brings for its hosts.
export type * from './core/arguments/types.js';
export type { Pack, PackOptions } from './core/pack/types.js';
export type * from './collision/obstacles/types.js';
export type * from './core/system/types.js';

export * from './collision/collision-mesh/collision-mesh.js';
export * from './kernels/contact/contact.js';
export * from './collision/obstacles/queries.js';
export type { ComplianceArguments } from './kernels/constraints/compliance.js';
export * from './kernels/distances/project.js';
export * from './kernels/impact/impact.js';
export * from './kernels/impact/momentum.js';
export * from './kernels/impact/pairs.js';
export * from './kernels/many-body/forces.js';
export * from './kernels/pair-forces/forces.js';
export * from './kernels/spatial/find.js';
export * from './kernels/spatial/neighbors.js';
export { separate, type SeparateArguments } from './kernels/spatial/separate.js';
export type * from './kernels/spatial/types.js';
export * from './kernels/springs/forces.js';
export * from './kernels/verlet/position.js';
export * from './kernels/verlet/velocity.js';
export * from './kernels/volumes/project.js';

export type { Drawn, DrawnAttribute } from './geometry/meshes/drawn.js';
export type { Matrix } from './geometry/meshes/matrix.js';
export type { IndexAttribute, Model, VertexAttribute } from './geometry/meshes/model.js';
export * from './geometry/meshes/flat.js';
export * from './geometry/meshes/mass.js';
export * from './core/clock/clock.js';
export * from './geometry/meshes/cloth.js';
export { meshSprings, type MeshSprings, type MeshSpringsOptions } from './geometry/meshes/edges.js';
export * from './geometry/meshes/normals.js';
export * from './geometry/meshes/weld.js';
export { boxMesh, type BoxMeshOptions } from './geometry/meshes/box.js';
export { meshSurface, type MeshSurfaceOptions } from './geometry/meshes/surface.js';

export * from './geometry/cages/index.js';
export * from './kernels/elasticity/index.js';
export * from './systems/balls/index.js';
export * from './systems/dice/index.js';
export * from './systems/dice-trays/index.js';
export * from './systems/liquid/index.js';
export * from './systems/soft-body/index.js';
export * from './systems/spring-network/index.js';
export * from './systems/world/index.js';
