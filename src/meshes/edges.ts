import { copyIndices } from '../arguments/copies.js';
import type { Numbers } from '../arguments/types.js';
import { checkNumber, Keys, orDefault, type Rule } from '../arguments/values.js';
import { MOST_VERTICES } from './limits.js';

/** Options of {@link meshSprings}. A kind of spring whose stiffness is 0 is left out. @public */
export interface MeshSpringsOptions {
  /** Three vertex indices a triangle, in either winding. Weld a mesh first if it has seams. */
  triangles: Numbers;
  /** N/m along each edge. Defaults to `Infinity`. */
  stretch?: number;
  /** N/m between the far corners of two triangles that share an edge. Defaults to 0. */
  bend?: number;
}

/** Spread it into the options of `SpringNetwork`. @public */
export interface MeshSprings {
  /** Indices of particles: a0, b0, a1, b1, … */
  springs: Uint32Array;
  /** N/m, one a spring. */
  stiffness: Float32Array;
}

export const STIFFNESS: Rule = {
  least: 0,
  most: Infinity,
  text: 'a number, 0 or more, or Infinity',
};
const KEYS = new Keys(['triangles', 'stretch', 'bend']);

/**
 * One spring for each edge of a triangle mesh, and then the bending springs. No two join the same
 * vertices.
 * @public
 */
export function meshSprings(options: MeshSpringsOptions): MeshSprings {
  const call = 'meshSprings';
  KEYS.check(call, 'options', options);
  const triangles = copyIndices(call, 'triangles', options.triangles, 3, MOST_VERTICES);
  const stretch = checkNumber(call, 'stretch', orDefault(options.stretch, Infinity), STIFFNESS);
  const bend = checkNumber(call, 'bend', orDefault(options.bend, 0), STIFFNESS);
  const springs: number[] = [];
  const stiffness: number[] = [];
  const hinges: number[][] = [];
  const farCorners = new Map<number, number>();
  /** Adds a spring, unless the pair has one; then it returns the corner that was noted with it. */
  function join(a: number, b: number, value: number, corner: number): number | undefined {
    const low = Math.min(a, b);
    const high = Math.max(a, b);
    const key = low * MOST_VERTICES + high;
    const known = farCorners.get(key);
    if (known !== undefined || a === b) return known;
    farCorners.set(key, corner);
    if (value === 0) return;
    springs.push(low, high);
    stiffness.push(value);
  }
  triangles.forEach((corner, entry) => {
    const first = entry - (entry % 3);
    const facing = join(
      triangles[first + ((entry + 1) % 3)],
      triangles[first + ((entry + 2) % 3)],
      stretch,
      corner,
    );
    if (facing !== undefined && bend > 0) hinges.push([facing, corner]);
  });
  for (const [a, b] of hinges) join(a, b, bend, 0);
  return { springs: new Uint32Array(springs), stiffness: new Float32Array(stiffness) };
}
