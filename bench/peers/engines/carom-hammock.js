// Balls and a cloth in one carom `World`.
import { describeCloth } from './carom-cloth.js';
import { describeBalls } from './carom-rigid.js';
import { makePack, vectorOf } from './carom-support.js';

/** @import { HammockScene, Options, RigidWorld } from '../types.js' */
/** @import { Carom } from './carom-support.js' */

/**
 * The peer does not sleep, so neither do these.
 * @type {(carom: Carom, scene: HammockScene, options: Options) => RigidWorld}
 */
export function hammock(carom, scene, options) {
  const pack = makePack(carom, options);
  const { bodies, half, wallFriction } = scene;
  const balls = new carom.Balls(pack, {
    ...describeBalls(scene),
    obstacles: [
      { type: 'box', center: [0, 0, 0], halfExtents: half, inside: true, friction: wallFriction },
    ],
    sleep: false,
  });
  const cloth = new carom.SpringNetwork(pack, {
    ...describeCloth(scene.cloth, scene),
    triangles: scene.cloth.triangles.flat(),
    sleep: false,
  });
  const world = new carom.World(pack, { systems: [balls, cloth] });
  return {
    ready: pack.ready,
    step: () => world.step(scene.dt),
    read(out) {
      out.set(balls.position);
      out.set(cloth.position, 3 * bodies.length);
    },
    velocities: () => bodies.map((_, ball) => ({ velocity: vectorOf(balls.velocity, 3, ball) })),
  };
}
