// What the table needs to know of a CollisionMesh. The class registers itself here, so that code
// which only takes obstacles does not import it.
import { wrongType } from '../../core/arguments/errors.js';
import type { PackCore } from '../../core/pack/core.js';

/** A subject that reads the table of obstacles, in one pack. A `Storage` or a `Call` is one. */
export interface Reader {
  readonly core: PackCore;
  readonly exports: unknown;
}

export interface MeshLink {
  readonly core: PackCore;
  readonly exports: unknown;
  readonly dim: number;
  /** 0 once it is disposed. */
  address: number;
}

export const MESH_LINKS = new WeakMap<object, MeshLink>();

export function addressOfMesh(reader: Reader, call: string, mesh: object, dim: number): number {
  const link = MESH_LINKS.get(mesh);
  if (!link) throw wrongType(call, 'mesh', 'a CollisionMesh', mesh);
  if (link.core !== reader.core) throw new TypeError(`${call}: mesh belongs to another pack`);
  if (link.address === 0) throw new TypeError(`${call}: mesh has been disposed`);
  if (link.dim !== dim)
    throw new RangeError(`${call}: mesh must have dim ${dim}, got one of dim ${link.dim}`);
  if (!reader.core.linker.canCall(reader.exports, link.exports)) {
    throw new TypeError(
      `${call}: mesh cannot be used here, since this host compiled only one of the two to WebAssembly; create the pack with backend: 'js'. ${reader.core.fallbackReason}`,
    );
  }
  return link.address;
}
