// Rapier 2D and 3D. Its "solver iterations" are substeps.
import { xyz } from './support.js';

/** @import * as Rapier from '@dimforge/rapier3d-simd-compat' */
/** @import { Box, ClothScene, Options, RigidScene, RigidWorld } from '../types.js' */
/** @import { SoftScene, World } from '../types.js' */
/**
 * The 3D package's types stand for the 2D one's too. Where they differ, the code casts to `any`.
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

/** @type {(vector: number[]) => Rapier.Vector} */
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
    world.createCollider(desc.setFriction(0).setRestitution(scene.restitution), body);
  /** @type {(box: Box) => Rapier.ColliderDesc} */
  const cuboid = ({ center, half }) =>
    rapier.ColliderDesc.cuboid(...xyz(half)).setTranslation(...xyz(center));
  for (const wall of scene.walls) attach(cuboid(wall));
  const bodies = scene.bodies.map(({ position, velocity, angle, spin, radius, boxes }) => {
    const desc = rapier.RigidBodyDesc.dynamic()
      .setTranslation(...xyz(position))
      .setLinvel(...xyz(velocity))
      .setCanSleep(false);
    if (boxes) desc.setRotation(/** @type {any} */ (angle)).setAngvel(/** @type {any} */ (spin));
    const body = world.createRigidBody(desc);
    if (radius) attach(rapier.ColliderDesc.ball(radius), body);
    boxes?.forEach((box) => attach(cuboid(box), body));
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
        if (stride === 3) out[o + 2] = dim === 3 ? p.z : Number(bodies[i].rotation());
      }
    },
    velocities: () =>
      bodies.map((b) => {
        const { x, y, z } = b.linvel();
        return {
          velocity: [x, y, z].slice(0, dim),
          spin: dim === 2 ? Number(b.angvel()) : undefined,
        };
      }),
  };
}

/** @type {(rapier: Library, scene: ClothScene, options: Options) => World} */
export function cloth(rapier, scene, { substeps = 4, hertz = 1000, unit = 1 }) {
  const world = makeWorld(rapier, scene, substeps);
  world.lengthUnit = unit;
  const { sphere, friction = 0, selfCollision = false } = scene;
  const obstacle = sphere
    ? rapier.ColliderDesc.ball(sphere.radius).setTranslation(...xyz(sphere.center))
    : rapier.ColliderDesc.cuboid(5, 0.5, 5).setTranslation(0, -0.5, 0);
  world.createCollider(obstacle.setFriction(friction));
  const desc = new rapier.SoftBodyDesc(scene.positions)
    .setEdges(scene.edges.flat())
    .setPinnedParticles(scene.pinned)
    .setParticleMass(scene.mass)
    .setParticleRadius(scene.thickness)
    .setSoftness(hertz, 1)
    .setCanSleep(false)
    .setSelfContacts(selfCollision)
    .setSurfaceCollider(rapier.ColliderDesc.ball(scene.thickness).setFriction(friction));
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

// Without `fem` it solves the cells as constraints instead of as one linear system.
/** @type {(rapier: Library, scene: SoftScene, options: Options) => World} */
export function soft(rapier, scene, { substeps = 4, fem = true }) {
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
