export { buildMesh, bytesOfMesh, MeshPlan, planMesh } from './build';
export { bytesToFit, fitMesh } from './fit';
