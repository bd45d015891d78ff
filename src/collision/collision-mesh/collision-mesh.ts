import { type CollisionMeshExports, MeshPlan } from '../../../build/generated/bindings.js';
import { collisionMeshCode } from '../../../build/generated/code.js';
import { checkIndices, checkNumbers, countItems } from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers } from '../../core/arguments/types.js';
import { checkInteger, Keys, type Rule } from '../../core/arguments/values.js';
import { checkMatrix, mirrors, transformPoints } from '../../geometry/meshes/matrix.js';
import {
  copyPoints,
  type IndexAttribute,
  type Model,
  MODEL_KEYS,
  numbersOf,
} from '../../geometry/meshes/model.js';
import { MESH_LINKS, type MeshLink } from '../obstacles/mesh-links.js';
import type { Pack } from '../../core/pack/types.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';

/**
 * Options of {@link CollisionMesh}. They are copied. A closed mesh is solid behind
 * counter-clockwise faces.
 * @public
 */
export interface CollisionMeshOptions extends Model {
  /** 2 or 3. */
  dim: number;
  /**
   * In 2D, in place of `triangles`: two vertices a segment, with the solid on its left. Left out or
   * `null`, each two vertices in order make one.
   */
  segments?: Numbers | IndexAttribute | null | undefined;
}

/** The argument of {@link CollisionMesh.refit}. @public */
export interface CollisionMeshRefit {
  /** As many vertices as it was built with. */
  position: Model['position'];
  /** By default, the one that it was built with. */
  matrix?: Model['matrix'];
}

const CALL = 'CollisionMesh';
const REFIT = 'CollisionMesh.refit';
const KEYS = new Keys(['dim', ...MODEL_KEYS, 'segments']);
const REFIT_KEYS = new Keys(['position', 'matrix']);
/** While a mesh is built, an element's index is held in an f32. */
const MOST_ELEMENTS = 2 ** 24;
/** The square of a triangle's area must fit in f32. */
const COORDINATE: Rule = { least: -1e9, most: 1e9, text: 'a number from -1e9 to 1e9' };
/** Of an item of the tree's plan, and of a node's links. */
const ROW_BYTES = 16;

interface Checked {
  readonly dim: number;
  readonly matrix: Float64Array | undefined;
  readonly position: Float32Array;
  readonly indices: Numbers | undefined;
  readonly elementCount: number;
}

function checkOptions(options: CollisionMeshOptions): Checked {
  KEYS.check(CALL, 'options', options);
  const dim = checkInteger(CALL, 'dim', options.dim, 2, 3);
  const [name, otherName] =
    dim === 3 ? (['triangles', 'segments'] as const) : (['segments', 'triangles'] as const);
  if ((options[otherName] ?? undefined) !== undefined)
    throw wrongType(
      CALL,
      otherName,
      `left out in ${dim}D, which takes ${name}`,
      options[otherName],
    );
  const matrix = checkMatrix(CALL, options.matrix);
  const position = copyPoints(CALL, options.position, matrix, dim, COORDINATE);
  const given = numbersOf(CALL, name, options[name] ?? undefined, 1);
  const indices =
    given === undefined ? undefined : checkNumbers(CALL, name, given, 'an array of indices');
  const elementCount = indices
    ? countItems(CALL, name, indices.length, dim)
    : countItems(CALL, `position, with no ${name},`, position.length, dim * dim);
  if (elementCount > MOST_ELEMENTS)
    throw new RangeError(
      `${CALL}: ${name} must number at most ${MOST_ELEMENTS}, got ${elementCount}`,
    );
  if (indices) checkIndices(CALL, name, indices, position.length / dim);
  return { dim, matrix, position, indices, elementCount };
}

function fit(
  call: string,
  { core, exports }: Storage<CollisionMeshExports>,
  mesh: number,
  position: number,
  isMirrored: boolean,
): void {
  const sums = core.borrow(exports.bytesToFit(mesh), call);
  exports.fitMesh(mesh, position, isMirrored ? -1 : 1, sums);
}

