// Liquid in carom.
import { down, makePack } from './carom-support.js';

/** @import { LiquidScene, Options, ParticleWorld } from '../types.js' */
/** @import { Carom } from './carom-support.js' */

/** @type {(carom: Carom, scene: LiquidScene, options: Options) => ParticleWorld} */
export function liquid(carom, scene, options) {
  const pack = makePack(carom, options);
  const { dim, positions, spacing, density, half } = scene;
  const system = new carom.Liquid(pack, {
    dim,
    position: positions,
    spacing,
    density,
    gravity: down(dim, scene.gravity),
    bounds: { min: half.map((extent) => -extent), max: half },
  });
  return {
    ready: pack.ready,
    step: () => system.step(scene.dt),
    read: (out) => out.set(system.position),
    velocity: () => system.velocity,
  };
}
