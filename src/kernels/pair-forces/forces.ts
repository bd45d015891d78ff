import { PairForcesCall } from '../../../build/generated/bindings.js';
import { pairForcesCode } from '../../../build/generated/code.js';
import { checkDistinctEnds } from '../../core/arguments/arrays.js';
import type { Numbers, OutputVectors, Vectors } from '../../core/arguments/types.js';
import { Kernel } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { Scratch } from '../../core/pack/whole.js';
import { setPeriod } from '../spatial/period.js';
import type { PeriodicArguments } from '../spatial/types.js';
import { setLaw } from './law.js';
import type { LennardJonesLaw, TableLaw } from './types.js';

export type { LennardJonesLaw, TableLaw };

/** Arguments of {@link pairForces}. @public */
export interface PairForcesArguments extends PeriodicArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m, one an item. */
  position: Vectors;
  /** Indices of items: a0, b0, a1, b1, …, each pair once. Those out of range add nothing. */
  pairs: Numbers;
  /** N, one an item. Added to. */
  force: OutputVectors;
  /** How hard two items push each other apart, by their distance. */
  law: LennardJonesLaw | TableLaw;
}

const KERNEL = new Kernel({
  name: 'pairForces',
  code: pairForcesCode,
  entry: 'pairForces',
  recordBytes: PairForcesCall.byteLength,
  otherKeys: ['law', 'period'],
  operands: {
    pairs: { field: PairForcesCall.pairs, kind: 'indices', width: () => 2 },
    position: { field: PairForcesCall.position, kind: 'vectors', indexed: true },
    force: { field: PairForcesCall.force, kind: 'vectors', indexed: true, output: 'update' },
  },
});

/**
 * Adds the forces of a radial law over listed pairs, such as those from {@link findPairs}.
 * @returns Their energy in J, shifted so that a pair has none at the law's `range`.
 * @public
 */
export function pairForces(pack: Pack, args: PairForcesArguments): number {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.pairs.bind(args.pairs);
  operands.position.bind(args.position);
  operands.force.bind(args.force);
  setPeriod(call, args.period);
  call.check();
  if (call.core.checks) checkDistinctEnds(call.name, 'pairs', args.pairs);
  const scratch = new Scratch(call);
  try {
    setLaw(call, args.law, scratch);
    call.setWord(PairForcesCall.itemCount, call.indexedCount);
    scratch.copyIn();
    scratch.runWithWorkspace(call.count, PairForcesCall.workspace, PairForcesCall.workspaceBytes);
    scratch.copyBack();
    return call.doubleAt(PairForcesCall.energy);
  } finally {
    scratch.release();
  }
}
