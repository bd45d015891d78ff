// d3's way with settings: one method gets and sets, and values are coerced to numbers.
import type { Accessor, PlacedNode } from './types.js';

/**
 * A method that gives a setting, or with an argument, even `undefined`, sets it and gives `force`.
 */
export function setting<Value>(
  force: unknown,
  get: () => unknown,
  set: (value: Value) => unknown,
): (...given: Value[]) => unknown {
  return (...given) => {
    if (given.length === 0) return get();
    set(given[0]);
    return force;
  };
}

export function accessorOf<Datum>(value: unknown): Accessor<Datum> {
  if (typeof value === 'function') return value as Accessor<Datum>;
  const constant = Number(value);
  return () => constant;
}

/** An accessor's value for each node, by its `index`. */
export function valuesOfNodes(nodes: PlacedNode[], accessor: Accessor<PlacedNode>): Float32Array {
  const values = new Float32Array(nodes.length).fill(NaN);
  for (let at = 0; at < nodes.length; at++)
    values[nodes[at].index] = Number(accessor(nodes[at], at, nodes));
  return values;
}

/** From what follows the nodes in a call of `initialize`. */
export const dimOf = (rest: unknown[]): number =>
  (rest.find((value) => value === 1 || value === 2 || value === 3) as number) ?? 2;

export const randomOf = (rest: unknown[]): (() => number) =>
  (rest.find((value) => typeof value === 'function') as () => number) ?? Math.random;
