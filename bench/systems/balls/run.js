// Time a step, accuracy and memory of Balls: `node bench/systems/balls/run.js`, after a build.
import { Balls, createPack } from 'carom';
import { seeded } from '../../../test/support/random.js';

/** @import { BallsOptions, NewBall } from 'carom' */
/** @typedef {BallsOptions & { capacity: number }} Crowd */

const DT = 1 / 60;

/**
 * Balls of radius 0.5 on a jittered lattice that fills the floor of its box.
 * @param {number[]} counts
 * @param {number} pitch
 * @param {number} speed
 * @returns {Crowd}
 */
function crowd(counts, pitch, speed) {
  const random = seeded(1);
  const dim = counts.length;
  const length = dim * counts.reduce((a, b) => a * b);
  const strides = [1, counts[0], counts[0] * counts[1]];
  /** @type {(entry: number) => number} */
  const cellOf = (entry) => Math.floor(entry / dim / strides[entry % dim]) % counts[entry % dim];
  const jitter = 0.4 * (pitch - 1);
  const most = speed * Math.sqrt(3 / dim);
  return {
    dim,
    radius: 0.5,
    mass: 1,
    restitution: 1,
    capacity: length / dim + 1,
    bounds: { min: counts.map(() => 0), max: counts.map((count) => count * pitch) },
    position: Float32Array.from(
      { length },
      (_, entry) => (cellOf(entry) + 0.5) * pitch + random(-jitter, jitter),
    ),
    velocity: Float32Array.from({ length }, () => random(-most, most)),
  };
}

/** @type {(across: number) => Crowd} */
const pile = (across) => ({
  ...crowd([across, 50], 1.25, 0),
  restitution: 0.2,
  gravity: [0, -9.81],
});
const open = { ...crowd([100, 100], 1.618, 6), bounds: undefined };

/**
 * The deepest overlap, in radii of 0.5, by a sweep along x.
 * @param {Balls} balls
 * @returns {number}
 */
function worstOverlap({ position, radius, count, dim }) {
  const order = Uint32Array.from({ length: count }, (_, index) => index).sort(
    (a, b) => position[a * dim] - position[b * dim],
  );
  let worst = 0;
  order.forEach((a, place) => {
    for (
      let next = place + 1;
      next < count && position[order[next] * dim] - position[a * dim] < 1;
      next++
    ) {
      const b = order[next];
      if (Math.abs(position[a * dim + 1] - position[b * dim + 1]) > 1) continue;
      let squared = 0;
      for (let axis = 0; axis < dim; axis++)
        squared += (position[a * dim + axis] - position[b * dim + axis]) ** 2;
      worst = Math.max(worst, 2 * (radius[a] + radius[b] - Math.sqrt(squared)));
    }
  });
  return worst;
}

/**
 * @param {string} scene
 * @param {Crowd} options
 * @param {number} steps
 * @param {number} threads
 * @param {NewBall} [extraBall]
 * @returns {Promise<Record<string, string | number>>}
 */
async function measure(scene, options, steps, threads, extraBall) {
  const pack = createPack({ threads, ...(options.capacity > 2e5 && { maxBytes: 2 ** 30 }) });
  await pack.ready;
  const balls = new Balls(pack, options);
  if (extraBall) balls.add(extraBall);
  const before = balls.energy().kinetic;
  const start = performance.now();
  for (let step = 0; step < steps; step++) balls.step(DT);
  const time = (performance.now() - start) / steps;
  const { kinetic } = balls.energy();
  const round = /** @type {(value: number) => number} */ (value) => +value.toPrecision(3);
  const row = {
    scene,
    balls: balls.count,
    threads,
    steps,
    'ms a step': round(time),
    MiB: round(pack.bytesInUse / 2 ** 20),
    ...(balls.count < 2e5 && { 'overlap/r': round(worstOverlap(balls)) }),
    ...(options.gravity
      ? { 'rms m/s': round(Math.sqrt((2 * kinetic) / balls.count)) }
      : { 'energy %': round(100 * (kinetic / before - 1)) }),
  };
  pack.dispose();
  return row;
}

await measure('warm-up', pile(20), 200, 1);
const rows = [];
for (const [scene, options, steps] of /** @type {[string, Crowd, number][]} */ ([
  ['gas2d', crowd([100, 100], 1.618, 6), 100],
  ['gas2d', crowd([316, 316], 1.618, 6), 12],
  ['gas3d', crowd([20, 20, 25], 1.517, 6), 60],
  ['gas3d', crowd([46, 46, 47], 1.517, 6), 12],
  ['pile2d', pile(200), 600],
  ['pile2d, packed', { ...crowd([2000, 50], 1.001, 0), restitution: 0.2, gravity: [0, -9.81] }, 10],
])) {
  for (const threads of [1, 2]) rows.push(await measure(scene, options, steps, threads));
}
rows.push(await measure('gas2d', crowd([1000, 1000], 1.618, 6), 3, 1));
for (const [scene, ball] of /** @type {[string, NewBall | undefined][]} */ ([
  ['no walls', undefined],
  ['one a kilometre away', { position: [1000, -1000] }],
  ['one at 6,000 m/s', { position: [-2, 80], velocity: [6000, 100] }],
  ['one 200 times the size', { position: [-101, 80], velocity: [5, 0], radius: 100, mass: 40000 }],
]))
  rows.push(await measure(scene, open, 60, 1, ball));
console.table(rows);
