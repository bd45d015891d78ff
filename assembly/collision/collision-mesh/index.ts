export { buildMesh, bytesOfMesh } from './build';
export { MeshPlan, planMesh } from './plan';
