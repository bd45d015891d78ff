// The options that describe an elastic material, wherever they are given.
import { MaterialKind } from '../../../build/generated/bindings.js';
import { checkChoice, orDefault, type Rule } from '../../core/arguments/values.js';

/**
 * What `youngsModulus` and `poissonRatio` mean.
 *
 * - `'calibrated'`: a tensile test measures the values that were given.
 * - `'simkit'`: they give Lamé's μ and λ, which go into the law unchanged, as in SimKit. The solid
 * is
 *   softer and more compressible than they say: ν = 0.3 measures as 0.17, with 0.90 of the modulus.
 *   It needs a ν of 0.25 or more in 3D, and above 0 in 2D.
 * @public
 */
export type ElasticMaterial = 'simkit' | 'calibrated';

/** The largest is the last f32 below a half. */
export const POISSON_RATIO: Rule = {
  least: 0,
  most: 0.49999997,
  text: 'a number from 0 to below 0.5',
};

/**
 * In 3D, the law holds less energy at a single point than at rest if λ < μ, and with λ < μ/3 it
 * swells by itself. In 2D, λ is all that resists a change of size.
 */
const SIMKIT_RATIOS: Record<number, Rule> = {
  2: {
    ...POISSON_RATIO,
    least: 1e-30,
    text: "above 0 and below 0.5, or material 'simkit' would collapse",
  },
  3: {
    ...POISSON_RATIO,
    least: 0.25,
    text: "from 0.25 to below 0.5, or material 'simkit' would swell or collapse",
  },
};

/** The Poisson's ratios at which a material keeps its size. */
export const poissonRuleOf = (material: MaterialKind, dim: number): Rule =>
  material === MaterialKind.simkit ? SIMKIT_RATIOS[dim] : POISSON_RATIO;

const MATERIALS: readonly ElasticMaterial[] = ['simkit', 'calibrated'];

/** Checks a `material` option, which may be left out. */
export function checkMaterial(call: string, value: unknown): MaterialKind {
  const material = checkChoice(call, 'material', orDefault(value, 'calibrated'), MATERIALS);
  return material === 'calibrated' ? MaterialKind.calibrated : MaterialKind.simkit;
}
