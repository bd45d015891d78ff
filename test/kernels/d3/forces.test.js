// Each scene is played with d3's own forces, which give the right result, and with carom's.
import * as ours from 'carom/d3';
import * as flat from 'd3-force';
import * as solid from 'd3-force-3d';
import { describe, expect, test } from 'vitest';
import { expectClose } from '../../support/expect.js';
import { runModule } from '../../support/process.js';
import { seeded } from '../../support/random.js';
import { rmsError } from '../many-body/scenes.js';

const placesOf = (nodes, dim) => nodes.flatMap(({ x, y, z }) => [x, y, z].slice(0, dim));
const velocitiesOf = (nodes, dim) => nodes.flatMap(({ vx, vy, vz }) => [vx, vy, vz].slice(0, dim));
const rmsOf = (values) =>
  Math.sqrt(values.reduce((sum, value) => sum + value * value, 0) / values.length);
const list = (length, item) => Array.from({ length }, (_, index) => item(index));
const treeOf = (random, count) =>
  list(count - 1, (at) => ({ source: at + 1, target: Math.floor(random(0, at + 1)) }));

describe.each([
  ['d3-force', flat, 2],
  ['d3-force-3d in 1D', solid, 1],
  ['d3-force-3d in 2D', solid, 2],
  ['d3-force-3d in 3D', solid, 3],
])('in %s', (_, d3, dim) => {
  const simulate = (nodes) => d3.forceSimulation(nodes, dim).stop();
  const scattered = (random, count, size) =>
    list(count, () => ({ x: random(0, size), y: random(0, size), z: random(0, size) }));
  /** Returns carom's result, and then d3's. */
  const playBoth = (play) => [ours, d3].map((forces) => play(forces, seeded(dim)));
  const expectSamePlaces = (tolerance, play) =>
    expectClose(...playBoth(play).map((nodes) => placesOf(nodes, dim)), tolerance);

  test.each([
    ['its defaults', (force) => force],
    ['the exact sum', (force) => force.theta(0)],
    ['limits', (force) => force.distanceMin('20').distanceMax(150).theta(1.2)],
    [
      'strengths of both signs, and none',
      (force) => force.strength((_, at) => [-30, '11', 0, undefined, -7][at % 5]),
    ],
  ])("forceManyBody has d3's very approximation, with %s", (_, adjust) => {
    const [mine, theirs] = playBoth(({ forceManyBody }, random) => {
      const nodes = scattered(random, 500, dim === 1 ? 5000 : 500);
      return velocitiesOf(
        simulate(nodes).force('charge', adjust(forceManyBody())).tick().nodes(),
        dim,
      );
    });
    expect(rmsError(mine, theirs)).toBeLessThan(3e-4);
  });

  test('forceManyBody keeps its digits far from the origin, and with an outlier', () => {
    expectSamePlaces(2e-3, ({ forceManyBody }, random) => {
      const nodes = scattered(random, 50, 300).map((node) => ({ ...node, x: node.x + 1e8 }));
      nodes[0].x = -1e9;
      return simulate(nodes).force('charge', forceManyBody().theta(0)).tick().nodes();
    });
  });

  test("forceLink follows d3's through changes of its settings, its links and the nodes", () => {
    expectSamePlaces(1e-6, ({ forceLink }, random) => {
      const nodes = scattered(random, 60, 100).map((node, at) => ({ ...node, name: `n${at}` }));
      const links = treeOf(random, 60).map(({ source, target }) => ({
        source: `n${source}`,
        target: `n${target}`,
        length: `${random(10, 40)}`,
      }));
      const force = forceLink(links).id(({ name }) => name);
      const simulation = simulate(nodes).force('link', force).tick(5);
      force
        .distance(({ length }) => length)
        .iterations('2')
        .strength(1.2);
      links[3].target = nodes[50];
      links.pop();
      simulation.tick(5);
      // The last two nodes are gone, and a link still holds one of them.
      return simulation
        .nodes([{ name: 'late', x: 1, y: 2, z: 3 }, ...nodes.slice(0, -2)])
        .tick(5)
        .nodes();
    });
  });

  test.each([0.7, 1.5])(
    "forceCollide parts two nodes as d3's does, at a strength of %f",
    (strength) => {
      expectSamePlaces(0.01, ({ forceCollide }, random) => {
        // In twos, far from the rest, so that the order of the work does not matter.
        const nodes = scattered(random, 20, 1).map((node, at) => ({
          ...node,
          x: node.x + 60 * (at >> 1) + 2 * (at % 2),
          size: [0, '5', undefined][at] ?? random(3, 9),
        }));
        nodes[2].size = undefined;
        const force = forceCollide(({ size }) => size)
          .strength(strength)
          .iterations(2);
        return simulate(nodes).force('collide', force).tick(2).nodes();
      });
    },
  );

  test("a whole layout comes out the size of d3's", () => {
    const sizes = playBoth(({ forceCollide, forceLink, forceManyBody }, random) => {
      const simulation = simulate(list(200, () => ({})))
        .force('charge', forceManyBody())
        .force('link', forceLink(treeOf(random, 200)))
        .force('collide', forceCollide(dim === 1 ? 0.5 : 4))
        .force('center', d3.forceCenter());
      return rmsOf(placesOf(simulation.tick(150).nodes(), dim));
    });
    expectClose(...sizes, 0, 0.03);
  });

  test.each([0, 400])('nodes that all start at %i fly apart', (at) => {
    const spreads = playBoth(({ forceManyBody }) => {
      const nodes = list(100, (index) => ({ x: at * (index % 2), y: at, z: at }));
      simulate(nodes).force('charge', forceManyBody()).tick(20);
      expect(new Set(nodes.map(({ x }) => x)).size).toBeGreaterThan(dim === 1 ? 1 : 99);
      return rmsOf(placesOf(nodes, dim).map((place) => place - at));
    });
    // Off the plane, how hard a pile bursts goes by how deep its jiggled nodes lie in the tree.
    if (dim === 2) expectClose(...spreads.map(Math.log2), 1);
  });
});

