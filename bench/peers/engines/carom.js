// carom, through its public API and with default settings.

/** @import { DiceBody, Pack } from 'carom' */
/**
 * @import { BallScene, ClothScene, Compound, DiceScene, Options, RigidScene, RigidWorld, SoftScene,
 * World } from '../types.js'
 */
/** @typedef {typeof import('carom')} Carom */

// By path, since this folder is a package of its own.
// The cast keeps the type checker out of the bundle.
/** @returns {Promise<Carom>} */
export const load = () => import(/** @type {string} */ ('../../../build/dist/node.js'));

/** @type {(carom: Carom, options: Options) => Pack} */
const makePack = (carom, { threads = 1 }) => carom.createPack({ threads, backend: 'wasm' });
/** @type {(dim: number, g: number) => number[]} */
const down = (dim, g) => [0, g, 0].slice(0, dim);

/** @type {(carom: Carom, scene: RigidScene, options: Options) => RigidWorld} */
export function rigid(carom, scene, options) {
  const pack = makePack(carom, options);
  return {
    ready: pack.ready,
    ...(scene.bodies[0].rects
      ? dice(carom, pack, /** @type {DiceScene} */ (scene))
      : balls(carom, pack, /** @type {BallScene} */ (scene))),
  };
}

/** @type {(carom: Carom, pack: Pack, scene: BallScene) => RigidWorld} */
function balls(carom, pack, { dim, bodies, e, gravity, half, walls, dt }) {
  const sim = new carom.Balls(pack, {
    dim,
    position: bodies.flatMap((b) => b.p),
    velocity: bodies.flatMap((b) => b.v),
    radius: bodies[0].radius,
    mass: 1,
    restitution: e,
    gravity: down(dim, gravity),
    ...(walls.length > 0 && { bounds: { min: half.map((h) => -h), max: half } }),
  });
  return {
    step: () => sim.step(dt),
    read: (out) => out.set(sim.position),
    velocities: () =>
      bodies.map((_, i) => ({ v: [...sim.velocity.subarray(i * dim, (i + 1) * dim)] })),
  };
}

/** @type {(carom: Carom, pack: Pack, scene: DiceScene) => RigidWorld} */
function dice(carom, pack, { bodies, e, dt }) {
  /** @type {(b: Compound, h: number) => DiceBody} */
  const body = (b, h) => ({
    mass: b.mass,
    inertia: b.inertia,
    halfExtents: [h, h],
    position: b.p,
    angle: b.angle,
    velocity: b.v,
    angularVelocity: b.w,
  });
  const worlds = Array.from({ length: bodies.length / 2 }, (_, i) => ({
    die: body(bodies[2 * i], 0.5),
    box: body(bodies[2 * i + 1], 1.5),
  }));
  const sim = new carom.DiceBoxes(pack, { worlds, restitution: e });
  const sides = [sim.dice, sim.boxes];
  return {
    step: () => sim.step(dt),
    read(out) {
      for (let side = 0; side < 2; side++) {
        const { position, angle } = sides[side];
        for (let i = 0, o = 3 * side; i < angle.length; i++, o += 6) {
          out[o] = position[2 * i];
          out[o + 1] = position[2 * i + 1];
          out[o + 2] = angle[i];
        }
      }
    },
    velocities: () =>
      bodies.map((_, k) => {
        const { velocity, angularVelocity } = sides[k % 2];
        const i = k >> 1;
        return { v: [velocity[2 * i], velocity[2 * i + 1]], w: angularVelocity[i] };
      }),
  };
}

/** @type {(carom: Carom, scene: ClothScene, options: Options) => World} */
export function cloth(carom, scene, options) {
  const pack = makePack(carom, options);
  const sim = new carom.SpringNetwork(pack, {
    dim: 3,
    position: scene.positions,
    mass: scene.mass,
    pinned: scene.pinned,
    radius: scene.thickness,
    springs: scene.edges.flat(),
    stiffness: scene.compliance.map((c) => 1 / c),
    gravity: down(3, scene.gravity),
    obstacles: [{ type: 'sphere', center: scene.sphere.c, radius: scene.sphere.radius }],
  });
  return {
    ready: pack.ready,
    step: () => sim.step(scene.dt),
    read: (out) => out.set(sim.position),
  };
}

/** @type {(carom: Carom, scene: SoftScene, options: Options) => World} */
export function soft(carom, scene, options) {
  const pack = makePack(carom, options);
  const { positions, tetrahedra, youngsModulus, poissonRatio, density, pinned } = scene;
  const sim = new carom.SoftBody(pack, {
    dim: 3,
    position: positions,
    elements: tetrahedra,
    youngsModulus,
    poissonRatio,
    density,
    pinned,
    gravity: down(3, scene.gravity),
  });
  return {
    ready: pack.ready,
    step: () => sim.step(scene.dt),
    read: (out) => out.set(sim.position),
  };
}
