// An asc transform that works the constant arguments of inlined functions into their bodies first.
// A loop is often inlined once for each case, such as 2D and 3D, in the arms of an `if`. Left
// alone, Binaryen sees arms that end alike and merges them, and the one loop then tests its case
// each turn.
import { Transform } from 'assemblyscript/transform';

export default class PropagateConstants extends Transform {
  /** @param {any} module Binaryen's. */
  afterCompile(module) {
    module.runPasses(['precompute-propagate', 'vacuum']);
  }
}
