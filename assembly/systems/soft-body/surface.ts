// The body's boundary, for the options that need it. In 2D a face is a segment.
import { cross, makeRow, norm, over, Row, zeroRow } from '../../core/lanes/rows';

@unmanaged export class SkinFace {
  /** Outward unit normals, where the stage begins and after the move. */
  startNormal: Row;
  endNormal: Row;
  /** Counter-clockwise from outside. A segment has the solid on its left, and its end twice. */
  a: usize;
  b: usize;
  c: usize;
  /** The other corner of its element. */
  inner: usize;
}

@unmanaged export class SkinEdge {
  /** Unit vectors square to it, along each of its faces, where the stage begins. */
  intoLeft: Row;
  intoRight: Row;
  a: usize;
  b: usize;
  /** The left one goes from `a` to `b`. */
  left: SkinFace;
  right: SkinFace;
}

@unmanaged export class Skin {
  faces: usize;
  faceCount: i32;
  edges: usize;
  edgeCount: i32;
  /** For each vertex and then each edge, the signed distance to the nearest part that faces it. */
  nearest: usize;
  /** See self-search.ts. */
  search: usize;
}

@inline export function faceAt(surface: Skin, index: i32): SkinFace {
  return changetype<SkinFace>(surface.faces + <usize>index * offsetof<SkinFace>());
}

@inline export function edgeAt(surface: Skin, index: i32): SkinEdge {
  return changetype<SkinEdge>(surface.edges + <usize>index * offsetof<SkinEdge>());
}

/** Zero for a row of no length. */
@inline export function unit(row: Row): Row {
  const length = norm(row);
  return length > 0 ? over(row, length) : zeroRow();
}

/**
 * The outward normal of a face with these sides from its first corner. It is not of unit length.
 */
@inline export function normalOf(toB: Row, toC: Row, dim: i32): Row {
  return cross(toB, dim == 3 ? toC : makeRow(0, 0, 1));
}
