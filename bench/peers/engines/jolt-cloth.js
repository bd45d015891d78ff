// Cloth in Jolt.
import { edgeLength } from '../scenes/sheets.js';
import { addBody, makeWorld, MOVING } from './jolt-world.js';
import { gather, xyz } from './support.js';

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { Cloth, ClothScene, Options, Scene, World } from '../types.js' */
/**
 * Where each particle's floats start in the heap.
 * @typedef {{ positionsAt: Uint32Array, velocitiesAt: Uint32Array }} ClothInHeap
 */

/** @type {(jolt: typeof Jolt, cloth: Cloth, tethers: number) => Jolt.SoftBodySharedSettings} */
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
 * @param {typeof Jolt} jolt
 * @param {Jolt.JoltInterface} world
 * @param {Scene<any>} scene
 * @param {Cloth} cloth
 * @param {Options} options
 * @returns {ClothInHeap}
 */
export function addCloth(jolt, world, scene, cloth, { substeps = 5, tethers = 0 }) {
  const shared = describeCloth(jolt, cloth, tethers);
  const settings = new jolt.SoftBodyCreationSettings(
    shared,
    new jolt.RVec3(0, 0, 0),
    jolt.Quat.prototype.sIdentity(),
    MOVING,
  );
  Object.assign(settings, {
    mNumIterations: substeps,
    mLinearDamping: 0,
    mFriction: scene.friction ?? 0,
    mVertexRadius: cloth.thickness,
    mUpdatePosition: false,
    mAllowSleeping: false,
  });
  const bodies = world.GetPhysicsSystem().GetBodyInterface();
  const body = bodies.CreateSoftBody(settings);
  bodies.AddBody(body.GetID(), jolt.EActivation_Activate);

  const motion = jolt.castObject(body.GetMotionProperties(), jolt.SoftBodyMotionProperties);
  const { mPositionOffset, mVelocityOffset } = jolt.SoftBodyVertexTraits.prototype;
  /** @type {(offset: number) => Uint32Array} */
  const startsOf = (offset) =>
    Uint32Array.from(
      { length: cloth.count },
      (_, particle) => (jolt.getPointer(motion.GetVertex(particle)) + offset) / 4,
    );
  return { positionsAt: startsOf(mPositionOffset), velocitiesAt: startsOf(mVelocityOffset) };
}

/** @type {(jolt: typeof Jolt, scene: ClothScene, options: Options) => World} */
export function cloth(jolt, scene, options) {
  const world = makeWorld(jolt, scene, {});
  const { sphere } = scene;
  if (sphere)
    addBody(jolt, world, scene, new jolt.SphereShape(sphere.radius), { position: sphere.center });
  const { positionsAt } = addCloth(jolt, world, scene, scene, options);
  return {
    step: () => world.Step(scene.dt, 1),
    read: (out) => gather(jolt.HEAPF32, positionsAt, 3, out, 3),
  };
}
