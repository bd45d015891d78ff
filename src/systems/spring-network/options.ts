// The options of a network, and their checked copies.
import { checkDistinctEnds, checkLength, checkPoint } from '../../core/arguments/arrays.js';
import { copyIndices, copyScalars, copyVectors } from '../../core/arguments/copies.js';
import type { Numbers, Scalars, VectorLike, Vectors } from '../../core/arguments/types.js';
import {
  checkBoolean,
  checkChoice,
  checkInteger,
  checkNumber,
  FINITE,
  Keys,
  MASS,
  NOT_NEGATIVE,
  orDefault,
  type Rule,
} from '../../core/arguments/values.js';
import { typedArrayName, wrongType, wrongValue } from '../../core/arguments/errors.js';
import { STIFFNESS } from '../../geometry/meshes/edges.js';
import type { Obstacle } from '../../collision/obstacles/types.js';

/** Options of {@link SpringNetwork}. @public */
export interface SpringNetworkOptions {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m, one a particle. */
  position: Vectors;
  /** m/s. Defaults to rest. */
  velocity?: Vectors | undefined;
  /** kg, one a particle. A particle of mass `Infinity` is pinned for good. */
  mass: Scalars;
  /** Indices of the particles that start pinned. */
  pinned?: Numbers | undefined;
  /** Indices of particles: a0, b0, a1, b1, … */
  springs: Numbers;
  /** m, one a spring. Defaults to the lengths at the start. It is live afterwards. */
  restLength?: Scalars | undefined;
  /** N/m, one a spring. `Infinity` makes a rod. */
  stiffness: Scalars;
  /** N·s/m along each spring, one a spring. Defaults to 0. */
  damping?: Scalars | undefined;
  /** N·s/m against each particle's velocity, one a particle. Defaults to 0. */
  drag?: Scalars | undefined;
  /** Springs that go slack and never push: one flag for all, or one a spring (true or 1). */
  tensionOnly?: boolean | ArrayLike<boolean | number> | undefined;
  /** m/s². Defaults to none. */
  gravity?: VectorLike | undefined;
  /** Kept by reference, and read afresh at every step. At most 4,096. */
  obstacles?: readonly Obstacle[] | undefined;
  /** m that each particle keeps from the obstacles, and from the network itself. Defaults to 0. */
  radius?: Scalars | undefined;
  /**
   * Coulomb's coefficient against the obstacles and the network itself, one a particle. Defaults to
   * 0.
   */
  friction?: Scalars | undefined;
  /** `'auto'`, the default, is `'verlet'` unless there are rods or springs too stiff for it. */
  solver?: 'auto' | 'verlet' | 'xpbd' | undefined;
  /**
   * Substeps in every step. By default their length follows from the network, whatever the step's.
   */
  substeps?: number | undefined;
  /**
   * Indices of particles, three a triangle, in either winding. They make a 3D network a surface,
   * which catches the wind and which obstacles cannot poke through.
   */
  triangles?: Numbers | undefined;
  /**
   * The surface, `radius` thick on each side, never crosses itself. Without `triangles`, particles
   * keep apart. Defaults to false.
   */
  selfCollision?: boolean | undefined;
  /** The air's velocity, in m/s. Defaults to still air. */
  wind?: VectorLike | undefined;
  /** kg/m³, for drag and lift on the `triangles`. Air is about 1.2. Defaults to 0. */
  airDensity?: number | undefined;
  /**
   * A spring breaks when it is longer than at rest by this share. One a spring. Defaults to never.
   */
  breakStrain?: Scalars | undefined;
  /**
   * m, one a particle: how far it may be from its place in `pose`. With 0 it is pinned there.
   * Defaults to `Infinity`, which is free.
   */
  slack?: Scalars | undefined;
  /** Whether obstacles touch links and triangles too, and not only particles. Defaults to true. */
  surfaceContact?: boolean | undefined;
  /**
   * Whether pieces that lie still cost next to nothing, until they could move. Defaults to true.
   */
  sleep?: boolean | undefined;
}

/** Checked copies, in the user's order. */
export interface Model {
  readonly dim: number;
  readonly count: number;
  readonly position: Float32Array;
  readonly velocity: Float32Array;
  readonly mass: Float32Array;
  readonly drag: Float32Array;
  readonly radius: Float32Array;
  readonly friction: Float32Array;
  readonly pinned: Uint32Array;
  readonly springs: Uint32Array;
  readonly restLength: Float32Array;
  readonly stiffness: Float32Array;
  readonly damping: Float32Array;
  readonly tensionOnly: Uint32Array;
  readonly gravity: Float32Array;
  readonly solver: 'auto' | 'verlet' | 'xpbd';
  /** 0 if they are left to the network. */
  readonly substeps: number;
  readonly triangles: Uint32Array;
  readonly selfCollision: boolean;
  readonly wind: Float32Array;
  readonly airDensity: number;
  readonly breakStrain: Float32Array | undefined;
  readonly slack: Float32Array | undefined;
  readonly surfaceContact: boolean;
  readonly sleep: boolean;
}

/** Snapshots know a solver by its place here. */
export const SOLVERS = ['auto', 'verlet', 'xpbd'] as const;
export const MOST_SUBSTEPS = 1 << 20;
const MOST_PARTICLES = 1 << 22;
const MOST_SPRINGS = 1 << 24;
/** Of a position, velocity or force. Far larger ones have no square in f32. */
export const COMPONENT: Rule = {
  least: -1e12,
  most: 1e12,
  text: 'a finite number from -1e12 to 1e12',
};
export const KEYS = new Keys([
  'dim',
  'position',
  'velocity',
  'mass',
  'pinned',
  'springs',
  'restLength',
  'stiffness',
  'damping',
  'drag',
  'tensionOnly',
  'gravity',
  'obstacles',
  'radius',
  'friction',
  'solver',
  'substeps',
  'triangles',
  'selfCollision',
  'wind',
  'airDensity',
  'breakStrain',
  'slack',
  'surfaceContact',
  'sleep',
]);
const LIMIT: Rule = { least: 0, most: Infinity, text: 'a number, 0 or more, or Infinity' };

