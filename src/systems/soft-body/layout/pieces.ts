// Writes the mesh's pieces, each with its boundary, and the search for their contacts.
import {
  Meets,
  Piece,
  Solid,
  Solver,
  Spring,
  Surface,
  Vector,
  type SoftBodyExports,
} from '../../../../build/generated/bindings.js';
import { ContactSearch } from '../../../collision/surfaces/search.js';
import { slackOf, storeSurface, type Face } from '../../../collision/surfaces/surface.js';
import { setFields } from '../../../core/system/fields.js';
import type { Storage } from '../../../core/system/storage.js';
import { meshSurface } from '../../../geometry/meshes/surface.js';
import type { Settings } from '../options.js';
import { boundsOf, listOf } from './graph.js';

/** How a mesh has been ordered. Each piece's ranks follow those of the last. */
export interface Ordering {
  pieces: number[][];
  rank: Int32Array;
  /** By the user's vertex. */
  pieceOf: Int32Array;
  elementsAt: number[][];
}

/** Each piece's faces, by rank. */
function facesOf({ dim, position, elements }: Settings, ordering: Ordering): Face[][] {
  const { pieces, rank, pieceOf, elementsAt } = ordering;
  const faces = pieces.map((): Face[] => []);
  const boundary = meshSurface({ dim, position, elements });
  for (let entry = 0; entry < boundary.length; entry += dim) {
    const corners = [...boundary.subarray(entry, entry + dim)];
    for (const element of elementsAt[corners[0]]) {
      const others = elements
        .subarray(element * (dim + 1), (element + 1) * (dim + 1))
        .filter((vertex) => !corners.includes(vertex));
      if (others.length > 1) continue;
      faces[pieceOf[corners[0]]].push({
        corners: corners.map((vertex) => rank[vertex]),
        inner: rank[others[0]],
      });
      break;
    }
  }
  return faces;
}

function meetsOf({ hasObstacles, surfaceContact, selfCollision }: Settings): number {
  const obstacles = Meets.obstacles | (surfaceContact ? Meets.obstaclesWithFaces : 0);
  return (hasObstacles ? obstacles : 0) | (selfCollision ? Meets.itself | Meets.others : 0);
}

/** `addressOf(Vector.rest)` must be filled in. `size` is the diagonal of the smallest piece. */
export function storePieces(
  storage: Storage<SoftBodyExports>,
  body: number,
  settings: Settings,
  ordering: Ordering,
  addressOf: (vector: Vector) => number,
): { records: number[]; pieceOf: Uint32Array; search: ContactSearch; size: number } {
  const { dim, position, youngsModulus, density } = settings;
  const { pieces, rank, elementsAt } = ordering;
  const stride = Solver.vertexBytes * Math.ceil(Piece.byteLength / Solver.vertexBytes);
  const first = storage.bytes(pieces.length * stride);
  const records = listOf(pieces.length, (index) => first + index * stride);
  const faces = facesOf(settings, ordering);
  const slacks = faces.map((own) => slackOf(storage, own, addressOf(Vector.rest)));
  // A vertex that no element uses has no length of its own.
  const anySlack = slacks.reduce((most, slack) => Math.max(most, slack), 0) || 1;
  const pieceOf = storage.u32(rank.length);
  const { floats } = storage.core;
  let leastSize = Infinity;
  let begin = 0;
  pieces.forEach((piece, index) => {
    const record = setFields(storage, records[index], {
      [Surface.id]: index,
      [Surface.begin]: begin * Solver.vertexBytes,
      [Surface.end]: (begin + piece.length) * Solver.vertexBytes,
      [Surface.position]: addressOf(Vector.searched),
      [Surface.moved]: addressOf(Vector.searchedMove),
      [Surface.move]: addressOf(Vector.move),
      [Surface.velocity]: addressOf(Vector.velocity),
      [Surface.inverseMass]: addressOf(Vector.inverseMass),
      [Surface.restPosition]: addressOf(Vector.rest),
      [Surface.lift]: addressOf(Vector.lift),
      [Surface.sighted]: addressOf(Vector.sighted),
      [Surface.normal]: addressOf(Vector.normal),
    });
    pieceOf.fill(record, begin, (begin += piece.length));
    storeSurface(storage, record, faces[index]);

    let squaredSpeed = Infinity;
    for (const vertex of piece)
      for (const element of elementsAt[vertex])
        squaredSpeed = Math.min(squaredSpeed, youngsModulus[element] / density[element]);
    const waveSpeed = piece.length > 1 ? Math.sqrt(squaredSpeed) : anySlack;
    const size = boundsOf(piece, position, dim).diagonal;
    if (piece.length > 1) leastSize = Math.min(leastSize, size);
    floats[(record + Piece.size) >> 2] = size;
    floats[(record + Piece.waveSpeed) >> 2] = waveSpeed;
    floats[(record + Surface.slack) >> 2] = slacks[index] || anySlack;
    floats[(record + Surface.friction) >> 2] = settings.friction;
  });
  const search = new ContactSearch(storage, records, meetsOf(settings), Spring.byteLength);
  setFields(storage, body, {
    [Solid.search]: search.address,
    [Solid.pieceCount]: pieces.length,
    [Solid.pieceOf]: pieceOf.byteOffset,
  });
  return { records, pieceOf, search, size: leastSize < Infinity ? leastSize : 0 };
}
