// The network as a graph.
import type { Model } from './options.js';

/**
 * Lists of the spring ends at each particle, as places in `springs`: `first[particle]`, then
 * `next[end]`, until −1.
 */
export interface Links {
  readonly first: Int32Array;
  readonly next: Int32Array;
}

export function linksOf({ count, springs }: Model): Links {
  const first = new Int32Array(count).fill(-1);
  const next = new Int32Array(springs.length);
  springs.forEach((particle, end) => {
    next[end] = first[particle];
    first[particle] = end;
  });
  return { first, next };
}

/**
 * Two entries a particle, the nearer first. Where there is no such pin, the length is `Infinity`.
 */
export interface NearestPins {
  readonly pin: Uint32Array;
  readonly length: Float64Array;
}

/**
 * Each free particle's nearest two pins along rods. Ties go to the lower pin, so the order of the
 * springs has no say.
 */
export function findNearestPins(
  { count, springs, restLength, stiffness }: Model,
  { first, next }: Links,
  inverseMass: Float32Array,
  pins: Uint32Array,
): NearestPins {
  const pin = new Uint32Array(2 * count);
  const length = new Float64Array(2 * count).fill(Infinity);
  let front = new Set(pins);
  const beats = (entry: number, from: number, distance: number): boolean =>
    (distance - length[entry] || from - pin[entry]) < 0;
  function offer(particle: number, from: number, distance: number): void {
    let entry = 2 * particle;
    if (!beats(entry, from, distance)) {
      if (pin[entry] === from || !beats(++entry, from, distance)) return;
    } else if (pin[entry] !== from) {
      pin[entry + 1] = pin[entry];
      length[entry + 1] = length[entry];
    }
    pin[entry] = from;
    length[entry] = distance;
    front.add(particle);
  }
  for (const particle of pins) offer(particle, particle, 0);
  // Breadth first, and again from wherever a shorter way turns up.
  while (front.size > 0) {
    const reached = front;
    front = new Set();
    for (const particle of reached) {
      for (let end = first[particle]; end >= 0; end = next[end]) {
        if (stiffness[end >> 1] < Infinity || inverseMass[springs[end ^ 1]] === 0) continue;
        for (
          let entry = 2 * particle;
          entry < 2 * particle + 2 && length[entry] < Infinity;
          entry++
        ) {
          offer(springs[end ^ 1], pin[entry], length[entry] + restLength[end >> 1]);
        }
      }
    }
  }
  for (const particle of pins) length[2 * particle] = Infinity;
  return { pin, length };
}
