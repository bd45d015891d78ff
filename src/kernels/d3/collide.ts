import { FINITE, obeys } from '../../core/arguments/values.js';
import { separateBy } from '../spatial/separate.js';
import { memoryFor } from './memory.js';
import { addToVelocities, readPlaces } from './nodes.js';
import { accessorOf, dimOf, setting, valuesOfNodes } from './settings.js';
import type { Accessor, Force, PlacedNode, SimulationNodeDatum } from './types.js';

/** What {@link forceCollide} makes. @public */
export interface ForceCollide<Node extends SimulationNodeDatum> extends Force<Node> {
  /** 1 by default. A node whose radius is not a number meets no other. */
  radius(): Accessor<Node>;
  radius(radius: number | Accessor<Node>): this;
  /** The share of each overlap that a pass takes out. 1 by default. */
  strength(): number;
  strength(strength: number): this;
  /** Passes a tick. 1 by default. */
  iterations(): number;
  iterations(iterations: number): this;
}

/** The largest that the search takes. */
const MOST_RADIUS = 1e18;
/** A mass must be above 0, and a radius need not be. */
const LEAST_MASS = 1e-30;

function readSizes(
  nodes: PlacedNode[],
  radii: Float32Array,
  radius: Float32Array,
  mass: Float32Array,
): void {
  for (let at = 0; at < nodes.length; at++) {
    const own = radii[nodes[at].index];
    radius[at] = own >= 0 && own < MOST_RADIUS ? own : NaN;
    // d3 shares a push by area, in 3D too.
    mass[at] = own * own + LEAST_MASS;
  }
}

function subtract(values: Float32Array, others: Float32Array): void {
  for (let at = 0; at < values.length; at++) values[at] -= others[at];
}

/** Parts the nodes where they are about to be, and changes their velocities to match. */
function collide(
  nodes: PlacedNode[],
  dim: number,
  radii: Float32Array,
  strength: number,
  iterations: number,
): void {
  const memory = memoryFor((2 + 2 * dim) * nodes.length);
  const radius = memory.floats(nodes.length);
  const mass = memory.floats(nodes.length);
  const position = memory.floats(dim * nodes.length);
  const start = memory.floats(dim * nodes.length);
  readSizes(nodes, radii, radius, mass);
  readPlaces(nodes, dim, 1, position, dim);
  start.set(position);
  for (let pass = 0; pass < iterations; pass++)
    separateBy(memory.pack, { dim, position, radius, mass, strength }, FINITE);
  subtract(position, start);
  addToVelocities(nodes, dim, position, dim, 1);
}

/** As d3's: nodes are discs or spheres that do not overlap. @public */
export function forceCollide<Node extends SimulationNodeDatum>(
  radius?: number | Accessor<Node>,
): ForceCollide<Node> {
  let radiusOf = accessorOf<PlacedNode>(radius ?? 1);
  let nodes: PlacedNode[] = [];
  let dim = 2;
  let radii: Float32Array = new Float32Array(0);
  let strength = 1;
  let iterations = 1;

  function force(): void {
    if (nodes.length > 0 && obeys(strength, FINITE))
      collide(nodes, dim, radii, strength, iterations);
  }

  return Object.assign(force, {
    initialize(given: PlacedNode[], ...rest: unknown[]): void {
      nodes = given;
      dim = dimOf(rest);
      radii = valuesOfNodes(nodes, radiusOf);
    },
    radius: setting(
      force,
      () => radiusOf,
      (value) => {
        radiusOf = accessorOf(value);
        radii = valuesOfNodes(nodes, radiusOf);
      },
    ),
    strength: setting(
      force,
      () => strength,
      (value) => (strength = Number(value)),
    ),
    iterations: setting(
      force,
      () => iterations,
      (value) => (iterations = Number(value)),
    ),
  }) as unknown as ForceCollide<Node>;
}
