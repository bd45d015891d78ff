// A bounding volume hierarchy over triangles or tetrahedra.
import type { Point } from './points.js';

export interface Box {
  readonly low: Point;
  readonly high: Point;
}

interface Node extends Box {
  /** Its run of `BoxTree.order`. */
  readonly begin: number;
  readonly end: number;
  readonly children: readonly [Node, Node] | undefined;
}

const MOST_IN_A_LEAF = 4;

const emptyBox = (): Box => ({
  low: [Infinity, Infinity, Infinity],
  high: [-Infinity, -Infinity, -Infinity],
});

function include({ low, high }: Box, point: Point): void {
  for (let axis = 0; axis < 3; axis++) {
    if (point[axis] < low[axis]) low[axis] = point[axis];
    if (point[axis] > high[axis]) high[axis] = point[axis];
  }
}

export function boxAround(points: readonly Point[], margin = 0): Box {
  const box = emptyBox();
  for (const point of points) include(box, point);
  for (let axis = 0; axis < 3; axis++) {
    box.low[axis] -= margin;
    box.high[axis] += margin;
  }
  return box;
}

export function boxesMeet(a: Box, b: Box): boolean {
  for (let axis = 0; axis < 3; axis++) {
    if (a.high[axis] < b.low[axis] || b.high[axis] < a.low[axis]) return false;
  }
  return true;
}

function squaredDistanceToBox(point: Point, { low, high }: Box): number {
  let squared = 0;
  for (let axis = 0; axis < 3; axis++) {
    const gap = Math.max(0, low[axis] - point[axis], point[axis] - high[axis]);
    squared += gap * gap;
  }
  return squared;
}

export class BoxTree {
  private readonly order: Uint32Array;
  /** The mean of each shape's corners. */
  private readonly centers: Float64Array;
  private readonly root: Node;

  /** Each shape is a list of its corners. */
  constructor(readonly shapes: readonly Point[][]) {
    this.order = new Uint32Array(shapes.length).map((_, index) => index);
    this.centers = new Float64Array(3 * shapes.length);
    shapes.forEach((corners, index) => {
      for (const corner of corners) {
        for (let axis = 0; axis < 3; axis++)
          this.centers[3 * index + axis] += corner[axis] / corners.length;
      }
    });
    this.root = this.build(0, shapes.length);
  }

  get bounds(): Box {
    return this.root;
  }

  /** The index of a shape that passes `test`, or −1. It looks only in boxes that pass `mayHold`. */
  find(mayHold: (box: Box) => boolean, test: (corners: Point[]) => boolean): number {
    const waiting = [this.root];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      if (!mayHold(node)) continue;
      if (node.children) {
        waiting.push(node.children[0], node.children[1]);
        continue;
      }
      for (let place = node.begin; place < node.end; place++) {
        if (test(this.shapes[this.order[place]])) return this.order[place];
      }
    }
    return -1;
  }

  /** The shape that is nearest to a point, and how far it is. */
  nearest(
    point: Point,
    squaredDistanceTo: (point: Point, corners: Point[]) => number,
  ): { index: number; distance: number } {
    let index = -1;
    let least = Infinity;
    const waiting = [this.root];
    for (let node = waiting.pop(); node; node = waiting.pop()) {
      if (squaredDistanceToBox(point, node) >= least) continue;
      if (node.children) {
        const [a, b] = node.children;
        // The nearer goes on top, and its result then rules out most of the other.
        if (squaredDistanceToBox(point, a) < squaredDistanceToBox(point, b)) waiting.push(b, a);
        else waiting.push(a, b);
        continue;
      }
      for (let place = node.begin; place < node.end; place++) {
        const squared = squaredDistanceTo(point, this.shapes[this.order[place]]);
        if (squared >= least) continue;
        least = squared;
        index = this.order[place];
      }
    }
    return { index, distance: Math.sqrt(least) };
  }

  private build(begin: number, end: number): Node {
    const box = emptyBox();
    let children: [Node, Node] | undefined;
    if (end - begin > MOST_IN_A_LEAF) {
      const middle = this.split(begin, end);
      children = [this.build(begin, middle), this.build(middle, end)];
      for (const { low, high } of children) {
        include(box, low);
        include(box, high);
      }
    } else {
      for (let place = begin; place < end; place++) {
        for (const corner of this.shapes[this.order[place]]) include(box, corner);
      }
    }
    return { low: box.low, high: box.high, begin, end, children };
  }

  /** Parts a run at the middle of its widest axis. Returns where the second part begins. */
  private split(begin: number, end: number): number {
    const { order, centers } = this;
    let widest = { axis: 0, width: -1, middle: 0 };
    for (let axis = 0; axis < 3; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let place = begin; place < end; place++) {
        const center = centers[3 * order[place] + axis];
        if (center < low) low = center;
        if (center > high) high = center;
      }
      if (high - low > widest.width) widest = { axis, width: high - low, middle: (low + high) / 2 };
    }
    let second = begin;
    for (let place = begin; place < end; place++) {
      const index = order[place];
      if (centers[3 * index + widest.axis] >= widest.middle) continue;
      order[place] = order[second];
      order[second++] = index;
    }
    // Shapes that all have one centre are halved as they come.
    return second > begin ? second : (begin + end) >> 1;
  }
}
