import { checkPoint } from '../../core/arguments/arrays.js';
import type { Numbers, VectorLike } from '../../core/arguments/types.js';
import { checkNumber, FINITE, Keys, orDefault } from '../../core/arguments/values.js';
import { STIFFNESS, type MeshSprings } from './edges.js';
import { gridMesh } from './flat.js';
import { checkVertexCount } from './limits.js';

/** Options of {@link clothMesh}. A kind of spring whose stiffness is 0 is left out. @public */
export interface ClothMeshOptions {
  /** Particles in a row, and rows: at least 2 each. */
  shape: Numbers;
  /** Where particle 0 is, in m. Defaults to (0, 0, 0). */
  origin?: VectorLike | undefined;
  /** From the first particle of a row to its last, in m. Defaults to (1, 0, 0). */
  across?: VectorLike | undefined;
  /** From the first row to the last, in m. Defaults to (0, 0, 1). */
  down?: VectorLike | undefined;
  /** N/m between neighbours in a row or a column. Defaults to `Infinity`. */
  stretch?: number | undefined;
  /** N/m along both diagonals of each cell. Defaults to 10. */
  shear?: number | undefined;
  /** N/m between particles two apart in a row or a column. Defaults to 0. */
  bend?: number | undefined;
}

/**
 * A sheet. Take out `uv`, which is for drawing, and spread the rest into the
 * options of `SpringNetwork`.
 * @public
 */
export interface ClothMesh extends MeshSprings {
  /** 3. */
  dim: number;
  /** m, interleaved, row by row. */
  position: Float32Array;
  /** Three particles a triangle, facing along `across` × `down`. */
  triangles: Uint32Array;
  /** Two a particle, from 0 to 1 along `across` and `down`. */
  uv: Float32Array;
}

const KEYS = new Keys(['shape', 'origin', 'across', 'down', 'stretch', 'shear', 'bend']);

/**
 * A rectangle of cloth. Its stretch springs come first, then its shear springs, then its bending
 * springs.
 * @public
 */
export function clothMesh(options: ClothMeshOptions): ClothMesh {
  const call = 'clothMesh';
  KEYS.check(call, 'options', options);
  const shape = checkVertexCount(call, options.shape, 2);
  const [columns, rows] = shape;
  const point = (name: 'origin' | 'across' | 'down', fallback: Numbers): Numbers =>
    checkPoint(call, name, orDefault(options[name], fallback), 3, FINITE);
  const origin = point('origin', [0, 0, 0]);
  const across = point('across', [1, 0, 0]);
  const down = point('down', [0, 0, 1]);
  const springs: number[] = [];
  const stiffness: number[] = [];
  /** Each offset is in columns and rows. */
  function join(
    name: 'stretch' | 'shear' | 'bend',
    fallback: number,
    ...offsets: number[][]
  ): void {
    const value = checkNumber(call, name, orDefault(options[name], fallback), STIFFNESS);
    if (value === 0) return;
    for (const [right, below] of offsets) {
      for (let particle = 0; particle < columns * (rows - below); particle++) {
        const column = (particle % columns) + right;
        if (column < 0 || column >= columns) continue;
        springs.push(particle, particle + right + below * columns);
        stiffness.push(value);
      }
    }
  }
  join('stretch', Infinity, [1, 0], [0, 1]);
  join('shear', 10, [1, 1], [-1, 1]);
  join('bend', 0, [2, 0], [0, 2]);
  const position = new Float32Array(3 * columns * rows).map((_, entry) => {
    const axis = entry % 3;
    const particle = Math.floor(entry / 3);
    return (
      origin[axis] +
      (across[axis] * (particle % columns)) / (columns - 1) +
      (down[axis] * Math.floor(particle / columns)) / (rows - 1)
    );
  });
  const { position: uv, elements: triangles } = gridMesh({ shape });
  return {
    dim: 3,
    position,
    springs: new Uint32Array(springs),
    stiffness: new Float32Array(stiffness),
    triangles,
    uv,
  };
}
