// Writes the set-up's lists and trees into the pack, in the form that
// assembly/systems/soft-body/state/body.ts describes.
import { Front, Link, Solver, Tree } from '../../../../build/generated/bindings.js';
import { setFields } from '../../../core/system/fields.js';
import type { Storage } from '../../../core/system/storage.js';
import type { Dissection, Part } from './dissection.js';
import { flatten, type Links } from './graph.js';

export const storeList = (storage: Storage, list: ArrayLike<number>): number =>
  storage.i32(list).byteOffset;

/**
 * Where each of some runs starts if they are laid end to end from `start`, and where the last ends.
 */
export function startsOf(lengths: number[], start = 0): number[] {
  return [start, ...lengths.map((length) => (start += length))];
}

export function storeLinks(storage: Storage, links: Links): number {
  const flat = flatten(links);
  const stored = storage.f32(flat);
  for (let entry = 0; entry < flat.length; entry += 2) {
    storage.core.words[(stored.byteOffset + Link.offset) / 4 + entry] =
      flat[entry] * Solver.vertexBytes;
  }
  return storeList(
    storage,
    startsOf(
      links.map((row) => 4 * row.length),
      stored.byteOffset,
    ),
  );
}

const triangleBytes = (tiles: number): number => (tiles * (tiles + 1) * Solver.tileBytes) / 2;

/**
 * Returns the tree's address, and that of each node's front. With a `dim` of 0, the fronts have no
 * rows, and so no room for a factor.
 */
export function storeTree(
  storage: Storage,
  { levels, order }: Dissection,
  dim: number,
): { tree: number; frontOfNode: Int32Array } {
  const ownTiles = (part: Part): number => Math.ceil((dim * (part.end - part.begin)) / 4);
  const boundaryTiles = (part: Part): number => Math.ceil((dim * part.boundary.length) / 4);
  const parts = flatten(levels);
  const fronts = storage.bytes(parts.length * Front.byteLength);
  const frontOf = new Map(parts.map((part, index) => [part, fronts + index * Front.byteLength]));
  const frontOfNode = new Int32Array(order.length);
  frontOf.forEach((front, { begin, end }) => frontOfNode.fill(front, begin, end));
  // An update is used up one level higher, so odd and even levels take turns with two areas.
  const updates = levels.map((level) =>
    startsOf(level.map((part) => triangleBytes(boundaryTiles(part)))),
  );
  const areas = [0, 1].map((parity) =>
    storage.bytes(
      Math.max(
        0,
        ...updates.map((starts, depth) => (depth % 2 === parity ? starts[starts.length - 1] : 0)),
      ),
    ),
  );
  levels.forEach((level, depth) =>
    level.forEach((part, index) => {
      const { begin, end, boundary, children } = part;
      const own = ownTiles(part);
      const tiles = own + boundaryTiles(part);
      const front = frontOf.get(part) as number;
      setFields(storage, front, {
        [Front.index]: (front - fronts) / Front.byteLength,
        [Front.begin]: begin,
        [Front.end]: end,
      });
      if (dim === 0) return;
      setFields(storage, front, {
        [Front.ownTiles]: own,
        [Front.tiles]: tiles,
        [Front.boundary]: storeList(storage, boundary),
        [Front.boundaryNodes]: boundary.length,
        [Front.firstChild]: frontOf.get(children[0]) ?? 0,
        [Front.secondChild]: frontOf.get(children[1]) ?? 0,
        [Front.values]: storage.bytes(16 * tiles),
        [Front.panel]: storage.bytes(triangleBytes(tiles) - triangleBytes(tiles - own)),
        [Front.update]: areas[depth % 2] + updates[depth][index],
      });
      for (const child of children) {
        const rows: number[] = [];
        let place = 0;
        for (const node of child.boundary) {
          while (boundary[place] < node) place++;
          for (let axis = 0; axis < dim; axis++)
            rows.push(4 * (axis + (node < end ? dim * (node - begin) : 4 * own + dim * place)));
        }
        setFields(storage, frontOf.get(child) as number, {
          [Front.parent]: front,
          [Front.parentRows]: storeList(storage, rows),
        });
      }
    }),
  );
  const tree = setFields(storage, storage.bytes(Tree.byteLength), {
    [Tree.levels]: storeList(
      storage,
      startsOf(
        levels.map((level) => level.length * Front.byteLength),
        fronts,
      ),
    ),
    [Tree.depth]: levels.length,
  });
  return { tree, frontOfNode };
}
