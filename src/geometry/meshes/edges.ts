import { copyIndices } from '../../core/arguments/copies.js';
import type { Numbers } from '../../core/arguments/types.js';
import { checkNumber, Keys, orDefault, type Rule } from '../../core/arguments/values.js';
import { MOST_VERTICES } from './limits.js';

/** Options of {@link meshSprings}. A kind of spring whose stiffness is 0 is left out. @public */
export interface MeshSpringsOptions {
  /** Three vertex indices a triangle, in either winding. Weld a mesh first if it has seams. */
  triangles: Numbers;
  /** N/m along each edge. Defaults to `Infinity`. */
  stretch?: number | undefined;
  /** N/m between the far corners of two triangles that share an edge. Defaults to 0. */
  bend?: number | undefined;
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

/** One number for a pair of vertices, in either order. */
const keyOf = (a: number, b: number): number => Math.min(a, b) * MOST_VERTICES + Math.max(a, b);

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
  function addSpring(a: number, b: number, value: number): void {
    if (value === 0) return;
    springs.push(Math.min(a, b), Math.max(a, b));
    stiffness.push(value);
  }

  /** For each edge, the third corner of the first triangle that had it. */
  const farCorners = new Map<number, number>();
  /** The far corners of two triangles that share an edge. */
  const hinges: [number, number][] = [];
  triangles.forEach((corner, entry) => {
    const first = entry - (entry % 3);
    const a = triangles[first + ((entry + 1) % 3)];
    const b = triangles[first + ((entry + 2) % 3)];
    if (a === b) return;
    const facing = farCorners.get(keyOf(a, b));
    if (facing === undefined) {
      farCorners.set(keyOf(a, b), corner);
      addSpring(a, b, stretch);
    } else if (bend > 0) {
      hinges.push([facing, corner]);
    }
  });

  const bent = new Set<number>();
  for (const [a, b] of hinges) {
    const key = keyOf(a, b);
    if (a === b || farCorners.has(key) || bent.has(key)) continue;
    bent.add(key);
    addSpring(a, b, bend);
  }
  return { springs: new Uint32Array(springs), stiffness: new Float32Array(stiffness) };
}
