import { NeoHookeanCall } from '../../../build/generated/bindings.js';
import { elasticityCode } from '../../../build/generated/code.js';
import type {
  Floats,
  Numbers,
  OutputVectors,
  Scalars,
  Vectors,
} from '../../core/arguments/types.js';
import { checkBoolean, checkNumber, orDefault, POSITIVE } from '../../core/arguments/values.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { checkValues } from '../../core/arguments/arrays.js';
import { checkMaterial, POISSON_RATIO, poissonRuleOf, type ElasticMaterial } from './material.js';

/** Arguments of {@link neoHookean}. @public */
export interface NeoHookeanArguments {
  /** 2 for triangles in plane strain, 3 for tetrahedra. */
  dim: number;
  /** `dim` + 1 vertex indices an element, in either orientation. */
  elements: Numbers;
  /** m, one a vertex. An element that is flat here has no energy. */
  restPosition: Vectors;
  /** m, one a vertex. */
  position: Vectors;
  /** Pa (N/m in 2D), one an element. */
  youngsModulus: Scalars;
  /** From 0 to below 0.5, one an element. */
  poissonRatio: Scalars;
  /** Only with `'calibrated'`, the default, does a tensile test measure the two above. */
  material?: ElasticMaterial | undefined;
  /** The energy's gradient in N, one a vertex. Added to. */
  gradient?: OutputVectors | undefined;
  /**
   * N/m: for each element, a square matrix over its corners' coordinates (36 floats in 2D, 144 in
   * 3D). Overwritten.
   */
  hessian?: Floats | undefined;
  /**
   * Limits the Hessian's indefinite term, so that each element's matrix is positive semi-definite.
   * Defaults to false.
   */
  definite?: boolean | undefined;
}

/** Floats in one element's Hessian. */
export const hessianWidth = (dim: number): number => (dim === 2 ? 36 : 144);

/**
 * Checks `definite`, and returns the `limit` of assembly/kernels/elasticity/hessian.ts that it
 * stands for.
 */
export function checkDefinite(call: string, value: unknown, dim: number): number {
  return checkBoolean(call, 'definite', orDefault(value, false)) ? 1 / (dim - 1) : Infinity;
}

const KERNEL = new Kernel({
  name: 'neoHookean',
  code: elasticityCode,
  entry: 'neoHookean',
  recordBytes: NeoHookeanCall.byteLength,
  totalsField: NeoHookeanCall.totals,
  otherKeys: ['material', 'definite'],
  leastDim: 2,
  operands: {
    elements: { field: NeoHookeanCall.elements, kind: 'indices', width: (dim) => dim + 1 },
    restPosition: { field: NeoHookeanCall.restPosition, kind: 'vectors', indexed: true },
    position: { field: NeoHookeanCall.position, kind: 'vectors', indexed: true },
    youngsModulus: { field: NeoHookeanCall.youngsModulus, kind: 'scalars', rule: POSITIVE },
    poissonRatio: { field: NeoHookeanCall.poissonRatio, kind: 'scalars', rule: POISSON_RATIO },
    gradient: {
      field: NeoHookeanCall.gradient,
      kind: 'vectors',
      indexed: true,
      output: 'update',
      optional: true,
    },
    hessian: {
      field: NeoHookeanCall.hessian,
      kind: 'rows',
      width: hessianWidth,
      output: 'overwrite',
      optional: true,
    },
  },
});

/**
 * The Neo-Hookean energy of a mesh, with ψ = μ/2·(‖F‖² − d) − μ(J − 1) + λ/2·(J − 1)², and its
 * derivatives.
 * @returns The elastic energy, in J.
 * @public
 */
export function neoHookean(pack: Pack, args: NeoHookeanArguments): number {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  const dim = call.setDim(args.dim);
  operands.elements.bind(args.elements);
  operands.restPosition.bind(args.restPosition);
  operands.position.bind(args.position);
  operands.youngsModulus.bindScalars(args.youngsModulus);
  operands.poissonRatio.bindScalars(args.poissonRatio);
  operands.gradient.bind(args.gradient);
  operands.hessian.bind(args.hessian);
  call.setFloat(NeoHookeanCall.limit, checkDefinite(call.name, args.definite, dim));
  const material = checkMaterial(call.name, args.material);
  call.setWord(NeoHookeanCall.material, material);
  call.check();
  const rule = poissonRuleOf(material, dim);
  const { poissonRatio } = args;
  if (typeof poissonRatio === 'number') checkNumber(call.name, 'poissonRatio', poissonRatio, rule);
  else if (rule !== POISSON_RATIO) checkValues(call.name, 'poissonRatio', poissonRatio, rule);
  call.run();
  return call.totalSum;
}
