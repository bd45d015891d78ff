// A graph layout by d3, with any set of its three costly forces.
import * as flat from 'd3-force';
import * as solid from 'd3-force-3d';
import { seeded } from '../../../test/support/random.js';

/** @import { Engine } from './race.js' */

/** Each node links to one or two earlier ones, which it picks in proportion to their links. */
function growGraph(/** @type {number} */ count) {
  const random = seeded(3);
  const ends = [0];
  const links = [];
  const pick = () => ends[Math.floor(random(0, ends.length))];
  for (let source = 1; source < count; source++) {
    for (const target of new Set(random() < 0.5 ? [pick()] : [pick(), pick()])) {
      links.push({ source, target });
      ends.push(source, target);
    }
  }
  return { nodes: Array.from({ length: count }, () => ({ radius: random(3, 7) })), links };
}

/**
 * @param {number} dim
 * @param {number} count
 * @param {any} [forces] d3's own if left out.
 * @returns {Engine}
 */
export function layout(dim, count, forces) {
  const d3 = /** @type {any} */ (dim === 2 ? flat : solid);
  const { forceCollide, forceLink, forceManyBody } = forces ?? d3;
  const { nodes, links } = growGraph(count);
  const simulation = d3
    .forceSimulation(nodes, dim)
    .force('charge', forceManyBody())
    .force('link', forceLink(links))
    .force(
      'collide',
      forceCollide(({ radius }) => radius),
    )
    .force('center', d3.forceCenter())
    .stop();
  const addSquare = (sum, { x, y, z = 0 }) => sum + x * x + y * y + z * z;
  return {
    frame: () => simulation.tick(),
    outcome: () => Math.sqrt(simulation.nodes().reduce(addSquare, 0) / count),
  };
}
