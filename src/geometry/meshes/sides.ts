// The edges of a triangle mesh, each with the triangles that have it.

export interface Side {
  /** Its ends, in the order in which its first triangle has them. */
  readonly a: number;
  readonly b: number;
  /** For each triangle that has it: the entry of that triangle's third corner. */
  readonly wings: number[];
}

/** In the order in which they first appear. `count` is more than any vertex's index. */
export function sidesOf(triangles: ArrayLike<number>, count: number): Side[] {
  const sides = new Map<number, Side>();
  for (let entry = 0; entry < triangles.length; entry++) {
    const first = entry - (entry % 3);
    const a = triangles[entry];
    const b = triangles[first + ((entry + 1) % 3)];
    const wing = first + ((entry + 2) % 3);
    const key = Math.min(a, b) * count + Math.max(a, b);
    const known = sides.get(key);
    if (known) known.wings.push(wing);
    else sides.set(key, { a, b, wings: [wing] });
  }
  return [...sides.values()];
}
