// Times worlds, awake and asleep: `node bench/systems/world/run.js`, after a build.
import { Balls, boxMesh, clothMesh, createPack, SoftBody, SpringNetwork, World } from 'carom';

/** @import { Mesh } from 'carom' */

const DT = 1 / 60;
const GRAVITY = [0, -9.81, 0];
const pack = createPack();

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const list = (length, make) => Array.from({ length }, (_, index) => make(index));

/**
 * The mean time of a step, in ms.
 * @param {{ step(dt: number): unknown }} system
 * @param {number} steps
 * @returns {number}
 */
function timeOf(system, steps) {
  const start = performance.now();
  for (let step = 0; step < steps; step++) system.step(DT);
  return (performance.now() - start) / steps;
}

/**
 * Balls that are poured on a square of cloth, which is pinned all round.
 * @param {number} side Particles along an edge.
 * @param {number} count
 * @returns {World}
 */
function hammock(side, count) {
  const half = 0.025 * (side - 1);
  const across = Math.floor(side / 4);
  const { position, springs, stiffness, triangles } = clothMesh({
    shape: [side, side],
    origin: [-half, 0, -half],
    across: [2 * half, 0, 0],
    down: [0, 0, 2 * half],
    stretch: 2000,
    shear: 200,
  });
  const isOnRim = (/** @type {number} */ index) =>
    [index % side, Math.floor(index / side)].some((cell) => cell % (side - 1) === 0);
  const pinned = list(side * side, (index) => index).filter(isOnRim);
  const shared = { dim: 3, friction: 0.5, gravity: GRAVITY };
  const cloth = new SpringNetwork(pack, {
    ...shared,
    position,
    springs,
    stiffness,
    triangles,
    mass: 0.002,
    radius: 0.01,
    pinned,
  });
  const balls = new Balls(pack, {
    ...shared,
    position: list(count, (ball) => [
      0.13 * ((ball % across) - across / 2) + 0.005 * Math.sin(ball),
      0.1 + 0.13 * Math.floor(ball / across ** 2),
      0.13 * ((Math.floor(ball / across) % across) - across / 2),
    ]),
    radius: 0.05,
    mass: 0.05,
    restitution: 0,
    bounds: { min: [-half, -Infinity, -half], max: [half, Infinity, half] },
  });
  return new World(pack, { systems: [balls, cloth] });
}

const CUBES = list(12, (cube) => {
  const min = [
    0.38 * (cube % 2) - 0.35 + 0.02 * Math.sin(cube),
    0.05 + 0.4 * (cube >> 2),
    0.38 * ((cube >> 1) % 2) - 0.35,
  ];
  return boxMesh({ shape: [4, 4, 4], min, max: min.map((part) => part + 0.3) });
});

/** @type {(meshes: Mesh[]) => SoftBody} */
const bodyOf = (meshes) =>
  new SoftBody(pack, {
    dim: 3,
    position: meshes.flatMap(({ position }) => [...position]),
    elements: meshes.flatMap(({ elements }, piece) =>
      [...elements].map((vertex) => vertex + 64 * piece),
    ),
    youngsModulus: 1e5,
    poissonRatio: 0.4,
    density: 1000,
    damping: 0.02,
    friction: 0.5,
    selfCollision: meshes.length > 1,
    gravity: GRAVITY,
    obstacles: [{ type: 'box', center: [0, 2, 0], halfExtents: [0.5, 2, 0.5], inside: true }],
  });

const jellies = new World(pack, { systems: CUBES.map((cube) => bodyOf([cube])) });
const times = {
  '1,500 balls poured on a cloth of 48 × 48': timeOf(hammock(48, 1500), 240),
  '30 balls on a cloth of 16 × 16': timeOf(hammock(16, 30), 240),
  'Twelve jellies in a bin, as pieces of one body': timeOf(bodyOf(CUBES), 180),
  'The same, as twelve systems': timeOf(jellies, 180),
};
timeOf(jellies, 900);
console.log('| scene | ms a step |\n|---|--:|');
for (const [scene, time] of Object.entries({ ...times, 'Those, 15 s later': timeOf(jellies, 180) }))
  console.log(`| ${scene} | ${time.toPrecision(2)} |`);
