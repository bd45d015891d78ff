// Cloth in carom.
import { down, makePack } from './carom-support.js';

/** @import { ClothScene, Options, World } from '../types.js' */
/** @import { Carom } from './carom-support.js' */

/** @type {(carom: Carom, scene: ClothScene, options: Options) => World} */
export function cloth(carom, scene, options) {
  const pack = makePack(carom, options);
  const { sphere, friction = 0 } = scene;
  const system = new carom.SpringNetwork(pack, {
    dim: 3,
    position: scene.positions,
    mass: scene.masses ?? scene.mass,
    pinned: scene.pinned,
    radius: scene.thickness,
    springs: scene.edges.flat(),
    stiffness: scene.compliance.map((compliance) => 1 / compliance),
    gravity: down(3, scene.gravity),
    obstacles: [
      sphere
        ? { type: 'sphere', ...sphere }
        : { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] },
    ],
    friction,
    substeps: options.substeps,
    ...(scene.selfCollision && { triangles: scene.triangles.flat(), selfCollision: true }),
  });
  return {
    ready: pack.ready,
    step: () => system.step(scene.dt),
    read: (out) => out.set(system.position),
  };
}
