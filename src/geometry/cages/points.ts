// Geometry in f64 for building and binding cages. It uses only arithmetic and square roots, so
// every engine gets the same bits.

export type Point = [x: number, y: number, z: number];

export const plus = (a: Point, b: Point): Point => [a[0] + b[0], a[1] + b[1], a[2] + b[2]];
export const minus = (a: Point, b: Point): Point => [a[0] - b[0], a[1] - b[1], a[2] - b[2]];
export const times = (a: Point, k: number): Point => [a[0] * k, a[1] * k, a[2] * k];
export const dot = (a: Point, b: Point): number => a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
export const norm = (a: Point): number => Math.sqrt(dot(a, a));

export const cross = (a: Point, b: Point): Point => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];

/** The nearest point that f32 can hold. */
export const rounded = (a: Point): Point => [
  Math.fround(a[0]),
  Math.fround(a[1]),
  Math.fround(a[2]),
];

export function pointsOf(position: Float32Array): Point[] {
  return Array.from({ length: position.length / 3 }, (_, vertex) => [
    position[3 * vertex],
    position[3 * vertex + 1],
    position[3 * vertex + 2],
  ]);
}

/** The corners of each triangle or tetrahedron in a flat list of indices. */
export function cornersOf(points: Point[], indices: Uint32Array, width: number): Point[][] {
  const shapes: Point[][] = [];
  for (let first = 0; first < indices.length; first += width) {
    const corners: Point[] = [];
    for (let corner = 0; corner < width; corner++) corners.push(points[indices[first + corner]]);
    shapes.push(corners);
  }
  return shapes;
}

export function squaredDistance(a: Point, b: Point): number {
  const x = a[0] - b[0];
  const y = a[1] - b[1];
  const z = a[2] - b[2];
  return x * x + y * y + z * z;
}

/** Positive if d is in front of the counter-clockwise triangle abc. Spelled out, as it is hot. */
export function signedVolume(a: Point, b: Point, c: Point, d: Point): number {
  const ux = b[0] - a[0];
  const uy = b[1] - a[1];
  const uz = b[2] - a[2];
  const vx = c[0] - a[0];
  const vy = c[1] - a[1];
  const vz = c[2] - a[2];
  const wx = d[0] - a[0];
  const wy = d[1] - a[1];
  const wz = d[2] - a[2];
  return (wx * (uy * vz - uz * vy) + wy * (uz * vx - ux * vz) + wz * (ux * vy - uy * vx)) / 6;
}

/** For each corner of a positive tetrahedron, the opposite face, counter-clockwise from outside. */
export const FACES = [
  [1, 2, 3],
  [0, 3, 2],
  [0, 1, 3],
  [0, 2, 1],
];

function nearestOnSegment(point: Point, a: Point, b: Point): Point {
  const edge = minus(b, a);
  const along = dot(minus(point, a), edge);
  if (along <= 0) return a;
  return along >= dot(edge, edge) ? b : plus(a, times(edge, along / dot(edge, edge)));
}

/** The triangle may have no area. */
export function squaredDistanceToTriangle(point: Point, corners: Point[]): number {
  const normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
  let least = Infinity;
  for (let side = 0; side < 3; side++) {
    const from = corners[side];
    const to = corners[(side + 1) % 3];
    const isWithinSide = dot(cross(minus(to, from), minus(point, from)), normal) > 0;
    if (isWithinSide) continue;
    least = Math.min(least, squaredDistance(point, nearestOnSegment(point, from, to)));
  }
  if (least < Infinity) return least;
  const height = dot(minus(point, corners[0]), normal);
  return (height * height) / dot(normal, normal);
}
