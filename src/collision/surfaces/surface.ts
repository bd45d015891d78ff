// Writes the boundary of a deforming solid into the pack, in the form that
// assembly/collision/surfaces/surface.ts describes.
import { Surface, SurfaceEdge, SurfaceFace } from '../../../build/generated/bindings.js';
import { setFields } from '../../core/system/fields.js';
import type { Storage } from '../../core/system/storage.js';

/** What a subject's module must export to have surfaces. */
export interface SurfaceExports {
  planSurface(surface: number): number;
  buildSurface(surface: number, leaves: number): void;
  itemTreeBytes(count: number): number;
}

/** Its vertices are given by their places in the rows. */
export interface Face {
  /** Counter-clockwise from outside: three, or two for a segment with the solid on its left. */
  corners: number[];
  /** The other corner of its element. */
  inner: number;
}

interface Edge {
  /** The face in which it runs forward, which side of that it is, and the other face. */
  left: number;
  side: number;
  right: number;
}

const ROW_BYTES = 16;
const SIDES = [SurfaceFace.edgeA, SurfaceFace.edgeB, SurfaceFace.edgeC];
/** `Surface.slack`, as a share of the mean edge. */
const SLACK = 0.15;

/** The edges between two triangles. */
function edgesOf(faces: Face[]): Edge[] {
  const unmatched = new Map<number, number>();
  const keyOf = (from: number, to: number): number => from * 2 ** 26 + to;
  const edges: Edge[] = [];
  faces.forEach(({ corners }, left) => {
    if (corners.length < 3) return;
    corners.forEach((from, side) => {
      const to = corners[(side + 1) % 3];
      const right = unmatched.get(keyOf(to, from));
      if (right === undefined) unmatched.set(keyOf(from, to), left);
      else edges.push({ left, side, right });
    });
  });
  return edges;
}

/** The slack that suits some faces, whose vertices are in rows at `restPosition`. 0 for none. */
export function slackOf({ core }: Storage, faces: Face[], restPosition: number): number {
  let sum = 0;
  for (const { corners } of faces) {
    corners.forEach((from, side) => {
      const to = corners[(side + 1) % corners.length];
      let squared = 0;
      for (let at = restPosition >> 2; at < (restPosition >> 2) + 3; at++)
        squared += (core.floats[at + 4 * to] - core.floats[at + 4 * from]) ** 2;
      sum += Math.sqrt(squared) / corners.length;
    });
  }
  return (SLACK * sum) / Math.max(faces.length, 1);
}

/** Gives a record its faces, edges and trees. Its `restPosition` must be filled in. */
export function storeSurface(
  storage: Storage<SurfaceExports>,
  surface: number,
  faces: Face[],
): void {
  const { exports, core } = storage;
  const edges = edgesOf(faces);
  const aligned = (bytes: number): number => ROW_BYTES * Math.ceil(bytes / ROW_BYTES);
  const faceTreeAt = faces.length * SurfaceFace.byteLength + edges.length * SurfaceEdge.byteLength;
  const edgeTreeAt = faceTreeAt + aligned(exports.itemTreeBytes(faces.length));
  const listedAt = edgeTreeAt + aligned(exports.itemTreeBytes(edges.length));
  const block = storage.bytes(listedAt + 8 * (Math.max(faces.length, edges.length) + 2));
  const faceAt = (index: number): number => block + index * SurfaceFace.byteLength;
  const edgeAt = (index: number): number => faceAt(faces.length) + index * SurfaceEdge.byteLength;
  const setWord = (address: number, value: number): void => void (core.words[address >> 2] = value);
  faces.forEach(({ corners: [a, b, c = b], inner }, index) => {
    setWord(faceAt(index) + SurfaceFace.a, a * ROW_BYTES);
    setWord(faceAt(index) + SurfaceFace.b, b * ROW_BYTES);
    setWord(faceAt(index) + SurfaceFace.c, c * ROW_BYTES);
    setWord(faceAt(index) + SurfaceFace.inner, inner * ROW_BYTES);
  });
  edges.forEach(({ left, side, right }, index) => {
    const { corners } = faces[left];
    setWord(edgeAt(index) + SurfaceEdge.a, corners[side] * ROW_BYTES);
    setWord(edgeAt(index) + SurfaceEdge.b, corners[(side + 1) % 3] * ROW_BYTES);
    setWord(edgeAt(index) + SurfaceEdge.left, faceAt(left));
    setWord(edgeAt(index) + SurfaceEdge.right, faceAt(right));
    setWord(faceAt(left) + SIDES[side], edgeAt(index));
  });
  setFields(storage, surface, {
    [Surface.faces]: faceAt(0),
    [Surface.faceCount]: faces.length,
    [Surface.edges]: edgeAt(0),
    [Surface.edgeCount]: edges.length,
    [Surface.faceTree]: block + faceTreeAt,
    [Surface.edgeTree]: block + edgeTreeAt,
    [Surface.listed]: block + listedAt,
  });
  exports.buildSurface(surface, storage.bytes(exports.planSurface(surface)));
}
