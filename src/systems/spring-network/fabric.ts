// What self-collision needs to know of the fabric at rest. It all comes from the springs' rest
// lengths, so a cloth may start folded, or tangled.
import { listOf } from './graph.js';
import type { Layout } from './layout.js';
import { findNeighbours, type Neighbours } from './neighbours.js';
import type { Surface } from './surface.js';

/** Arrays have an entry a slot, or a triangle of the surface. */
export interface Fabric {
  /** Half the thickness. */
  readonly radii: Float32Array;
  /** Undefined if every particle is in a triangle and no triangle is covered. */
  readonly ballRadii: Float32Array | undefined;
  readonly hemGaps: Float32Array;
  readonly neighbours: Neighbours;
  /** 1 for a triangle that the balls at its corners cover. */
  readonly isCovered: Uint8Array;
  /** The usual distance between particles, and their usual radius. */
  readonly spacing: number;
  readonly radius: number;
}

/**
 * A heap that lands within a substep is parted by many small pushes, and with too little thickness
 * one of those takes a layer through the next. So a radius is at least this share of the network's
 * width, which nobody sees, and that is kept between these shares of the shortest spring.
 */
const LEAST_OF_WIDTH = 8e-4;
const LEAST_OF_SPRING = { least: 0.01, most: 0.1 };
/** What is joined keeps this share of the shortest spring apart, if the thickness is more. */
const HEM_GAP = 0.1;
/**
 * Balls of this share of a triangle's longest edge, at its corners, let no vertex or edge through.
 */
const COVERING = Math.SQRT1_2 / 2;
/** Beyond edges of so many radii, two sheets of such balls could not lie a thickness apart. */
const LONGEST_COVERED = 4;
/** Stiffness over mass, in 1/s², from which a spring stretches little more than a swept rod. */
const FIRM = 1e6;

const meanOf = (values: Float32Array): number =>
  values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);

export function fabricOf(layout: Layout, surface: Surface): Fabric {
  const { count, mass, radius, restLength, springs, stiffness } = layout.model;
  const isFirm = (spring: number): boolean =>
    stiffness[spring] >= FIRM * Math.min(mass[springs[2 * spring]], mass[springs[2 * spring + 1]]);
  const shortest = new Float32Array(count).map((_, slot) =>
    listOf(layout.linkEnds, slot).reduce(
      (least, end) => Math.min(least, restLength[end >> 1]),
      Infinity,
    ),
  );
  const { least, most } = LEAST_OF_SPRING;
  const leastShare = Math.max(least, Math.min(most, LEAST_OF_WIDTH * Math.sqrt(count)));
  const radii = shortest.map((length, slot) =>
    Math.max(radius[layout.items[slot]], length < Infinity ? leastShare * length : 0),
  );
  const ballRadii = radii.slice();
  const isCovered = new Uint8Array(surface.torn.length);
  const isInTriangle = new Uint8Array(count);
  for (let triangle = 0; triangle < isCovered.length; triangle++) {
    const corners = surface.corners.subarray(3 * triangle, 3 * triangle + 3);
    for (const slot of corners) isInTriangle[slot] = 1;
    const edges = [0, 1, 2].map((edge) => surface.springsAlong(triangle, edge));
    const firm = edges.filter((along) => along.some(isFirm));
    // Soft springs could stretch until there is room between the balls.
    if (firm.length < 2 || edges.some((along) => along.length === 0)) continue;
    const longest = Math.max(...edges.flat().map((spring) => restLength[spring]));
    if (corners.some((slot) => longest > LONGEST_COVERED * radii[slot])) continue;
    isCovered[triangle] = 1;
    // Sheets of balls nestle, so these are larger, and the sheets lie a thickness apart on average.
    for (const slot of corners) {
      const nestling = Math.sqrt(radii[slot] * radii[slot] + (longest * longest) / 32);
      ballRadii[slot] = Math.max(ballRadii[slot], nestling, COVERING * longest);
    }
  }
  const hasBalls = isCovered.includes(1) || isInTriangle.includes(0);
  return {
    radii,
    ballRadii: hasBalls ? ballRadii : undefined,
    hemGaps: shortest.map((length) => HEM_GAP * length),
    neighbours: findNeighbours(layout, surface, ballRadii, isFirm),
    isCovered,
    spacing: meanOf(shortest.filter((length) => length < Infinity)),
    radius: meanOf(radii),
  };
}
