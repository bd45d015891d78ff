// Soft bodies in carom.
import { down, makePack } from './carom-support.js';

/** @import { JelliesScene, Options, ParticleWorld, SoftScene, World } from '../types.js' */
/** @import { Carom } from './carom-support.js' */

/** @type {(carom: Carom, scene: SoftScene, options: Options) => World} */
export function soft(carom, scene, options) {
  const pack = makePack(carom, options);
  const { positions, tetrahedra, youngsModulus, poissonRatio, density, pinned } = scene;
  const system = new carom.SoftBody(pack, {
    dim: 3,
    position: positions,
    elements: tetrahedra,
    youngsModulus,
    poissonRatio,
    density,
    pinned,
    gravity: down(3, scene.gravity),
    // The scene asks for this material's sag, once its swing has died away.
    material: 'simkit',
    order: 1,
    sleep: false,
  });
  return {
    ready: pack.ready,
    step: () => system.step(scene.dt),
    read: (out) => out.set(system.position),
  };
}

/**
 * The jellies are the pieces of one body.
 * @type {(carom: Carom, scene: JelliesScene, options: Options) => ParticleWorld}
 */
export function jellies(carom, scene, options) {
  const pack = makePack(carom, options);
  const { positions, tetrahedra, youngsModulus, poissonRatio, density, friction } = scene;
  const system = new carom.SoftBody(pack, {
    dim: 3,
    position: positions,
    elements: tetrahedra.flat(),
    material: 'calibrated',
    youngsModulus,
    poissonRatio,
    density,
    friction,
    gravity: down(3, scene.gravity),
    obstacles: [{ type: 'box', center: [0, 0, 0], halfExtents: scene.half, inside: true }],
    selfCollision: true,
    surfaceContact: true,
    // The peer damps its wobble too, and does not sleep.
    damping: 0.002,
    sleep: false,
  });
  return {
    ready: pack.ready,
    step: () => system.step(scene.dt),
    read: (out) => out.set(system.position),
    velocity: () => system.velocity,
  };
}
