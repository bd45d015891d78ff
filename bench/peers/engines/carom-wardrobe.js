// Clothes on moving characters in carom: one network for each, with kinematic capsules.
import { describeCloth } from './carom-cloth.js';
import { makePack } from './carom-support.js';

/** @import { CapsuleObstacle } from 'carom' */
/** @import { Options, WardrobeScene, World } from '../types.js' */
/** @import { Carom } from './carom-support.js' */

/** @type {(carom: Carom, scene: WardrobeScene, options: Options) => World} */
export function wardrobe(carom, scene, options) {
  const pack = makePack(carom, options);
  const wearers = scene.characters.map((character) => {
    /** @type {CapsuleObstacle[]} */
    const obstacles = character
      .poseAt(0)
      .capsules.map((capsule) => ({ type: 'capsule', ...capsule, kinematic: true }));
    const network = new carom.SpringNetwork(pack, {
      ...describeCloth(character.cloth, scene),
      // With these the capsules touch the faces too, which they cannot in Jolt.
      triangles: character.cloth.triangles.flat(),
      obstacles,
      substeps: options.substeps,
    });
    return { character, obstacles, network };
  });
  let steps = 0;
  return {
    ready: pack.ready,
    step() {
      steps++;
      for (const { character, obstacles, network } of wearers) {
        const pose = character.poseAt(steps * scene.dt);
        pose.capsules.forEach(({ start, end }, limb) => {
          obstacles[limb].start = start;
          obstacles[limb].end = end;
        });
        pose.place(character.pinPoints, network.position);
        network.step(scene.dt);
      }
    },
    read(out) {
      for (const { character, network } of wearers) out.set(network.position, 3 * character.first);
    },
  };
}
