// What a user can do to any engine from outside: take shorter steps, work in other units, and put
// many trays in one world.
import { walls } from './scenes/balls.js';

/** @import { Options, RigidScene, RigidWorld, Scene, TrayScene, World } from './types.js' */
/** @typedef {(scene: RigidScene) => RigidWorld} Builder */

const TRAY_PITCH = 0.4;
const TRAY_WALL = 0.05;

/** @type {(vector: number[], factor: number) => number[]} */
const times = (vector, factor) => vector.map((value) => value * factor);
/** @type {(a: number[], b: number[]) => number[]} */
const plus = (a, b) => a.map((value, axis) => value + b[axis]);

/** @type {(world: RigidWorld, change: (state: Float32Array) => void) => RigidWorld} */
function withReadsChanged(world, change) {
  /** @type {(read: World['read']) => World['read']} */
  const changed = (read) => (out) => {
    read(out);
    change(out);
  };
  const { read, readByGetters } = world;
  return { ...world, read: changed(read), readByGetters: readByGetters && changed(readByGetters) };
}

/**
 * Takes `parts` whole steps, each with its own collision detection.
 * @template {Scene<any>} S
 * @template {World} W
 * @param {(scene: S) => W} build
 * @param {number} parts
 * @returns {(scene: S) => W}
 */
const inShorterSteps = (build, parts) => (scene) => {
  const world = build({ ...scene, dt: scene.dt / parts });
  function step() {
    for (let part = 0; part < parts; part++) world.step();
  }
  return { ...world, step };
};

/**
 * Multiplies the lengths of balls, cubes and walls, and gravity. The motion is the same, and the
 * engine's fixed tolerances are that much finer. Its other options are in the scaled units.
 * @type {(build: Builder, scale: number) => Builder}
 */
const enlarged = (build, scale) => (scene) => {
  const { dim, stride } = scene;
  const world = build({
    ...scene,
    gravity: scene.gravity * scale,
    walls: scene.walls.map(({ center, half }) => ({
      center: times(center, scale),
      half: times(half, scale),
    })),
    bodies: scene.bodies.map((body) => ({
      ...body,
      position: times(body.position, scale),
      velocity: times(body.velocity, scale),
      radius: body.radius && body.radius * scale,
      edge: body.edge && body.edge * scale,
    })),
  });
  /** @param {Float32Array} state */
  function shrink(state) {
    for (let at = 0; at < state.length; at += stride) {
      for (let axis = 0; axis < dim; axis++) state[at + axis] /= scale;
    }
  }
  const velocities = () =>
    world.velocities().map((body) => ({ ...body, velocity: times(body.velocity, 1 / scale) }));
  return { ...withReadsChanged(world, shrink), velocities };
};

/**
 * Stands the trays in layers of 10 by 10, each as six static slabs.
 * @type {(build: Builder, scene: TrayScene) => RigidWorld}
 */
function inOneWorld(build, scene) {
  const origins = scene.trays.map((_, tray) => {
    const places = [tray % 10, Math.floor(tray / 100), Math.floor(tray / 10) % 10];
    return places.map((place) => TRAY_PITCH * (place - 4.5));
  });
  const slabs = walls(scene.half, TRAY_WALL);
  const world = build({
    ...scene,
    dim: 3,
    walls: origins.flatMap((origin) =>
      slabs.map(({ center, half }) => ({ center: plus(center, origin), half })),
    ),
    bodies: scene.trays.flatMap((dice, tray) =>
      dice.map((die) => ({ ...die, position: plus(die.position, origins[tray]) })),
    ),
  });
  const shifts = Float64Array.from(
    scene.trays.flatMap((dice, tray) => dice.flatMap(() => origins[tray])),
  );
  return withReadsChanged(world, (state) => {
    for (let die = 0; die < scene.count; die++) {
      for (let axis = 0; axis < 3; axis++)
        state[scene.stride * die + axis] -= shifts[3 * die + axis];
    }
  });
}

/**
 * @param {Record<string, Function>} engine A module of engines/.
 * @param {unknown} library What its `load` gave.
 * @param {Scene<any>} scene
 * @param {Options} options
 * @returns {World}
 */
export function startWorld(engine, library, scene, options) {
  const lacksTrays = scene.kind === 'trays' && !engine.trays;
  const kind = lacksTrays ? 'rigid' : scene.kind;
  /** @type {(scene: any) => any} Each kind has its own types of scene and of world. */
  let build = (adapted) => engine[kind](library, adapted, options);
  if (options.split) build = inShorterSteps(build, options.split);
  if (options.scale) build = enlarged(build, options.scale);
  return lacksTrays ? inOneWorld(build, /** @type {TrayScene} */ (scene)) : build(scene);
}
