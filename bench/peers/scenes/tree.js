// three-mesh-bvh is the independent judge of the scenes with triangles.
import { BufferAttribute, BufferGeometry } from 'three';
import { MeshBVH } from 'three-mesh-bvh';

/** @type {(mesh: import('../types.js').TriangleMesh) => MeshBVH} */
export function treeOf({ positions, triangles }) {
  const geometry = new BufferGeometry().setAttribute('position', new BufferAttribute(positions, 3));
  // The build reorders the triangles, so it gets a copy.
  return new MeshBVH(geometry.setIndex(new BufferAttribute(triangles.slice(), 1)));
}
