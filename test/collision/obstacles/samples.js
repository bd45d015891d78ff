// No imports: browsers load this file as it is.

/** One obstacle of each type, each reaching into [-1, 1]^dim. */
export function sampleObstacles(dim) {
  const cut = (...values) => values.slice(0, dim);
  const shape = cut(4, 3, 5);
  const values = Float32Array.from(
    { length: shape.reduce((a, b) => a * b) },
    (_, sample) => ((sample * 7) % 11) / 20 - 0.3,
  );
  return [
    { type: 'sphere', center: cut(0.1, -0.2, 0.15), radius: 0.7 },
    { type: 'plane', point: cut(0, -0.3, 0.1), normal: cut(0.5, 2, -1) },
    {
      type: 'box',
      center: cut(0.1, 0.2, -0.1),
      halfExtents: cut(0.7, 0.4, 0.55),
      rotation: [undefined, 2.4, [0.2, -0.8, 0.6, 1.4]][dim - 1],
    },
    { type: 'capsule', start: cut(-0.5, -0.4, 0.2), end: cut(0.4, 0.3, -0.3), radius: 0.4 },
    {
      type: 'grid',
      origin: cut(-0.7, -0.6, -0.8),
      spacing: dim === 2 ? 0.5 : cut(0.5, 0.6, 0.4),
      shape,
      values,
    },
  ];
}
