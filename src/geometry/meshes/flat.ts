import { checkPoint } from '../../core/arguments/arrays.js';
import type { Numbers, VectorLike } from '../../core/arguments/types.js';
import {
  checkInteger,
  checkNumber,
  FINITE,
  Keys,
  orDefault,
  POSITIVE,
} from '../../core/arguments/values.js';
import { checkVertexCount, MOST_VERTICES } from './limits.js';
import { cosineAndSine } from './turn.js';

/** Triangles in 2D or tetrahedra in 3D. Spread it into the options of `SoftBody`. @public */
export interface Mesh {
  /** 2 or 3. */
  dim: number;
  /** m, interleaved. */
  position: Float32Array;
  /** `dim` + 1 vertex indices an element, positively oriented. */
  elements: Uint32Array;
}

/** Options of {@link gridMesh}. @public */
export interface GridMeshOptions {
  /** Vertices along x and y, at least 2 each. */
  shape: Numbers;
  /** The lower left corner, in m. Defaults to (0, 0). */
  min?: VectorLike | undefined;
  /** The upper right corner, in m. Defaults to (1, 1). */
  max?: VectorLike | undefined;
}

/** Options of {@link discMesh}. @public */
export interface DiscMeshOptions {
  /** m. */
  radius: number;
  /** Vertices on the rim, at least 3. */
  segments: number;
  /** m. Defaults to the origin. */
  center?: VectorLike | undefined;
}

const GRID_KEYS = new Keys(['shape', 'min', 'max']);
const DISC_KEYS = new Keys(['radius', 'segments', 'center']);

/**
 * A rectangle of triangles. x runs fastest, row 0 is the bottom, and each diagonal joins lower
 * right to upper left.
 * @public
 */
export function gridMesh(options: GridMeshOptions): Mesh {
  const call = 'gridMesh';
  GRID_KEYS.check(call, 'options', options);
  const [columns, rows] = checkVertexCount(call, options.shape, 2);
  const min = checkPoint(call, 'min', orDefault(options.min, [0, 0]), 2, FINITE);
  const max = checkPoint(call, 'max', orDefault(options.max, [1, 1]), 2, FINITE);
  for (const axis of [0, 1])
    checkNumber(call, `max[${axis}] - min[${axis}]`, max[axis] - min[axis], POSITIVE);
  const position = new Float32Array(2 * columns * rows);
  const elements = new Uint32Array(6 * (columns - 1) * (rows - 1));
  for (let row = 0, vertex = 0, entry = 0; row < rows; row++) {
    for (let column = 0; column < columns; column++, vertex++) {
      position[2 * vertex] = min[0] + ((max[0] - min[0]) * column) / (columns - 1);
      position[2 * vertex + 1] = min[1] + ((max[1] - min[1]) * row) / (rows - 1);
      if (row === rows - 1 || column === columns - 1) continue;
      elements.set(
        [vertex, vertex + 1, vertex + columns, vertex + 1, vertex + columns + 1, vertex + columns],
        entry,
      );
      entry += 6;
    }
  }
  return { dim: 2, position, elements };
}

/**
 * A fan of triangles. Vertex 0 is the centre, and the rim runs counter-clockwise from +x.
 * @public
 */
export function discMesh(options: DiscMeshOptions): Mesh {
  const call = 'discMesh';
  DISC_KEYS.check(call, 'options', options);
  const radius = checkNumber(call, 'radius', options.radius, POSITIVE);
  const segments = checkInteger(call, 'segments', options.segments, 3, MOST_VERTICES - 1);
  const center = checkPoint(call, 'center', orDefault(options.center, [0, 0]), 2, FINITE);
  const position = new Float32Array(2 * (segments + 1));
  const elements = new Uint32Array(3 * segments);
  position.set(center);
  for (let segment = 0; segment < segments; segment++) {
    const [cosine, sine] = cosineAndSine((2 * Math.PI * segment) / segments);
    position.set([center[0] + radius * cosine, center[1] + radius * sine], 2 * segment + 2);
    elements.set([0, 1 + segment, 1 + ((segment + 1) % segments)], 3 * segment);
  }
  return { dim: 2, position, elements };
}
