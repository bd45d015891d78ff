import { wrongType } from '../../core/arguments/errors.js';
import type { Scalars } from '../../core/arguments/types.js';
import { checkNumber, type Rule } from '../../core/arguments/values.js';

/** What makes constraints soft, whatever the step, as in XPBD. @public */
export interface ComplianceArguments {
  /**
   * 1 / stiffness, one a constraint: in m/N for a distance, m³/N for an area and m⁵/N for a
   * volume. 0, the default, is rigid.
   */
  compliance?: Scalars | undefined;
  /** The step that this pass is for, in s. Needed for `compliance`. */
  dt?: number | undefined;
}

/** Keeps 1 / dt² within f32. */
const STEP: Rule = { least: 1e-18, most: 1e18, text: 'a number from 1e-18 to 1e18' };

/** Checks `dt`, and returns 1 / dt², or 0 where it is not needed. */
export function inverseDtSquared(call: string, { compliance, dt }: ComplianceArguments): number {
  if (dt === undefined) {
    if (compliance) throw wrongType(call, 'dt', 'given when compliance is', dt);
    return 0;
  }
  const step = checkNumber(call, 'dt', dt, STEP);
  return 1 / (step * step);
}
