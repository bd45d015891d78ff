// No imports: browsers load this file as it is.

/** A height field over [-half, half]², with its faces up. */
export function terrain(cells, half, height) {
  const position = [];
  const triangles = [];
  const side = cells + 1;
  for (let vertex = 0; vertex < side * side; vertex++) {
    const [column, row] = [vertex % side, Math.floor(vertex / side)];
    const [x, z] = [column, row].map((place) => half * ((2 * place) / cells - 1));
    position.push(x, height(x, z), z);
    if (column < cells && row < cells)
      triangles.push(
        vertex,
        vertex + side,
        vertex + 1,
        vertex + 1,
        vertex + side,
        vertex + side + 1,
      );
  }
  return { dim: 3, position, triangles };
}

/**
 * A closed surface round the origin, as an exporter writes it: the seam and the poles have
 * duplicate vertices, and the triangles at the poles no area. `radiusAt` takes a unit direction.
 */
export function blob(rings, radiusAt) {
  const position = [];
  const triangles = [];
  const side = 2 * rings + 1;
  for (let ring = 0; ring <= rings; ring++) {
    for (let step = 0; step < side; step++) {
      const [down, round] = [(Math.PI * ring) / rings, (Math.PI * step) / rings];
      const direction = [
        Math.sin(down) * Math.cos(round),
        Math.cos(down),
        Math.sin(down) * Math.sin(round),
      ];
      const radius = radiusAt(direction);
      position.push(...direction.map((part) => part * radius));
      const first = ring * side + step;
      if (ring < rings && step < side - 1)
        triangles.push(first, first + 1, first + side, first + 1, first + side + 1, first + side);
    }
  }
  return { dim: 3, position, triangles };
}

/** A counter-clockwise polygon, from a flat list of its corners. */
export function polygon(position) {
  const count = position.length / 2;
  const segments = Array.from({ length: count }, (_, corner) => [corner, (corner + 1) % count]);
  return { dim: 2, position, segments: segments.flat() };
}

/** A star with sharp points and sharp notches. */
export function star(points) {
  const corners = Array.from({ length: 2 * points }, (_, corner) => {
    const [angle, radius] = [(Math.PI * corner) / points, corner % 2 ? 0.3 : 1];
    return [radius * Math.cos(angle), radius * Math.sin(angle)];
  });
  return polygon(corners.flat());
}