test("rows of a beeswarm buckle, and pack as tightly as d3's", () => {
  const [mine, theirs] = [ours, flat].map(({ forceCollide }) => {
    const random = seeded(1);
    const nodes = list(450, (at) => ({ x: random(0, 200), y: 133.3 * (1 + (at % 3)) }));
    const homes = nodes.map((node) => ({ ...node }));
    flat
      .forceSimulation(nodes)
      .stop()
      .force(
        'x',
        flat.forceX((_, at) => homes[at].x),
      )
      .force(
        'y',
        flat.forceY((_, at) => homes[at].y),
      )
      .force('collide', forceCollide(3))
      .tick(200);
    return [0, 1, 2].map((row) =>
      rmsOf(nodes.flatMap(({ y }, at) => (at % 3 === row ? [y - homes[at].y] : []))),
    );
  });
  expectClose(mine, theirs, 0, 0.1);
});

test.each(['forceCollide', 'forceLink', 'forceManyBody'])(
  "%s has d3's methods and defaults",
  (name) => {
    const [mine, theirs] = [ours[name](), flat[name]()];
    expect(Object.keys(mine).sort()).toEqual(Object.keys(theirs).sort());
    const read = (force, key) =>
      typeof force[key]() === 'function' ? force[key]()({ index: 4 }) : force[key]();
    for (const key of Object.keys(theirs).filter(
      (key) => !['initialize', 'links', 'id'].includes(key),
    )) {
      if (name !== 'forceLink' || key !== 'strength')
        expect(read(mine, key), key).toBe(read(theirs, key));
      for (const value of ['3', -2, null, undefined]) {
        expect(mine[key](value)).toBe(mine);
        expect(read(mine, key), `${key}(${value})`).toBe(read(theirs[key](value), key));
      }
    }
    expect(flat.forceSimulation().stop().force('alone', ours[name]()).tick().nodes()).toEqual([]);
  },
);

test('forceLink numbers its links, and names a node that is not there', () => {
  const links = [{ source: 0, target: 1 }];
  const force = ours.forceLink(links);
  const simulation = flat.forceSimulation([{}, {}]).stop().force('link', force);
  expect(force.links()).toBe(links);
  expect(links).toEqual([
    { index: 0, source: simulation.nodes()[0], target: simulation.nodes()[1] },
  ]);
  expect(() => force.links([{ source: 0, target: 7 }])).toThrow('node not found: 7');
});

test('nodes that are sorted or pushed in place keep their own strengths and radii', () => {
  const [mine, theirs] = [ours, flat].map(({ forceCollide, forceManyBody }) => {
    const nodes = [
      { x: 0, y: 0 },
      { x: 3, y: 1 },
      { x: 50, y: 20 },
    ];
    const simulation = flat
      .forceSimulation(nodes)
      .stop()
      .force(
        'collide',
        forceCollide((_, at) => 2 + at),
      )
      .force(
        'charge',
        forceManyBody().strength((_, at) => -10 * at),
      );
    nodes.reverse().push({ x: 1, y: 1, vx: 0, vy: 0 });
    return placesOf(simulation.tick().nodes(), 2);
  });
  expectClose(mine, theirs, 1e-3);
});

test('a graph may outgrow the memory of the first, and lie in tight pairs', () => {
  const nodes = list(60_000, (at) => ({
    x: 50 * ((at >> 1) % 200) + (at % 2) / 64,
    y: 50 * Math.floor(at / 400),
    z: 0,
  }));
  const simulation = solid.forceSimulation(nodes, 3).stop().alphaDecay(0).velocityDecay(0);
  simulation.force('charge', ours.forceManyBody().distanceMax(10)).tick();
  expectClose([nodes[0].vx, nodes.at(-1).vx], [-30, 30], 0.5);
});

test('a host with no WebAssembly gets the same bits', async () => {
  const layOut = (prelude) =>
    runModule(`${prelude}
    const { forceCollide, forceManyBody } = await import('carom/d3');
    const { forceSimulation } = await import('d3-force-3d');
    for (const dim of [1, 2, 3]) {
      const nodes = Array.from({ length: 301 }, (_, at) => (at < 9 ? { x: 70, y: 70, z: 70 } : {}));
      forceSimulation(nodes, dim).stop().force('a', forceManyBody()).force('b', forceCollide(9)).tick(5);
      console.log(JSON.stringify(nodes));
    }`);
  expect(await layOut('delete globalThis.WebAssembly;')).toBe(await layOut(''));
});
