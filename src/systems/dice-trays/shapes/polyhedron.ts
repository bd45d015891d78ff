// A die's shape at size 1, about its centre of mass, with its faces in the order of their numbers.
import { TraySizes } from '../../../../build/generated/bindings.js';
import { copyVectors } from '../../../core/arguments/copies.js';
import { wrongValue } from '../../../core/arguments/errors.js';
import { checkNumber, Keys, POSITIVE } from '../../../core/arguments/values.js';
import {
  dot,
  lengthOf,
  minus,
  plus,
  times,
  unit,
  vectorAt,
  type Vector,
} from '../../../geometry/rotations/vectors.js';
import type { DieGeometryOptions } from '../types.js';
import { areaOf, hullOf, type Loop } from './hull.js';
import { centreOfMass } from './inertia.js';
import { withFlatSides } from './sides.js';
import { STANDARD_CORNERS } from './standard.js';

export interface Face {
  readonly loop: Loop;
  readonly normal: Vector;
  /** From the centre. */
  readonly distance: number;
}

export interface Polyhedron {
  /** The standard die's name, or else the distinct points as they were given. */
  readonly key: string;
  readonly corners: Vector[];
  readonly faces: Face[];
  /** For each face, the direction that is up when the die shows its number. */
  readonly readings: Vector[];
  readonly radius: number;
}

/** Normals that differ by less are the same. */
const SAME_DIRECTION = 1e-3;
/** In radians. It pairs the faces of a die that is slightly askew, if it pairs them all. */
const NEARLY_OPPOSITE = 0.07;
const SHAPE_KEYS = new Keys(['points']);
const SHAPES_ALLOWED = `one of '${Object.keys(STANDARD_CORNERS).join("', '")}', or { points }`;

/** From the top down, and then by x and by z. */
function byDirection({ normal: a }: Face, { normal: b }: Face): number {
  const rounded = (normal: Vector, axis: number): number =>
    Math.round(normal[axis] / SAME_DIRECTION);
  return [1, 0, 2].map((axis) => rounded(b, axis) - rounded(a, axis)).find(Boolean) ?? 0;
}

/**
 * Opposite faces sum to n + 1. As on real dice, the odd numbers of those pairs share one side of
 * the die, which mixes high and low. Faces with no opposite take the middle numbers.
 */
function numbered(faces: Face[], tolerance: number): { faces: Face[]; areAllPaired: boolean } {
  const left = new Set(faces.sort(byDirection));
  const low: Face[] = [];
  const single: Face[] = [];
  const high: Face[] = [];
  for (const face of left) {
    left.delete(face);
    const opposite = [...left].find(
      ({ normal }) => lengthOf(plus(normal, face.normal)) < tolerance,
    );
    if (!opposite) {
      single.push(face);
      continue;
    }
    left.delete(opposite);
    const isOdd = low.length % 2 === 0;
    low.push(isOdd ? face : opposite);
    high.unshift(isOdd ? opposite : face);
  }
  return { faces: [...low, ...single, ...high], areAllPaired: single.length === 0 };
}

/** Undefined if the points are flat. */
function polyhedronOf(key: string, given: readonly Vector[]): Polyhedron | undefined {
  const facets = hullOf(given);
  if (!facets) return undefined;
  const inside = centreOfMass(given, facets);
  const centred = given.map((point) => minus(point, inside));
  const { points, loops } = withFlatSides({ points: centred, loops: facets });
  const centre = centreOfMass(points, loops);
  const used = [...new Set(loops.flat())].sort((a, b) => a - b);
  const corners = used.map((index) => minus(points[index], centre));
  const unnumbered = loops.map((indices) => {
    const loop = indices.map((index) => used.indexOf(index));
    const normal = unit(areaOf(corners, loop));
    return { loop, normal, distance: Math.max(...corners.map((corner) => dot(normal, corner))) };
  });
  const loosely = numbered(unnumbered, NEARLY_OPPOSITE);
  const { areAllPaired } = loosely;
  const { faces } = areAllPaired ? loosely : numbered(unnumbered, SAME_DIRECTION);
  // A die that may have no face on top is read by the face that it lies on, as a d4 is.
  const readings = faces.map(({ normal }) => (areAllPaired ? normal : times(normal, -1)));
  return { key, corners, faces, readings, radius: Math.max(...corners.map(lengthOf)) };
}

type StandardName = keyof typeof STANDARD_CORNERS;
/** Kept, since a server may build a system for each room. */
const standardShapes: Partial<Record<StandardName, Polyhedron>> = {};

function standardShape(name: StandardName): Polyhedron {
  return (standardShapes[name] ??= polyhedronOf(name, STANDARD_CORNERS[name]()) as Polyhedron);
}

function distinctPoints(call: string, given: unknown): Vector[] {
  const numbers = copyVectors(call, 'shape.points', given, 3);
  const points = new Map<string, Vector>();
  for (let index = 0; index < numbers.length / 3; index++) {
    const point = vectorAt(numbers, index);
    points.set(point.join(), point);
    if (points.size > TraySizes.mostCorners) {
      throw new RangeError(
        `${call}: shape.points must have at most ${TraySizes.mostCorners} distinct points, got more among its ${numbers.length / 3}`,
      );
    }
  }
  return [...points.values()];
}

/** Checks dice's shapes, and works each out once. */
export class Shapes {
  private readonly known = new Map<unknown, Polyhedron>();
  private readonly hulls = new Map<string, Polyhedron>();

  constructor(private readonly call: string) {}

  of({ shape }: DieGeometryOptions): Polyhedron {
    const polyhedron = this.known.get(shape) ?? this.make(shape);
    this.known.set(shape, polyhedron);
    return polyhedron;
  }

  sizeOf({ shape, size }: DieGeometryOptions): number {
    if (size === undefined && typeof shape === 'object') return 1;
    return Math.fround(checkNumber(this.call, 'size', size, POSITIVE));
  }

  private make(shape: unknown): Polyhedron {
    const { call } = this;
    if (typeof shape === 'string' && Object.keys(STANDARD_CORNERS).includes(shape))
      return standardShape(shape as StandardName);
    if (typeof shape !== 'object' || shape === null || Array.isArray(shape))
      throw wrongValue(call, 'shape', SHAPES_ALLOWED, shape, 'string');
    SHAPE_KEYS.check(call, 'shape', shape);
    const points = distinctPoints(call, (shape as { points: unknown }).points);
    const key = points.join();
    const polyhedron = this.hulls.get(key) ?? polyhedronOf(key, points);
    if (!polyhedron) {
      throw new RangeError(
        `${call}: shape.points must enclose a volume, got ${points.length} distinct points that are flat, or within 0.2% of it`,
      );
    }
    this.hulls.set(key, polyhedron);
    return polyhedron;
  }
}
