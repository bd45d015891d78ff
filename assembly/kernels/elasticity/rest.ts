import { Operand } from '../../core/pack/operand';
import { edgeOf } from '../../geometry/meshes/simplex';
import { RestShape, Triple } from './group';

/** How Young's modulus and Poisson's ratio become the law's μ and λ. */
export const enum MaterialKind {
  /** Lamé's parameters. At small strain the law then acts as the pair (μ, λ − μ). */
  simkit,
  /** λ + μ in place of λ, so that it acts as Lamé's pair. */
  calibrated,
}

/**
 * An element is flat if its edges span less than a millionth of what they would at right angles.
 */
const FLAT_SQUARED: f64 = 1e-12;

@inline function setScaled(row: Triple, scale: f64, x: f64, y: f64, z: f64): void {
  row.setOfLane(0, 0, <f32>(scale * x));
  row.setOfLane(0, 1, <f32>(scale * y));
  row.setOfLane(0, 2, <f32>(scale * z));
}

/**
 * Fills in the lane that `rest` has been moved on to, from the edges a, b and c that leave corner
 * 0. A triangle's c is (0, 0, 1). A flat element gets zeros, and so has no energy. It works in f64,
 * so that slivers keep their size.
 */
@inline export function restShapeOfEdges(
  rest: RestShape,
  dim: i32,
  ax: f64,
  ay: f64,
  az: f64,
  bx: f64,
  by: f64,
  bz: f64,
  cx: f64,
  cy: f64,
  cz: f64,
  youngsModulus: f64,
  poissonRatio: f64,
  material: MaterialKind,
): void {
  const abX = ay * bz - az * by;
  const abY = az * bx - ax * bz;
  const abZ = ax * by - ay * bx;
  const determinant = cx * abX + cy * abY + cz * abZ;
  const uprightSquared =
    (ax * ax + ay * ay + az * az) * (bx * bx + by * by + bz * bz) * (cx * cx + cy * cy + cz * cz);
  if (!(determinant * determinant > FLAT_SQUARED * uprightSquared)) {
    rest.clearLane();
    return;
  }

  const scale = 1 / determinant;
  setScaled(rest.inverse.row(0), scale, by * cz - bz * cy, bz * cx - bx * cz, bx * cy - by * cx);
  setScaled(rest.inverse.row(1), scale, cy * az - cz * ay, cz * ax - cx * az, cx * ay - cy * ax);
  if (dim == 3) setScaled(rest.inverse.row(2), scale, abX, abY, abZ);
  else setScaled(rest.inverse.row(2), 0, 0, 0, 0);

  const volume = abs<f64>(determinant) / (dim == 3 ? 6 : 2);
  const twiceMu = (volume * youngsModulus) / (1 + poissonRatio);
  const mu = twiceMu * 0.5;
  const lame = (twiceMu * poissonRatio) / (1 - 2 * poissonRatio);
  const lambda = material == MaterialKind.calibrated ? lame + mu : lame;
  rest.setModuliOfLane(0, <f32>mu, <f32>lambda);
}

/** `restShapeOfEdges` for the element whose vertex indices are at `corners`. */
export function neoHookeanRestShape(
  rest: RestShape,
  position: Operand,
  corners: usize,
  youngsModulus: f32,
  poissonRatio: f32,
  material: MaterialKind,
): void {
  const isSolid = position.dim == 3;
  restShapeOfEdges(
    rest,
    position.dim,
    edgeOf(position, corners, 1, 0),
    edgeOf(position, corners, 1, 1),
    edgeOf(position, corners, 1, 2),
    edgeOf(position, corners, 2, 0),
    edgeOf(position, corners, 2, 1),
    edgeOf(position, corners, 2, 2),
    isSolid ? edgeOf(position, corners, 3, 0) : 0,
    isSolid ? edgeOf(position, corners, 3, 1) : 0,
    isSolid ? edgeOf(position, corners, 3, 2) : 1,
    youngsModulus,
    poissonRatio,
    material,
  );
}
