import { edgeOf, signedVolume } from '../meshes/mass';
import { Operand } from '../pack/operand';
import { FIELD, REST_INVERSE, REST_LAMBDA, REST_MU } from './group';
import { COFACTORS, findCofactors } from './inverse';

const REST_EDGES = memory.data(144, 8);
/**
 * An element is flat if its edges span less than a millionth of what they would at right angles.
 */
const FLAT_SQUARED: f64 = 1e-12;

/** Fills in one lane of a group's rest shape. A flat element gets zeros, and so has no energy. */
export function neoHookeanRestShape(
  lane: usize,
  position: Operand,
  corners: usize,
  youngsModulus: f32,
  poissonRatio: f32,
): void {
  const dim = position.dim;
  let upright: f64 = 1;
  for (let edge = 0; edge < 3; edge++) {
    let squared: f64 = 0;
    for (let axis = 0; axis < 3; axis++) {
      const component = edge < dim ? edgeOf(position, corners, edge + 1, axis) : <f64>(axis == 2);
      store<f64>(REST_EDGES + <usize>(24 * edge + 8 * axis), component);
      squared += component * component;
    }
    upright *= squared;
  }
  const determinant = findCofactors(REST_EDGES);
  const isSolid = determinant * determinant > FLAT_SQUARED * upright;
  const ratio = <f64>poissonRatio;
  for (let entry = 0; entry < 9; entry++) {
    const inverse = load<f64>(REST_EDGES + 8 * entry, COFACTORS) / determinant;
    store<f32>(
      lane + <usize>entry * FIELD,
      isSolid && entry < 3 * dim ? <f32>inverse : 0,
      REST_INVERSE,
    );
  }
  const twiceMu = isSolid
    ? (abs<f64>(signedVolume(position, corners)) * <f64>youngsModulus) / (1 + ratio)
    : 0;
  store<f32>(lane, <f32>(twiceMu / 2), REST_MU);
  store<f32>(lane, <f32>((twiceMu * ratio) / (1 - 2 * ratio)), REST_LAMBDA);
}
