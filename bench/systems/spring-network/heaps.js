// What thin cloth that collides with itself costs beside thick, on default settings. A square metre
// is dropped flat on a ball, or on its edge, which heaps it ten layers deep. Run it after a build.
import { clothMesh, createPack, SpringNetwork } from 'carom';

/** @import { Obstacle } from 'carom' */

const STEPS = 120;
/** @type {Obstacle} */
const FLOOR = { type: 'plane', point: [0, 0, 0], normal: [0, 1, 0] };
/** @type {Obstacle} */
const BALL = { type: 'sphere', center: [0, 0.45, 0], radius: 0.15 };

/**
 * The mean time of a step, in ms.
 * @param {number} side Particles along an edge.
 * @param {boolean} isOnEdge
 * @param {number} share The radius, in spacings.
 * @returns {number}
 */
function timeOf(side, isOnEdge, share) {
  const { dim, position, springs, stiffness, triangles } = clothMesh({
    shape: [side, side],
    origin: isOnEdge ? [-0.5, 0.1, 0] : [-0.5, 0.75, -0.48],
    across: [1, 0, 0],
    down: isOnEdge ? [0, 1, 0] : [0, 0, 1],
  });
  // Ripples start the folds.
  for (let at = 0; isOnEdge && at < position.length; at += 3)
    position[at + 2] = 0.02 * Math.sin(20 * position[at + 1] + 2 * position[at]);
  const pack = createPack();
  const cloth = new SpringNetwork(pack, {
    ...{ dim, position, springs, stiffness, triangles },
    mass: 0.2 / side ** 2,
    radius: share / (side - 1),
    friction: 0.5,
    gravity: [0, -9.81, 0],
    obstacles: isOnEdge ? [FLOOR] : [FLOOR, BALL],
    selfCollision: true,
    sleep: false,
  });
  const start = performance.now();
  for (let step = 0; step < STEPS; step++) cloth.step(1 / 60);
  const time = (performance.now() - start) / STEPS;
  pack.dispose();
  return time;
}

/** @type {Record<string, Record<string, number>>} */
const table = {};
for (const side of [16, 32, 64]) {
  for (const isOnEdge of [false, true]) {
    const [thick, thin] = [0.4, 0.1].map((share) => timeOf(side, isOnEdge, share));
    table[`${side} × ${side}, ${isOnEdge ? 'on its edge' : 'on a ball'}`] = {
      'thick ms': +thick.toPrecision(2),
      'thin ms': +thin.toPrecision(2),
      'times as long': +(thin / thick).toPrecision(2),
    };
  }
}
console.table(table);
