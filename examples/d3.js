// node examples/d3.js Lays out one graph twice: with d3-force's own forces, and with those of
// carom/d3. Only the import differs.
import * as dropIns from 'carom/d3';
import * as d3 from 'd3-force';

/** @typedef {d3.SimulationNodeDatum & { radius: number }} Node */

const NODES = 1000;
const TICKS = 300;

/** @param {typeof dropIns | typeof d3} forces */
function layOut(forces) {
  const { forceCollide, forceLink, forceManyBody } = /** @type {typeof dropIns} */ (forces);
  /** @type {Node[]} */
  const nodes = Array.from({ length: NODES }, (_, index) => ({ radius: 3 + (index % 5) }));
  // A tree in which each node has three children.
  const links = nodes
    .slice(1)
    .map((_, index) => ({ source: Math.floor(index / 3), target: index + 1 }));
  const simulation = d3
    .forceSimulation(nodes)
    .force('charge', forceManyBody())
    .force('link', forceLink(links))
    .force(
      'collide',
      forceCollide((/** @type {Node} */ node) => node.radius),
    )
    .force('center', d3.forceCenter())
    .stop();
  const start = performance.now();
  simulation.tick(TICKS);
  const ms = (performance.now() - start) / TICKS;
  const reach = nodes.reduce((sum, { x = 0, y = 0 }) => sum + Math.hypot(x, y), 0) / NODES;
  return { ms, reach };
}

const theirs = layOut(d3);
const ours = layOut(dropIns);
console.log(
  `Mean distance from the centre: ${theirs.reach.toFixed(0)} and ${ours.reach.toFixed(0)}`,
);
console.log(
  `A tick takes ${theirs.ms.toFixed(2)} ms with d3's forces and ${ours.ms.toFixed(2)} with carom's: ${(theirs.ms / ours.ms).toFixed(1)} times as fast`,
);
