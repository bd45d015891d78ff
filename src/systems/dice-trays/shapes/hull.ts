// The convex hull of a few points, with each flat face as one polygon.
import {
  bestOf,
  cross,
  dot,
  lengthOf,
  meanOf,
  minus,
  plus,
  times,
  unit,
  type Vector,
} from '../../../geometry/rotations/vectors.js';

/**
 * Points are put on a grid of this many steps a radius, where f64 tells a plane's sides exactly.
 */
const GRID = 2 ** 15;
/** In steps of the grid: triangles this near to one plane make one face. */
const COPLANAR = 6;
/** In steps of the grid: a hull that is thinner is flat. */
const THINNEST = 64;

/** Indices of points, counter-clockwise from outside. */
export type Loop = number[];

export const edgesOf = (loop: Loop): [number, number][] =>
  loop.map((from, place) => [from, loop[(place + 1) % loop.length]]);

export const edgeKey = (from: number, to: number): number => 256 * from + to;

/** For each directed edge, the index of the loop that has it. */
export function ownersOf(loops: readonly Loop[]): Map<number, number> {
  return new Map(
    loops.flatMap((loop, index) =>
      edgesOf(loop).map(([from, to]) => [edgeKey(from, to), index] as const),
    ),
  );
}

/** Along the normal, and twice the area long. */
export function areaOf(points: readonly Vector[], [first, ...rest]: Loop): Vector {
  const spokes = rest.map((index) => minus(points[index], points[first]));
  return spokes
    .slice(1)
    .map((spoke, place) => cross(spokes[place], spoke))
    .reduce(plus);
}

/** The edges that a set of loops does not share within itself. */
function rimOf(loops: readonly Loop[]): [number, number][] {
  const owners = ownersOf(loops);
  return loops.flatMap(edgesOf).filter(([from, to]) => !owners.has(edgeKey(to, from)));
}

/** Undefined if the points are flat. */
function triangulate(points: readonly Vector[]): Loop[] | undefined {
  const a = bestOf(points, (point) => dot(point, point));
  const from = (point: Vector): Vector => minus(point, points[a]);
  const b = bestOf(points, (point) => lengthOf(from(point)));
  const c = bestOf(points, (point) => lengthOf(cross(from(points[b]), from(point))));
  const normal = unit(areaOf(points, [a, b, c]));
  const d = bestOf(points, (point) => Math.abs(dot(normal, from(point))));
  const height = dot(normal, from(points[d]));
  if (!(Math.abs(height) > THINNEST)) return undefined;
  const base = height < 0 ? [a, b, c] : [a, c, b];
  let triangles = [base, ...edgesOf(base).map(([start, end]) => [end, start, d])];
  points.forEach((point, index) => {
    const seen = triangles.filter(
      (loop) => dot(areaOf(points, loop), minus(point, points[loop[0]])) > 0,
    );
    const cone = rimOf(seen).map(([start, end]) => [start, end, index]);
    triangles = [...triangles.filter((loop) => !seen.includes(loop)), ...cone];
  });
  return triangles;
}

/** Grows a face from each triangle that is left, the largest first. */
function mergeCoplanar(points: readonly Vector[], triangles: Loop[]): Loop[] {
  triangles.sort((a, b) => lengthOf(areaOf(points, b)) - lengthOf(areaOf(points, a)));
  const owners = ownersOf(triangles);
  const left = new Set(triangles);
  const faces: Loop[] = [];
  for (const seed of left) {
    const normal = unit(areaOf(points, seed));
    const isInPlane = (index: number): boolean =>
      dot(normal, minus(points[seed[0]], points[index])) < COPLANAR;
    const members = [seed];
    left.delete(seed);
    for (const member of members) {
      for (const [from, to] of edgesOf(member)) {
        const neighbour = triangles[owners.get(edgeKey(to, from)) as number];
        if (neighbour.every(isInPlane) && left.delete(neighbour)) members.push(neighbour);
      }
    }
    const next = new Map(rimOf(members));
    const loop = [Math.min(...next.keys())];
    while (loop.length < next.size) loop.push(next.get(loop[loop.length - 1]) as number);
    faces.push(loop);
  }
  return faces;
}

/** The faces of the hull, or undefined if the points are flat. */
export function hullOf(points: readonly Vector[]): Loop[] | undefined {
  if (points.length < 4) return undefined;
  const middle = meanOf(points);
  const radius = Math.max(...points.map((point) => lengthOf(minus(point, middle))));
  const grid = points.map(
    (point) => times(minus(point, middle), GRID / radius).map(Math.round) as Vector,
  );
  const triangles = triangulate(grid);
  if (!triangles) return undefined;
  let faces = mergeCoplanar(grid, triangles);
  // A point of only two faces lies along an edge. Without such points a sliver may be no face.
  for (let entries = Infinity; faces.flat().length < entries;) {
    const uses = faces.flat();
    entries = uses.length;
    const isCorner = (index: number): boolean => uses.filter((use) => use === index).length > 2;
    faces = faces.map((loop) => loop.filter(isCorner)).filter((loop) => loop.length > 2);
  }
  return faces.length < 4 ? undefined : faces;
}
