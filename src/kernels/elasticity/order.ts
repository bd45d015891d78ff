const BITS_AN_AXIS = 10;
const CELLS = 1 << BITS_AN_AXIS;

/** For each vertex, its place along a Z-order curve through the mesh's bounding cube. */
function curvePlacesOf(dim: number, position: Float32Array): Uint32Array {
  const low = new Float64Array(dim).fill(Infinity);
  position.forEach((value, entry) => (low[entry % dim] = Math.min(low[entry % dim], value)));
  const width = position.reduce(
    (most, value, entry) => Math.max(most, value - low[entry % dim]),
    0,
  );
  const places = new Uint32Array(position.length / dim);
  position.forEach((value, entry) => {
    const axis = entry % dim;
    const cell = Math.min(CELLS - 1, Math.floor((CELLS * (value - low[axis])) / (width || 1)));
    let spread = 0;
    for (let bit = 0; bit < BITS_AN_AXIS; bit++) spread |= ((cell >> bit) & 1) << (dim * bit);
    places[(entry - axis) / dim] |= spread << axis;
  });
  return places;
}

/** The elements' indices in an order that keeps neighbours together, however they were numbered. */
export function spatialOrder(
  dim: number,
  position: Float32Array,
  elements: Uint32Array,
): Uint32Array {
  const places = curvePlacesOf(dim, position);
  const order = new Uint32Array(elements.length / (dim + 1)).map((_, element) => element);
  const keys = order.map((element) => places[elements[element * (dim + 1)]]);
  return order.sort((a, b) => keys[a] - keys[b] || a - b);
}
