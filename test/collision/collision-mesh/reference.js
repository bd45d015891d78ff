// Float64 answers by trying every triangle. The side comes from the winding number.
import { dot, itemOf, minus, scaled } from '../../support/vectors.js';

const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const length = (vector) => Math.sqrt(dot(vector, vector));

export function elementsOf({ dim, position, triangles, segments }) {
  const indices = triangles ?? segments;
  const rounded = Float32Array.from(position);
  return Array.from({ length: indices.length / dim }, (_, element) =>
    itemOf(indices, element, dim).map((vertex) => itemOf(rounded, vertex, dim)),
  );
}

function toSegment(point, start, end) {
  const [offset, span] = [minus(point, start), minus(end, start)];
  const share = Math.min(1, Math.max(0, dot(offset, span) / dot(span, span) || 0));
  return length(minus(offset, scaled(span, share)));
}

function toElement(point, corners) {
  const edges = corners.map((corner, place) => [corner, corners[(place + 1) % corners.length]]);
  const toRim = Math.min(...edges.map((edge) => toSegment(point, ...edge)));
  if (corners.length === 2) return toRim;
  const normal = cross(minus(corners[1], corners[0]), minus(corners[2], corners[0]));
  const isOver = edges.every(([a, b]) => dot(cross(minus(b, a), minus(point, a)), normal) > 0);
  return isOver ? Math.abs(dot(minus(point, corners[0]), normal)) / length(normal) : toRim;
}

export const distanceToElements = (elements, point) =>
  elements.reduce((least, corners) => Math.min(least, toElement(point, corners)), Infinity);

function turnsRound(point, corners) {
  const [a, b, c] = corners.map((corner) => minus(corner, point));
  if (!c) return Math.atan2(a[0] * b[1] - a[1] * b[0], dot(a, b)) / (2 * Math.PI);
  const [la, lb, lc] = [a, b, c].map(length);
  const below = la * lb * lc + dot(a, b) * lc + dot(b, c) * la + dot(c, a) * lb;
  return Math.atan2(dot(a, cross(b, c)), below) / (2 * Math.PI);
}

export function signedDistance(elements, point) {
  const turns = elements.reduce((sum, corners) => sum + turnsRound(point, corners), 0);
  return (turns > 0.5 ? -1 : 1) * distanceToElements(elements, point);
}

/** Cramer's rule. A segment is taken as a strip along z. */
function meet(origin, direction, [a, b, c]) {
  const [from, along, first] = [minus(origin, a), direction, minus(b, a)].map(([x, y, z = 0]) => [
    x,
    y,
    z,
  ]);
  const second = c ? minus(c, a) : [0, 0, 1];
  const determinant = -dot(along, cross(first, second));
  const u = -dot(along, cross(from, second)) / determinant;
  const v = -dot(along, cross(first, from)) / determinant;
  const distance = dot(from, cross(first, second)) / determinant;
  return u >= 0 && v >= 0 && u + v <= 1 && distance >= 0 ? distance : Infinity;
}

export const firstHit = (elements, origin, direction) =>
  elements.reduce((least, corners) => Math.min(least, meet(origin, direction, corners)), Infinity);
