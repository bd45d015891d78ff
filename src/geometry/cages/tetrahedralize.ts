import { wrongValue } from '../../core/arguments/errors.js';
import { checkNumber, Keys, POSITIVE, type Rule } from '../../core/arguments/values.js';
import type { Mesh } from '../meshes/flat.js';
import { copyModel, type Model, MODEL_KEYS } from '../meshes/model.js';
import { boxAround } from './box-tree.js';
import { carve } from './carve.js';
import { fit } from './fit.js';
import { voteOnNodes } from './inside.js';
import { joinTetrahedra } from './join.js';
import { Lattice } from './lattice.js';
import { cornersOf, minus, pointsOf } from './points.js';
import { Surface } from './surface.js';

/** Options of {@link tetrahedralize}. The triangles may be wound either way. @public */
export interface TetrahedralizeOptions extends Model {
  /** About the length of the cage's edges, in m. A cube of this size holds 12 tetrahedra. */
  cellSize: number;
}

const CALL = 'tetrahedralize';
const KEYS = new Keys([...MODEL_KEYS, 'cellSize']);
/** The least gap between the surface and the cage's boundary, in cells. */
const MARGIN = 0.002;
const MOST_CELLS = 1 << 22;
const MOST_ELEMENTS = 1 << 20;
const ELEMENTS_A_NODE = 6;
/**
 * As shares of the largest coordinate: a few roundings of f32, and the finest cage that it can
 * hold.
 */
const LEAST_MARGIN = 1 / (1 << 22);
const LEAST_CELL = 1 / (1 << 16);
const COORDINATE: Rule = { least: -1e30, most: 1e30, text: 'a number from -1e30 to 1e30' };

function checkSurface(options: TetrahedralizeOptions): Surface {
  const { position, triangles } = copyModel(CALL, options, COORDINATE);
  const surface = new Surface(cornersOf(pointsOf(position), triangles, 3));
  const { low, high } = surface.bounds;
  if (!(Math.max(...minus(high, low)) > 1e-30)) {
    const given = triangles.length === 0 ? 'none' : 'only ones whose corners all coincide';
    throw new RangeError(`${CALL}: triangles must make a surface, got ${given}`);
  }
  return surface;
}

/** Refuses a cell size that gives more than `most` of something, and names one that would do. */
function checkCount(cellSize: number, count: number, most: number, what: string): void {
  if (count <= most) return;
  const enough = (1.1 * cellSize * Math.cbrt(count / most)).toPrecision(2);
  const allowed = `large enough to give at most ${most} ${what} (about ${enough} for this surface)`;
  throw wrongValue(CALL, 'cellSize', allowed, cellSize);
}

/**
 * A cage of well-shaped tetrahedra that encloses a closed surface and fits it closely. The surface
 * may be unwelded, cross itself or have small holes. Spread the cage into the options of
 * `SoftBody`, and draw the surface with {@link BoundSurface}.
 * @public
 */
export function tetrahedralize(options: TetrahedralizeOptions): Mesh {
  KEYS.check(CALL, 'options', options);
  const askedSize = checkNumber(CALL, 'cellSize', options.cellSize, POSITIVE);
  const surface = checkSurface(options);
  const { low, high } = surface.bounds;
  const largest = Math.max(...[...low, ...high].map(Math.abs));
  const finest = LEAST_CELL * largest;
  // A cell that is larger than the surface would only make the cage loose.
  const cellSize = Math.min(askedSize, Math.max(finest, ...minus(high, low)));
  const margin = Math.max(MARGIN * cellSize, LEAST_MARGIN * largest);

  const lattice = new Lattice(boxAround([low, high], 2 * margin), cellSize);
  checkCount(cellSize, lattice.cellCount, MOST_CELLS, 'cells in its bounding box');
  if (cellSize < finest) {
    const allowed = `at least ${finest} for a surface so far from the origin`;
    throw wrongValue(CALL, 'cellSize', allowed, cellSize);
  }
  const votes = voteOnNodes(lattice, surface.triangles);
  const nodesInside = votes.filter((vote) => vote > 0).length;
  checkCount(cellSize, ELEMENTS_A_NODE * nodesInside, MOST_ELEMENTS, 'tetrahedra');
  const kept = carve(lattice, surface, votes, margin);
  checkCount(cellSize, kept.size, MOST_ELEMENTS, 'tetrahedra');

  const cage = joinTetrahedra(lattice, kept);
  fit(cage, surface, cellSize, margin);
  return {
    dim: 3,
    position: new Float32Array(cage.points.flat()),
    elements: new Uint32Array(cage.tetrahedra.flat()),
  };
}
