import { MeshStageCall, type ElasticityExports } from '../../../build/generated/bindings.js';
import { elasticityCode } from '../../../build/generated/code.js';
import { copyIndices, copyScalars, copyVectors } from '../../core/arguments/copies.js';
import { checkInteger, Keys, POSITIVE } from '../../core/arguments/values.js';
import { Kernel, type Call } from '../../core/pack/call.js';
import type { OperandSpec } from '../../core/pack/operand.js';
import { checkOverlaps } from '../../core/pack/overlap.js';
import type { Pack } from '../../core/pack/types.js';
import { seal } from '../../core/system/seal.js';
import { Storage } from '../../core/system/storage.js';
import { layOut, type Settings } from './layout.js';
import { checkMaterial, poissonRuleOf } from './material.js';
import { checkDefinite, hessianWidth, type NeoHookeanArguments } from './neo-hookean.js';

/** Options of {@link ElasticMesh}. They are copied. @public */
export type ElasticMeshOptions = Pick<
  NeoHookeanArguments,
  'dim' | 'elements' | 'restPosition' | 'youngsModulus' | 'poissonRatio' | 'material'
>;

/** The argument of {@link ElasticMesh.evaluate}. @public */
export type ElasticMeshArguments = Pick<
  NeoHookeanArguments,
  'position' | 'gradient' | 'hessian' | 'definite'
>;

const NAME = 'ElasticMesh';
const EVALUATE = 'ElasticMesh.evaluate';
const KEYS = new Keys([
  'dim',
  'elements',
  'restPosition',
  'youngsModulus',
  'poissonRatio',
  'material',
]);
const EVALUATE_KEYS = new Keys(['position', 'gradient', 'hessian', 'definite']);

/** Each of the user's arrays has a kernel of its own, which brings its checks and its streaming. */
function stageOf(
  entry: keyof ElasticityExports,
  name: string,
  spec: Omit<OperandSpec, 'field'>,
): Kernel<string, ElasticityExports> {
  const operands = { [name]: { field: MeshStageCall.array, ...spec } };
  return new Kernel({
    name: EVALUATE,
    code: elasticityCode,
    entry,
    recordBytes: MeshStageCall.byteLength,
    operands,
  });
}

const POSITION = stageOf('loadMeshPositions', 'position', { kind: 'vectors' });
const GRADIENT = stageOf('addMeshGradient', 'gradient', { kind: 'vectors', output: 'update' });
const HESSIAN = stageOf('writeMeshHessians', 'hessian', {
  kind: 'rows',
  width: hessianWidth,
  output: 'overwrite',
});
const NO_ARGUMENTS = {};

function checkOptions(options: ElasticMeshOptions): Settings {
  KEYS.check(NAME, 'options', options);
  const dim = checkInteger(NAME, 'dim', options.dim, 2, 3);
  const restPosition = copyVectors(NAME, 'restPosition', options.restPosition, dim);
  const elements = copyIndices(
    NAME,
    'elements',
    options.elements,
    dim + 1,
    restPosition.length / dim,
  );
  const count = elements.length / (dim + 1);
  const material = checkMaterial(NAME, options.material);
  return {
    dim,
    elements,
    restPosition,
    youngsModulus: copyScalars(NAME, 'youngsModulus', options.youngsModulus, count, POSITIVE),
    poissonRatio: copyScalars(
      NAME,
      'poissonRatio',
      options.poissonRatio,
      count,
      poissonRuleOf(material, dim),
    ),
    material,
  };
}

/**
 * {@link neoHookean} with the rest shapes worked out once, for a solver that evaluates one mesh
 * many times.
 * @public
 */
export class ElasticMesh {
  declare [Symbol.dispose]: () => void;
  private readonly storage: Storage<ElasticityExports>;
  private readonly record: number;
  declare private readonly dim: number;
  private readonly vertexCount: number;
  private readonly elementCount: number;

  constructor(pack: Pack, options: ElasticMeshOptions) {
    const storage = new Storage(pack, NAME, elasticityCode);
    const settings = checkOptions(options);
    this.storage = storage;
    this.vertexCount = settings.restPosition.length / settings.dim;
    this.elementCount = settings.youngsModulus.length;
    this.record = storage.build(() => layOut(storage, settings));
    seal(this, NAME, KEYS, { dim: settings.dim });
  }

  /**
   * Adds to `gradient` and overwrites `hessian`, where they are given.
   * @returns The elastic energy, in J.
   */
  evaluate(args: ElasticMeshArguments): number {
    this.storage.open(EVALUATE);
    EVALUATE_KEYS.check(EVALUATE, 'the argument', args);
    const limit = checkDefinite(EVALUATE, args.definite, this.dim);
    const position = this.open(POSITION, args.position, this.vertexCount);
    const gradient =
      args.gradient === undefined
        ? undefined
        : this.open(GRADIENT, args.gradient, this.vertexCount);
    const hessian =
      args.hessian === undefined ? undefined : this.open(HESSIAN, args.hessian, this.elementCount);
    checkOverlaps(EVALUATE, [
      ...position.list,
      ...(gradient?.list ?? []),
      ...(hessian?.list ?? []),
    ]);

    position.run();
    const energy = this.storage.exports.deformMesh(this.record);
    gradient?.run();
    hessian?.setFloat(MeshStageCall.limit, limit);
    hessian?.run();
    return energy;
  }

  /** Gives its memory back to the pack. */
  dispose(): void {
    this.storage.dispose();
  }

  /** Checks one array of `count` items, and readies its stage. */
  private open(stage: Kernel<string, ElasticityExports>, array: unknown, count: number): Call {
    const call = stage.open(this.storage.core, NO_ARGUMENTS);
    const [operand] = call.list;
    call.setDim(this.dim);
    operand.bind(array);
    operand.agree(count);
    call.check();
    call.setWord(MeshStageCall.mesh, this.record);
    call.setWord(MeshStageCall.done, 0);
    return call;
  }
}
