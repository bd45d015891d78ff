// The network as a graph.
import type { Model } from './options.js';

/** Lists of the spring ends at each particle, as places in `springs`: `first[particle]`, then `next[end]`, until −1. */
export interface Links {
  readonly first: Int32Array;
  readonly next: Int32Array;
}

export function linksOf({ count, springs }: Model): Links {
  const first = new Int32Array(count).fill(-1), next = new Int32Array(springs.length);
  springs.forEach((particle, end) => {
    next[end] = first[particle];
    first[particle] = end;
  });
  return { first, next };
}

interface Path {
  readonly length: number;
  readonly pin: number;
  readonly particle: number;
}

/** Ties go to the lower pin, so the order of the springs has no say. */
const isShorter = (a: Path, b: Path): boolean => (a.length - b.length || a.pin - b.pin) < 0;

function push(heap: Path[], path: Path): void {
  let at = heap.length;
  for (; at > 0 && isShorter(path, heap[(at - 1) >> 1]); at = (at - 1) >> 1) heap[at] = heap[(at - 1) >> 1];
  heap[at] = path;
}

function pop(heap: Path[]): Path {
  const shortest = heap[0], last = heap[heap.length - 1];
  let at = 0;
  for (let child = 1; child < heap.length; at = child, child = 2 * at + 1) {
    if (child + 1 < heap.length && isShorter(heap[child + 1], heap[child])) child++;
    if (!isShorter(heap[child], last)) break;
    heap[at] = heap[child];
  }
  heap[at] = last;
  heap.pop();
  return shortest;
}

/** Dijkstra's search from all pins at once. Reports each free particle's nearest two along rods, as rank 0 and 1. */
export function findNearestPins(
  { count, springs, restLength, stiffness }: Model, { first, next }: Links, inverseMass: Float32Array, pins: Uint32Array,
  report: (particle: number, rank: number, pin: number, length: number) => void,
): void {
  const heap: Path[] = [], found = new Uint8Array(count), nearest = new Int32Array(count).fill(-1);
  const wants = (particle: number, pin: number): boolean => inverseMass[particle] > 0 && found[particle] < 2 && nearest[particle] !== pin;
  function extend({ length, pin, particle }: Path): void {
    for (let end = first[particle]; end >= 0; end = next[end]) {
      if (stiffness[end >> 1] === Infinity && wants(springs[end ^ 1], pin)) push(heap, { length: length + restLength[end >> 1], pin, particle: springs[end ^ 1] });
    }
  }
  for (const pin of pins) extend({ length: 0, pin, particle: pin });
  while (heap.length > 0) {
    const path = pop(heap), { particle, pin } = path;
    if (!wants(particle, pin)) continue;
    nearest[particle] = pin;
    report(particle, found[particle]++, pin, path.length);
    extend(path);
  }
}
