import { Balls, boxMesh, gridMesh, SoftBody, SpringNetwork, World } from 'carom';
import { list, point } from '../balls/support.js';

export { down, DT, floorOf, G, list, point, run, vectorOf } from '../balls/support.js';

export const worldOf = (pack, ...systems) => new World(pack, { systems });

export const ballIn = (pack, dim, options) =>
  new Balls(pack, { dim, radius: 0.1, mass: 1, restitution: 0, friction: 0.5, ...options });

/** A cube or a square of side 0.3 from `min`, of 9 kg. */
export function jellyIn(pack, dim, min, options) {
  const mesh = (dim === 2 ? gridMesh : boxMesh)({
    shape: list(dim, () => 3),
    min,
    max: min.map((part) => part + 0.3),
  });
  const density = 9 / 0.3 ** dim;
  return new SoftBody(pack, {
    ...mesh,
    youngsModulus: 200 * density,
    poissonRatio: 0.35,
    density,
    friction: 0.6,
    damping: 0.01,
    ...options,
  });
}

/** A rope of 11 knots from one point to another, of 1.1 kg. */
export function ropeIn(pack, from, to, options) {
  return new SpringNetwork(pack, {
    dim: from.length,
    position: list(11, (knot) =>
      from.map((part, axis) => part + ((to[axis] - part) * knot) / 10),
    ).flat(),
    springs: list(10, (link) => [link, link + 1]).flat(),
    stiffness: 2e4,
    mass: 0.1,
    radius: 0.01,
    friction: 0.6,
    ...options,
  });
}

/** A level triangle in 3D, or a segment in 2D, that is pinned at a height and covers the origin. */
export function plateIn(pack, dim, height, options) {
  const corners = [
    point(dim, -2, height, -2),
    point(dim, 2, height, -2),
    point(dim, 0, height, 3),
  ].slice(0, dim);
  return new SpringNetwork(pack, {
    dim,
    position: corners.flat(),
    springs: [0, 1, 1, 2, 2, 0].slice(0, dim === 2 ? 2 : 6),
    ...(dim === 3 && { triangles: [0, 1, 2] }),
    stiffness: 1,
    mass: 1,
    radius: 0,
    friction: 1,
    pinned: list(dim, (corner) => corner),
    ...options,
  });
}

export function meanOf({ mass }, vectors, axis) {
  const dim = vectors.length / mass.length;
  return (
    mass.reduce((sum, each, vertex) => sum + each * vectors[dim * vertex + axis], 0) /
    mass.reduce((sum, each) => sum + each)
  );
}
