// Rapier 2D and 3D. Its "solver iterations" are substeps.

/** @import * as Rapier from '@dimforge/rapier3d-simd-compat' */
/**
 * @import { ClothScene, Options, Rect, RigidScene, RigidWorld, SoftScene, World } from
 * '../types.js'
 */
/**
 * The 3D package's types stand for the 2D one's too.
 * @typedef {typeof Rapier.default} Library
 */

/** @type {(dim: number) => Promise<Library>} */
export async function load(dim) {
  const rapier = (
    await import(dim === 2 ? '@dimforge/rapier2d-compat' : '@dimforge/rapier3d-simd-compat')
  ).default;
  await rapier.init();
  return rapier;
}

/** @type {(xyz: number[]) => Rapier.Vector} */
const vec = ([x, y, z]) => ({ x, y, z });

/**
 * @type {(rapier: Library, scene: { gravity: number, dt: number }, substeps: number) =>
 * Rapier.World}
 */
function makeWorld(rapier, scene, substeps) {
  const world = new rapier.World(vec([0, scene.gravity, 0]));
  world.timestep = scene.dt;
  world.numSolverIterations = substeps;
  return world;
}

/** @type {(rapier: Library, scene: RigidScene, options: Options) => RigidWorld} */
export function rigid(rapier, scene, { substeps = 4 }) {
  const world = makeWorld(rapier, scene, substeps);
  /** @type {(desc: Rapier.ColliderDesc, body?: Rapier.RigidBody) => Rapier.Collider} */
  const attach = (desc, body) =>
    world.createCollider(desc.setFriction(0).setRestitution(scene.e), body);
  /** @type {(rect: Rect) => Rapier.ColliderDesc} */
  const rect = ({ c, h }) => rapier.ColliderDesc.cuboid(...h).setTranslation(...c);
  for (const wall of scene.walls) attach(rect(wall));
  const bodies = scene.bodies.map(({ p, v, angle, w, radius, rects }) => {
    const desc = rapier.RigidBodyDesc.dynamic()
      .setTranslation(...p)
      .setLinvel(...v)
      .setCanSleep(false);
    const body = world.createRigidBody(rects ? desc.setRotation(angle).setAngvel(w) : desc);
    if (radius) attach(rapier.ColliderDesc.ball(radius), body);
    rects?.forEach((r) => attach(rect(r), body));
    return body;
  });
  const { dim, stride } = scene;
  const target = vec([0, 0, 0]);
  return {
    step: () => world.step(),
    read(out) {
      for (let i = 0, o = 0; i < bodies.length; i++, o += stride) {
        const p = bodies[i].translation(target);
        out[o] = p.x;
        out[o + 1] = p.y;
        if (stride === 3) out[o + 2] = dim === 3 ? p.z : bodies[i].rotation();
      }
    },
    velocities: () =>
      bodies.map((b) => {
        const { x, y, z } = b.linvel();
        return { v: [x, y, z].slice(0, dim), w: b.angvel() };
      }),
  };
}

/** @type {(rapier: Library, scene: ClothScene, options: Options) => World} */
export function cloth(rapier, scene, { substeps = 4, hertz = 1000 }) {
  const world = makeWorld(rapier, scene, substeps);
  world.createCollider(
    rapier.ColliderDesc.ball(scene.sphere.radius)
      .setTranslation(...scene.sphere.c)
      .setFriction(0),
  );
  const desc = new rapier.SoftBodyDesc(scene.positions)
    .setEdges(scene.edges.flat())
    .setPinnedParticles(scene.pinned)
    .setParticleMass(scene.mass)
    .setParticleRadius(scene.thickness)
    .setSoftness(hertz, 1)
    .setCanSleep(false)
    .setSelfContacts(false)
    .setSurfaceCollider(rapier.ColliderDesc.ball(scene.thickness).setFriction(0));
  // Edge stiffness is given as the natural frequency of the two particles it joins.
  const springs = [...scene.compliance.keys()].filter((k) => scene.compliance[k] > 0);
  desc.setEdgeSoftness(
    springs,
    springs.map((k) => ({
      naturalFrequency: Math.sqrt(2 / (scene.mass * scene.compliance[k])) / (2 * Math.PI),
      dampingRatio: 0,
    })),
  );
  desc.setSurface(scene.triangles.flat()); // without a surface the cloth falls through the sphere
  const body = world.createSoftBody(desc);
  return { step: () => world.step(), read: (out) => out.set(body.particlePositions()) };
}

// `fem=0` solves the cells as constraints instead of as one linear system.
/** @type {(rapier: Library, scene: SoftScene, options: Options) => World} */
export function soft(rapier, scene, { substeps = 4, fem = 1 }) {
  const world = makeWorld(rapier, scene, substeps);
  const material = Object.assign(new rapier.SoftBodyMaterial(), {
    youngModulus: scene.youngsModulus,
    poissonRatio: scene.poissonRatio,
  });
  const body = world.createSoftBody(
    new rapier.SoftBodyDesc(scene.positions)
      .setCells(scene.tetrahedra)
      .setMaterial(material)
      .setCellModel(rapier.SoftBodyCellModel.NeoHookean)
      .setSolver(fem ? rapier.SoftBodySolver.Fem : rapier.SoftBodySolver.Constraints)
      .setMasses(scene.masses)
      .setPinnedParticles(scene.pinned)
      .setCanSleep(false)
      .setSelfContacts(false),
  );
  return { step: () => world.step(), read: (out) => out.set(body.particlePositions()) };
}
