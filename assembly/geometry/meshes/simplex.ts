// The sizes of segments, triangles and tetrahedra. `corners` is the address of one's vertex
// indices.
import { indexAt } from '../../core/lanes/lists';
import { loadAxis, Operand } from '../../core/pack/operand';

/**
 * One component of the edge from an element's first corner to another. In f64, so that slivers keep
 * their size.
 */
export function edgeOf(position: Operand, corners: usize, corner: i32, axis: i32): f64 {
  const from = <f64>loadAxis<f32>(position, axis, indexAt(corners, 0));
  const to = <f64>loadAxis<f32>(position, axis, indexAt(corners, corner));
  return to - from;
}

/** One component of the cross product of the first two edges. */
function normalOf(position: Operand, corners: usize, axis: i32): f64 {
  const next = (axis + 1) % 3;
  const last = (axis + 2) % 3;
  return (
    edgeOf(position, corners, 1, next) * edgeOf(position, corners, 2, last) -
    edgeOf(position, corners, 1, last) * edgeOf(position, corners, 2, next)
  );
}

/** The length, area or volume of an element of `dim` + 1 corners, negative if it is mirrored. */
export function signedVolume(position: Operand, corners: usize): f64 {
  if (position.dim == 1) return edgeOf(position, corners, 1, 0);
  if (position.dim == 2) return normalOf(position, corners, 2) / 2;
  const alongX = edgeOf(position, corners, 3, 0) * normalOf(position, corners, 0);
  const alongY = edgeOf(position, corners, 3, 1) * normalOf(position, corners, 1);
  const alongZ = edgeOf(position, corners, 3, 2) * normalOf(position, corners, 2);
  return (alongX + alongY + alongZ) / 6;
}

/** The area of a triangle in 3D. */
export function areaOf(position: Operand, corners: usize): f64 {
  const x = normalOf(position, corners, 0);
  const y = normalOf(position, corners, 1);
  const z = normalOf(position, corners, 2);
  return sqrt<f64>(x * x + y * y + z * z) / 2;
}
