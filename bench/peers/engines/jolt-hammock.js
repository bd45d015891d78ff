// Balls and a cloth in one Jolt world. The balls touch the cloth's particles, not its triangles.
import { addCloth } from './jolt-cloth.js';
import { addRigidBodies } from './jolt-rigid.js';
import { makeWorld } from './jolt-world.js';
import { gather } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { HammockScene, Options, RigidWorld } from '../types.js' */

/** @type {(jolt: typeof Jolt, scene: HammockScene, options: Options) => RigidWorld} */
export function hammock(jolt, scene, options) {
  const world = makeWorld(jolt, scene, options);
  const balls = addRigidBodies(jolt, world, scene);
  const { positionsAt } = addCloth(jolt, world, scene, scene.cloth, options);
  /** @type {(readBalls: RigidWorld['read']) => RigidWorld['read']} */
  const withCloth = (readBalls) => (out) => {
    readBalls(out);
    gather(jolt.HEAPF32, positionsAt, 3, out.subarray(3 * scene.bodies.length), 3);
  };
  const { read, readByGetters } = balls;
  return {
    ...balls,
    read: withCloth(read),
    readByGetters: readByGetters && withCloth(readByGetters),
  };
}