/**
 * Triangles, or segments in 2D, prepared to be an obstacle: `{ type: 'mesh', mesh }`. It may be
 * open, and may have duplicate vertices, triangles with no area and parts that overlap.
 * @public
 */
export class CollisionMesh {
  /** 2 or 3. */
  declare readonly dim: number;
  declare [Symbol.dispose]: () => void;
  private readonly storage: Storage<CollisionMeshExports>;
  private readonly builtMatrix: Float64Array | undefined;
  private readonly vertexCount: number;

  constructor(pack: Pack, options: CollisionMeshOptions) {
    const storage = new Storage(pack, CALL, collisionMeshCode);
    const { core, exports } = storage;
    const { dim, matrix, position, indices, elementCount } = checkOptions(options);
    const vertexCount = position.length / dim;
    const address = storage.build(() => {
      const plan = core.borrow(MeshPlan.byteLength, CALL);
      const lend = (field: MeshPlan, bytes: number): number =>
        (core.words[(plan + field) >> 2] = core.borrow(bytes, CALL, false));
      core.words[(plan + MeshPlan.dim) >> 2] = dim;
      core.words[(plan + MeshPlan.vertexCount) >> 2] = vertexCount;
      core.words[(plan + MeshPlan.count) >> 2] = elementCount;
      const places = lend(MeshPlan.position, 4 * position.length);
      core.floats.set(position, places >> 2);
      if (indices) core.words.set(indices, lend(MeshPlan.indices, 4 * indices.length) >> 2);
      lend(MeshPlan.items, ROW_BYTES * elementCount);
      lend(MeshPlan.links, ROW_BYTES * (elementCount + 1));
      exports.planMesh(plan);
      const mesh = storage.bytes(exports.bytesOfMesh(plan) >>> 0);
      exports.buildMesh(plan, mesh);
      fit(CALL, storage, mesh, places, mirrors(matrix, dim));
      return mesh;
    });
    this.storage = storage;
    this.builtMatrix = matrix;
    this.vertexCount = vertexCount;
    MESH_LINKS.set(this, { core, exports, dim, address });
    seal(this, CALL, KEYS, { dim });
  }

  /**
   * Puts the same triangles in new places. To a system, the surface jumps there and has no speed.
   * Queries stay right, but grow slower once neighbours have moved far apart.
   */
  refit(args: CollisionMeshRefit): void {
    const core = this.storage.open(REFIT);
    REFIT_KEYS.check(REFIT, 'the argument', args);
    const matrix = args.matrix === undefined ? this.builtMatrix : checkMatrix(REFIT, args.matrix);
    try {
      const { address } = MESH_LINKS.get(this) as MeshLink;
      const places = this.stage(args.position, matrix);
      fit(REFIT, this.storage, address, places, mirrors(matrix, this.dim));
    } finally {
      core.returnBorrowed();
    }
  }

  /** Gives its memory back to the pack. An obstacle that still names it is then refused. */
  dispose(): void {
    (MESH_LINKS.get(this) as MeshLink).address = 0;
    this.storage.dispose();
  }

  /** The address of the checked vertices, with the matrix applied, in borrowed memory. */
  private stage(position: unknown, matrix: Float64Array | undefined): number {
    const { dim, vertexCount } = this;
    const { core } = this.storage;
    const numbers = numbersOf(REFIT, 'position', position, dim);
    const length = dim * vertexCount;
    const address = core.borrow(4 * length, REFIT, false);
    const places = core.floats.subarray(address >> 2, (address >> 2) + length);
    // WASM checks an array of floats many times as fast. `copyPoints` names what is wrong with one.
    const isFloats = numbers instanceof Float32Array || numbers instanceof Float64Array;
    if (isFloats && numbers.length === length) {
      if (core.isFreed(numbers)) throw new TypeError(`${REFIT}: position has been freed`);
      places.set(numbers);
      if (matrix) transformPoints(matrix, places, dim);
      if (!core.exports.anyBeyond(address, length, COORDINATE.most)) return address;
    }
    places.set(copyPoints(REFIT, numbers, matrix, dim, COORDINATE, vertexCount));
    return address;
  }
}
