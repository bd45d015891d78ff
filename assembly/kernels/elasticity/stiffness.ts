// How stiff an element is as it stands, which limits the substep of an explicit solver. The Hessian
// of the law is μ·I + λ·c·cᵀ + s·∂²J/∂F², with c the cofactor, and its largest eigenvalue is at
// most the sum of those of the three terms. Damping's is no larger, times the viscosity.
import {
  absolute,
  lengthSquared,
  maximum,
  minimum,
  splat,
  squareRoot,
} from '../../core/lanes/lanes';
import { RestShape, Work } from './group';

@inline function squaredSlopeOfVolume(work: Work, x: Wide, y: Wide, z: Wide): Wide {
  const d = work.cofactor;
  return lengthSquared<Wide>(d.x.dot(x, y, z) + x, d.y.dot(x, y, z) + y, d.z.dot(x, y, z) + z);
}

/**
 * Follows `findStress`. In N/m: about the most that the element resists any move of its corners.
 * `slopes` bounds the largest eigenvalue of Σ g·gᵀ over the gradients g of its shape functions.
 */
@inline export function stiffnessOf(work: Work, rest: RestShape, slopes: Wide): Wide {
  const a = rest.inverse.x;
  const b = rest.inverse.y;
  const c = rest.inverse.z;
  const ofVolume =
    squaredSlopeOfVolume(work, a.x, a.y, a.z) +
    squaredSlopeOfVolume(work, b.x, b.y, b.z) +
    squaredSlopeOfVolume(work, c.x, c.y, c.z) +
    squaredSlopeOfVolume(work, a.x + b.x + c.x, a.y + b.y + c.y, a.z + b.z + c.z);

  // The largest stretch squared is ‖F‖² less the other two, whose product is about J.
  const f = work.deformation;
  const one = splat<Wide>(1);
  const squared =
    f.x.dot(f.x.x, f.x.y, f.x.z) + f.y.dot(f.y.x, f.y.y, f.y.z) + f.z.dot(f.z.x, f.z.y, f.z.z);
  const volume = f.x.dot(work.cofactor.x.x + one, work.cofactor.x.y, work.cofactor.x.z);
  const others = minimum<Wide>(one, absolute<Wide>(volume));
  const stretch = maximum<Wide>(one, squared - (others + others));
  // ∂²J/∂F² has eigenvalues from minus one stretch to plus two.
  const pressure = work.pressure;
  const ofPressure = maximum<Wide>(-pressure, pressure + pressure) * squareRoot<Wide>(stretch);
  const ofShear = maximum<Wide>(rest.mu + ofPressure, (rest.mu + rest.mu) * stretch);
  return slopes * ofShear + rest.lambda * ofVolume;
}
