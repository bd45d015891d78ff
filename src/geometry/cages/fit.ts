// Shrinks a cage on to its surface, so that a body rests and collides where it is drawn. A vertex
// moves only if its tetrahedra stay well shaped and its outer faces sweep through no triangle, so
// the cage encloses the surface at every stage.
import type { Cage } from './join.js';
import { WHOLE_STAR } from './lattice.js';
import {
  cross,
  dot,
  FACES,
  minus,
  norm,
  plus,
  rounded,
  signedVolume,
  squaredDistance,
  times,
  type Point,
} from './points.js';
import type { Surface } from './surface.js';

/** More rounds take off only another 2% of the volume. */
const ROUNDS = 5;
/** See `qualityOf`. The lattice starts at 0.93, and this keeps dihedral angles above about 25°. */
const LEAST_QUALITY = 0.6;
/** A vertex whose tetrahedra are all this good is not worth relaxing. */
const GOOD_QUALITY = 0.8;
/** The share of its distance that a vertex tries to close in a round. */
const APPROACH = 0.6;
/** A step that is refused is tried at these shares of its length. */
const STEP_SHARES = [1, 0.5, 0.25];
/** In cells. */
const SHORTEST_STEP = 0.01;

interface Vertex {
  readonly index: number;
  /** Of each of its tetrahedra, the face opposite, counter-clockwise from outside. */
  readonly farFaces: number[][];
  /** Of each of its faces on the cage's boundary, the edge opposite, counter-clockwise. */
  readonly rim: number[][];
}

/**
 * Volume over the cube of the root mean square edge: 1 if regular, 0 if flat, below if inverted.
 */
function qualityOf(a: Point, b: Point, c: Point, d: Point): number {
  const fromA = squaredDistance(a, b) + squaredDistance(a, c) + squaredDistance(a, d);
  const others = squaredDistance(b, c) + squaredDistance(b, d) + squaredDistance(c, d);
  const meanSquare = (fromA + others) / 6;
  return (6 * Math.SQRT2 * signedVolume(a, b, c, d)) / (meanSquare * Math.sqrt(meanSquare));
}

/** Where the tip of a regular tetrahedron would be, behind a face that is about equilateral. */
function bestApexOf(a: Point, b: Point, c: Point): Point {
  const normal = cross(minus(b, a), minus(c, a));
  const center = times(plus(plus(a, b), c), 1 / 3);
  const meanSquare = (squaredDistance(a, b) + squaredDistance(b, c) + squaredDistance(c, a)) / 3;
  const height = Math.sqrt((2 / 3) * meanSquare);
  return minus(center, times(normal, height / norm(normal)));
}

/** An edge of the far faces that no other runs back along is opposite a face of the boundary. */
function rimOf(farFaces: number[][]): number[][] {
  const edges = farFaces.flatMap(([a, b, c]) => [
    [a, b],
    [b, c],
    [c, a],
  ]);
  return edges
    .filter(([from, to]) => !edges.some((other) => other[0] === to && other[1] === from))
    .map(([from, to]) => [to, from]);
}

class Fitting {
  constructor(
    private readonly points: Point[],
    private readonly surface: Surface,
    private readonly cellSize: number,
    private readonly margin: number,
  ) {}

  /** Moves a vertex of the boundary inward. */
  shrink(vertex: Vertex): void {
    const distance = this.surface.distanceTo(this.points[vertex.index]);
    // Further than this, it spans a hole, and there is nothing to shrink on to.
    if (distance > this.cellSize) return;
    const step = times(this.normalAt(vertex), -APPROACH * distance);
    this.tryStep(vertex, step, Math.min(LEAST_QUALITY, this.worstQuality(vertex)));
  }

  /** Moves a vertex so as to improve its worst tetrahedra, which makes room to shrink further. */
  relax(vertex: Vertex): void {
    const worst = this.worstQuality(vertex);
    if (worst > GOOD_QUALITY) return;
    const { points } = this;
    const point = points[vertex.index];
    let pull: Point = [0, 0, 0];
    let totalWeight = 0;
    for (const face of vertex.farFaces) {
      const [a, b, c] = face.map((corner) => points[corner]);
      const quality = qualityOf(point, a, b, c);
      const weight = 1 / (quality * quality * quality * quality);
      pull = plus(pull, times(minus(bestApexOf(a, b, c), point), weight));
      totalWeight += weight;
    }
    let step = times(pull, 1 / totalWeight);
    // On the boundary it only slides, or the cage would swell again.
    if (vertex.rim.length > 0) {
      const normal = this.normalAt(vertex);
      step = minus(step, times(normal, dot(step, normal)));
    }
    this.tryStep(vertex, step, worst);
  }

  private normalAt({ index, rim }: Vertex): Point {
    const { points } = this;
    let sum: Point = [0, 0, 0];
    for (const [from, to] of rim)
      sum = plus(sum, cross(minus(points[from], points[index]), minus(points[to], points[index])));
    return times(sum, 1 / (norm(sum) || 1));
  }

  private worstQuality({ index, farFaces }: Vertex, at = this.points[index]): number {
    const { points } = this;
    let worst = Infinity;
    for (const face of farFaces)
      worst = Math.min(worst, qualityOf(at, points[face[0]], points[face[1]], points[face[2]]));
    return worst;
  }

  /** Takes the step, or failing that a shorter one, or none. */
  private tryStep(vertex: Vertex, step: Point, leastQuality: number): void {
    const { points, surface, margin } = this;
    const start = points[vertex.index];
    for (const share of STEP_SHARES) {
      if (share * norm(step) < SHORTEST_STEP * this.cellSize) return;
      const end = rounded(plus(start, times(step, share)));
      if (!(this.worstQuality(vertex, end) >= leastQuality)) continue;
      const isBlocked = vertex.rim.some(([from, to]) =>
        surface.touches([start, end, points[from], points[to]], margin / 2),
      );
      if (isBlocked) continue;
      points[vertex.index] = end;
      return;
    }
  }
}

function vertexOf(index: number, star: number[][]): Vertex {
  const farFaces = star.map((corners) =>
    FACES[corners.indexOf(index)].map((corner) => corners[corner]),
  );
  return { index, farFaces, rim: star.length === WHOLE_STAR ? [] : rimOf(farFaces) };
}

export function fit(cage: Cage, surface: Surface, cellSize: number, margin: number): void {
  const stars = cage.points.map((): number[][] => []);
  for (const corners of cage.tetrahedra) {
    for (const index of corners) stars[index].push(corners);
  }
  // Only the boundary and the layer under it move.
  const nearBoundary = new Set(stars.filter((star) => star.length < WHOLE_STAR).flat(2));
  const movable = [...nearBoundary].map((index) => vertexOf(index, stars[index]));
  const outer = movable.filter(({ rim }) => rim.length > 0);
  const fitting = new Fitting(cage.points, surface, cellSize, margin);
  for (let round = 0; round < ROUNDS; round++) {
    for (const vertex of outer) fitting.shrink(vertex);
    for (const vertex of movable) fitting.relax(vertex);
  }
}
