import { ManyBodyCall } from '../../../build/generated/bindings.js';
import { manyBodyCode } from '../../../build/generated/code.js';
import { wrongValue } from '../../core/arguments/errors.js';
import type { OutputVectors, Scalars, Vectors } from '../../core/arguments/types.js';
import { checkNumber, FRACTION, NOT_NEGATIVE, type Rule } from '../../core/arguments/values.js';
import { Kernel, type Call } from '../../core/pack/call.js';
import type { Pack } from '../../core/pack/types.js';
import { Scratch } from '../../core/pack/whole.js';

/** Arguments of {@link manyBodyForces}. @public */
export interface ManyBodyForcesArguments {
  /** Floats in a vector: 1, 2 or 3. */
  dim: number;
  /** m, one an item. */
  position: Vectors;
  /**
   * How hard each item draws the others: what it adds to their `force` at a distance of 1 m. A
   * negative one repels. For gravity it is G·mass, and `force` gets accelerations.
   */
  strength: Scalars;
  /** One vector an item. Added to. */
  force: OutputVectors;
  /**
   * The force falls as the distance to this power, from 0 to 8: 1, the default, as in d3-force, and
   * 2 for gravity.
   */
  falloff?: number | undefined;
  /** m. Nearer than this, the force grows no more. 0 by default. */
  minDistance?: number | undefined;
  /** m. From here on there is no force. `Infinity` by default. */
  maxDistance?: number | undefined;
  /**
   * The rms error that is allowed, as a share of the rms force. 0.01 by default, and 0 is the exact
   * sum.
   */
  tolerance?: number | undefined;
}

/** The tree keeps an item's index in an f32. */
const MOST_ITEMS = 2 ** 24;
const FALLOFF: Rule = { least: 0, most: 8, text: 'a number from 0 to 8' };
const REACH: Rule = { least: 0, most: Infinity, text: 'a number, 0 or more, or Infinity' };

const KERNEL = new Kernel({
  name: 'manyBodyForces',
  code: manyBodyCode,
  entry: 'manyBodyForces',
  recordBytes: ManyBodyCall.byteLength,
  otherKeys: ['falloff', 'minDistance', 'maxDistance', 'tolerance'],
  operands: {
    position: { field: ManyBodyCall.position, kind: 'vectors' },
    strength: { field: ManyBodyCall.strength, kind: 'scalars' },
    force: { field: ManyBodyCall.force, kind: 'vectors', output: 'update' },
  },
});

function setLaw(call: Call, args: ManyBodyForcesArguments): void {
  const { name } = call;
  const { falloff = 1, minDistance = 0, maxDistance = Infinity, tolerance = 0.01 } = args;
  call.setFloat(ManyBodyCall.falloff, checkNumber(name, 'falloff', falloff, FALLOFF));
  call.setFloat(
    ManyBodyCall.minDistance,
    checkNumber(name, 'minDistance', minDistance, NOT_NEGATIVE),
  );
  call.setFloat(ManyBodyCall.maxDistance, checkNumber(name, 'maxDistance', maxDistance, REACH));
  call.setFloat(ManyBodyCall.tolerance, checkNumber(name, 'tolerance', tolerance, FRACTION));
}

/** False, with nothing written, if the tree needs more cells. */
function runWithCells(call: Call, scratch: Scratch, cellRoom: number): boolean {
  call.setWord(ManyBodyCall.cellRoom, cellRoom);
  scratch.runWithWorkspace(call.count, ManyBodyCall.workspace, ManyBodyCall.workspaceBytes);
  return call.wordAt(ManyBodyCall.cellRoom) !== 0;
}

/**
 * Adds the force of every item on every other, in time that grows as their number. An item at the
 * offset d adds strength · d / |d| / max(|d|, minDistance)^falloff, and one at the same point
 * nothing.
 * @public
 */
export function manyBodyForces(pack: Pack, args: ManyBodyForcesArguments): void {
  const call = KERNEL.open(pack, args);
  const { operands } = call;
  call.setDim(args.dim);
  operands.position.bind(args.position);
  operands.strength.bindScalars(args.strength);
  operands.force.bind(args.force);
  setLaw(call, args);
  call.check();
  if (call.count > MOST_ITEMS)
    throw wrongValue(call.name, 'the number of items', `${MOST_ITEMS} at most`, call.count);
  const scratch = new Scratch(call);
  try {
    scratch.copyIn();
    // The first is enough unless most leaves have very few items. The second always is.
    if (!runWithCells(call, scratch, 64 + (call.count >> 2)))
      runWithCells(call, scratch, 2 * call.count);
    scratch.copyBack();
  } finally {
    scratch.release();
  }
}
