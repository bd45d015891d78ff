// A Jolt world with a scene's settings, and the bodies in it.
import { xyz } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { Body, Options, Scene } from '../types.js' */
/** @typedef {Scene<any> & { restitution?: number, mostContacts?: number }} AnyScene */

export const STATIC = 0;
export const MOVING = 1;
const DEFAULT_SCRATCH_BYTES = 10 << 20;
const SCRATCH_BYTES_A_CONTACT = 512;

/**
 * Jolt drops the contacts past its limit, 10,240 by default, and aborts if the limit passes what
 * its scratch memory holds, about 20,000. Undocumented: that memory's size is the settings' fourth
 * word.
 * @type {(jolt: typeof Jolt, settings: Jolt.JoltSettings, contacts: number) => void}
 */
function makeRoom(jolt, settings, contacts) {
  const scratchBytes = new Uint32Array(jolt.HEAPF32.buffer, jolt.getPointer(settings) + 12, 1);
  if (scratchBytes[0] !== DEFAULT_SCRATCH_BYTES)
    throw new Error('the layout of JoltSettings has changed');
  scratchBytes[0] += SCRATCH_BYTES_A_CONTACT * contacts;
  settings.mMaxBodies = 16384;
  settings.mMaxBodyPairs = 2 * contacts;
  settings.mMaxContactConstraints = contacts;
}

/** @type {(jolt: typeof Jolt, scene: AnyScene, options: Options) => Jolt.JoltInterface} */
export function makeWorld(
  jolt,
  scene,
  { iterations = 10, slop = 0.02, margin = 0.02, sleep = false },
) {
  const pairs = new jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STATIC, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC, MOVING])
    layers.MapObjectToBroadPhaseLayer(layer, new jolt.BroadPhaseLayer(layer));
  const settings = Object.assign(new jolt.JoltSettings(), {
    mMaxWorkerThreads: 0,
    mObjectLayerPairFilter: pairs,
    mBroadPhaseLayerInterface: layers,
    mObjectVsBroadPhaseLayerFilter: new jolt.ObjectVsBroadPhaseLayerFilterTable(
      layers,
      2,
      pairs,
      2,
    ),
  });
  if (scene.mostContacts) makeRoom(jolt, settings, scene.mostContacts);

  const world = new jolt.JoltInterface(settings);
  const system = world.GetPhysicsSystem();
  system.SetGravity(new jolt.Vec3(0, scene.gravity, 0));
  system.SetPhysicsSettings(
    Object.assign(system.GetPhysicsSettings(), {
      mAllowSleeping: sleep,
      mTimeBeforeSleep: 0.2,
      mMinVelocityForRestitution: 0,
      mNumVelocitySteps: iterations,
      mPenetrationSlop: slop,
      mSpeculativeContactDistance: margin,
    }),
  );
  return world;
}

/**
 * A body without a velocity is static.
 * @param {typeof Jolt} jolt
 * @param {Jolt.JoltInterface} world
 * @param {AnyScene} scene
 * @param {Jolt.Shape} shape
 * @param {Partial<Body> & { position: number[] }} body
 * @returns {Jolt.Body}
 */
export function addBody(
  jolt,
  world,
  scene,
  shape,
  { position, velocity, rotation = [0, 0, 0, 1], angularVelocity },
) {
  const system = world.GetPhysicsSystem();
  const settings = new jolt.BodyCreationSettings(
    shape,
    new jolt.RVec3(...xyz(position)),
    new jolt.Quat(...xyz(rotation), rotation[3]),
    velocity ? jolt.EMotionType_Dynamic : jolt.EMotionType_Static,
    velocity ? MOVING : STATIC,
  );
  Object.assign(settings, {
    mFriction: scene.friction ?? 0,
    mRestitution: scene.restitution ?? 0,
    mLinearDamping: 0,
    mAngularDamping: 0,
    mAllowSleeping: system.GetPhysicsSettings().mAllowSleeping,
    // Small balls roll faster than the default 47 rad/s.
    mMaxAngularVelocity: 1000,
  });
  if (velocity) settings.mLinearVelocity = new jolt.Vec3(...xyz(velocity));
  if (angularVelocity) settings.mAngularVelocity = new jolt.Vec3(...xyz(angularVelocity));
  const body = system.GetBodyInterface().CreateBody(settings);
  system.GetBodyInterface().AddBody(body.GetID(), jolt.EActivation_Activate);
  jolt.destroy(settings);
  return body;
}
