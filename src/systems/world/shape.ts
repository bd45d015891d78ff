// Turns a system's matter into the lists of assembly/systems/world/state/party.ts.
import { PartyKind } from '../../../build/generated/bindings.js';
import type { Matter } from '../../collision/members/member.js';
import { sidesOf } from '../../geometry/meshes/sides.js';
import { meshSurface } from '../../geometry/meshes/surface.js';

export interface Shape {
  readonly kind: PartyKind;
  readonly points: number[];
  /** Three vertices an element, and four an edge. */
  readonly elements: number[];
  readonly edges: number[];
  /** For a sheet: 1 for each vertex at which it ends. */
  readonly rim?: number[];
  /** The mean length of its sides and links, or 0. */
  readonly spacing: number;
}

const NO_WING = -1;

/** Each side of the triangles once, with its wings. */
const edgesOf = (triangles: Uint32Array, count: number): number[][] =>
  sidesOf(triangles, count).map(({ a, b, wings }) => [
    a,
    b,
    triangles[wings[0]],
    wings.length > 1 ? triangles[wings[wings.length - 1]] : NO_WING,
  ]);

const pairsOf = (list: Uint32Array): number[][] =>
  Array.from({ length: list.length / 2 }, (_, pair) => [
    list[2 * pair],
    list[2 * pair + 1],
    NO_WING,
    NO_WING,
  ]);

function meanLength(sides: number[][], position: Float32Array, dim: number): number {
  let sum = 0;
  for (const [a, b] of sides) {
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) {
      const span = position[dim * a + axis] - position[dim * b + axis];
      squared += span * span;
    }
    sum += Math.sqrt(squared);
  }
  return sum / sides.length || 0;
}

function rimOf(sides: number[][], dim: number, count: number): number[] {
  const [degrees, rim] = [0, 0].map(() => new Array<number>(count).fill(0));
  for (const [a, b, , secondWing] of sides) {
    degrees[a]++;
    degrees[b]++;
    if (secondWing === NO_WING) rim[a] = rim[b] = 1;
  }
  return dim === 3 ? rim : degrees.map((degree) => Number(degree < 2));
}

const asSegments = (sides: number[][]): number[] => sides.flatMap(([a, b]) => [a, b, b]);
const asPoints = (vertices: number[]): number[] =>
  vertices.flatMap((vertex) => [vertex, vertex, vertex]);

export function shapeOf(matter: Matter, dim: number, count: number): Shape {
  const all = [...Array(count).keys()];
  if (matter.kind === 'balls')
    return { kind: PartyKind.balls, points: all, elements: asPoints(all), edges: [], spacing: 0 };
  if (matter.kind === 'liquid')
    return { kind: PartyKind.liquid, points: [], elements: [], edges: [], spacing: matter.cell };
  const position = matter.restPosition;
  if (matter.kind === 'solid') {
    const faces = meshSurface({ dim, position, elements: matter.elements });
    const sides = dim === 3 ? edgesOf(faces, count) : pairsOf(faces);
    return {
      kind: PartyKind.solid,
      points: [...new Set(faces)],
      elements: dim === 3 ? [...faces] : asSegments(sides),
      edges: dim === 3 ? sides.flat() : [],
      spacing: meanLength(sides, position, dim),
    };
  }
  const links = pairsOf(matter.links);
  const sides = edgesOf(matter.triangles, count).concat(links);
  const joined = new Set([...matter.triangles, ...matter.links]);
  const loose = asPoints(all.filter((vertex) => !joined.has(vertex)));
  return {
    kind: PartyKind.sheet,
    points: all,
    rim: rimOf(sides, dim, count),
    elements: (dim === 3
      ? [...matter.triangles].concat(asSegments(links))
      : asSegments(sides)
    ).concat(loose),
    edges: dim === 3 ? sides.flat() : [],
    spacing: meanLength(sides, position, dim),
  };
}
