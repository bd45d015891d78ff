// Scenes for findPairs, and the search that one would write by hand.

/**
 * Spreads centres that lie from −1 to 1 over a box that the items fill to 30%.
 * @type {(dim: number, position: Float32Array, radius: Float32Array) => void}
 */
export function scatter(dim, position, radius) {
  const unitVolume = dim === 2 ? Math.PI : (4 / 3) * Math.PI;
  const volume = radius.reduce((sum, value) => sum + unitVolume * value ** dim, 0);
  const half = (volume / 0.3) ** (1 / dim) / 2;
  for (let entry = 0; entry < position.length; entry++) position[entry] *= half;
}

/**
 * A counting sort into cells as wide as the largest item. Each item then scans the runs of three
 * cells that come after it. The function that it returns gives the number of pairs.
 * @type {(dim: number, x: Float32Array, radius: Float32Array, out: Uint32Array) => () => number}
 */
export function plainGrid(dim, x, radius, out) {
  const count = radius.length;
  const cellOf = new Int32Array(count);
  const itemOf = new Uint32Array(count);
  const sorted = new Float32Array(4 * count);
  const least = new Float64Array(3);
  const size = Int32Array.of(1, 1, 1);
  let starts = new Int32Array(0);

  function sort() {
    let widest = 0;
    for (let item = 0; item < count; item++) if (radius[item] > widest) widest = radius[item];
    const scale = 0.5 / widest;
    for (let axis = 0; axis < dim; axis++) {
      let low = Infinity;
      let high = -Infinity;
      for (let at = axis; at < x.length; at += dim) {
        if (x[at] < low) low = x[at];
        if (x[at] > high) high = x[at];
      }
      least[axis] = low;
      // An empty cell at each end.
      size[axis] = (((high - low) * scale) | 0) + 3;
    }
    const cells = size[0] * size[1] * size[2];
    starts = starts.length > cells ? starts.fill(0) : new Int32Array(cells + 1);
    for (let item = 0; item < count; item++) {
      let cell = 0;
      for (let axis = dim - 1; axis >= 0; axis--)
        cell = cell * size[axis] + 1 + (((x[dim * item + axis] - least[axis]) * scale) | 0);
      cellOf[item] = cell;
      starts[cell]++;
    }
    for (let cell = 1; cell <= cells; cell++) starts[cell] += starts[cell - 1];
    for (let item = 0; item < count; item++) {
      const place = --starts[cellOf[item]];
      itemOf[place] = item;
      for (let axis = 0; axis < dim; axis++) sorted[4 * place + axis] = x[dim * item + axis];
      sorted[4 * place + 3] = radius[item];
    }
  }

  return () => {
    sort();
    const line = size[0];
    const layer = line * size[1];
    const runs = dim === 2 ? [0, line] : [0, line, layer - line, layer, layer + line];
    let used = 0;
    for (let a = 0; a < count; a++) {
      const cell = cellOf[itemOf[a]];
      const ownX = sorted[4 * a];
      const ownY = sorted[4 * a + 1];
      const ownZ = sorted[4 * a + 2];
      const ownRadius = sorted[4 * a + 3];
      for (let run = 0; run < runs.length; run++) {
        const end = starts[cell + runs[run] + 2];
        for (let b = run === 0 ? a + 1 : starts[cell + runs[run] - 1]; b < end; b++) {
          const dx = sorted[4 * b] - ownX;
          const dy = sorted[4 * b + 1] - ownY;
          const dz = sorted[4 * b + 2] - ownZ;
          const touching = sorted[4 * b + 3] + ownRadius;
          if (dx * dx + dy * dy + dz * dz >= touching * touching) continue;
          out[used++] = itemOf[a];
          out[used++] = itemOf[b];
        }
      }
    }
    return used / 2;
  };
}
