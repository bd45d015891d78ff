import type { CagesExports } from '../../../build/generated/bindings.js';
import { cagesCode } from '../../../build/generated/code.js';
import { checkLength, checkNumbers, checkValues } from '../../core/arguments/arrays.js';
import { copyIndices, copyVectors } from '../../core/arguments/copies.js';
import { wrongType, wrongValue } from '../../core/arguments/errors.js';
import type { Floats, Numbers, Vectors } from '../../core/arguments/types.js';
import { checkObject, FINITE, Keys } from '../../core/arguments/values.js';
import {
  checkDrawn,
  checkFit,
  type Drawn,
  type DrawnAttribute,
  writeDrawn,
} from '../meshes/drawn.js';
import {
  checkMatrix,
  inverseOf,
  type Matrix,
  transformNormals,
  transformPoints,
} from '../meshes/matrix.js';
import {
  copyPoints,
  type Model,
  MODEL_KEYS,
  numbersOf,
  type VertexAttribute,
} from '../meshes/model.js';
import { isList } from '../../core/arguments/vectors.js';
import type { MeshSurfaceOptions } from '../meshes/surface.js';
import type { Pack } from '../../core/pack/types.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import { bind, type Binding, type RestState } from './bind.js';

/**
 * Options of {@link BoundSurface}: the drawn model at rest, of which `triangles` is not needed. A
 * vertex outside the cage follows the nearest tetrahedron.
 * @public
 */
export interface BoundSurfaceOptions extends Model {
  /** Tetrahedra at rest, from {@link tetrahedralize} or elsewhere. */
  cage: MeshSurfaceOptions;
  /** The model's normals at rest. */
  normal?: Vectors | VertexAttribute | undefined;
}

/** The argument of {@link BoundSurface.update}. @public */
export interface BoundSurfaceUpdate {
  /** Where the cage's vertices are now, in m: a `SoftBody`'s `position`. */
  cagePosition: Vectors;
  /** Overwritten with the drawn vertices. */
  position: Drawn;
  /** Overwritten with unit normals, if it was bound with normals. */
  normal?: Drawn | undefined;
  /** What the model is drawn under, which is undone. By default, the one it was bound with. */
  matrix?: Matrix | undefined;
  /** It is not read, and is allowed so that a {@link Model} can be spread here. */
  triangles?: Model['triangles'];
}

const NAME = 'BoundSurface';
const UPDATE = 'BoundSurface.update';
const KEYS = new Keys(['cage', ...MODEL_KEYS, 'normal']);
const UPDATE_KEYS = new Keys(['cagePosition', ...MODEL_KEYS, 'normal']);

/** A model's matrix, and its inverse. */
type Placing = readonly [toWorld: Float64Array, toModel: Float64Array] | undefined;

function checkPlacing(call: string, value: unknown): Placing {
  const matrix = checkMatrix(call, value);
  return matrix && [matrix, inverseOf(call, matrix)];
}

function checkOptions(options: BoundSurfaceOptions, placing: Placing): RestState {
  const { cage } = options;
  checkObject(NAME, 'cage', cage);
  if (cage.dim !== 3) throw wrongValue(NAME, 'cage.dim', '3', cage.dim);
  const cagePosition = copyVectors(NAME, 'cage.position', cage.position, 3);
  const elements = copyIndices(NAME, 'cage.elements', cage.elements, 4, cagePosition.length / 3);
  const position = copyPoints(NAME, options.position, placing?.[0], 3);
  const normal =
    options.normal === undefined
      ? undefined
      : copyVectors(
          NAME,
          'normal',
          numbersOf(NAME, 'normal', options.normal, 3),
          3,
          position.length / 3,
        );
  if (normal && placing) transformNormals(placing[1], normal);
  return { cagePosition, elements, position, normal };
}

function overlap(a: object, b: object): boolean {
  if (!ArrayBuffer.isView(a) || !ArrayBuffer.isView(b)) return a === b;
  if (a.buffer !== b.buffer) return false;
  return a.byteOffset < b.byteOffset + b.byteLength && b.byteOffset < a.byteOffset + a.byteLength;
}

/**
 * A drawn surface that follows a cage of tetrahedra. It has no state: each update depends only on
 * where the cage is.
 * @public
 */
export class BoundSurface {
  declare [Symbol.dispose]: () => void;
  private readonly storage: Storage<CagesExports>;
  private readonly binding: Binding;
  private readonly placing: Placing;

  constructor(pack: Pack, options: BoundSurfaceOptions) {
    const storage = new Storage(pack, NAME, cagesCode);
    this.storage = storage;
    KEYS.check(NAME, 'options', options);
    this.placing = checkPlacing(NAME, options.matrix);
    this.binding = storage.build(() => bind(NAME, storage, checkOptions(options, this.placing)));
    seal(this, NAME, KEYS);
  }

  /** Writes the drawn vertices, and their normals if asked, for the cage as it is now. */
  update(args: BoundSurfaceUpdate): void {
    const { storage, binding } = this;
    storage.open(UPDATE);
    UPDATE_KEYS.check(UPDATE, 'the argument', args);
    const cagePosition = this.checkCagePosition(args.cagePosition);
    const position = this.checkDrawn('position', args.position, cagePosition);
    const normal =
      args.normal === undefined ? undefined : this.checkDrawn('normal', args.normal, cagePosition);
    if (normal && !binding.normal)
      throw wrongType(
        UPDATE,
        'normal',
        'left out, since the surface was bound without normals',
        normal,
      );
    if (normal && overlap(normal, position))
      throw wrongType(UPDATE, 'normal', 'apart from position', normal);
    const placing = args.matrix === undefined ? this.placing : checkPlacing(UPDATE, args.matrix);

    binding.cagePosition.set(cagePosition);
    storage.exports.moveSurface(binding.record, normal ? 1 : 0);
    if (placing) transformPoints(placing[1], binding.position, 3);
    checkFit(UPDATE, 'position', position, binding.position);
    if (normal && binding.normal) {
      if (placing) transformNormals(placing[0], binding.normal);
      checkFit(UPDATE, 'normal', normal, binding.normal);
      writeDrawn(normal, binding.normal);
    }
    writeDrawn(position, binding.position);
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  private checkCagePosition(value: unknown): Numbers {
    const name = 'cagePosition';
    const count = this.binding.cagePosition.length / 3;
    if (isList(value)) return copyVectors(UPDATE, name, value, 3, count);
    const numbers = checkNumbers(UPDATE, name, value);
    checkLength(UPDATE, name, numbers.length, count, 3);
    this.refuseFreed(name, numbers);
    if (this.storage.core.checks) checkValues(UPDATE, name, numbers, FINITE);
    return numbers;
  }

  private checkDrawn(name: string, value: unknown, cagePosition: Numbers): Floats | DrawnAttribute {
    const array = checkDrawn(UPDATE, name, value, this.binding.position.length / 3);
    this.refuseFreed(name, array);
    if (overlap(array, cagePosition))
      throw wrongType(UPDATE, name, 'apart from cagePosition', array);
    return array;
  }

  private refuseFreed(name: string, array: object): void {
    if (ArrayBuffer.isView(array) && this.storage.core.isFreed(array))
      throw new TypeError(`${UPDATE}: ${name} has been freed`);
  }
}
