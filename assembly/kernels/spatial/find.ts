// Lists every overlapping pair.
import { PAIR_BYTES } from '../../core/pack/pairs';
import { GRID, layOutSearch, SearchCall, sortItems } from './call';
import { entryAt } from './cells';
import { relayBytes, searchAll } from './search';
import { SECOND, WINDOW } from './sink';

@unmanaged export class FindPairsCall extends SearchCall {
  /** Where the next pair goes, and where the room for them ends. */
  out: usize;
  outEnd: usize;
}

const QUARTER: usize = WINDOW / 4;

/**
 * A pair from each quarter of a window in turn. Those seldom share an item, so `impactPairs` can
 * take the four at once.
 */
function writePairs(context: usize, list: usize, count: i32): void {
  const call = changetype<FindPairsCall>(context);
  const entries = GRID.entries;
  const end = list + <usize>(4 * count);
  const outEnd = call.outEnd;
  let out = call.out;
  for (let window = list; window < end && out < outEnd; window += WINDOW) {
    const windowEnd = min(window + WINDOW, end);
    for (let first = window; first < window + QUARTER; first += 4) {
      for (let at = first; at < windowEnd && out < outEnd; at += QUARTER) {
        const a = entryAt(entries, load<i32>(at)).item;
        const b = entryAt(entries, load<i32>(at, SECOND)).item;
        store<i32>(out, min(a, b));
        store<i32>(out, max(a, b), 4);
        out += PAIR_BYTES;
      }
    }
  }
  call.out = out;
}

export function findPairs(call: FindPairsCall, count: i32): void {
  const relay = layOutSearch(call, count, 0);
  call.workspaceBytes = <f64>(relay + relayBytes(call, count) - call.workspace);
  if (call.workspace == 0 || !sortItems(call, count)) return;
  call.pairCount = searchAll(call, relay, writePairs);
}
