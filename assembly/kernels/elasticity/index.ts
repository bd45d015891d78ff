export { neoHookean, NeoHookeanCall } from './kernel';
export { MaterialKind } from './rest';
export { deformMesh } from './blocks';
export { addMeshGradient, loadMeshPositions, MeshStageCall, writeMeshHessians } from './evaluate';
export { preparedGroupBytes, PreparedMesh, prepareElement, SlotCopy, VertexSlot } from './prepared';
