import type { MaterialKind } from '../../../build/generated/bindings.js';
import { checkPoint } from '../../core/arguments/arrays.js';
import { copyIndices, copyScalars, copyVectors } from '../../core/arguments/copies.js';
import type { Numbers, Scalars, VectorLike, Vectors } from '../../core/arguments/types.js';
import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkNumber,
  FINITE,
  Keys,
  NOT_NEGATIVE,
  orDefault,
  POSITIVE,
  type Rule,
} from '../../core/arguments/values.js';
import {
  checkMaterial,
  poissonRuleOf,
  type ElasticMaterial,
} from '../../kernels/elasticity/material.js';
import type { Obstacle } from '../../collision/obstacles/types.js';

/**
 * How a {@link SoftBody} takes a step: in many short substeps, or in few that each solve a system
 * of equations. Both give the same motion.
 * @public
 */
export type SoftBodySolver = 'explicit' | 'implicit';

/** Options of {@link SoftBody}. @public */
export interface SoftBodyOptions {
  /** 2 for triangles in plane strain, 3 for tetrahedra. */
  dim: number;
  /** m, one a vertex. This is also the rest shape. */
  position: Vectors;
  /** m/s, one a vertex. Defaults to zero. */
  velocity?: Vectors | undefined;
  /** `dim` + 1 vertex indices an element, in either orientation. */
  elements: Numbers;
  /** Pa (N/m in 2D), one an element. */
  youngsModulus: Scalars;
  /** From 0 to below 0.5, one an element. See `material`. */
  poissonRatio: Scalars;
  /** Defaults to `'calibrated'`, with which a tensile test measures the two values above. */
  material?: ElasticMaterial | undefined;
  /**
   * s: the material's viscosity over its stiffness. A wobble of ω rad/s gets a damping ratio of
   * `damping`·ω/2, and rigid motion none. Defaults to 0.
   */
  damping?: number | undefined;
  /** kg/m³ (kg/m² in 2D), one an element. */
  density: Scalars;
  /** m/s². Defaults to zero. */
  gravity?: VectorLike | undefined;
  /** The vertices that follow `pinTargets`. */
  pinned?: Numbers | undefined;
  /** N/m: a spring from each pinned vertex to its target. Left out, pins are held exactly. */
  pinStiffness?: number | undefined;
  /** Kept by reference, and read at every step. */
  obstacles?: readonly Obstacle[] | undefined;
  /**
   * k, in 1/s²: force for each kilogram and each metre of depth, capped at 1e9. Left out, contact
   * is as good as rigid.
   */
  contactStiffness?: number | undefined;
  /**
   * Coulomb's coefficient, for the body against itself and obstacles that have none. Defaults to 0.
   */
  friction?: number | undefined;
  /** Pieces of the mesh touch each other, and themselves. Defaults to false. */
  selfCollision?: boolean | undefined;
  /** Obstacles touch faces and edges, and not vertices alone. Defaults to true. */
  surfaceContact?: boolean | undefined;
  /** Left out, each step takes the one that is quicker for the mesh, the material and its `dt`. */
  solver?: SoftBodySolver | undefined;
  /**
   * 2, the default, keeps bounce, wobble and spin. 1 is backward Euler, which is implicit and damps
   * all motion.
   */
  order?: number | undefined;
  /** A step is taken in at least this many parts. From 1, the default, to 10,000. */
  substeps?: number | undefined;
  /** An implicit solve gives up after this many iterations. From 1 to 10,000; defaults to 500. */
  maxIterations?: number | undefined;
  /** Pieces that are at rest cost next to nothing until they are disturbed. Defaults to true. */
  sleep?: boolean | undefined;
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
  contactStiffness: number | undefined;
  maxIterations: number;
  material: MaterialKind;
  damping: number;
  friction: number;
  selfCollision: boolean;
  surfaceContact: boolean;
  order: number;
  substeps: number;
  solver: SoftBodySolver | undefined;
  sleep: boolean;
  /** The options that were left out, of those whose default an earlier release had otherwise. */
  leftOut: string[];
  /** Whether there is a list of obstacles, though it may be empty for now. */
  hasObstacles: boolean;
}

export const KEYS = new Keys([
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
  'material',
  'damping',
  'friction',
  'selfCollision',
  'surfaceContact',
  'order',
  'substeps',
  'solver',
  'sleep',
]);
const MOST_ITEMS = 1 << 21;
export const UP_TO_INFINITY: Rule = {
  least: 0,
  most: Infinity,
  text: 'a number, 0 or more, or Infinity',
};

const SOLVERS: readonly SoftBodySolver[] = ['explicit', 'implicit'];

function checkSolver(call: string, solver: unknown, order: number): SoftBodySolver | undefined {
  if (solver === undefined) return order === 1 ? 'implicit' : undefined;
  const chosen = checkChoice(call, 'solver', solver, SOLVERS);
  if (chosen === 'explicit' && order === 1)
    throw new RangeError(`${call}: order must be 2 or left out with solver 'explicit', got 1`);
  return chosen;
}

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
  const material = checkMaterial(call, options.material);
  const order = checkInteger(call, 'order', orDefault(options.order, 2), 1, 2);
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
      poissonRuleOf(material, dim),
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
        ? undefined
        : checkNumber(call, 'contactStiffness', options.contactStiffness, NOT_NEGATIVE),
    maxIterations: checkInteger(
      call,
      'maxIterations',
      orDefault(options.maxIterations, 500),
      1,
      10000,
    ),
    material,
    damping: Math.fround(checkNumber(call, 'damping', orDefault(options.damping, 0), NOT_NEGATIVE)),
    friction: checkNumber(call, 'friction', orDefault(options.friction, 0), NOT_NEGATIVE),
    selfCollision: checkBoolean(call, 'selfCollision', orDefault(options.selfCollision, false)),
    surfaceContact: checkBoolean(call, 'surfaceContact', orDefault(options.surfaceContact, true)),
    order,
    substeps: checkInteger(call, 'substeps', orDefault(options.substeps, 1), 1, 10000),
    solver: checkSolver(call, options.solver, order),
    sleep: checkBoolean(call, 'sleep', orDefault(options.sleep, true)),
    leftOut: (['material', 'surfaceContact', 'order'] as const).filter(
      (name) => options[name] === undefined,
    ),
    hasObstacles: options.obstacles !== undefined,
  };
}
