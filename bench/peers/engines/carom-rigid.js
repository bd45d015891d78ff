// Balls and dice in carom.
import { down, makePack, vectorOf } from './carom-support.js';

/** @import { BallsOptions, DiceBody, Obstacle, Pack } from 'carom' */
/**
 * @import { BallScene, Compound, DiceScene, Options, RigidScene, RigidWorld, TrayScene }
 * from '../types.js'
 */
/** @import { Carom } from './carom-support.js' */

/** @type {(carom: Carom, scene: RigidScene, options: Options) => RigidWorld} */
export function rigid(carom, scene, options) {
  const pack = makePack(carom, options);
  const world = scene.bodies[0].boxes
    ? dice(carom, pack, /** @type {DiceScene} */ (scene))
    : balls(carom, pack, /** @type {BallScene} */ (scene));
  return { ...world, ready: pack.ready };
}

/** @type {(scene: BallScene) => BallsOptions} */
export const describeBalls = ({ dim, bodies, restitution, gravity, friction = 0 }) => ({
  dim,
  position: bodies.flatMap(({ position }) => position),
  velocity: bodies.flatMap(({ velocity }) => velocity),
  radius: bodies.map(({ radius }) => radius),
  mass: bodies.map(({ mass }) => mass),
  restitution,
  gravity: down(dim, gravity),
  ...(friction > 0 && { friction, spin: true }),
});

/** @type {(carom: Carom, pack: Pack, scene: BallScene) => RigidWorld} */
function balls(carom, pack, scene) {
  const { dim, bodies, half, turnRate = 0, mesh, dt } = scene;
  const drum = {
    center: [0, 0],
    halfExtents: half ?? [],
    rotation: 0,
    inside: true,
    kinematic: true,
  };
  /** @type {Obstacle[]} */
  const obstacles = [];
  if (turnRate) obstacles.push(Object.assign(drum, { type: /** @type {const} */ ('box') }));
  if (mesh) {
    const { positions: position, triangles } = mesh;
    obstacles.push({
      type: 'mesh',
      mesh: new carom.CollisionMesh(pack, { dim: 3, position, triangles }),
    });
  }
  const system = new carom.Balls(pack, {
    ...describeBalls(scene),
    obstacles,
    ...(half && !turnRate && { bounds: { min: half.map((extent) => -extent), max: half } }),
  });
  return {
    step() {
      drum.rotation += turnRate * dt;
      system.step(dt);
    },
    read: (out) => out.set(system.position),
    velocities: () => bodies.map((_, ball) => ({ velocity: vectorOf(system.velocity, dim, ball) })),
  };
}

/**
 * The scene's bodies are a die, its box, the next die, and so on.
 * @type {(carom: Carom, pack: Pack, scene: DiceScene) => RigidWorld}
 */
function dice(carom, pack, { bodies, restitution, dt }) {
  /** @type {(body: Compound, half: number) => DiceBody} */
  const describe = ({ mass, inertia, position, angle, velocity, spin }, half) => ({
    mass,
    inertia,
    halfExtents: [half, half],
    position,
    angle,
    velocity,
    angularVelocity: spin,
  });
  const worlds = Array.from({ length: bodies.length / 2 }, (_, world) => ({
    die: describe(bodies[2 * world], 0.5),
    box: describe(bodies[2 * world + 1], 1.5),
  }));
  const system = new carom.DiceBoxes(pack, { worlds, restitution });
  const sides = [system.dice, system.boxes];
  return {
    step: () => system.step(dt),
    read(out) {
      for (let side = 0; side < 2; side++) {
        const { position, angle } = sides[side];
        for (let world = 0, at = 3 * side; world < angle.length; world++, at += 6) {
          out[at] = position[2 * world];
          out[at + 1] = position[2 * world + 1];
          out[at + 2] = angle[world];
        }
      }
    },
    velocities: () =>
      worlds.flatMap((_, world) =>
        sides.map(({ velocity, angularVelocity }) => ({
          velocity: vectorOf(velocity, 2, world),
          spin: angularVelocity[world],
        })),
      ),
  };
}

/** @type {(carom: Carom, scene: TrayScene, options: Options) => RigidWorld} */
export function trays(carom, scene, options) {
  const pack = makePack(carom, options);
  const { count, stride, mass, restitution, friction } = scene;
  const system = new carom.DiceTrays(pack, {
    gravity: down(3, scene.gravity),
    restitution,
    friction,
    trays: scene.trays.map((cubes) => ({
      halfExtents: scene.half,
      dice: cubes.map(({ edge, ...motion }) => ({ shape: 'd6', size: edge, mass, ...motion })),
    })),
  });
  return {
    ready: pack.ready,
    step: () => system.step(scene.dt),
    read(out) {
      const { position, rotation } = system;
      for (let die = 0; die < count; die++) {
        for (let axis = 0; axis < 3; axis++) out[stride * die + axis] = position[3 * die + axis];
        for (let part = 0; part < 4; part++)
          out[stride * die + 3 + part] = rotation[4 * die + part];
      }
    },
    velocities: () =>
      Array.from({ length: count }, (_, die) => ({
        velocity: vectorOf(system.velocity, 3, die),
        spin: Math.hypot(...vectorOf(system.angularVelocity, 3, die)),
      })),
  };
}
