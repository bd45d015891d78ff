// The solid that a modeller meant. The hull of a model has more facets than the die has faces: a
// face that is slightly warped splits into triangles, and rounded edges add strips of their own.
// So a plane is fitted to each side, and the die is the space behind all of those planes.
import { TraySizes } from '../../../../build/generated/bindings.js';
import {
  dot,
  lengthOf,
  meanOf,
  ORIGIN,
  plus,
  times,
  unit,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import { areaOf, hullOf, type Loop } from './hull.js';

/** The cosine of 5°: facets that are so nearly parallel are one side. */
const WARP = 0.9962;
/** As shares of the largest side's area: a bevel has less, and a side of a fair die has more. */
const BEVEL = 0.25;
const ALIKE = 0.8;
/** A solid whose radius grows by more than this is no longer the model. */
const MOST_GROWTH = 1.35;

/** Facets together. Divided by `area`, the other two are their means. */
interface Side {
  /** The normal of its largest facet. */
  readonly seed: Vector;
  normals: Vector;
  middles: Vector;
  area: number;
}

/** The largest first. */
function sidesOf(points: readonly Vector[], facets: readonly Loop[]): Side[] {
  const sides: Side[] = [];
  const areaIn = (loop: Loop): number => lengthOf(areaOf(points, loop));
  for (const loop of [...facets].sort((a, b) => areaIn(b) - areaIn(a))) {
    const area = areaIn(loop);
    const normal = unit(areaOf(points, loop));
    let side = sides.find(({ seed }) => dot(seed, normal) > WARP);
    if (!side) sides.push((side = { seed: normal, normals: ORIGIN, middles: ORIGIN, area: 0 }));
    side.normals = plus(side.normals, times(normal, area));
    side.middles = plus(side.middles, times(meanOf(loop.map((index) => points[index])), area));
    side.area += area;
  }
  return sides.sort((a, b) => b.area - a.area);
}

/** The point p for which a plane is all x with p·x = 1. The origin must be behind the plane. */
const poleOf = (normal: Vector, onPlane: Vector): Vector => times(normal, 1 / dot(normal, onPlane));

/**
 * The corners of the space behind some sides, which are the poles of the faces of the hull of their
 * poles. Undefined if that space is not closed.
 */
function cornersBehind(sides: readonly Side[]): Vector[] | undefined {
  const poles = sides.map(({ normals, middles, area }) =>
    poleOf(normals, times(middles, 1 / area)),
  );
  const loops = hullOf(poles);
  if (!loops?.every((loop) => dot(areaOf(poles, loop), poles[loop[0]]) > 0)) return undefined;
  return loops.map((loop) => poleOf(areaOf(poles, loop), poles[loop[0]]));
}

export interface Hull {
  readonly points: readonly Vector[];
  readonly loops: Loop[];
}

const reachOf = (points: readonly Vector[]): number => Math.max(...points.map(lengthOf));

/** The hull with one flat face for each side, or else as it is. The origin must be well inside. */
export function withFlatSides(hull: Hull): Hull {
  const all = sidesOf(hull.points, hull.loops);
  const large = all.filter(({ area }) => area > BEVEL * all[0].area);
  const areAlike = large.every(({ area }) => area > ALIKE * all[0].area);
  for (const sides of areAlike ? [large, all] : [all]) {
    if (sides.length === hull.loops.length) break;
    const points = cornersBehind(sides);
    if (!points || points.length > TraySizes.mostCorners) continue;
    if (reachOf(points) > MOST_GROWTH * reachOf(hull.points)) continue;
    const loops = hullOf(points);
    if (loops?.length === sides.length) return { points, loops };
  }
  return hull;
}
