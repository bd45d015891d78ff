// The things of a world's scenes, and how deep each is in another, by plain geometry.
import { Balls, boxMesh, clothMesh, gridMesh, meshSurface, SoftBody, SpringNetwork } from 'carom';
import { pointsOf } from './laws.js';
import { cross, dot, list, minus, norm, plus, rotationOf, times, turn } from './solids.js';

const chain = (links) => list(links, (link) => [link, link + 1]).flat();

/**
 * Each maker takes `{ set, center, size, mass, velocity, speed }`, with lengths in the scene's
 * unit, and gives a system, its masses, and its radius. `speed` is that of the blows that it must
 * bear.
 */
export const MAKERS = {
  balls(pack, { pick, between }, { set, center, size, mass, velocity }) {
    const { dim } = set;
    const across = pick(1, 1, 2, 3);
    const count = across ** dim;
    const radius = (0.45 * size) / across;
    const cell = (ball, axis) => (Math.floor(ball / across ** axis) % across) + between(0.48, 0.52);
    const position = list(count, (ball) =>
      center.map((middle, axis) => middle + size * (cell(ball, axis) / across - 0.5)),
    );
    const system = new Balls(pack, {
      dim,
      position: position.flat(),
      velocity: list(count, () => velocity).flat(),
      radius,
      mass: mass / count,
      restitution: pick(0, 0.5, 0.9),
      friction: between(0.2, 0.8),
      ...set.surroundings,
    });
    return { name: `${count} balls`, system, masses: system.mass, radius };
  },

  jelly(pack, { pick, between }, { set, center, size, mass, velocity, speed }) {
    const { dim } = set;
    const side = pick(2, 3, 4);
    const half = list(dim, () => 0.3 * size);
    const mesh = (dim === 2 ? gridMesh : boxMesh)({
      shape: list(dim, () => side),
      min: times(half, -1),
      max: half,
    });
    const rotation = rotationOf(dim, pick(0, between(0, 1.5)), [between(-1, 1), 1, between(-1, 1)]);
    const density = mass / (0.6 * size) ** dim;
    const system = new SoftBody(pack, {
      ...mesh,
      position: pointsOf(mesh.position, dim).flatMap((point) =>
        plus(center, turn(rotation, point)),
      ),
      velocity: list(side ** dim, () => velocity).flat(),
      // Its speed of sound is well above that of the blows.
      youngsModulus: density * (between(3, 6) * speed) ** 2,
      poissonRatio: between(0.2, 0.4),
      density,
      friction: between(0.2, 0.8),
      ...set.surroundings,
    });
    const [elements, faces] = [pointsOf(mesh.elements, dim + 1), pointsOf(meshSurface(mesh), dim)];
    return { name: `a jelly of ${side}`, system, masses: system.mass, radius: 0, elements, faces };
  },

  rope(pack, { pick, between }, { set, center, size, mass, velocity, speed }) {
    const { dim } = set;
    const links = pick(6, 12);
    const along = turn(
      rotationOf(dim, between(-0.5, 0.5), [between(-1, 1), 1, 1]),
      [1, 0, 0].slice(0, dim),
    );
    const each = mass / (links + 1);
    const radius = 0.02 * size;
    const system = new SpringNetwork(pack, {
      dim,
      position: list(links + 1, (knot) =>
        plus(center, times(along, size * (knot / links - 0.5))),
      ).flat(),
      velocity: list(links + 1, () => velocity).flat(),
      springs: chain(links),
      stiffness: pick(Infinity, each * ((5 * speed * links) / size) ** 2),
      mass: each,
      radius,
      friction: between(0.2, 0.8),
      ...set.surroundings,
    });
    return { name: 'a rope', system, masses: list(links + 1, () => each), radius };
  },
};

