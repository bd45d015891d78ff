// node examples/d3.js Lays out one graph twice: with d3-force's forceCollide and forceLink, and
// with the drop-ins of d3-forces.js. Only the import differs.
import * as d3 from 'd3-force';
import * as dropIns from './d3-forces.js';

/** @import { Link, Node } from './d3-forces.js' */

const NODES = 3000;
const TICKS = 200;

/** @type {(node: Node, index: number) => number} */
const radiusOf = (_, index) => 3 + (index % 5);

/** @param {typeof dropIns} forces */
function layOut({ forceCollide, forceLink }) {
  const nodes = /** @type {Node[]} */ (Array.from({ length: NODES }, () => ({})));
  // d3 starts nodes on a sunflower's spiral, where those 34 and 55 apart in the list lie near.
  /** @type {Link[]} */
  const links = nodes.slice(55).flatMap((_, index) => [
    { source: index, target: index + 34 },
    { source: index, target: index + 55 },
  ]);
  const simulation = d3
    .forceSimulation(nodes)
    .force('link', forceLink(links).distance(15))
    .force('collide', forceCollide(radiusOf).strength(0.7))
    .stop();
  const start = performance.now();
  simulation.tick(TICKS);
  const ms = (performance.now() - start) / TICKS;
  const reach = nodes.reduce((sum, { x, y }) => sum + Math.hypot(x, y), 0) / NODES;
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
