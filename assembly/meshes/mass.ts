import { addressOf, addTo, KernelCall, loadAxis, Operand } from '../pack/operand';

@unmanaged export class MassCall extends KernelCall {
  elements: Operand;
  position: Operand;
  density: Operand;
  mass: Operand;
}

/**
 * One component of the edge from an element's first corner to another. In f64, so that slivers keep
 * their size.
 */
export function edgeOf(position: Operand, corners: usize, corner: i32, axis: i32): f64 {
  return (
    <f64>loadAxis<f32>(position, axis, load<i32>(corners + ((<usize>corner) << 2))) -
    <f64>loadAxis<f32>(position, axis, load<i32>(corners))
  );
}

/**
 * The length, area or volume of a simplex, negative if it is mirrored. `corners` is the address of
 * its indices.
 */
export function signedVolume(position: Operand, corners: usize): f64 {
  const ax = edgeOf(position, corners, 1, 0);
  const ay = edgeOf(position, corners, 1, 1);
  const az = edgeOf(position, corners, 1, 2);
  if (position.dim == 1) return ax;
  const bx = edgeOf(position, corners, 2, 0);
  const by = edgeOf(position, corners, 2, 1);
  const bz = edgeOf(position, corners, 2, 2);
  if (position.dim == 2) return (ax * by - ay * bx) / 2;
  const cx = edgeOf(position, corners, 3, 0);
  const cy = edgeOf(position, corners, 3, 1);
  const cz = edgeOf(position, corners, 3, 2);
  return (cx * (ay * bz - az * by) + cy * (az * bx - ax * bz) + cz * (ax * by - ay * bx)) / 6;
}

/** Adds an equal share of each element's mass to each of its corners. */
export function lumpedMass(call: MassCall, count: i32): void {
  const corners = call.dim + 1;
  for (let element = 0; element < count; element++) {
    const list = addressOf(call.elements, 0, element);
    const share = <f32>(
      ((<f64>loadAxis<f32>(call.density, 0, element) *
        abs<f64>(signedVolume(call.position, list))) /
        <f64>corners)
    );
    for (let corner = 0; corner < corners; corner++)
      addTo(addressOf(call.mass, 0, load<i32>(list + ((<usize>corner) << 2))), share);
  }
}
