// The options that describe an elastic material, wherever they are given.
import { MaterialKind } from '../../../build/generated/bindings.js';
import { checkChoice, orDefault, type Rule } from '../../core/arguments/values.js';

/**
 * What `youngsModulus` and `poissonRatio` mean.
 *
 * - `'calibrated'`: a tensile test measures the values that were given.
 * - `'simkit'`: they give Lamé's μ and λ, which go into the law unchanged, as in SimKit. The solid
 * is
 *   softer and more compressible than they say: ν = 0.3 measures as 0.17, with 0.90 of the modulus,
 *   and in 3D it swells by itself below ν = 0.125.
 * @public
 */
export type ElasticMaterial = 'simkit' | 'calibrated';

/** The largest is the last f32 below a half. */
export const POISSON_RATIO: Rule = {
  least: 0,
  most: 0.49999997,
  text: 'a number from 0 to below 0.5',
};

const MATERIALS: readonly ElasticMaterial[] = ['simkit', 'calibrated'];

/** Checks a `material` option, which may be left out. */
export function checkMaterial(call: string, value: unknown): MaterialKind {
  const material = checkChoice(call, 'material', orDefault(value, 'simkit'), MATERIALS);
  return material === 'calibrated' ? MaterialKind.calibrated : MaterialKind.simkit;
}
