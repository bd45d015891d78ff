// The network as a graph. Nothing here depends on the order in which the springs were listed.
import type { Model } from './options.js';

/** One list a key: key k has `items` from `starts[k]` up to `starts[k + 1]`. */
export interface Lists {
  readonly starts: Uint32Array;
  readonly items: Uint32Array;
}

export const countUp = (length: number): Uint32Array =>
  new Uint32Array(length).map((_, index) => index);

export const listOf = ({ starts, items }: Lists, key: number): Uint32Array =>
  items.subarray(starts[key], starts[key + 1]);

/** A counting sort, which keeps the order of items with the same key. */
export function groupBy(
  items: Uint32Array,
  keyCount: number,
  keyOf: (item: number) => number,
): Lists {
  const keys = items.map(keyOf);
  const starts = new Uint32Array(keyCount + 1);
  for (let entry = 0; entry < keys.length; entry++) starts[keys[entry] + 1]++;
  for (let key = 0; key < keyCount; key++) starts[key + 1] += starts[key];
  const next = starts.slice();
  const sorted = new Uint32Array(items.length);
  for (let entry = 0; entry < keys.length; entry++) sorted[next[keys[entry]]++] = items[entry];
  return { starts, items: sorted };
}

/** Sets of items that can be merged. */
export class Unions {
  private readonly parents: Uint32Array;

  constructor(count: number) {
    this.parents = countUp(count);
  }

  /** The lowest item of its set. */
  find(item: number): number {
    const { parents } = this;
    while (parents[item] !== item) item = parents[item] = parents[parents[item]];
    return item;
  }

  /** Returns false if they were in one set already. */
  join(a: number, b: number): boolean {
    const first = this.find(a);
    const second = this.find(b);
    this.parents[Math.max(first, second)] = Math.min(first, second);
    return first !== second;
  }
}

/**
 * Each particle's spring ends, as places in `springs`, in the order of the particles that they lead
 * to. End e belongs to spring e >> 1, whose other end is e ^ 1.
 */
export function endsOf(model: Model): Lists {
  const { count, springs, restLength, stiffness, damping, tensionOnly } = model;
  const byOther = groupBy(countUp(springs.length), count, (end) => springs[end ^ 1]);
  const ends = groupBy(byOther.items, count, (end) => springs[end]);
  const { items } = ends;
  const byValues = (p: number, q: number): number =>
    restLength[p >> 1] - restLength[q >> 1] ||
    stiffness[p >> 1] - stiffness[q >> 1] ||
    damping[p >> 1] - damping[q >> 1] ||
    tensionOnly[p >> 1] - tensionOnly[q >> 1];
  const areTwins = (p: number, q: number): boolean =>
    springs[p] === springs[q] && springs[p ^ 1] === springs[q ^ 1];
  for (let begin = 0, end = 1; begin < items.length; begin = end++) {
    while (end < items.length && areTwins(items[begin], items[end])) end++;
    if (end - begin > 1) items.subarray(begin, end).sort(byValues);
  }
  return ends;
}

/** The springs between two particles. */
export function springsBetween({ springs }: Model, ends: Lists, a: number, b: number): number[] {
  const found = [];
  for (let at = ends.starts[a]; at < ends.starts[a + 1]; at++)
    if (springs[ends.items[at] ^ 1] === b) found.push(ends.items[at] >> 1);
  return found;
}
