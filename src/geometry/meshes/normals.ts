import {
  checkIndices,
  checkLength,
  checkNumbers,
  checkOutput,
  countItems,
} from '../../core/arguments/arrays.js';
import { wrongType } from '../../core/arguments/errors.js';
import type { DrawnFloats, Numbers } from '../../core/arguments/types.js';
import { Keys } from '../../core/arguments/values.js';

/** Arguments of {@link vertexNormals}. @public */
export interface VertexNormalsArguments {
  /** m, three a vertex, interleaved. */
  position: Numbers;
  /** Three vertex indices a triangle, counter-clockwise seen from its front. */
  triangles: Numbers;
  /** Three a vertex. Overwritten. */
  out: DrawnFloats;
}

const KEYS = new Keys(['position', 'triangles', 'out']);

/**
 * Unit normals for drawing: the mean of each vertex's triangles' normals, by area. A vertex with no
 * area gets zeros.
 * @public
 */
export function vertexNormals(args: VertexNormalsArguments): void {
  const call = 'vertexNormals';
  KEYS.check(call, 'the argument', args);
  const position = checkNumbers(call, 'position', args.position);
  const triangles = checkNumbers(call, 'triangles', args.triangles);
  const out = checkOutput(call, 'out', args.out);
  const count = countItems(call, 'position', position.length, 3);
  countItems(call, 'triangles', triangles.length, 3);
  checkIndices(call, 'triangles', triangles, count);
  checkLength(call, 'out', out.length, count, 3);
  if (out === position) throw wrongType(call, 'out', 'another array than position', out);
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
