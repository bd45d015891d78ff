// Clothes on moving characters in Jolt: one soft body for each, all in one world. Jolt finds a soft
// body's contact planes once a step, so legs pass through the cloth unless steps are split.
import { minus } from '../../../test/support/vectors.js';
import { addCloth } from './jolt-cloth.js';
import { makeWorld, STATIC } from './jolt-world.js';
import { gather } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { Capsule, Options, WardrobeScene, World } from '../types.js' */
/** @import { ClothInHeap } from './jolt-cloth.js' */
/** @typedef {{ center: Jolt.RVec3, rotation: Jolt.Quat }} Placement */

/**
 * Jolt's capsules lie along y. The rotation is the shortest arc from there to the capsule's axis.
 * @type {(out: Placement, capsule: Capsule) => void}
 */
function setPlacement({ center, rotation }, { start, end }) {
  const x = start[0] - end[0];
  const y = start[1] - end[1];
  const z = start[2] - end[2];
  const w = y + Math.hypot(x, y, z);
  const norm = Math.hypot(x, w, z);
  center.Set((start[0] + end[0]) / 2, (start[1] + end[1]) / 2, (start[2] + end[2]) / 2);
  rotation.Set(z / norm, 0, -x / norm, w / norm);
}

/**
 * Jolt moves a pin by its velocity, so each gets the one that reaches its target in `dt`.
 * @type {(heap: Float32Array, cloth: ClothInHeap, targets: Float64Array, dt: number) => void}
 */
function aimPins(heap, { positionsAt, velocitiesAt }, targets, dt) {
  for (let pin = 0; pin < targets.length / 3; pin++) {
    for (let axis = 0; axis < 3; axis++) {
      const move = targets[3 * pin + axis] - heap[positionsAt[pin] + axis];
      heap[velocitiesAt[pin] + axis] = move / dt;
    }
  }
}

/** @type {(jolt: typeof Jolt, scene: WardrobeScene, options: Options) => World} */
export function wardrobe(jolt, scene, options) {
  const { dt } = scene;
  const world = makeWorld(jolt, scene, options);
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  // One serves every capsule, since nothing frees what is made in Jolt's heap.
  const placement = { center: new jolt.RVec3(0, 0, 0), rotation: new jolt.Quat(0, 0, 0, 1) };

  /** @type {(capsule: Capsule) => Jolt.Body} */
  function addLimb(capsule) {
    const length = Math.hypot(...minus(capsule.end, capsule.start));
    setPlacement(placement, capsule);
    const settings = new jolt.BodyCreationSettings(
      new jolt.CapsuleShape(length / 2, capsule.radius),
      placement.center,
      placement.rotation,
      jolt.EMotionType_Kinematic,
      // In this layer the limbs do not meet each other.
      STATIC,
    );
    settings.mFriction = scene.friction ?? 0;
    const body = bodies.CreateBody(settings);
    bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    return body;
  }

  const wearers = scene.characters.map((character) => ({
    character,
    limbs: character.poseAt(0).capsules.map(addLimb),
    cloth: addCloth(jolt, world, scene, character.cloth, options),
    pinTargets: new Float64Array(3 * character.pinPoints.length),
  }));
  let steps = 0;
  return {
    step() {
      steps++;
      for (const { character, limbs, cloth, pinTargets } of wearers) {
        const pose = character.poseAt(steps * dt);
        pose.capsules.forEach((capsule, limb) => {
          setPlacement(placement, capsule);
          limbs[limb].MoveKinematic(placement.center, placement.rotation, dt);
        });
        pose.place(character.pinPoints, pinTargets);
        aimPins(jolt.HEAPF32, cloth, pinTargets, dt);
      }
      world.Step(dt, 1);
    },
    read(out) {
      for (const { character, cloth } of wearers)
        gather(jolt.HEAPF32, cloth.positionsAt, 3, out.subarray(3 * character.first), 3);
    },
    dispose: () => jolt.destroy(world),
  };
}
