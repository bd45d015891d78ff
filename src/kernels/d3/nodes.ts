// Between d3's nodes, which are objects with float64 numbers, and arrays of f32.
import type { PlacedNode } from './types.js';

/**
 * Where two nodes have the same x or y, d3 moves them by about this at random, so that a row of
 * nodes can buckle and a pile can part. Here every node is read as a little off, by this and by a
 * few of the last digits of f32. It is never off downwards, which could change its cell in d3's
 * tree.
 */
export const JIGGLE = 1e-6;
const JIGGLE_SHARE = 2 ** -22;
const NOISE_LENGTH = 1024;

/** Fixed numbers from 0 to 1, by the Lehmer generator of Park and Miller. */
function makeNoise(): Float64Array {
  let state = 1;
  return Float64Array.from(
    { length: NOISE_LENGTH },
    () => (state = (state * 48271) % 0x7fffffff) / 0x7fffffff,
  );
}

const NOISE = makeNoise();

const jiggled = (place: number, entry: number): number =>
  place + NOISE[entry & (NOISE_LENGTH - 1)] * (JIGGLE + JIGGLE_SHARE * Math.abs(place));

/** A whole number among the nodes, whatever one outlier does. f32 is finest near its origin. */
function originOn(nodes: PlacedNode[], axis: 'x' | 'y' | 'z'): number {
  const [a, b, c] = [0, nodes.length >> 1, nodes.length - 1].map((at) => +nodes[at][axis] || 0);
  return Math.floor(Math.max(Math.min(a, b), Math.min(Math.max(a, b), c)));
}

/**
 * Writes `dim` coordinates for each node, `stride` floats apart: where it is, or with a `lead` of 1
 * where its velocity would take it. There must be a node.
 */
export function readPlaces(
  nodes: PlacedNode[],
  dim: number,
  lead: 0 | 1,
  places: Float32Array,
  stride: number,
): void {
  const x = originOn(nodes, 'x');
  const y = dim > 1 ? originOn(nodes, 'y') : 0;
  const z = dim > 2 ? originOn(nodes, 'z') : 0;
  for (let index = 0, at = 0; index < nodes.length; index++, at += stride) {
    const node = nodes[index];
    places[at] = jiggled(node.x - x + lead * node.vx, at + index);
    if (dim > 1) places[at + 1] = jiggled(node.y - y + lead * node.vy, at + index + 1);
    if (dim > 2) places[at + 2] = jiggled(node.z - z + lead * node.vz, at + index + 2);
  }
}

/** Adds `scale` times a vector to each node's velocity. They lie `stride` floats apart. */
export function addToVelocities(
  nodes: PlacedNode[],
  dim: number,
  vectors: Float32Array,
  stride: number,
  scale: number,
): void {
  for (let index = 0, at = 0; index < nodes.length; index++, at += stride) {
    const node = nodes[index];
    node.vx += scale * vectors[at];
    if (dim > 1) node.vy += scale * vectors[at + 1];
    if (dim > 2) node.vz += scale * vectors[at + 2];
  }
}
