// Balls and cubes in Jolt.
import { addBody, makeWorld } from './jolt-world.js';
import { gather, xyz } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { Options, RigidScene, RigidWorld } from '../types.js' */

/** @type {(vector: Jolt.Vec3 | Jolt.RVec3 | Jolt.Quat) => number[]} */
const listOf = (vector) => [vector.GetX(), vector.GetY(), vector.GetZ()];

/** @type {(jolt: typeof Jolt, scene: RigidScene, options: Options) => RigidWorld} */
export function rigid(jolt, scene, options) {
  const world = makeWorld(jolt, scene, options);
  for (const { center, half } of scene.walls)
    addBody(jolt, world, scene, new jolt.BoxShape(new jolt.Vec3(...xyz(half))), {
      position: center,
    });

  /** @type {Record<number, Jolt.Shape>} */
  const shapesBySize = {};
  /** @type {(half: number) => Jolt.Shape} */
  const cubeShape = (half) => new jolt.BoxShape(new jolt.Vec3(half, half, half), half / 20);
  const bodies = scene.bodies.map((body) => {
    const { radius, edge = 0 } = body;
    shapesBySize[radius ?? edge] ??= radius ? new jolt.SphereShape(radius) : cubeShape(edge / 2);
    return addBody(jolt, world, scene, shapesBySize[radius ?? edge], body);
  });
  world.GetPhysicsSystem().OptimizeBroadPhase();

  // Undocumented: a Body starts with its position and its rotation, in four floats each.
  const starts = Uint32Array.from(bodies, (body) => jolt.getPointer(body) / 4);
  const { stride } = scene;
  const hasRotations = stride > 3;
  return {
    step: () => world.Step(scene.dt, 1),
    read(out) {
      gather(jolt.HEAPF32, starts, 3, out, stride);
      if (hasRotations) gather(jolt.HEAPF32.subarray(4), starts, 4, out.subarray(3), stride);
    },
    readByGetters(out) {
      bodies.forEach((body, index) => {
        out.set(listOf(body.GetPosition()), stride * index);
        if (hasRotations)
          out.set([...listOf(body.GetRotation()), body.GetRotation().GetW()], stride * index + 3);
      });
    },
    velocities: () =>
      bodies.map((body) => ({
        velocity: listOf(body.GetLinearVelocity()),
        spin: body.GetAngularVelocity().Length(),
      })),
    // Two worlds with room for many contacts do not fit in its heap.
    dispose: () => jolt.destroy(world),
  };
}
