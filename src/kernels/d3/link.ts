// This force stays in JS. It does so little for each link that copying the nodes in and out for
// `projectDistances` took twice as long as all of it.
import { JIGGLE } from './nodes.js';
import { accessorOf, dimOf, randomOf, setting } from './settings.js';
import type {
  Accessor,
  Force,
  PlacedNode,
  SimulationLinkDatum,
  SimulationNodeDatum,
} from './types.js';

/** What {@link forceLink} makes. @public */
export interface ForceLink<
  Node extends SimulationNodeDatum,
  Link extends SimulationLinkDatum<Node>,
> extends Force<Node> {
  links(): Link[];
  links(links: Link[]): this;
  /** What a link's `source` and `target` name a node by. Its `index` by default. */
  id(): Accessor<Node, string | number>;
  id(id: Accessor<Node, string | number>): this;
  /** The length that each link wants. 30 by default. */
  distance(): Accessor<Link>;
  distance(distance: number | Accessor<Link>): this;
  /** By default, 1 over the number of links at the end that has fewer. */
  strength(): Accessor<Link>;
  strength(strength: number | Accessor<Link>): this;
  /** Passes a tick. 1 by default. */
  iterations(): number;
  iterations(iterations: number): this;
}

/** A link whose ends have been looked up. */
interface PlacedLink {
  source: PlacedNode;
  target: PlacedNode;
  index: number;
}

/** Replaces each end that is an id by its node. Returns how many links each `index` has. */
function placeLinks(
  links: PlacedLink[],
  nodes: PlacedNode[],
  id: Accessor<PlacedNode, unknown>,
): number[] {
  const nodeOfId = new Map(nodes.map((node, at) => [id(node, at, nodes), node]));
  const degrees = new Array<number>(nodes.length).fill(0);
  links.forEach((link, at) => {
    link.index = at;
    for (const end of ['source', 'target'] as const) {
      if (typeof link[end] !== 'object') {
        const node = nodeOfId.get(link[end]);
        // Programs look for d3's own words.
        if (!node) throw new Error(`node not found: ${link[end]}`);
        link[end] = node;
      }
      degrees[link[end].index] = (degrees[link[end].index] ?? 0) + 1;
    }
  });
  return degrees;
}

/** What a tick needs of a force. The arrays have a number for each link. */
interface Pulls {
  links: PlacedLink[];
  dim: number;
  random: () => number;
  distances: Float64Array;
  strengths: Float64Array;
  /** The share of a pull that moves the target. The end with more links moves less. */
  targetShares: Float64Array;
}

const orJiggle = (offset: number, random: () => number): number =>
  offset || (random() - 0.5) * JIGGLE;

/** One pass that moves where the ends of each link are about to be. */
function pullEnds(
  { links, dim, random, distances, strengths, targetShares }: Pulls,
  alpha: number,
): void {
  // A link that was pushed on the list waits for the next call of `links`.
  const count = Math.min(links.length, targetShares.length);
  for (let at = 0; at < count; at++) {
    const { source, target } = links[at];
    const dx = orJiggle(target.x + target.vx - source.x - source.vx, random);
    const dy = dim > 1 ? orJiggle(target.y + target.vy - source.y - source.vy, random) : 0;
    const dz = dim > 2 ? orJiggle(target.z + target.vz - source.z - source.vz, random) : 0;
    const excess = 1 - distances[at] / Math.sqrt(dx * dx + dy * dy + dz * dz);
    const pull = excess * (alpha * strengths[at]);
    const onTarget = pull * targetShares[at];
    const onSource = pull - onTarget;
    target.vx -= dx * onTarget;
    source.vx += dx * onSource;
    if (dim < 2) continue;
    target.vy -= dy * onTarget;
    source.vy += dy * onSource;
    if (dim < 3) continue;
    target.vz -= dz * onTarget;
    source.vz += dz * onSource;
  }
}

/** As d3's: links pull or push their ends towards a distance. @public */
export function forceLink<Node extends SimulationNodeDatum, Link extends SimulationLinkDatum<Node>>(
  links?: Link[],
): ForceLink<Node, Link> {
  const none = new Float64Array(0);
  const pulls: Pulls = {
    links: (links ?? []) as unknown as PlacedLink[],
    dim: 2,
    random: Math.random,
    distances: none,
    strengths: none,
    targetShares: none,
  };
  let nodes: PlacedNode[] | undefined;
  let degrees: number[] = [];
  let id: Accessor<PlacedNode, unknown> = (node) => node.index;
  let distanceOf = accessorOf<PlacedLink>(30);
  let strengthOf: Accessor<PlacedLink> = ({ source, target }) =>
    1 / Math.min(degrees[source.index], degrees[target.index]);
  let iterations = 1;

  const valuesOfLinks = (accessor: Accessor<PlacedLink>): Float64Array =>
    nodes
      ? new Float64Array(pulls.links.map((link, at, all) => Number(accessor(link, at, all))))
      : none;

  function initialize(): void {
    if (!nodes) return;
    // If a node is not found, no link is left half set up for a tick.
    pulls.targetShares = none;
    degrees = placeLinks(pulls.links, nodes, id);
    pulls.strengths = valuesOfLinks(strengthOf);
    pulls.distances = valuesOfLinks(distanceOf);
    pulls.targetShares = valuesOfLinks(
      ({ source, target }) =>
        degrees[source.index] / (degrees[source.index] + degrees[target.index]),
    );
  }

  function force(alpha: number): void {
    for (let pass = 0; pass < iterations; pass++) pullEnds(pulls, alpha);
  }

  return Object.assign(force, {
    initialize(given: PlacedNode[], ...rest: unknown[]): void {
      nodes = given;
      pulls.dim = dimOf(rest);
      pulls.random = randomOf(rest);
      initialize();
    },
    links: setting(
      force,
      () => pulls.links,
      (value: PlacedLink[]) => {
        pulls.links = value;
        initialize();
      },
    ),
    id: setting(
      force,
      () => id,
      (value: typeof id) => (id = value),
    ),
    distance: setting(
      force,
      () => distanceOf,
      (value) => {
        distanceOf = accessorOf(value);
        pulls.distances = valuesOfLinks(distanceOf);
      },
    ),
    strength: setting(
      force,
      () => strengthOf,
      (value) => {
        strengthOf = accessorOf(value);
        pulls.strengths = valuesOfLinks(strengthOf);
      },
    ),
    iterations: setting(
      force,
      () => iterations,
      (value) => (iterations = Number(value)),
    ),
  }) as unknown as ForceLink<Node, Link>;
}
