// Jolt. Only the multithread build has SIMD; it runs here with no worker threads.
import { edgeLength } from '../scenes/sheets.js';
import { gather, xyz } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/**
 * @import { Body, ClothScene, Options, RigidScene, RigidWorld, Scene, World } from '../types.js'
 */
/** @typedef {Scene<any> & { restitution?: number, mostContacts?: number }} AnyScene */

/** @returns {Promise<typeof Jolt>} */
export const load = async () => (await import('jolt-physics/wasm-multithread')).default();

const STATIC = 0;
const MOVING = 1;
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
function makeWorld(jolt, scene, { slop = 0.02, margin = 0.02, sleep = false }) {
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
function addBody(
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

/**
 * @type {(jolt: typeof Jolt, scene: ClothScene, tethers: number) => Jolt.SoftBodySharedSettings}
 */
function describeCloth(
  jolt,
  { count, positions, pinned, masses, mass, edges, compliance },
  tethers,
) {
  const shared = new jolt.SoftBodySharedSettings();
  const vertex = new jolt.SoftBodySharedSettingsVertex();
  for (let particle = 0; particle < count; particle++) {
    vertex.mPosition = new jolt.Float3(...xyz(positions.subarray(3 * particle)));
    vertex.mInvMass = pinned.includes(particle) ? 0 : 1 / (masses?.[particle] ?? mass);
    shared.mVertices.push_back(vertex);
  }
  edges.forEach(([a, b], edge) =>
    shared.mEdgeConstraints.push_back(new jolt.SoftBodySharedSettingsEdge(a, b, compliance[edge])),
  );
  shared.CalculateEdgeLengths();
  for (let particle = 0; particle < count; particle++) {
    if (pinned.includes(particle)) continue;
    const nearestFirst = [...pinned].sort(
      (a, b) => edgeLength(positions, [a, particle]) - edgeLength(positions, [b, particle]),
    );
    for (const pin of nearestFirst.slice(0, tethers))
      shared.mLRAConstraints.push_back(new jolt.SoftBodySharedSettingsLRA(pin, particle, 0));
  }
  shared.CalculateLRALengths();
  shared.Optimize();
  return shared;
}

/**
 * Jolt's soft-body "iterations" are XPBD substeps. It has no self-collision.
 * @type {(jolt: typeof Jolt, scene: ClothScene, options: Options) => World}
 */
export function cloth(jolt, scene, { substeps = 5, tethers = 0 }) {
  const world = makeWorld(jolt, scene, {});
  const { sphere } = scene;
  if (sphere)
    addBody(jolt, world, scene, new jolt.SphereShape(sphere.radius), { position: sphere.center });
  const shared = describeCloth(jolt, scene, tethers);
  const settings = new jolt.SoftBodyCreationSettings(
    shared,
    new jolt.RVec3(0, 0, 0),
    jolt.Quat.prototype.sIdentity(),
    MOVING,
  );
  Object.assign(settings, {
    mNumIterations: substeps,
    mLinearDamping: 0,
    mFriction: 0,
    mVertexRadius: scene.thickness,
    mUpdatePosition: false,
    mAllowSleeping: false,
  });
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  const body = bodies.CreateSoftBody(settings);
  bodies.AddBody(body.GetID(), jolt.EActivation_Activate);

  const motion = jolt.castObject(body.GetMotionProperties(), jolt.SoftBodyMotionProperties);
  const { mPositionOffset } = jolt.SoftBodyVertexTraits.prototype;
  const starts = Uint32Array.from(
    { length: scene.count },
    (_, particle) => (jolt.getPointer(motion.GetVertex(particle)) + mPositionOffset) / 4,
  );
  return {
    step: () => world.Step(scene.dt, 1),
    read: (out) => gather(jolt.HEAPF32, starts, 3, out, 3),
  };
}
