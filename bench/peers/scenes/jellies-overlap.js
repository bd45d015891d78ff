// How deep soft bodies are in each other, with three.js as the independent judge.
import { Box3, Ray, Triangle, Vector3 } from 'three';

/** @import { Jelly } from '../types.js' */

/** Edges can cross while every vertex is outside, so these points along each are tried too. */
const EDGE_SHARES = [0.25, 0.5, 0.75];
/** Any will do that is unlikely to run along a face. */
const RAY_DIRECTION = new Vector3(1, 2, 3).normalize();

/** @type {(state: Float32Array, vertex: number) => Vector3} */
const pointOf = (state, vertex) => new Vector3().fromArray(state, 3 * vertex);

/** @type {(state: Float32Array, jelly: Jelly) => Vector3[]} */
const probesOf = (state, { surfaceVertices, surfaceEdges }) => [
  ...surfaceVertices.map((vertex) => pointOf(state, vertex)),
  ...surfaceEdges.flatMap(([a, b]) =>
    EDGE_SHARES.map((share) => pointOf(state, a).lerp(pointOf(state, b), share)),
  ),
];

/**
 * Zero outside. A ray from inside a closed surface crosses it an odd number of times.
 * @type {(point: Vector3, faces: Triangle[]) => number}
 */
function depthInside(point, faces) {
  const ray = new Ray(point, RAY_DIRECTION);
  const hit = new Vector3();
  const crossed = faces.filter(({ a, b, c }) => ray.intersectTriangle(a, b, c, false, hit));
  if (crossed.length % 2 === 0) return 0;
  return Math.min(...faces.map((face) => face.closestPointToPoint(point, hit).distanceTo(point)));
}

/**
 * The deepest that a point of one jelly's surface lies inside another.
 * @type {(state: Float32Array, jellies: Jelly[]) => number}
 */
export function deepestOverlap(state, jellies) {
  const probes = jellies.map((jelly) => probesOf(state, jelly));
  let deepest = 0;
  jellies.forEach(({ surface }, jelly) => {
    const faces = surface.map(
      (face) => new Triangle(...face.map((vertex) => pointOf(state, vertex))),
    );
    const bounds = new Box3().setFromPoints(probes[jelly]);
    const others = probes.filter((_, other) => other !== jelly).flat();
    for (const probe of others) {
      if (bounds.containsPoint(probe)) deepest = Math.max(deepest, depthInside(probe, faces));
    }
  });
  return deepest;
}
