import type { CagesExports } from '../../../build/generated/bindings.js';
import { cagesCode } from '../../../build/generated/code.js';
import {
  checkLength,
  checkNumbers,
  checkOutput,
  checkValues,
  isAxisList,
} from '../../core/arguments/arrays.js';
import { copyIndices, copyVectors } from '../../core/arguments/copies.js';
import { wrongType, wrongValue } from '../../core/arguments/errors.js';
import type { DrawnFloats, Floats, Numbers, Vectors } from '../../core/arguments/types.js';
import { checkObject, FINITE, Keys } from '../../core/arguments/values.js';
import type { MeshSurfaceOptions } from '../meshes/surface.js';
import { makeDisposable } from '../../core/pack/disposable.js';
import type { Pack } from '../../core/pack/types.js';
import { Storage } from '../../core/system/storage.js';
import { bind, type Binding, type RestState } from './bind.js';

/** Options of {@link BoundSurface}. @public */
export interface BoundSurfaceOptions {
  /** Tetrahedra at rest, from {@link tetrahedralize} or elsewhere. */
  cage: MeshSurfaceOptions;
  /** The drawn vertices at rest, in m. One outside the cage follows the nearest tetrahedron. */
  position: Vectors;
  /** Their normals at rest. */
  normal?: Vectors | undefined;
}

/** The argument of {@link BoundSurface.update}. @public */
export interface BoundSurfaceUpdate {
  /** Where the cage's vertices are now, in m: a `SoftBody`'s `position`. */
  cagePosition: Vectors;
  /** m, three a drawn vertex. Overwritten. */
  position: DrawnFloats;
  /** Three a drawn vertex, if it was bound with normals. Overwritten with unit normals. */
  normal?: DrawnFloats | undefined;
}

const NAME = 'BoundSurface';
const UPDATE = 'BoundSurface.update';
const KEYS = new Keys(['cage', 'position', 'normal']);
const UPDATE_KEYS = new Keys(['cagePosition', 'position', 'normal']);

function checkOptions(options: BoundSurfaceOptions): RestState {
  KEYS.check(NAME, 'options', options);
  const { cage } = options;
  checkObject(NAME, 'cage', cage);
  if (cage.dim !== 3) throw wrongValue(NAME, 'cage.dim', '3', cage.dim);
  const cagePosition = copyVectors(NAME, 'cage.position', cage.position, 3);
  const elements = copyIndices(NAME, 'cage.elements', cage.elements, 4, cagePosition.length / 3);
  const position = copyVectors(NAME, 'position', options.position, 3);
  const normal =
    options.normal === undefined
      ? undefined
      : copyVectors(NAME, 'normal', options.normal, 3, position.length / 3);
  return { cagePosition, elements, position, normal };
}

function overlap(a: Floats, b: Numbers): boolean {
  if (!ArrayBuffer.isView(b) || a.buffer !== b.buffer) return false;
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

  constructor(pack: Pack, options: BoundSurfaceOptions) {
    const storage = new Storage(pack, NAME, cagesCode);
    this.storage = storage;
    this.binding = storage.build(() => bind(NAME, storage, checkOptions(options)));
    makeDisposable(this);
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

    binding.cagePosition.set(cagePosition);
    storage.exports.moveSurface(binding.record, normal ? 1 : 0);
    position.set(binding.position);
    if (normal && binding.normal) normal.set(binding.normal);
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  private checkCagePosition(value: unknown): Numbers {
    const name = 'cagePosition';
    const count = this.binding.cagePosition.length / 3;
    if (isAxisList(value)) return copyVectors(UPDATE, name, value, 3, count);
    const numbers = checkNumbers(UPDATE, name, value);
    checkLength(UPDATE, name, numbers.length, count, 3);
    this.refuseFreed(name, numbers);
    if (this.storage.core.checks) checkValues(UPDATE, name, numbers, FINITE);
    return numbers;
  }

  private checkDrawn(name: string, value: unknown, cagePosition: Numbers): Floats {
    const array = checkOutput(UPDATE, name, value);
    checkLength(UPDATE, name, array.length, this.binding.position.length / 3, 3);
    this.refuseFreed(name, array);
    if (overlap(array, cagePosition))
      throw wrongType(UPDATE, name, 'apart from cagePosition', array);
    return array;
  }

  private refuseFreed(name: string, array: Numbers): void {
    if (ArrayBuffer.isView(array) && this.storage.core.isFreed(array))
      throw new TypeError(`${UPDATE}: ${name} has been freed`);
  }
}
