// Balls and cubes in Jolt.
import { addBody, makeWorld } from './jolt-world.js';
import { gather, xyz } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { Body, Options, RigidScene, RigidWorld } from '../types.js' */

/** @type {(vector: Jolt.Vec3 | Jolt.RVec3 | Jolt.Quat) => number[]} */
const listOf = (vector) => [vector.GetX(), vector.GetY(), vector.GetZ()];

/** @type {(jolt: typeof Jolt, body: Body, density: number) => Jolt.Shape} */
function shapeOf(jolt, { radius, edge = 0 }, density) {
  const half = edge / 2;
  const shape = radius
    ? new jolt.SphereShape(radius)
    : new jolt.BoxShape(new jolt.Vec3(half, half, half), half / 20);
  shape.SetDensity(density);
  return shape;
}

/**
 * Adds a scene's walls and bodies to a world.
 * @type {(jolt: typeof Jolt, world: Jolt.JoltInterface, scene: RigidScene) => RigidWorld}
 */
export function addRigidBodies(jolt, world, scene) {
  const { wallFriction = scene.friction, density = 1000 } = scene;
  for (const { center, half } of scene.walls) {
    const slab = new jolt.BoxShape(new jolt.Vec3(...xyz(half)));
    addBody(jolt, world, { ...scene, friction: wallFriction }, slab, { position: center });
  }

  /** @type {Record<number, Jolt.Shape>} */
  const shapesBySize = {};
  const bodies = scene.bodies.map((body) => {
    const size = body.radius ?? body.edge ?? 0;
    shapesBySize[size] ??= shapeOf(jolt, body, density);
    return addBody(jolt, world, scene, shapesBySize[size], body);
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

/** @type {(jolt: typeof Jolt, scene: RigidScene, options: Options) => RigidWorld} */
export const rigid = (jolt, scene, options) =>
  addRigidBodies(jolt, makeWorld(jolt, scene, options), scene);
