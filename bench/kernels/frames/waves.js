// A sea whose vertices move in every frame, and which is then picked: by three-mesh-bvh or by
// carom.
import { DoubleSide, PlaneGeometry, Ray, Vector3 } from 'three';
import { MeshBVH } from 'three-mesh-bvh';

/** @import { Pack } from 'carom' */
/** @import { Engine } from './race.js' */

/** The vertices of a frame come from an animation, which is not timed: they are copied in. */
const POSES = 3;
const RAY = new Ray(new Vector3(0.3, 5, 0.2), new Vector3(0.1, -1, 0.2).normalize());

/** @param {number} cells */
function sea(cells) {
  const geometry = new PlaneGeometry(20, 20, cells, cells).rotateX(-Math.PI / 2);
  const { array } = geometry.attributes.position;
  const poses = Array.from({ length: POSES }, (_, pose) =>
    Float32Array.from(array, (value, at) =>
      at % 3 === 1 ? 0.5 * Math.sin(array[at - 1] + pose) * Math.cos(array[at + 1]) : value,
    ),
  );
  let frame = 0;
  const move = () => array.set(poses[frame++ % POSES]);
  move();
  return { geometry, move };
}

/** @type {(cells: number) => Engine} */
export function peerWaves(cells) {
  const { geometry, move } = sea(cells);
  const tree = new MeshBVH(geometry);
  let sum = 0;
  return {
    frame() {
      move();
      tree.refit();
      sum += tree.raycastFirst(RAY, DoubleSide)?.distance ?? Infinity;
    },
    outcome: () => sum,
  };
}

/** @type {(carom: typeof import('carom'), pack: Pack, cells: number) => Engine} */
export function kernelWaves({ castRays, CollisionMesh }, pack, cells) {
  const { geometry, move } = sea(cells);
  const { position } = geometry.attributes;
  const mesh = new CollisionMesh(pack, { dim: 3, position, triangles: geometry.index });
  const [origin, direction] = [RAY.origin, RAY.direction].map((vector) => pack.f32([...vector]));
  const distance = pack.f32(1);
  let sum = 0;
  return {
    frame() {
      move();
      mesh.refit({ position });
      castRays(pack, { dim: 3, origin, direction, obstacles: [{ type: 'mesh', mesh }], distance });
      sum += distance[0];
    },
    outcome: () => sum,
  };
}
