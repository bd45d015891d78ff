// The edges that touch obstacles, for assembly/systems/spring-network/contact/edges/: the sides
// of the triangles, and the links, which are the springs that are no part of a surface.
import { EdgeWatch, Network, NetworkPart, NetworkEdge } from '../../../build/generated/bindings.js';
import { countUp, groupBy } from './graph.js';
import type { Layout } from './layout.js';
import type { Surface } from './surface.js';

/**
 * The shares of the particles' radius that edges keep from obstacles. That leaves a flat or finely
 * meshed curve to the particles. A rope has more, so that it runs smoothly over a peg.
 */
const SURFACE_SHARE = 0.5;
const ROPE_SHARE = 0.9;
/** An edge has at least this share of its length as its radius, so that it has a side to be on. */
const LEAST_RADIUS = 1e-3;
/** Two springs that are no longer than this times a third run along it. */
const IN_LINE = 1.05;
/** Searching round a particle with more springs would take quadratic time. */
const MOST_SPRINGS = 64;

/** Its ends are slots, the lower first. The others are as in a `NetworkEdge`. */
interface Edge {
  readonly a: number;
  readonly b: number;
  readonly first: number;
  second: number;
}

function sidesOf({ order }: Layout, { corners }: Surface): Edge[] {
  const nextOf = (side: number): number => corners[side % 3 === 2 ? side - 2 : side + 1];
  const lowOf = (side: number): number => Math.min(corners[side], nextOf(side));
  const highOf = (side: number): number => Math.max(corners[side], nextOf(side));
  const byHigh = groupBy(countUp(corners.length), order.slotCount, highOf);
  const edges: Edge[] = [];
  for (const side of groupBy(byHigh.items, order.slotCount, lowOf).items) {
    const [a, b, triangle] = [lowOf(side), highOf(side), Math.floor(side / 3)];
    const last = edges[edges.length - 1];
    if (last?.a === a && last.b === b) last.second = triangle;
    else if (a !== b) edges.push({ a, b, first: triangle, second: triangle });
  }
  return edges;
}

/**
 * A spring between two corners of triangles is left to those, if a third particle is joined to both
 * or they share a triangle. Nor is one a link that only resists bending or shear: it spans two
 * shorter ones that are stiffer, or in line with it.
 */
function linksOf({ model, order, linkEnds }: Layout, sides: Edge[]): Edge[] {
  const { springs, restLength, stiffness } = model;
  const { starts, items } = linkEnds;
  const otherOf = (link: number): number => order.slots[springs[items[link] ^ 1]];
  const isCorner = new Uint8Array(order.slotCount);
  for (const { a, b } of sides) isCorner[a] = isCorner[b] = 1;
  const isSide = new Set(sides.map(({ a, b }) => a * order.slotCount + b));
  const linkTo = new Int32Array(order.slotCount).fill(-1);

  function isSpanned(a: number, b: number, spring: number): boolean {
    if (starts[b + 1] - starts[b] > MOST_SPRINGS) return false;
    for (let link = starts[b]; link < starts[b + 1]; link++) {
      // Entries that are left from earlier slots are below the start of this one's.
      if (linkTo[otherOf(link)] < starts[a]) continue;
      if (isCorner[a] && isCorner[b]) return true;
      const [p, q] = [items[linkTo[otherOf(link)]] >> 1, items[link] >> 1];
      const isStiffer = Math.min(stiffness[p], stiffness[q]) > stiffness[spring];
      const isInLine = restLength[p] + restLength[q] <= IN_LINE * restLength[spring];
      const isShorter = Math.max(restLength[p], restLength[q]) < restLength[spring];
      if (isShorter && (isStiffer || isInLine)) return true;
    }
    return false;
  }

  const links: Edge[] = [];
  for (let a = 0; a < order.slotCount; a++) {
    for (let link = starts[a]; link < starts[a + 1]; link++) linkTo[otherOf(link)] = link;
    for (let link = starts[a]; link < starts[a + 1]; link++) {
      const b = otherOf(link);
      if (b > a && !isSide.has(a * order.slotCount + b) && !isSpanned(a, b, items[link] >> 1))
        links.push({ a, b, first: ~link, second: ~link });
    }
  }
  return links;
}

/** The springs that are links. */
export function linkSpringsOf(layout: Layout, surface: Surface): number[] {
  return linksOf(layout, sidesOf(layout, surface)).map(
    ({ first }) => layout.linkEnds.items[~first] >> 1,
  );
}

/** Each slot's shortest spring, or 0. */
function spacingsOf({ model, order }: Layout): Float32Array {
  const spacings = new Float32Array(order.slotCount).fill(Infinity);
  model.springs.forEach((particle, end) => {
    const slot = order.slots[particle];
    spacings[slot] = Math.min(spacings[slot], model.restLength[end >> 1]);
  });
  return spacings.map((spacing) => (spacing < Infinity ? spacing : 0));
}

function writeLinks(
  { storage, record, partRecords }: Layout,
  links: Edge[],
  slotCount: number,
): void {
  record.link(Network.linkSlots, storage.u32(links.flatMap(({ a, b }) => [a, b])));
  const { starts } = groupBy(countUp(links.length), slotCount, (link) => links[link].a);
  for (const part of partRecords) {
    part.setWord(NetworkPart.firstLink, starts[part.word(NetworkPart.firstSlot)]);
    part.setWord(NetworkPart.endLink, starts[part.word(NetworkPart.endSlot)]);
  }
}

export function writeEdges(layout: Layout, surface: Surface, hasEdges: boolean): void {
  const { storage, record, model, items } = layout;
  const { slotCount } = layout.order;
  const radii = record.link(Network.edgeRadii, storage.f32(slotCount));
  record.link(Network.bulges, storage.f32(slotCount));
  const sides = hasEdges ? sidesOf(layout, surface) : [];
  const links = hasEdges ? linksOf(layout, sides) : [];
  const edges = sides.concat(links);
  if (edges.length === 0) return;

  writeLinks(layout, links, slotCount);
  layout.reserve(Network.edgeWatches, slotCount * EdgeWatch.byteLength);
  record.link(Network.nearbySlots, storage.i32(slotCount));
  const slotOf = (end: number): number => (end & 1 ? edges[end >> 1].b : edges[end >> 1].a);
  const ends = groupBy(countUp(2 * edges.length), slotCount, slotOf);
  record.link(Network.edgeStarts, storage.u32(ends.starts));
  const address = layout.reserve(Network.edges, ends.items.length * NetworkEdge.byteLength);
  const spacings = spacingsOf(layout);
  const isInRope = (slot: number): boolean => ends.starts[slot + 1] - ends.starts[slot] <= 2;
  const { words, floats } = storage.core;
  ends.items.forEach((end, entry) => {
    const { a, b, first, second } = edges[end >> 1];
    const share = first < 0 && isInRope(a) && isInRope(b) ? ROPE_SHARE : SURFACE_SHARE;
    const radius = Math.max(
      share * Math.min(model.radius[items[a]], model.radius[items[b]]),
      LEAST_RADIUS * Math.min(spacings[a], spacings[b]),
    );
    const at = address + entry * NetworkEdge.byteLength;
    words[(at + NetworkEdge.other) >> 2] = slotOf(end ^ 1);
    words[(at + NetworkEdge.first) >> 2] = first;
    words[(at + NetworkEdge.second) >> 2] = second;
    floats[(at + NetworkEdge.radius) >> 2] = radius;
    radii[slotOf(end)] = Math.max(radii[slotOf(end)], radius);
  });
}
