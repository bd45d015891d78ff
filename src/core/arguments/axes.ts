// `Vectors` as a list of one array an axis, which is easily mistaken for a list of points.

let hasWarned = false;

/** Tells a list of one array an axis from an interleaved array. */
export function isAxisList(value: unknown): value is readonly unknown[] {
  return Array.isArray(value) && typeof value[0] === 'object' && value[0] !== null;
}

/** Refuses a list of points, and warns, once, of a list that could be either. */
export function checkAxisCount(
  call: string,
  name: string,
  axes: readonly unknown[],
  dim: number,
): void {
  if (axes.length !== dim) {
    const flatten = Array.isArray(axes[0])
      ? `${name}.flat()`
      : `${name}.map((point) => [${['point.x', 'point.y', 'point.z'].slice(0, dim).join(', ')}]).flat()`;
    throw new RangeError(
      `${call}: ${name} must be one interleaved array or a list of ${dim} (one an axis), got a list of ${axes.length}; for a list of points, use ${flatten}`,
    );
  }
  if (hasWarned || dim === 1 || !axes.every((axis) => Array.isArray(axis) && axis.length === dim))
    return;
  hasWarned = true;
  console.warn(
    `${call}: ${name} is ${dim} arrays of ${dim} numbers, and is read as one array an axis: [[x0, x1, …], [y0, y1, …]]. ` +
      `If it is a list of points, [[x0, y0, …], [x1, y1, …]], use ${name}.flat(). Typed arrays for the axes give no warning.`,
  );
}
