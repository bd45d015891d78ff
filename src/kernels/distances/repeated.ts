// A list that is given again and again, as a mesh's is, gets a schedule, which takes it several
// times as fast. The bits are the same either way, so a call still depends only on its arguments.
import type { Numbers } from '../../core/arguments/types.js';
import type { Call } from '../../core/pack/call.js';
import { Scratch } from '../../core/pack/whole.js';
import { bytesToFollow, followSchedule, makeSchedule, repays } from '../constraints/schedule.js';

interface History {
  schedule: Uint32Array | undefined;
  /** Calls still to come before a schedule is made. */
  wait: number;
  /** The last such wait. It grows for a list that keeps changing, or that no schedule helps. */
  patience: number;
}

/** A shorter list does not repay a schedule. */
const LEAST_SCHEDULED = 512;
const histories = new WeakMap<Numbers, History>();

function giveUp(history: History): void {
  history.schedule = undefined;
  history.patience = Math.min(4 * history.patience, 1024);
  history.wait = history.patience;
}

function historyOf(pairs: Numbers): History {
  let history = histories.get(pairs);
  if (!history) histories.set(pairs, (history = { schedule: undefined, wait: 2, patience: 2 }));
  if (!history.schedule && history.wait-- === 0) {
    history.schedule = makeSchedule(pairs, 2);
    if (!repays(history.schedule, 2)) giveUp(history);
  }
  return history;
}

/** Runs a checked call, if it can be done by a schedule. */
export function runRepeated(call: Call, pairs: Numbers): boolean {
  if (call.count < LEAST_SCHEDULED || call.core.backend === 'js') return false;
  if (call.list.some((operand) => operand.isForeign)) return false;
  const history = historyOf(pairs);
  if (!history.schedule) return false;
  const scratch = new Scratch(call);
  try {
    const address = scratch.tryToTake(bytesToFollow(history.schedule));
    if (address !== 0 && !followSchedule(call, history.schedule, address)) giveUp(history);
    return address !== 0;
  } finally {
    scratch.release();
  }
}
