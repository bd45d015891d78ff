// Havok, through its low-level API. It has no settings for accuracy.
import { readFileSync } from 'node:fs';
import loadHavok from '@babylonjs/havok';
import { gather, xyz } from './support.js';

/** @import { HavokPhysicsWithBindings as Havok, HP_BodyId, HP_ShapeId } from '@babylonjs/havok' */
/** @import { BallScene, RigidWorld, TriangleMesh } from '../types.js' */

/** m/s and rad/s. Small balls roll faster than the default 100 rad/s. */
const SPEED_LIMIT = 1000;
/** Floats from the start of a body's matrix to its translation. */
const TRANSLATION_AT = 12;

/** @returns {Promise<Havok>} */
export function load() {
  const file = new URL('HavokPhysics.wasm', import.meta.resolve('@babylonjs/havok'));
  return loadHavok({ wasmBinary: Uint8Array.from(readFileSync(file)).buffer });
}

/** @type {(havok: Havok, mesh: TriangleMesh) => HP_ShapeId} */
function meshShape(havok, { positions, triangles }) {
  const [vertices, indices] = [positions, triangles].map((array) => {
    const pointer = havok._malloc(array.byteLength);
    havok.HEAPU8.set(new Uint8Array(array.buffer), pointer);
    return pointer;
  });
  return havok.HP_Shape_CreateMesh(
    vertices,
    positions.length / 3,
    indices,
    triangles.length / 3,
  )[1];
}

/**
 * Balls on a mesh. Each call returns a status, and then its result.
 * @type {(havok: Havok, scene: BallScene) => RigidWorld}
 */
export function rigid(havok, { bodies, mesh, gravity, dt, restitution, friction = 0 }) {
  const [, world] = havok.HP_World_Create();
  havok.HP_World_SetGravity(world, [0, gravity, 0]);
  havok.HP_World_SetIdealStepTime(world, dt);
  havok.HP_World_SetSpeedLimit(world, SPEED_LIMIT, SPEED_LIMIT);

  /** @type {(shape: HP_ShapeId, position: number[], velocity?: number[]) => HP_BodyId} */
  function add(shape, position, velocity) {
    const { MINIMUM, MAXIMUM } = havok.MaterialCombine;
    havok.HP_Shape_SetMaterial(shape, [friction, friction, restitution, MINIMUM, MAXIMUM]);
    const [, body] = havok.HP_Body_Create();
    havok.HP_Body_SetShape(body, shape);
    havok.HP_Body_SetMotionType(
      body,
      velocity ? havok.MotionType.DYNAMIC : havok.MotionType.STATIC,
    );
    havok.HP_Body_SetQTransform(body, [xyz(position), [0, 0, 0, 1]]);
    havok.HP_World_AddBody(world, body, false);
    if (!velocity) return body;
    havok.HP_Body_SetMassProperties(body, havok.HP_Shape_BuildMassProperties(shape)[1]);
    havok.HP_Body_SetLinearDamping(body, 0);
    havok.HP_Body_SetAngularDamping(body, 0);
    havok.HP_Body_SetActivationControl(body, havok.ActivationControl.ALWAYS_ACTIVE);
    havok.HP_Body_SetLinearVelocity(body, xyz(velocity));
    return body;
  }

  if (mesh) add(meshShape(havok, mesh), [0, 0, 0]);
  const balls = bodies.map(({ position, velocity, radius }) =>
    add(havok.HP_Shape_CreateSphere([0, 0, 0], radius)[1], position, velocity),
  );
  const starts = Uint32Array.from(
    balls,
    (ball) => havok.HP_Body_GetWorldTransformOffset(ball)[1] / 4 + TRANSLATION_AT,
  );
  return {
    step: () => havok.HP_World_Step(world, dt),
    read(out) {
      const [, buffer] = havok.HP_World_GetBodyBuffer(world);
      gather(havok.HEAPF32.subarray(buffer / 4), starts, 3, out, 3);
    },
    readByGetters: (out) =>
      balls.forEach((ball, index) => out.set(havok.HP_Body_GetPosition(ball)[1], 3 * index)),
    velocities: () => balls.map((ball) => ({ velocity: havok.HP_Body_GetLinearVelocity(ball)[1] })),
  };
}
