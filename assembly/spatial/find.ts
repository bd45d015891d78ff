// Lists every overlapping pair.
import { GRID, layOutSearch, SearchCall, sortItems } from './call';
import { entryAt } from './cells';
import { relayBytes, searchAll } from './search';
import { SECOND } from './sink';

@unmanaged export class FindPairsCall extends SearchCall {
  /** Where the next pair goes, and how many more fit. */
  out: usize;
  room: i32;
}

function writePairs(context: usize, list: usize, count: i32): void {
  const call = changetype<FindPairsCall>(context);
  const entries = GRID.entries;
  const fitting = min(count, call.room);
  let out = call.out;
  for (let at = list, end = list + <usize>(4 * fitting); at < end; at += 4) {
    const first = entryAt(entries, load<i32>(at)).item;
    const second = entryAt(entries, load<i32>(at, SECOND)).item;
    store<i32>(out, min(first, second));
    store<i32>(out, max(first, second), 4);
    out += 8;
  }
  call.out = out;
  call.room -= fitting;
}

export function findPairs(call: FindPairsCall, count: i32): void {
  const relay = layOutSearch(call, count, 0);
  call.workspaceBytes = <f64>(relay + relayBytes(call, count) - call.workspace);
  if (call.workspace == 0 || !sortItems(call, count)) return;
  call.pairCount = searchAll(call, relay, writePairs);
}
