import { checkIndices, checkNumbers, countItems } from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { Floats, Numbers } from '../../core/arguments/types.js';
import { Keys } from '../../core/arguments/values.js';
import { type Drawn, fillDrawn } from './drawn.js';
import { copyTriangles, type IndexAttribute, numbersOf, type VertexAttribute } from './model.js';

/** Arguments of {@link vertexNormals}. @public */
export interface VertexNormalsArguments {
  /** m, three a vertex, interleaved; or an attribute. */
  position: Numbers | VertexAttribute;
  /**
   * Three vertex indices a triangle, counter-clockwise seen from its front. With `null`, each three
   * vertices in order make one.
   */
  triangles: Numbers | IndexAttribute | null;
  /** One item a vertex. Overwritten. */
  out: Drawn;
}

const KEYS = new Keys(['position', 'triangles', 'out']);

function writeNormals(position: Numbers, triangles: Numbers, out: Floats): void {
  out.fill(0);
  for (let entry = 0; entry < triangles.length; entry += 3) {
    const a = 3 * triangles[entry];
    const b = 3 * triangles[entry + 1];
    const c = 3 * triangles[entry + 2];
    const ux = position[b] - position[a];
    const uy = position[b + 1] - position[a + 1];
    const uz = position[b + 2] - position[a + 2];
    const vx = position[c] - position[a];
    const vy = position[c + 1] - position[a + 1];
    const vz = position[c + 2] - position[a + 2];
    const x = uy * vz - uz * vy;
    const y = uz * vx - ux * vz;
    const z = ux * vy - uy * vx;
    for (let corner = entry; corner < entry + 3; corner++) {
      const at = 3 * triangles[corner];
      out[at] += x;
      out[at + 1] += y;
      out[at + 2] += z;
    }
  }
  for (let at = 0; at < out.length; at += 3) {
    const length = Math.sqrt(
      out[at] * out[at] + out[at + 1] * out[at + 1] + out[at + 2] * out[at + 2],
    );
    const scale = length > 0 ? 1 / length : 1;
    out[at] *= scale;
    out[at + 1] *= scale;
    out[at + 2] *= scale;
  }
}

/**
 * Unit normals for drawing: the mean of each vertex's triangles' normals, by area. A vertex with no
 * area gets zeros.
 * @public
 */
export function vertexNormals(args: VertexNormalsArguments): void {
  const call = 'vertexNormals';
  KEYS.check(call, 'the argument', args);
  const position = checkNumbers(call, 'position', numbersOf(call, 'position', args.position, 3));
  const count = countItems(call, 'position', position.length, 3);
  const triangles =
    args.triangles === null
      ? copyTriangles(call, null, count)
      : checkNumbers(call, 'triangles', numbersOf(call, 'triangles', args.triangles, 1));
  countItems(call, 'triangles', triangles.length, 3);
  checkIndices(call, 'triangles', triangles, count);
  fillDrawn(call, args.out, count, (out) => {
    if (out === position || args.out === args.position)
      throw wrongType(call, 'out', 'another array than position', args.out);
    writeNormals(position, triangles, out);
  });
}
