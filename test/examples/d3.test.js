import * as d3 from 'd3-force';
import { expect, test } from 'vitest';
import * as dropIns from '../../examples/d3-forces.js';
import { expectClose } from '../support/expect.js';
import { run } from '../support/process.js';
import { seeded } from '../support/random.js';

/** Runs one scene with d3's forces and with the drop-ins, and expects the same positions. */
function expectSameLayout(play, tolerance) {
  const [theirs, ours] = [d3, dropIns].map((forces) =>
    play(forces, seeded(1)).flatMap(({ x, y }) => [x, y]),
  );
  expectClose(ours, theirs, tolerance);
}

test("forceLink follows d3's, through a change of its settings and of the nodes", () => {
  expectSameLayout(({ forceLink }, random) => {
    const nodes = Array.from({ length: 60 }, (_, index) => ({ name: `n${index}` }));
    const links = nodes.slice(1).map(({ name }, index) => ({
      source: name,
      target: `n${Math.floor(random(0, index + 1))}`,
      length: random(10, 40),
    }));
    const force = forceLink(links).id(({ name }) => name);
    const simulation = d3.forceSimulation(nodes).force('link', force).stop().tick(5);
    expect(force.distance(({ length }) => length).iterations(2)).toBe(force);
    expect(force.links()).toBe(links);
    simulation.tick(5);
    return simulation
      .nodes([{ name: 'late', x: 1, y: 2 }, ...nodes])
      .tick(5)
      .nodes();
  }, 1e-3);
});

test("forceCollide parts two nodes as d3's does", () => {
  expectSameLayout(({ forceCollide }, random) => {
    // In twos, far from the rest, so that the order of the work does not matter.
    const nodes = Array.from({ length: 40 }, (_, index) => ({
      x: 200 * (index >> 1) + random(0, 2),
      y: random(0, 2),
      size: index === 0 ? 0 : random(3, 9),
    }));
    const force = forceCollide(({ size }) => size).strength(0.7);
    return d3.forceSimulation(nodes).force('collide', force).stop().tick(4).nodes();
  }, 1e-2);
});

test('examples/d3.js lays its graph out alike both ways', async () => {
  const output = await run(process.execPath, ['examples/d3.js']);
  const [, theirs, ours] = output.match(/centre: (\d+) and (\d+)/);
  expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.02);
});
