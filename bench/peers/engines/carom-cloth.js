// Cloth in carom.
import { down, makePack } from './carom-support.js';

/** @import { SpringNetworkOptions } from 'carom' */
/** @import { Cloth, ClothScene, Options, Scene, World } from '../types.js' */
/** @import { Carom } from './carom-support.js' */

/** @type {(cloth: Cloth, scene: Scene<any>) => SpringNetworkOptions} */
export const describeCloth = (cloth, { gravity, friction = 0 }) => ({
  dim: 3,
  position: cloth.positions,
  mass: cloth.masses ?? cloth.mass,
  pinned: cloth.pinned,
  radius: cloth.thickness,
  springs: cloth.edges.flat(),
  stiffness: cloth.compliance.map((compliance) => 1 / compliance),
  gravity: down(3, gravity),
  friction,
});

/** @type {(carom: Carom, scene: ClothScene, options: Options) => World} */
export function cloth(carom, scene, options) {
  const pack = makePack(carom, options);
  const { sphere } = scene;
  const system = new carom.SpringNetwork(pack, {
    ...describeCloth(scene, scene),
    obstacles: [
      sphere
        ? { type: 'sphere', ...sphere }
        : { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] },
    ],
    substeps: options.substeps,
    ...(scene.selfCollision && { triangles: scene.triangles.flat(), selfCollision: true }),
  });
  return {
    ready: pack.ready,
    step: () => system.step(scene.dt),
    read: (out) => out.set(system.position),
  };
}
