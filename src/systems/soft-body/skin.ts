// Writes the body's boundary into the pack, in the form that assembly/systems/soft-body/surface.ts
// describes.
import {
  Picked,
  SelfSearch,
  Shell,
  Skin,
  SkinEdge,
  SkinFace,
  Solver,
  type SoftBodyExports,
} from '../../../build/generated/bindings.js';
import { meshSurface } from '../../geometry/meshes/surface.js';
import type { Storage } from '../../core/system/storage.js';
import type { Dissection } from './layout/dissection.js';
import { boundsOf, listOf } from './layout/graph.js';
import type { Settings } from './options.js';
import { setFields } from './layout/records.js';

/** The body is searched this far from its surface, as a share of the surface's mean edge. */
const MARGIN = 0.1;

/** The faces by rank, piece by piece, in an order that keeps neighbours together. */
function facesOf(
  { dim, position, elements }: Settings,
  rank: Int32Array,
  pieceOf: Int32Array,
): number[][] {
  const corners = meshSurface({ dim, position, elements });
  const faces = listOf(corners.length / dim, (face) =>
    listOf(dim, (corner) => rank[corners[dim * face + corner]]),
  );
  const turned = faces.map((face) => {
    const first = dim === 3 ? face.indexOf(Math.min(...face)) : 0;
    return face.map((_, corner) => face[(first + corner) % dim]);
  });
  return turned.sort((a, b) => pieceOf[a[0]] - pieceOf[b[0]] || a[0] - b[0] || a[1] - b[1]);
}

/** For each face, the corner of its element that it lacks. */
function innerCornersOf(
  faces: number[][],
  { dim, elements }: Settings,
  rank: Int32Array,
): number[] {
  const elementsAt: number[][][] = listOf(rank.length, () => []);
  for (let entry = 0; entry < elements.length; entry += dim + 1) {
    const element = listOf(dim + 1, (corner) => rank[elements[entry + corner]]);
    for (const vertex of element) elementsAt[vertex].push(element);
  }
  return faces.map((face) => {
    const owner = elementsAt[face[0]].find((element) =>
      face.every((vertex) => element.includes(vertex)),
    );
    return (owner as number[]).find((vertex) => !face.includes(vertex)) as number;
  });
}

interface Edge {
  a: number;
  b: number;
  left: number;
  right: number;
}

/** The edges between two triangles. `left` is the face in which it goes from `a` to `b`. */
function edgesOf(faces: number[][], count: number): Edge[] {
  const unmatched = new Map<number, number>();
  const edges: Edge[] = [];
  faces.forEach((face, left) =>
    face.forEach((a, corner) => {
      const b = face[(corner + 1) % 3];
      const right = unmatched.get(b * count + a);
      if (right === undefined) unmatched.set(a * count + b, left);
      else edges.push({ a, b, left, right });
    }),
  );
  return edges;
}

function storeShells(
  storage: Storage,
  { dim, position }: Settings,
  order: number[],
  pieces: number,
  pieceOf: Int32Array,
  faces: number[][],
  edges: Edge[],
): number {
  const { floats } = storage.core;
  const shells = storage.bytes(pieces * Shell.byteLength);
  let face = 0;
  let edge = 0;
  for (let piece = 0; piece < pieces; piece++) {
    const firstFace = face;
    const firstEdge = edge;
    let length = 0;
    for (; face < faces.length && pieceOf[faces[face][0]] === piece; face++)
      length += boundsOf([order[faces[face][0]], order[faces[face][1]]], position, dim).diagonal;
    while (edge < edges.length && pieceOf[edges[edge].a] === piece) edge++;
    const shell = setFields(storage, shells + piece * Shell.byteLength, {
      [Shell.firstFace]: firstFace,
      [Shell.endFace]: face,
      [Shell.firstEdge]: firstEdge,
      [Shell.endEdge]: edge,
    });
    floats[(shell + Shell.margin) >> 2] = (MARGIN * length) / Math.max(face - firstFace, 1);
  }
  return shells;
}

/** `items` bounds the vertices, the faces and the edges. */
function storeSearch(
  storage: Storage<SoftBodyExports>,
  shells: number,
  pieces: number,
  items: number,
): number {
  const picked = (): number =>
    setFields(storage, storage.bytes(Picked.byteLength), {
      [Picked.items]: storage.bytes(4 * items),
      [Picked.corners]: storage.bytes(12 * (items + 1)),
    });
  const mostPiecePairs = 64 * pieces;
  const mostPairs = 16 * items;
  return setFields(storage, storage.bytes(SelfSearch.byteLength), {
    [SelfSearch.shells]: shells,
    [SelfSearch.lows]: storage.bytes(pieces * Solver.vertexBytes),
    [SelfSearch.highs]: storage.bytes(pieces * Solver.vertexBytes),
    [SelfSearch.first]: picked(),
    [SelfSearch.second]: picked(),
    [SelfSearch.work]: storage.bytes(storage.exports.softBodySearchBytes(items)),
    [SelfSearch.piecePairs]: storage.bytes(8 * mostPiecePairs),
    [SelfSearch.mostPiecePairs]: mostPiecePairs,
    [SelfSearch.found]: storage.bytes(8 * mostPairs),
    [SelfSearch.kept]: storage.bytes(8 * mostPairs),
    [SelfSearch.mostPairs]: mostPairs,
  });
}

export function storeSkin(
  storage: Storage<SoftBodyExports>,
  settings: Settings,
  { order, rank }: Dissection,
  pieces: number[][],
): number {
  const pieceOf = new Int32Array(rank.length);
  pieces.forEach((piece, index) => piece.forEach((vertex) => (pieceOf[rank[vertex]] = index)));
  const { dim, selfCollision } = settings;
  const faces = facesOf(settings, rank, pieceOf);
  const innerCorners = innerCornersOf(faces, settings, rank);
  const edges = selfCollision && dim === 3 ? edgesOf(faces, rank.length) : [];
  const faceRecords = storage.bytes(faces.length * SkinFace.byteLength);
  const edgeRecords = storage.bytes(edges.length * SkinEdge.byteLength);
  const faceAt = (index: number): number => faceRecords + index * SkinFace.byteLength;
  faces.forEach(([a, b, c = b], index) =>
    setFields(storage, faceAt(index), {
      [SkinFace.a]: a * Solver.vertexBytes,
      [SkinFace.b]: b * Solver.vertexBytes,
      [SkinFace.c]: c * Solver.vertexBytes,
      [SkinFace.inner]: innerCorners[index] * Solver.vertexBytes,
    }),
  );
  edges.forEach(({ a, b, left, right }, index) =>
    setFields(storage, edgeRecords + index * SkinEdge.byteLength, {
      [SkinEdge.a]: a * Solver.vertexBytes,
      [SkinEdge.b]: b * Solver.vertexBytes,
      [SkinEdge.left]: faceAt(left),
      [SkinEdge.right]: faceAt(right),
    }),
  );
  const items = Math.max(rank.length, faces.length, edges.length);
  const shells = storeShells(storage, settings, order, pieces.length, pieceOf, faces, edges);
  return setFields(storage, storage.bytes(Skin.byteLength), {
    [Skin.search]: selfCollision ? storeSearch(storage, shells, pieces.length, items) : 0,
    [Skin.faces]: faceRecords,
    [Skin.faceCount]: faces.length,
    [Skin.edges]: edgeRecords,
    [Skin.edgeCount]: edges.length,
    [Skin.nearest]: storage.bytes(4 * (rank.length + edges.length)),
  });
}
