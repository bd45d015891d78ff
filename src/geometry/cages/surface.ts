// What a cage needs to know of the triangles that it is to enclose.
import { boxAround, boxesMeet, BoxTree, type Box } from './box-tree.js';
import { cross, dot, FACES, minus, norm, squaredDistanceToTriangle, type Point } from './points.js';

const EDGES = [
  [0, 1],
  [0, 2],
  [0, 3],
  [1, 2],
  [1, 3],
  [2, 3],
];

/** A shape's shadow on an axis, with a margin at each end. */
class Shadow {
  private readonly low: number;
  private readonly high: number;

  constructor(
    private readonly axis: Point,
    corners: Point[],
    margin: number,
  ) {
    let low = Infinity;
    let high = -Infinity;
    for (const corner of corners) {
      low = Math.min(low, dot(axis, corner));
      high = Math.max(high, dot(axis, corner));
    }
    this.low = low - margin * norm(axis);
    this.high = high + margin * norm(axis);
  }

  missesTriangle(corners: Point[]): boolean {
    const a = dot(this.axis, corners[0]);
    const b = dot(this.axis, corners[1]);
    const c = dot(this.axis, corners[2]);
    return Math.max(a, b, c) < this.low || Math.min(a, b, c) > this.high;
  }

  missesBox(box: Box): boolean {
    let low = 0;
    let high = 0;
    for (let axis = 0; axis < 3; axis++) {
      const slope = this.axis[axis];
      low += slope * (slope > 0 ? box.low[axis] : box.high[axis]);
      high += slope * (slope > 0 ? box.high[axis] : box.low[axis]);
    }
    return high < this.low || low > this.high;
  }
}

const normalOf = (a: Point, b: Point, c: Point): Point => cross(minus(b, a), minus(c, a));

export class Surface {
  private readonly tree: BoxTree;

  constructor(readonly triangles: Point[][]) {
    this.tree = new BoxTree(triangles);
  }

  get bounds(): Box {
    return this.tree.bounds;
  }

  distanceTo(point: Point): number {
    return this.tree.nearest(point, squaredDistanceToTriangle).distance;
  }

  /** False only if no triangle enters the box. */
  mayEnter(box: Box): boolean {
    const meets = (other: Box): boolean => boxesMeet(box, other);
    return this.tree.find(meets, (triangle) => meets(boxAround(triangle))) >= 0;
  }

  /**
   * Whether a triangle comes within about `margin` of a tetrahedron, which may be flat. Two convex
   * shapes are apart if their shadows are, along the normal of a face or of a pair of edges.
   */
  touches(corners: Point[], margin: number): boolean {
    const box = boxAround(corners, margin);
    const shadows = FACES.map(
      ([a, b, c]) => new Shadow(normalOf(corners[a], corners[b], corners[c]), corners, margin),
    );
    function mayHold(other: Box): boolean {
      if (!boxesMeet(box, other)) return false;
      for (const shadow of shadows) if (shadow.missesBox(other)) return false;
      return true;
    }
    function isTouched(triangle: Point[]): boolean {
      for (const shadow of shadows) if (shadow.missesTriangle(triangle)) return false;
      const separates = (axis: Point): boolean =>
        new Shadow(axis, corners, margin).missesTriangle(triangle);
      if (separates(normalOf(triangle[0], triangle[1], triangle[2]))) return false;
      for (let side = 0; side < 3; side++) {
        const edge = minus(triangle[(side + 1) % 3], triangle[side]);
        for (const [from, to] of EDGES) {
          if (separates(cross(edge, minus(corners[to], corners[from])))) return false;
        }
      }
      return true;
    }
    return this.tree.find(mayHold, isTouched) >= 0;
  }
}