/** A level sheet round `center` that is pinned at its rim: a net, or in 2D a rope bridge. */
export function net(pack, { pick, between }, { set, center, size, mass, speed }) {
  const { dim } = set;
  const side = pick(9, 13);
  const each = mass / side ** (dim - 1);
  const stiffness = each * ((between(3, 6) * speed * side) / size) ** 2;
  const isOnRim = (index) =>
    [index % side, dim === 3 ? Math.floor(index / side) : 1].some(
      (cell) => cell % (side - 1) === 0,
    );
  const corner = center.map((middle, axis) => (axis === 1 ? middle : middle - size / 2));
  const mesh =
    dim === 3
      ? clothMesh({
          shape: [side, side],
          origin: corner,
          across: [size, 0, 0],
          down: [0, 0, size],
          stretch: stiffness,
          shear: stiffness / 10,
        })
      : {
          dim,
          position: list(side, (knot) => plus(corner, [(size * knot) / (side - 1), 0])).flat(),
          springs: chain(side - 1),
          stiffness,
        };
  delete mesh.uv;
  const system = new SpringNetwork(pack, {
    ...mesh,
    mass: each,
    radius: 0.005 * size,
    friction: between(0.2, 0.8),
    pinned: list(side ** (dim - 1), (index) => index).filter(isOnRim),
    gravity: set.surroundings.gravity,
  });
  return {
    name: 'a net',
    system,
    faces: pointsOf(dim === 3 ? mesh.triangles : Uint32Array.from(mesh.springs), dim),
  };
}

export const placesOf = ({ system }, dim) => pointsOf(system.position, dim);

function distanceToSegment(point, a, b) {
  const span = minus(b, a);
  const share = Math.min(Math.max(dot(minus(point, a), span) / dot(span, span), 0), 1);
  return norm(minus(point, plus(a, times(span, share))));
}

export function distanceToFace(point, [a, b, c]) {
  if (!c) return distanceToSegment(point, a, b);
  const normal = cross(minus(b, a), minus(c, a));
  const sides = [
    [a, b],
    [b, c],
    [c, a],
  ];
  const isOver = sides.every(
    ([from, to]) => dot(cross(minus(to, from), minus(point, from)), normal) >= 0,
  );
  if (isOver) return Math.abs(dot(minus(point, a), normal)) / norm(normal);
  return Math.min(...sides.map(([from, to]) => distanceToSegment(point, from, to)));
}

/** How many of the faces lie straight above the point. */
export function facesAbove(point, faces) {
  const area = (a, b) =>
    (a[0] - point[0]) * (b[2] - point[2]) - (a[2] - point[2]) * (b[0] - point[0]);
  return faces.filter(([a, b, c]) => {
    const weights = c ? [area(b, c), area(c, a), area(a, b)] : [b[0] - point[0], point[0] - a[0]];
    const total = weights.reduce((sum, weight) => sum + weight);
    const height =
      weights.reduce((sum, weight, corner) => sum + weight * [a, b, c][corner][1], 0) / total;
    return weights.every((weight) => weight / total > 0) && height > point[1];
  }).length;
}

export function facesOf(thing, dim) {
  const places = placesOf(thing, dim);
  return thing.faces.map((face) => face.map((vertex) => places[vertex]));
}

/** How deep the deepest vertex of one thing, with its radius, is in a jelly or in balls. */
export function depthIn(solid, other, dim) {
  const faces = solid.faces && facesOf(solid, dim);
  const centers = placesOf(solid, dim);
  const distanceTo = (point) => {
    if (!faces)
      return Math.min(...centers.map((center) => norm(minus(point, center)))) - solid.radius;
    const distance = Math.min(...faces.map((face) => distanceToFace(point, face)));
    // The slant keeps the ray off the edges of a mesh that is in line with the point.
    const beside = point.map(
      (part, axis) => part + (axis === 1 ? 0 : (1 + axis) * 1e-4 * distance),
    );
    return facesAbove(beside, faces) % 2 === 1 ? -distance : distance;
  };
  return Math.max(...placesOf(other, dim).map((point) => other.radius - distanceTo(point)));
}

/** The momentum, and the angular momentum about the origin, as six numbers. */
export function momentaOf(things, dim) {
  const solid = (vector) => [0, 0, 0].map((_, axis) => vector[axis] ?? 0);
  let sum = [0, 0, 0, 0, 0, 0];
  for (const { system, masses, radius } of things) {
    const velocities = pointsOf(system.velocity, dim);
    pointsOf(system.position, dim).forEach((place, vertex) => {
      const momentum = times(solid(velocities[vertex]), masses[vertex]);
      const turning = system.angularVelocity ?? [];
      const spin = solid(dim === 2 ? [0, 0, turning[vertex]] : turning.slice(3 * vertex));
      const inertia = (dim === 2 ? 0.5 : 0.4) * masses[vertex] * radius ** 2;
      sum = plus(sum, [...momentum, ...plus(cross(solid(place), momentum), times(spin, inertia))]);
    });
  }
  return sum;
}
