// Jolt. Only the multithread build has SIMD; it runs here with no worker threads.

/** @import Jolt from 'jolt-physics/wasm-multithread' */
/** @import { BallScene, ClothScene, Options, RigidWorld, World } from '../types.js' */
/** @typedef {(shape: Jolt.Shape, p: number[], v?: number[]) => Jolt.Body} Add */

/** @returns {Promise<typeof Jolt>} */
export const load = async () => (await import('jolt-physics/wasm-multithread')).default();

const STATIC = 0;
const MOVING = 1;

/**
 * @param {typeof Jolt} jolt
 * @param {{ gravity: number, dt: number, e?: number }} scene
 * @returns {{ system: Jolt.PhysicsSystem, bodies: Jolt.BodyInterface, add: Add, step: () => void }}
 */
function makeWorld(jolt, scene) {
  const pairs = new jolt.ObjectLayerPairFilterTable(2);
  pairs.EnableCollision(STATIC, MOVING);
  pairs.EnableCollision(MOVING, MOVING);
  const layers = new jolt.BroadPhaseLayerInterfaceTable(2, 2);
  for (const layer of [STATIC, MOVING])
    layers.MapObjectToBroadPhaseLayer(layer, new jolt.BroadPhaseLayer(layer));
  const world = new jolt.JoltInterface(
    Object.assign(new jolt.JoltSettings(), {
      mMaxWorkerThreads: 0,
      mObjectLayerPairFilter: pairs,
      mBroadPhaseLayerInterface: layers,
      mObjectVsBroadPhaseLayerFilter: new jolt.ObjectVsBroadPhaseLayerFilterTable(
        layers,
        2,
        pairs,
        2,
      ),
    }),
  );
  const system = world.GetPhysicsSystem();
  const bodies = system.GetBodyInterface();
  system.SetGravity(new jolt.Vec3(0, scene.gravity, 0));
  system.SetPhysicsSettings(
    Object.assign(system.GetPhysicsSettings(), {
      mAllowSleeping: false,
      mMinVelocityForRestitution: 0,
    }),
  );
  /** @type {Add} */
  function add(shape, p, v) {
    const settings = new jolt.BodyCreationSettings(
      shape,
      new jolt.RVec3(...p),
      jolt.Quat.prototype.sIdentity(),
      v ? jolt.EMotionType_Dynamic : jolt.EMotionType_Static,
      v ? MOVING : STATIC,
    );
    Object.assign(settings, {
      mFriction: 0,
      mRestitution: scene.e ?? 0,
      mLinearDamping: 0,
      mAngularDamping: 0,
      mAllowSleeping: false,
    });
    if (v) settings.mLinearVelocity = new jolt.Vec3(...v);
    const body = bodies.CreateBody(settings);
    bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
    jolt.destroy(settings);
    return body;
  }
  return { system, bodies, add, step: () => world.Step(scene.dt, 1) };
}

/** @type {(jolt: typeof Jolt, scene: BallScene) => RigidWorld} */
export function rigid(jolt, scene) {
  const { system, add, step } = makeWorld(jolt, scene);
  for (const { c, h } of scene.walls) add(new jolt.BoxShape(new jolt.Vec3(...h)), c);
  const ball = new jolt.SphereShape(scene.bodies[0].radius);
  const balls = scene.bodies.map(({ p, v }) => add(ball, p, v));
  system.OptimizeBroadPhase();
  const at = Uint32Array.from(balls, (b) => jolt.getPointer(b) >> 2); // undocumented: a Body starts with its position
  return {
    step,
    read(out) {
      const f = jolt.HEAPF32;
      for (let i = 0; i < at.length; i++) for (let k = 0; k < 3; k++) out[3 * i + k] = f[at[i] + k];
    },
    readByGetters(out) {
      balls.forEach((b, i) => {
        const p = b.GetPosition();
        out[3 * i] = p.GetX();
        out[3 * i + 1] = p.GetY();
        out[3 * i + 2] = p.GetZ();
      });
    },
    velocities: () =>
      balls.map((b) => {
        const v = b.GetLinearVelocity();
        return { v: [v.GetX(), v.GetY(), v.GetZ()] };
      }),
  };
}

// Jolt's soft-body "iterations" are XPBD substeps. `tethers=1` adds long-range attachments to the
// pins.
/** @type {(jolt: typeof Jolt, scene: ClothScene, options: Options) => World} */
export function cloth(jolt, scene, { substeps = 5, tethers = 0 }) {
  const { bodies, add, step } = makeWorld(jolt, scene);
  add(new jolt.SphereShape(scene.sphere.radius), scene.sphere.c);
  const shared = new jolt.SoftBodySharedSettings();
  const vertex = new jolt.SoftBodySharedSettingsVertex();
  for (let i = 0; i < scene.count; i++) {
    vertex.mPosition = new jolt.Float3(...scene.positions.subarray(3 * i, 3 * i + 3));
    vertex.mInvMass = scene.pinned.includes(i) ? 0 : 1 / scene.mass;
    shared.mVertices.push_back(vertex);
  }
  scene.edges.forEach(([a, b], k) =>
    shared.mEdgeConstraints.push_back(
      new jolt.SoftBodySharedSettingsEdge(a, b, scene.compliance[k]),
    ),
  );
  shared.CalculateEdgeLengths();
  if (tethers) {
    const columns = scene.pinned[1] + 1;
    for (let i = 0; i < scene.count; i++) {
      if (!scene.pinned.includes(i))
        shared.mLRAConstraints.push_back(
          new jolt.SoftBodySharedSettingsLRA(scene.pinned[i % columns < columns / 2 ? 0 : 1], i, 0),
        );
    }
    shared.CalculateLRALengths();
  }
  shared.Optimize();
  const body = bodies.CreateSoftBody(
    Object.assign(
      new jolt.SoftBodyCreationSettings(
        shared,
        new jolt.RVec3(0, 0, 0),
        jolt.Quat.prototype.sIdentity(),
        MOVING,
      ),
      {
        mNumIterations: substeps,
        mLinearDamping: 0,
        mFriction: 0,
        mVertexRadius: scene.thickness,
        mUpdatePosition: false,
        mAllowSleeping: false,
      },
    ),
  );
  bodies.AddBody(body.GetID(), jolt.EActivation_Activate);
  const motion = jolt.castObject(body.GetMotionProperties(), jolt.SoftBodyMotionProperties);
  const first = jolt.getPointer(motion.GetVertex(0));
  const words = (jolt.getPointer(motion.GetVertex(1)) - first) >> 2;
  const base = (first + jolt.SoftBodyVertexTraits.prototype.mPositionOffset) >> 2;
  return {
    step,
    read(out) {
      const f = jolt.HEAPF32;
      for (let i = 0; i < scene.count; i++)
        for (let k = 0; k < 3; k++) out[3 * i + k] = f[base + i * words + k];
    },
  };
}
