// Float64 signed distances, written from the definitions and with no gradients.
import { dot, minus, scaled, unit } from '../../support/vectors.js';

const cross = (a, b) => [
  a[1] * b[2] - a[2] * b[1],
  a[2] * b[0] - a[0] * b[2],
  a[0] * b[1] - a[1] * b[0],
];
const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

function unrotate(offset, rotation) {
  if (rotation === undefined) return offset;
  if (offset.length === 2)
    return [
      dot(offset, [Math.cos(rotation), Math.sin(rotation)]),
      dot(offset, [-Math.sin(rotation), Math.cos(rotation)]),
    ];
  const [x, y, z, w] = unit(rotation);
  const twice = scaled(cross([-x, -y, -z], offset), 2);
  const bend = cross([-x, -y, -z], twice);
  return offset.map((value, axis) => value + w * twice[axis] + bend[axis]);
}

const SHAPES = {
  sphere: (p, { center, radius }) => Math.hypot(...minus(p, center)) - radius,
  plane: (p, { point, normal }) => dot(minus(p, point), unit(normal)),
  box(p, { center, halfExtents, rotation }) {
    const local = unrotate(minus(p, center), rotation);
    const nearest = local.map((value, axis) => clamp(value, -halfExtents[axis], halfExtents[axis]));
    return (
      Math.hypot(...minus(local, nearest)) ||
      -Math.min(...local.map((value, axis) => halfExtents[axis] - Math.abs(value)))
    );
  },
  capsule(p, { start, end, radius }) {
    if (p.length === 1)
      return (
        Math.max(Math.min(start[0], end[0]) - p[0], p[0] - Math.max(start[0], end[0])) - radius
      );
    const axis = minus(end, start);
    const offset = minus(p, start);
    return (
      Math.hypot(...minus(offset, scaled(axis, clamp(dot(offset, axis) / dot(axis, axis), 0, 1)))) -
      radius
    );
  },
  // A sum of hat functions, one a sample.
  grid(p, { origin, spacing, shape, values }) {
    const step = (axis) => spacing[axis] ?? spacing;
    const cell = p.map((value, axis) => (value - origin[axis]) / step(axis));
    const near = cell.map((value, axis) => clamp(value, 0, shape[axis] - 1));
    let sum = Math.hypot(...cell.map((value, axis) => (value - near[axis]) * step(axis)));
    for (let sample = 0; sample < values.length; sample++) {
      let weight = 1;
      for (
        let axis = 0, rest = sample;
        axis < p.length && weight > 0;
        rest = Math.floor(rest / shape[axis++])
      ) {
        weight *= Math.max(0, 1 - Math.abs(near[axis] - (rest % shape[axis])));
      }
      sum += weight * values[sample];
    }
    return sum;
  },
};

export const distanceTo = (obstacle, point) =>
  (obstacle.inside ? -1 : 1) * SHAPES[obstacle.type](point, obstacle);

export function slopeOf(obstacle, point) {
  const moved = (axis, by) =>
    distanceTo(
      obstacle,
      point.map((value, other) => value + (other === axis ? by : 0)),
    );
  return point.map((_, axis) => (moved(axis, 1e-8) - moved(axis, -1e-8)) / 2e-8);
}
