import { MeshPlan } from '../../../build/generated/bindings.js';
import { collisionMeshCode } from '../../../build/generated/code.js';
import { checkIndices, checkNumbers, countItems } from '../../core/arguments/arrays.js';
import { copyVectors } from '../../core/arguments/copies.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Numbers, Vectors } from '../../core/arguments/types.js';
import { checkInteger, Keys, type Rule } from '../../core/arguments/values.js';
import { MESH_LINKS, type MeshLink } from '../obstacles/mesh-links.js';
import { makeDisposable } from '../../core/pack/disposable.js';
import type { Pack } from '../../core/pack/types.js';
import { Storage } from '../../core/system/storage.js';

/** Options of {@link CollisionMesh}. @public */
export interface CollisionMeshOptions {
  /** 2 or 3. */
  dim: number;
  /** The vertices, in m. They are copied. */
  position: Vectors;
  /**
   * In 3D, three vertices a triangle. The solid is behind counter-clockwise faces. Left out or
   * `null`, each three vertices in order make one.
   */
  triangles?: Numbers | null | undefined;
  /**
   * In 2D, two vertices a segment. The solid is on a segment's left. Left out or `null`, each two
   * vertices in order make one.
   */
  segments?: Numbers | null | undefined;
}

const CALL = 'CollisionMesh';
const KEYS = new Keys(['dim', 'position', 'triangles', 'segments']);
/** While a mesh is built, an element's index is held in an f32. */
const MOST_ELEMENTS = 2 ** 24;
/** The square of a triangle's area must fit in f32. */
const COORDINATE: Rule = { least: -1e9, most: 1e9, text: 'a number from -1e9 to 1e9' };
const ITEM_BYTES = 16;

interface Model {
  readonly dim: number;
  readonly position: Float32Array;
  readonly indices: Numbers | undefined;
  readonly elementCount: number;
}

function checkOptions(options: CollisionMeshOptions): Model {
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
  const position = copyVectors(CALL, 'position', options.position, dim, undefined, COORDINATE);
  const given = options[name] ?? undefined;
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
  return { dim, position, indices, elementCount };
}

/**
 * Triangles, or segments in 2D, prepared to be an obstacle: `{ type: 'mesh', mesh }`. It may be
 * open, and may have duplicate vertices and triangles with no area.
 * @public
 */
export class CollisionMesh {
  /** 2 or 3. */
  readonly dim: number;
  declare [Symbol.dispose]: () => void;
  private readonly storage: Storage;

  constructor(pack: Pack, options: CollisionMeshOptions) {
    const storage = new Storage(pack, CALL, collisionMeshCode);
    const { core, exports } = storage;
    const { dim, position, indices, elementCount } = checkOptions(options);
    const address = storage.build(() => {
      const plan = core.borrow(MeshPlan.byteLength, CALL);
      const lend = (field: MeshPlan, bytes: number): number =>
        (core.words[(plan + field) >> 2] = core.borrow(bytes, CALL));
      core.words[(plan + MeshPlan.dim) >> 2] = dim;
      core.words[(plan + MeshPlan.elementCount) >> 2] = elementCount;
      core.floats.set(position, lend(MeshPlan.position, 4 * position.length) >> 2);
      if (indices) core.words.set(indices, lend(MeshPlan.indices, 4 * indices.length) >> 2);
      lend(MeshPlan.items, ITEM_BYTES * elementCount);
      lend(MeshPlan.cuts, 12 * (elementCount + 1));
      exports.planMesh(plan);
      const mesh = storage.bytes(exports.bytesOfMesh(plan) >>> 0);
      exports.buildMesh(plan, mesh);
      return mesh;
    });
    this.dim = dim;
    this.storage = storage;
    MESH_LINKS.set(this, { core, exports, dim, address });
    makeDisposable(this);
  }

  /** Gives its memory back to the pack. An obstacle that still names it is then refused. */
  dispose(): void {
    (MESH_LINKS.get(this) as MeshLink).address = 0;
    this.storage.dispose();
  }
}
