// Two experiments on rough discs of mixed sizes, whose mean diameter is `DIAMETER`.
import { Balls, createPack } from 'carom';
import { randomFloats, seeded } from '../../support/random.js';

export const DIAMETER = 0.1;
const DT = 1 / 60;

function pour(count, across, left, options) {
  const random = seeded(1);
  const radius = randomFloats(random, count, 0.4 * DIAMETER, 0.6 * DIAMETER);
  const pitch = 1.22 * DIAMETER;
  return new Balls(createPack(), {
    dim: 2,
    position: Array.from(radius, (_, index) => [
      left + pitch * ((index % across) + 0.5) + random(-1, 1) * (pitch / 2 - radius[index]),
      pitch * (Math.floor(index / across) + 0.5),
    ]).flat(),
    radius,
    mass: radius.map((each) => each * each),
    restitution: 0.2,
    friction: 0.5,
    spin: true,
    gravity: [0, -9.81],
    ...options,
  });
}

/** Discs a second through a slot of so many diameters, in the floor of a bin that is kept full. */
export function hopperFlow(slot, count = 1500, seconds = 4) {
  const half = 18.3 * DIAMETER;
  const edge = (slot * DIAMETER) / 2;
  const obstacles = [-1, 1].map((side) => ({
    type: 'box',
    center: [side * (edge + half), -0.01],
    halfExtents: [half, 0.01],
  }));
  const bin = pour(count, 30, -half, {
    obstacles,
    bounds: { min: [-half, -Infinity], max: [half, Infinity] },
  });
  const top = (count / 30) * 1.15 * DIAMETER;
  let passed = 0;
  let place = 0;
  for (let step = -90; step < seconds / DT; step++) {
    bin.step(DT);
    for (let index = 0; index < count; index++) {
      if (bin.position[2 * index + 1] > -3 * DIAMETER) continue;
      bin.position.set([(((place++ * 7) % 30) - 14.5) * 1.22 * DIAMETER, top], 2 * index);
      bin.velocity.set([0, -2], 2 * index);
      if (step >= 0) passed++;
    }
  }
  return passed / seconds;
}

/** In degrees: the slope of a triangle with the height of what a column collapses to. */
export function angleOfRepose(rollingFriction, count = 600) {
  const across = Math.round(Math.sqrt(count / 1.5));
  const floor = { min: [-Infinity, 0], max: [Infinity, Infinity] };
  const heap = pour(count, across, -0.61 * across * DIAMETER, { rollingFriction, bounds: floor });
  for (let step = 0; step < 5 / DT; step++) heap.step(DT);
  const heights = heap.position.filter((_, entry) => entry % 2 === 1);
  const height = (3 * heights.reduce((sum, each) => sum + each)) / count;
  const area = (count * Math.PI * DIAMETER ** 2) / 4 / 0.8;
  return (Math.atan((height * height) / area) * 180) / Math.PI;
}
