// Drop-ins for d3-force's forceCollide and forceLink. d3 moves each node's next position, x + vx,
// and so do these, with a kernel. d3's own force keeps the settings, so they mean the same.
import { createPack, projectDistances, separate } from 'carom';
import * as d3 from 'd3-force';

/** @typedef {d3.SimulationNodeDatum & { x: number, y: number, vx: number, vy: number }} Node */
/** @typedef {d3.SimulationLinkDatum<Node>} Link */

const pack = createPack();
/** A mass must be above 0, and a radius need not be. */
const LEAST_MASS = 1e-30;

/**
 * Lets `move` change the nodes' next positions, and adds the changes to their velocities.
 * @type {(nodes: Node[], position: Float32Array, move: () => void) => void}
 */
function moveNodes(nodes, position, move) {
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    position[2 * index] = node.x + node.vx;
    position[2 * index + 1] = node.y + node.vy;
  }
  move();
  for (let index = 0; index < nodes.length; index++) {
    const node = nodes[index];
    node.vx += position[2 * index] - Math.fround(node.x + node.vx);
    node.vy += position[2 * index + 1] - Math.fround(node.y + node.vy);
  }
}

/**
 * A force with the methods of `settings`. After a change, its next tick has `makeArrays` called.
 * @template {d3.Force<Node, Link>} Settings
 * @template {Record<string, Float32Array | Uint32Array>} Arrays
 * @param {Settings} settings
 * @param {(nodes: Node[]) => Arrays} makeArrays
 * @param {(nodes: Node[], arrays: Arrays, alpha: number) => void} tick
 * @returns {Settings}
 */
function standIn(settings, makeArrays, tick) {
  /** @type {Node[]} */
  let nodes = [];
  /** @type {Arrays | undefined} */
  let arrays;
  /** @type {any} */
  const force = (/** @type {number} */ alpha) => tick(nodes, (arrays ??= makeArrays(nodes)), alpha);
  for (const [name, method] of Object.entries(settings)) {
    force[name] = (/** @type {any[]} */ ...given) => {
      if (given.length === 0) return method();
      if (name === 'initialize') nodes = given[0];
      method(...given);
      for (const array of Object.values(arrays ?? {})) pack.free(array);
      arrays = undefined;
      return force;
    };
  }
  return force;
}

/** @param {number | ((node: Node, index: number, nodes: Node[]) => number)} [radiusOf] */
export function forceCollide(radiusOf = 1) {
  /** @type {d3.ForceCollide<Node>} */
  const settings = d3.forceCollide(radiusOf);
  return standIn(
    settings,
    (nodes) => {
      const radii = nodes.map(settings.radius());
      return {
        position: pack.f32(2 * nodes.length),
        radius: pack.f32(radii),
        // d3 shares a push by area.
        mass: pack.f32(radii.map((radius) => Math.max(radius * radius, LEAST_MASS))),
      };
    },
    (nodes, { position, radius, mass }) =>
      moveNodes(nodes, position, () => {
        for (let pass = 0; pass < settings.iterations(); pass++)
          separate(pack, { dim: 2, position, radius, mass, strength: settings.strength() });
      }),
  );
}

/** @param {Link[]} [givenLinks] */
export function forceLink(givenLinks = []) {
  /** @type {d3.ForceLink<Node, Link>} */
  const settings = d3.forceLink(givenLinks);
  return standIn(
    settings,
    (nodes) => {
      const links = settings.links();
      const ends = /** @type {Node[]} */ (links.flatMap((link) => [link.source, link.target]));
      const pairs = pack.u32(ends.map((node) => Number(node.index)));
      // d3 shares a pull by the number of links at each end.
      const mass = pack.f32(nodes.length);
      for (const index of pairs) mass[index]++;
      return {
        position: pack.f32(2 * nodes.length),
        pairs,
        mass,
        restLength: pack.f32(links.map(settings.distance())),
        fullStrength: pack.f32(links.map(settings.strength())),
        strength: pack.f32(links.length),
      };
    },
    (nodes, { position, pairs, mass, restLength, fullStrength, strength }, alpha) => {
      for (let link = 0; link < strength.length; link++)
        strength[link] = alpha * fullStrength[link];
      moveNodes(nodes, position, () => {
        for (let pass = 0; pass < settings.iterations(); pass++)
          projectDistances(pack, { dim: 2, position, pairs, mass, restLength, strength });
      });
    },
  );
}
