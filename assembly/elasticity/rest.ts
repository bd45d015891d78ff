import { edgeOf, signedVolume } from '../meshes/simplex';
import { Operand } from '../pack/operand';
import { RestShape } from './group';
import { COFACTORS, findCofactors } from './inverse';

/** How Young's modulus and Poisson's ratio become the law's μ and λ. */
export const enum MaterialKind {
  /** Lamé's parameters. At small strain the law then acts as the pair (μ, λ − μ). */
  simkit,
  /** λ + μ in place of λ, so that it acts as Lamé's pair. */
  calibrated,
}

const REST_EDGES = memory.data(144, 8);
/**
 * An element is flat if its edges span less than a millionth of what they would at right angles.
 */
const FLAT_SQUARED: f64 = 1e-12;

/**
 * Fills in the lane that `rest` has been moved on to. A flat element gets zeros, and so has no
 * energy.
 */
export function neoHookeanRestShape(
  rest: RestShape,
  position: Operand,
  corners: usize,
  youngsModulus: f32,
  poissonRatio: f32,
  material: MaterialKind,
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
    const isUsed = isSolid && entry < 3 * dim;
    rest.inverse.row(entry / 3).setOfLane(0, entry % 3, isUsed ? <f32>inverse : 0);
  }
  const twiceMu = isSolid
    ? (abs<f64>(signedVolume(position, corners)) * <f64>youngsModulus) / (1 + ratio)
    : 0;
  const mu = twiceMu / 2;
  const lame = (twiceMu * ratio) / (1 - 2 * ratio);
  const lambda = material == MaterialKind.calibrated ? lame + mu : lame;
  rest.setModuliOfLane(0, <f32>mu, <f32>lambda);
}
