import { checkPoint } from '../arguments/arrays.js';
import { copyIndices, copyScalars, copyVectors } from '../arguments/copies.js';
import type { Numbers, Scalars, Vectors } from '../arguments/types.js';
import {
  checkInteger,
  checkNumber,
  FINITE,
  Keys,
  NOT_NEGATIVE,
  orDefault,
  POSITIVE,
  type Rule,
} from '../arguments/values.js';
import { POISSON_RATIO } from '../elasticity/material.js';
import type { Obstacle } from '../obstacles/types.js';

/** Options of {@link SoftBody}. @public */
export interface SoftBodyOptions {
  /** 2 for triangles in plane strain, 3 for tetrahedra. */
  dim: number;
  /** m, one a vertex. This is also the rest shape. */
  position: Vectors;
  /** m/s, one a vertex. Defaults to zero. */
  velocity?: Vectors;
  /** `dim` + 1 vertex indices an element, in either orientation. */
  elements: Numbers;
  /** Pa (N/m in 2D), one an element. */
  youngsModulus: Scalars;
  /**
   * From 0 to below 0.5, one an element. In 3D, the law's rest shape is stable only above 0.125.
   */
  poissonRatio: Scalars;
  /** kg/m³ (kg/m² in 2D), one an element. */
  density: Scalars;
  /** m/s². Defaults to zero. */
  gravity?: Numbers;
  /** The vertices that follow `pinTargets`. */
  pinned?: Numbers;
  /** N/m: a spring from each pinned vertex to its target. Left out, pins are held exactly. */
  pinStiffness?: number;
  /** Kept by reference, and read at every step. */
  obstacles?: readonly Obstacle[];
  /**
   * k, in 1/s²: force for each kilogram and each metre of depth, capped at 1e9. Left out, it is
   * chosen from the material and the mesh.
   */
  contactStiffness?: number;
  /** A step gives up after this many iterations. From 1 to 10,000; defaults to 500. */
  maxIterations?: number;
}

/** Checked copies of the options. */
export interface Settings {
  dim: number;
  position: Float32Array;
  velocity: Float32Array;
  elements: Uint32Array;
  youngsModulus: Float32Array;
  poissonRatio: Float32Array;
  density: Float32Array;
  gravity: Float32Array;
  pinned: Uint32Array;
  pinStiffness: number;
  /** −1 if it was left out. */
  contactStiffness: number;
  maxIterations: number;
}

const KEYS = new Keys([
  'dim',
  'position',
  'velocity',
  'elements',
  'youngsModulus',
  'poissonRatio',
  'density',
  'gravity',
  'pinned',
  'pinStiffness',
  'obstacles',
  'contactStiffness',
  'maxIterations',
]);
const MOST_ITEMS = 1 << 21;
export const UP_TO_INFINITY: Rule = {
  least: 0,
  most: Infinity,
  text: 'a number, 0 or more, or Infinity',
};

export function checkOptions(call: string, options: SoftBodyOptions): Settings {
  KEYS.check(call, 'options', options);
  const dim = checkInteger(call, 'dim', options.dim, 2, 3);
  const position = copyVectors(call, 'position', options.position, dim);
  const count = checkInteger(call, 'the number of vertices', position.length / dim, 0, MOST_ITEMS);
  const elements = copyIndices(call, 'elements', options.elements, dim + 1, count);
  const elementCount = checkInteger(
    call,
    'the number of elements',
    elements.length / (dim + 1),
    0,
    MOST_ITEMS,
  );
  return {
    dim,
    position,
    velocity: copyVectors(
      call,
      'velocity',
      orDefault(options.velocity, new Float32Array(dim * count)),
      dim,
      count,
    ),
    elements,
    youngsModulus: copyScalars(
      call,
      'youngsModulus',
      options.youngsModulus,
      elementCount,
      POSITIVE,
    ),
    poissonRatio: copyScalars(
      call,
      'poissonRatio',
      options.poissonRatio,
      elementCount,
      POISSON_RATIO,
    ),
    density: copyScalars(call, 'density', options.density, elementCount, POSITIVE),
    gravity: new Float32Array(
      checkPoint(call, 'gravity', orDefault(options.gravity, new Float32Array(dim)), dim, FINITE),
    ),
    pinned: copyIndices(call, 'pinned', orDefault(options.pinned, []), 1, count),
    pinStiffness: checkNumber(
      call,
      'pinStiffness',
      orDefault(options.pinStiffness, Infinity),
      UP_TO_INFINITY,
    ),
    contactStiffness:
      options.contactStiffness === undefined
        ? -1
        : checkNumber(call, 'contactStiffness', options.contactStiffness, NOT_NEGATIVE),
    maxIterations: checkInteger(
      call,
      'maxIterations',
      orDefault(options.maxIterations, 500),
      1,
      10000,
    ),
  };
}