function readVector(call: string, name: string, value: unknown, dim: number): Float32Array {
  if (value === undefined) return new Float32Array(dim);
  return new Float32Array(checkPoint(call, name, value, dim, FINITE));
}

function readSurface(
  call: string,
  options: SpringNetworkOptions,
  dim: number,
  count: number,
): Pick<Model, 'triangles' | 'selfCollision' | 'wind' | 'airDensity'> {
  const triangles = copyIndices(call, 'triangles', orDefault(options.triangles, []), 3, count);
  checkInteger(call, 'the number of triangles', triangles.length / 3, 0, MOST_SPRINGS);
  if (triangles.length > 0 && dim !== 3) throw wrongValue(call, 'dim', '3 with triangles', dim);
  const airDensity = checkNumber(
    call,
    'airDensity',
    orDefault(options.airDensity, 0),
    NOT_NEGATIVE,
  );
  if (airDensity > 0 && options.triangles === undefined)
    throw wrongValue(
      call,
      'airDensity',
      '0 unless there are triangles for it to act on',
      airDensity,
    );
  return {
    triangles,
    selfCollision: checkBoolean(call, 'selfCollision', orDefault(options.selfCollision, false)),
    wind: readVector(call, 'wind', options.wind, dim),
    airDensity: Math.fround(airDensity),
  };
}

function copyFlags(call: string, name: string, value: unknown, count: number): Uint32Array {
  if (typeof value === 'boolean') return new Uint32Array(count).fill(Number(value));
  if (!Array.isArray(value) && !typedArrayName(value))
    throw wrongType(call, name, 'true, false or an array of them', value);
  checkLength(call, name, (value as unknown[]).length, count, 1);
  return Uint32Array.from(value as unknown[], (flag, index) => {
    if (typeof flag !== 'boolean' && flag !== 0 && flag !== 1)
      throw wrongValue(call, `${name}[${index}]`, 'true, false, 1 or 0', flag);
    return Number(flag);
  });
}

export function lengthsOf(position: Float32Array, springs: Uint32Array, dim: number): Float32Array {
  return new Float32Array(springs.length / 2).map((_, spring) => {
    let squared = 0;
    for (let axis = 0; axis < dim; axis++) {
      const span =
        position[dim * springs[2 * spring + 1] + axis] - position[dim * springs[2 * spring] + axis];
      squared += span * span;
    }
    return Math.sqrt(squared);
  });
}

export function readOptions(call: string, options: SpringNetworkOptions): Model {
  KEYS.check(call, 'options', options);
  const dim = checkInteger(call, 'dim', options.dim, 1, 3);
  const position = copyVectors(call, 'position', options.position, dim, undefined, COMPONENT);
  const count = checkInteger(
    call,
    'the number of particles',
    position.length / dim,
    0,
    MOST_PARTICLES,
  );
  const springs = copyIndices(call, 'springs', options.springs, 2, count);
  const springCount = checkInteger(
    call,
    'the number of springs',
    springs.length / 2,
    0,
    MOST_SPRINGS,
  );
  checkDistinctEnds(call, 'springs', springs);
  const amounts = (
    name: 'drag' | 'radius' | 'friction' | 'damping' | 'restLength',
    items: number,
  ): Float32Array => copyScalars(call, name, orDefault(options[name], 0), items, NOT_NEGATIVE);
  return {
    dim,
    count,
    position,
    springs,
    velocity:
      options.velocity === undefined
        ? new Float32Array(dim * count)
        : copyVectors(call, 'velocity', options.velocity, dim, count, COMPONENT),
    mass: copyScalars(call, 'mass', options.mass, count, MASS),
    drag: amounts('drag', count),
    radius: amounts('radius', count),
    friction: amounts('friction', count),
    pinned: copyIndices(call, 'pinned', orDefault(options.pinned, []), 1, count),
    restLength:
      options.restLength === undefined
        ? lengthsOf(position, springs, dim)
        : amounts('restLength', springCount),
    stiffness: copyScalars(call, 'stiffness', options.stiffness, springCount, STIFFNESS),
    damping: amounts('damping', springCount),
    tensionOnly: copyFlags(call, 'tensionOnly', orDefault(options.tensionOnly, false), springCount),
    gravity: readVector(call, 'gravity', options.gravity, dim),
    ...readSurface(call, options, dim, count),
    breakStrain:
      options.breakStrain === undefined
        ? undefined
        : copyScalars(call, 'breakStrain', options.breakStrain, springCount, LIMIT),
    slack:
      options.slack === undefined
        ? undefined
        : copyScalars(call, 'slack', options.slack, count, LIMIT),
    surfaceContact: checkBoolean(call, 'surfaceContact', orDefault(options.surfaceContact, true)),
    sleep: checkBoolean(call, 'sleep', orDefault(options.sleep, true)),
    solver: checkChoice(call, 'solver', orDefault(options.solver, 'auto'), SOLVERS),
    substeps:
      options.substeps === undefined
        ? 0
        : checkInteger(call, 'substeps', options.substeps, 1, MOST_SUBSTEPS),
  };
}
