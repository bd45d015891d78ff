import { indexAt } from '../../core/lanes/lists';
import { addressOf, addTo, KernelCall, loadAxis, Operand } from '../../core/pack/operand';
import { areaOf, signedVolume } from './simplex';

@unmanaged export class MassCall extends KernelCall {
  elements: Operand;
  position: Operand;
  density: Operand;
  mass: Operand;
}

/** Adds an equal share of each element's mass to each of its corners. */
export function lumpedMass(call: MassCall, count: i32): void {
  const cornerCount = call.elements.dim;
  const isSheet = cornerCount == call.dim;
  for (let element = 0; element < count; element++) {
    const corners = addressOf(call.elements, 0, element);
    const size = isSheet
      ? areaOf(call.position, corners)
      : abs<f64>(signedVolume(call.position, corners));
    const mass = <f64>loadAxis<f32>(call.density, 0, element) * size;
    const share = <f32>(mass / <f64>cornerCount);
    for (let corner = 0; corner < cornerCount; corner++)
      addTo(addressOf(call.mass, 0, indexAt(corners, corner)), share);
  }
}
